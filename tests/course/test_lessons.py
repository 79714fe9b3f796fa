"""Follow each lesson with its solution in place: its commands run, and the numbers that it states are true."""

import re
import runpy
import shlex
import shutil
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from helpers import ROOT, gdlab

from gdlab import fit
from grader.exercise.load import built_in_names

NUMBER = re.compile(r"\d+(?:\.\d+)?(?:e-\d+)?")
LAST_DIGITS = re.compile(r"(?<=\.\d{7})\d+")  # these differ from one processor to another
HOUSES = np.array([[1000, 2], [1500, 3], [1800, 3], [2400, 4], [3000, 4]])
STEEPEST = 2 * (1 + np.corrcoef(HOUSES.T)[0, 1])  # the curvature along size + bedrooms, once they are scaled
MEAN_SQUARED_SIZE = (1 + 4 + 9) / 3  # a forward difference overshoots by h times this

# What a lesson works out for itself. The examples are tested below.
# Every other figure in it must be one that a command prints, or one from its script or its tables.
WORKED_OUT = {
    "first_steps": [300 + 550 + 760, 300 + 2 * 550 + 3 * 760, 2 * 230],
    "real_estate": [1 - 0.01],
    "line": [],
    "derivation": [MEAN_SQUARED_SIZE, MEAN_SQUARED_SIZE * 0.1, 1e-20],
    "multivariate": [],
    "learning_rate": [STEEPEST, 1 - 0.52 * STEEPEST, 1 - 0.52 * 2, 130],
    "minibatch": [],
    "housing_script": [],
    "prediction": [2500, 500, 350, 455, 5 / 4, 1000, 6000, 1500, 3000],
    "ridge": [0.5, 12.5],
    "momentum": [1.9, 2.71, 0.91, 300, 90000, 0.2, 0.004],
    "logistic_regression": [0.018, 0.119, 0.881, 0.982, 0.9, 0.1, 0.105, 2.303, 0.6, 0.2, 0.75],
}


def lesson(name):
    return (ROOT / "exercises" / name / "README.md").read_text(encoding="utf-8")


def solution(name):
    return ROOT / "solutions" / name / f"{name}.py"


def functions_of(name):
    return SimpleNamespace(**runpy.run_path(solution(name)))


def rows_of(name, beginning, count):
    """The numbers on some lines of a lesson, from the first line that begins so."""
    lines = lesson(name).replace("−", "-").splitlines()
    first = next(k for k, line in enumerate(lines) if line.startswith(beginning))
    return [np.array(re.findall(r"-?[0-9.]*[0-9]", line), dtype=float) for line in lines[first : first + count]]


def rounds_to(value, figure):
    places = min(len(figure.partition(".")[2]), 7)
    return float(figure) == (value if "e" in figure else pytest.approx(value, abs=0.501 * 10**-places))


@pytest.fixture(scope="module", params=built_in_names())
def followed(request, tmp_path_factory):
    """An exercise's name, and what each command of its lesson prints."""
    name = request.param
    folder = tmp_path_factory.mktemp("course") / name
    shutil.copytree(ROOT / "exercises" / name, folder)
    # The one lab with a random start gets the start behind its published output.
    code = solution(name).read_text(encoding="utf-8")
    code = code.replace("np.random.rand(2, 1)", "np.array([[0.7237235387401597], [0.5]])")
    (folder / f"{name}.py").write_text(code, encoding="utf-8")

    printed = {}
    for command in re.findall(r"^\$ (.*)", lesson(name), re.MULTILINE):
        program, *arguments = shlex.split(command)
        if program == "gdlab":
            done = gdlab(*arguments, cwd=folder)
        else:
            done = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True)
        assert done.returncode == (1 if "Diverged" in done.stdout else 0), command + done.stdout + done.stderr
        printed[command] = done.stdout
    return name, printed


def test_the_expected_output_is_what_the_solution_prints(followed):
    name, printed = followed
    shown = re.search(r"## Expected output.*?```text\n(.*?)```", lesson(name), re.DOTALL)[1]
    shown, real = (LAST_DIGITS.sub("", text) for text in (shown, printed[f"python {name}.py"]))
    assert re.fullmatch("(?:.*\n)+".join(map(re.escape, shown.split("…\n"))), real), real


def test_every_figure_in_a_lesson_is_printed_or_worked_out(followed):
    name, printed = followed
    sources = [*printed, *printed.values(), solution(name).read_text(encoding="utf-8")]
    sources += [table.read_text(encoding="utf-8") for table in (ROOT / "exercises" / name).glob("*.csv")]
    known = [*map(float, NUMBER.findall(" ".join(sources))), *WORKED_OUT[name]]
    figures = {figure for figure in NUMBER.findall(lesson(name)) if len(figure) > 2}
    assert figures
    assert {figure for figure in figures if not any(rounds_to(abs(value), figure) for value in known)} == set()


def test_the_small_examples_in_the_lessons():
    healthy_steps = functions_of("learning_rate").healthy_steps
    assert f"`[90, 60, 75, 130, 80]` gives {healthy_steps([90, 60, 75, 130, 80])}" in lesson("learning_rate")
    assert str(np.random.default_rng(0).permutation(5).tolist()) in lesson("minibatch")

    finite_differences = functions_of("derivation").finite_differences
    X, y = np.array([[1, 1], [1, 2], [1, 3]]), np.array([300, 550, 760])
    assert finite_differences(X, y, np.array([0.0, 1.0]), h=1e-20)[1] == 0


