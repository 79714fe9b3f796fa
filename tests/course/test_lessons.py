"""Follow each lesson with its solution in place: its commands run, and the numbers that it states are true."""

import doctest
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
from gdlab.playground import trace_of
from grader.exercise.load import built_in_names
from grader.student.lesson_source import read_lesson_source

NUMBER = re.compile(r"\d+(?:\.\d+)?(?:e-\d+)?")
LAST_DIGITS = re.compile(r"(?<=\.\d{7})\d+")  # these differ from one processor to another
HOUSES = np.array([[1000, 2], [1500, 3], [1800, 3], [2400, 4], [3000, 4]])
STEEPEST = 2 * (1 + np.corrcoef(HOUSES.T)[0, 1])  # the curvature along size + bedrooms, once they are scaled
MEAN_SQUARED_SIZE = (1 + 4 + 9) / 3  # a forward difference overshoots by h times this

# What a lesson works out for itself. The examples are tested below. Every other figure in it must be one that
# a command prints, one that a picture's run has, or one from its script or its tables.
WORKED_OUT = {
    "first_steps": [1610, 3680, 2 * 230, 500, 0.001, 2.444, 1604, 3666, 299**2, 548**2, 757**2, 3000],
    "real_estate": [1 - 0.01, 0.99**200, np.std([1000, 1500, 2000]), 500 / np.std([1000, 1500, 2000])],
    "line": [8],
    "derivation": [MEAN_SQUARED_SIZE, MEAN_SQUARED_SIZE * 0.1, 1e-20, 2444],
    "multivariate": [],
    "learning_rate": [STEEPEST, 1 - 0.52 * STEEPEST, 1 - 0.52 * 2, 130],
    "minibatch": [],
    "housing_script": [],
    "prediction": [2500, 500, 350, 455, 5 / 4, 1000, 6000, 1500, 3000],
    "ridge": [0.5, 12.5],
    "momentum": [1.9, 2.71, 0.91, 300, 90000, 0.2, 0.004, 360, 360 / 1000],
    "logistic_regression": [np.e, 0.018, 0.119, 0.881, 0.982, 0.9, 0.1, 0.105, 2.303, 0.6, 0.2, 0.75],
}

# What a lesson tells its reader to try on each picture, and the cost that the run then ends at.
TRIED = {
    "first_steps/one_step": {"": "253699"},
    "first_steps/ten_steps": {"": "30688.06", "steps=100": "124.9"},
    "real_estate/closer": {"steps=100": "29037", "": "3890", "steps=300": "521"},
    "line/valley": {"": "0.96", "alpha=0.001&steps=10000": "0.96"},
    "derivation/factor": {"alpha=0.005": "102607", "convention=1/n": "102607"},
    "multivariate/scaling": {"": "768", "scale=yes&alpha=0.1": "62", "alpha=3e-7": "diverged"},
    "multivariate/weights": {"steps=300": "60.7"},
    "learning_rate/zigzag": {"alpha=0.01": "39688", "alpha=0.1": "68.3", "alpha=0.6": "diverged"},
    "learning_rate/past_the_limit": {"steps=1": "12073", "steps=100": "diverged"},
    "minibatch/jitter": {"steps=299": "61.34", "": "63.09", "alpha=0.01": "71.9"},
    "real_estate/loop": {"scale=no": "diverged"},
    "housing_script/goal": {"": "60.69", "scale=no": "diverged"},
    "housing_script/flat": {"": "68.3", "steps=1000": "60.7"},
    "prediction/held_out": {"": "265.47"},
    "prediction/another_split": {"": "199.99"},
    "ridge/arch": {"degree=1": "3005.0", "": "240.1", "degree=6": "0.1"},
    "ridge/overfit": {"l2=0.1": "441.3", "l2=100": "3250"},
    "momentum/adam": {"": "71019.22", "alpha=1": "61.48", "alpha=10": "60.69", "rule=plain&alpha=1": "diverged"},
    "logistic_regression/boundary": {"": "0.3572"},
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
    rows = [re.findall(r"(?<![_^\d])-?[0-9.]*[0-9]", line) for line in lines[first:] if "|--" not in line]
    return [np.array(row, dtype=float) for row in rows[:count]]


def live_pictures(name):
    return read_lesson_source(ROOT / "exercises" / name).live_pictures


def run(picture, change=""):
    """The run of a picture, named as in TRIED, after a change to its settings."""
    name, stem = picture.split("/")
    [settings] = [live.settings for live in live_pictures(name) if live.file == f"{stem}.png"]
    return trace_of(f"{settings}&{change}", ROOT / "exercises" / name)


def numbers_of_pictures(name):
    numbers = []
    for live in live_pictures(name):
        picture = f"{name}/{live.file.removesuffix('.png')}"
        for change in {"", *TRIED.get(picture, ())}:
            trace = run(picture, change)
            numbers += [trace.cost, trace.costs[0], trace.landscape.best_cost, *trace.theta]
            numbers += map(float, NUMBER.findall(f"{live.settings} {change}"))
    return numbers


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
    known = [*map(float, NUMBER.findall(" ".join(sources))), *numbers_of_pictures(name), *WORKED_OUT[name]]
    figures = {figure for figure in NUMBER.findall(lesson(name)) if len(figure) > 2}
    assert figures
    assert {figure for figure in figures if not any(rounds_to(abs(value), figure) for value in known)} == set()


@pytest.mark.parametrize("picture", TRIED)
def test_what_a_reader_is_told_to_try_ends_as_the_lesson_says(picture):
    for change, figure in TRIED[picture].items():
        trace = run(picture, change)
        assert trace.verdict.status == figure if figure == "diverged" else rounds_to(trace.cost, figure), change


def test_what_the_lessons_say_of_the_paths():
    slow, own = run("line/valley", "alpha=0.001&steps=10000"), run("line/valley")
    assert slow.theta_at(2000) == pytest.approx(own.theta_at(200), abs=0.01) and np.all(np.diff(own.costs) < 0)
    assert run("line/path", "start=8,-1&steps=10000").theta == pytest.approx([3.95, 3.04], abs=0.005)

    early, late = run("multivariate/weights", "steps=100").theta, run("multivariate/weights", "steps=300").theta
    assert late[1] - early[1] == pytest.approx(early[2] - late[2]) and late[1] > early[1]

    def rises(change):
        return np.diff(run("minibatch/jitter", change).costs).max()

    assert rises("batch=all") < 0 and rises("alpha=0.01") < rises("") / 5
    assert (
        run("momentum/ball").cost < 60.7 < run("momentum/ball", "beta=0").cost < run("momentum/ball", "beta=0.99").cost
    )


def test_what_the_lessons_say_of_the_curves():
    costs = [run("ridge/arch", f"degree={degree}").cost for degree in range(1, 7)]
    assert costs == sorted(costs, reverse=True)
    bias, *weights = run("ridge/overfit", "l2=100").theta
    assert round(bias, 1) == 339.6 and np.abs(weights).max() < 1

    boundary, after_a_drag = run("logistic_regression/boundary"), run("logistic_regression/boundary", "moved=1:-7:11")
    assert after_a_drag.theta[1] > boundary.theta[1] + 0.5
    chances = run("logistic_regression/chance", "steps=1").predict([[-8], [13]])
    assert 0.35 < min(chances) < max(chances) < 0.65
    changes = ["", "steps=10000", "steps=1000&l2=0.01", "steps=10000&l2=0.01"]
    weights = [run("logistic_regression/one_street", change).theta[1].round(2) for change in changes]
    assert weights == [-5.44, -21.06, -2.91, -2.91]


@pytest.mark.parametrize("name", ["line", "minibatch", "prediction"])
def test_the_python_sessions_in_the_lessons(name):
    sessions = "".join(re.findall(r"```pycon\n(.*?)```", lesson(name), re.DOTALL))
    test = doctest.DocTestParser().get_doctest(sessions, {"np": np}, name, None, 0)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert attempted and not failed


def test_the_numpy_of_the_first_lesson():
    text = lesson("first_steps")
    names = {"np": np}
    exec(re.search(r"```python\n(.*?)```", text, re.DOTALL)[1], names)
    X, y, theta = names["X"], names["y"], names["theta"]
    pieces = re.findall(r"```python\n(?s:(.*?))```|^- `(.*?)` .*: `(.*)`$", text, re.MULTILINE)
    assert len(pieces) == 15
    for block, code, shown in pieces:
        exec(block, names)
        if code:
            name, _, expression = code.rpartition(" = ")
            names[name] = eval(expression, names)
            assert np.array_equal(names[name], eval(shown)), code

    assert run("first_steps/one_step", "steps=3000").verdict.status == "converged"
    cost = functions_of("first_steps").cost
    assert f"It falls by {cost(X, y, theta) - cost(X, y, theta + [0, 0.001]):.3f}." in text


def test_the_small_examples_in_the_lessons():
    healthy_steps = functions_of("learning_rate").healthy_steps
    assert f"`[90, 60, 75, 130, 80]` gives {healthy_steps([90, 60, 75, 130, 80])}" in lesson("learning_rate")

    finite_differences = functions_of("derivation").finite_differences
    X, y = np.array([[1, 1], [1, 2], [1, 3]]), np.array([300, 550, 760])
    assert finite_differences(X, y, np.array([0.0, 1.0]), h=1e-20)[1] == 0


def test_the_normal_equations_of_the_three_houses():
    X, y = np.array([[1, 1], [1, 2], [1, 3]]), np.array([300, 550, 760])
    equations = rows_of("first_steps", r"$$3 \theta_0", 3)[::2]
    assert np.array_equal(equations, np.column_stack([X.T @ X, X.T @ y]))


def test_the_examples_of_prediction():
    lab = functions_of("prediction")
    size, age = rows_of("prediction", "| size |", 2)
    mean, std, weights, house = np.column_stack([size[:4], age[:4]])
    assert lab.prepare(house[None], mean, std).tolist() == [[1, size[-1], age[-1]]]
    [price] = lab.predict(house[None], np.append(350, weights), mean, std)
    assert f"= {price:g}$$" in lesson("prediction")

    *_, training_rows, test_rows = lab.split(np.eye(5), np.arange(5), 0.25, np.random.default_rng(0))
    assert f"test on\n{test_rows}" in lesson("prediction") and f"train on\n{training_rows}" in lesson("prediction")


def test_the_examples_of_ridge():
    lab = functions_of("ridge")
    first, second = rows_of("ridge", "| 2 |", 2)
    assert np.array_equal(lab.powers(np.array([first[0], second[0]]), 3), [first, second])

    X, theta = np.eye(3), np.array([10.0, 3.0, -4.0])  # with y = theta there is no error, and only the penalty is left
    penalty, _, pull = rows_of("ridge", "$$0.5", 3)
    assert lab.cost(X, theta, theta, 0.5) == penalty[-1]
    assert np.array_equal(lab.gradient(X, theta, theta, 0.5), pull[:3])


def test_the_examples_of_momentum():
    lab = functions_of("momentum")
    for row in rows_of("momentum", "| along a valley", 2):
        velocity = 0
        for g, shown in zip(row[:3], row[3:], strict=True):
            _, velocity = lab.momentum_step(0, velocity, g, alpha=1, beta=0.9)
            assert velocity == pytest.approx(shown)
    for g, m, s, m_hat, s_hat, move in np.transpose(rows_of("momentum", "| $g$", 6)):
        assert lab.adam_step(0, 0, 0, g, alpha=0.5, t=1) == pytest.approx((move, m, s))
        assert (m_hat, s_hat) == (g, g**2)


def test_the_examples_of_logistic_regression():
    name = "logistic_regression"
    lab = functions_of(name)
    scores, probabilities = rows_of(name, "| z |", 2)
    assert np.array_equal(lab.sigmoid(scores[-5:]).round(3), probabilities)

    for p, y, _, loss in rows_of(name, "| sure, and right", 3):
        assert lab.log_loss(np.ones((1, 1)), y, np.log([p / (1 - p)])).round(3) == loss

    markups, y, errors = np.transpose(rows_of(name, "| dear", 2))
    X = np.column_stack([np.ones(2), markups])
    assert np.array_equal(lab.probability(X, np.zeros(2)) - y, errors)
    assert lab.gradient(X, y, np.zeros(2)).tolist() == [row[-1] for row in rows_of(name, "$$g_0", 3)[::2]]

    p, answers, truth = rows_of(name, "| p | 0.9", 3)
    assert np.array_equal(lab.classify(np.eye(4), np.log(p / (1 - p)), 0.5), answers)
    assert f"so it is {lab.accuracy(truth, answers)}:" in lesson(name)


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