def test_the_normal_equations_of_the_three_houses():
    X, y = np.array([[1, 1], [1, 2], [1, 3]]), np.array([300, 550, 760])
    equations = rows_of("first_steps", "XᵀX θ = Xᵀy", 2)
    assert np.array_equal(equations, np.column_stack([X.T @ X, X.T @ y]))


def test_the_examples_of_prediction():
    lab = functions_of("prediction")
    size, age = rows_of("prediction", "size      ", 2)
    mean, std, weights, house = np.column_stack([size[:4], age[:4]])
    assert lab.prepare(house[None], mean, std).tolist() == [[1, size[-1], age[-1]]]
    [price] = lab.predict(house[None], np.append(350, weights), mean, std)
    assert f"= {price:g}\n" in lesson("prediction")

    *_, training_rows, test_rows = lab.split(np.eye(5), np.arange(5), 0.25, np.random.default_rng(0))
    assert [row.tolist() for row in rows_of("prediction", "test rows  ", 2)] == [[*test_rows], [*training_rows]]


def test_the_examples_of_ridge():
    lab = functions_of("ridge")
    first, second = rows_of("ridge", " 2   →", 2)
    assert np.array_equal(lab.powers(np.array([first[0], second[0]]), 3), [first[1:], second[1:]])

    X, theta = np.eye(3), np.array([10.0, 3.0, -4.0])  # with y = theta there is no error, and only the penalty is left
    penalty, pull = rows_of("ridge", "penalty   ", 2)
    assert lab.cost(X, theta, theta, 0.5) == penalty[-1]
    assert np.array_equal(lab.gradient(X, theta, theta, 0.5), pull[-3:])


def test_the_examples_of_momentum():
    lab = functions_of("momentum")
    for row in rows_of("momentum", "along a valley", 2):
        velocity = 0
        for g, shown in zip(row[:3], row[3:], strict=True):
            _, velocity = lab.momentum_step(0, velocity, g, alpha=1, beta=0.9)
            assert velocity == pytest.approx(shown)
    for g, m, s, m_hat, s_hat, move in rows_of("momentum", "-300", 2):
        assert lab.adam_step(0, 0, 0, g, alpha=0.5, t=1) == pytest.approx((move, m, s))
        assert (m_hat, s_hat) == (g, g**2)


def test_the_examples_of_logistic_regression():
    name = "logistic_regression"
    lab = functions_of(name)
    scores, probabilities = rows_of(name, "p = σ(z)", 2)
    assert np.array_equal(lab.sigmoid(scores[-5:]).round(3), probabilities)

    for p, y, _, loss in rows_of(name, "0.9    1", 3):
        assert lab.log_loss(np.ones((1, 1)), y, np.log([p / (1 - p)])).round(3) == loss

    first, second = rows_of(name, "1   2     0", 2)
    X, y = np.array([first[:2], second[:2]]), np.array([first[2], second[2]])
    assert lab.gradient(X, y, np.zeros(2)).tolist() == [first[-1], second[-1]]

    p, answers, last = rows_of(name, "p          0.9", 3)
    assert np.array_equal(lab.classify(np.eye(4), np.log(p / (1 - p)), 0.5), answers)
    assert lab.accuracy(last[:4], answers) == last[-1]


@pytest.mark.parametrize(
    "name, function, settings, options",
    [
        ("ridge", "gradient_descent", {"l2": 0.3}, {"l2": 0.3}),
        ("momentum", "momentum_descent", {"beta": 0.7}, {"rule": "momentum", "beta": 0.7}),
        ("momentum", "adam_descent", {}, {"rule": "adam"}),
        ("logistic_regression", "gradient_descent", {}, {"model": "logistic"}),
    ],
)
def test_a_students_loop_takes_the_steps_that_gdlab_takes(name, function, settings, options):
    y = np.array([0, 1, 0, 0, 1])
    X = np.column_stack([np.ones(5), (HOUSES - HOUSES.mean(axis=0)) / HOUSES.std(axis=0)])
    descend = getattr(functions_of(name), function)
    theta, costs = descend(X, y, np.zeros(3), alpha=0.1, iterations=12, **settings)
    trace = fit(HOUSES, y, alpha=0.1, iterations=12, **options)
    assert trace.theta == pytest.approx(theta, rel=1e-9)
    assert trace.costs == pytest.approx(costs, rel=1e-9)


def test_a_students_split_and_prices_are_gdlabs():
    lab = functions_of("prediction")
    houses = np.loadtxt(ROOT / "exercises/prediction/houses.csv", delimiter=",", skiprows=1)
    X, y = houses[:, :2], houses[:, 2]
    trace = fit(X, y, alpha=0.1, iterations=4, test=0.32, seed=7)  # so few steps that a leak in the scaling would show
    scores = lab.evaluate(X, y, 0.32, 0.1, 4, np.random.default_rng(7))
    assert scores == pytest.approx((trace.mse, trace.test.scores["mse"]))

    X_train, X_test, y_train, _ = lab.split(X, y, 0.32, np.random.default_rng(7))
    assert lab.predict(X_test, *lab.train(X_train, y_train, 0.1, 4)) == pytest.approx(trace.predict(X_test))
