"""Answers that look nothing like the solutions: right ones get full marks, and a slip in one gets its name."""

from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest

from grader.exercise.load import find_exercise
from grader.local import local_grader
from grader.records.result import Submission

SAMPLES = Path(__file__).with_name("samples")
START = "np.random.default_rng().random((2, 1))"

# exercise -> (text in its sample, what is written instead, the task at fault, the diagnosis)
SLIPS = {
    "first_steps": [
        ("total += miss", "total = miss", "cost", "accumulate-outside-loop"),
        ("total / len(y)", "total / 3", "cost", "size-hard-coded"),
        ("2 * alpha", "alpha", "update", "gradient-missing-2"),
        ("moved[j] +=", "moved[j] -=", "update", "update-adds-gradient"),
        ("list(theta)", "theta", "update", "mutates-argument"),
        ("(spread - left)", "left", "r2_score", "r2-missing-one-minus"),
    ],
    "real_estate": [
        ("(1 / m)", "(2 / m)", "gradient_descent", "gradient-extra-2"),
        (".item() / m", ".item() / (2 * m)", "gradient_descent", "cost-halved"),
        (".item()", "", "gradient_descent", "shape"),
        ("theta.copy()", "theta", "gradient_descent", "mutates-argument"),
        ("0.01, 500", "0.01, 1000", "training", "wrong-settings"),
        ("0.01, 500", "0.1, 500", "training", "wrong-settings"),
        ("theta_real_estate, cost_history", "cost_history, theta_real_estate", "training", "results-swapped"),
        ("(sizes - np.mean(sizes)) / np.std(sizes)", "sizes", "training", "skips-standardize"),
    ],
    "line": [
        ("(X, theta) - y))", "(X, theta).flatten() - y))", "cost", "column-broadcast"),
        ("(theta.copy())", "(theta)", "gradient_descent", "history-shares-one-array"),
        ("residual[:, 0]", "(X @ theta - y)[:, 0]", "gradient_descent", "non-simultaneous-update"),
        ("cost(X, y, theta))", "np.mean(residual**2))", "gradient_descent", "history-before-update"),
        ("costs, thetas\n", "costs, np.hstack(thetas)\n", "gradient_descent", "history-wrong-shape"),
    ],
    "derivation": [
        ("(2/n)·", "2·", "gradient_formula", "gradient-not-averaged"),
        ("(2/n)·", "(1/n)·", "gradient_formula", "gradient-missing-2"),
        ("XᵀXθ − Xᵀy", "Xᵀy − XᵀXθ", "gradient_formula", "gradient-sign-flipped"),
        ("return slopes", "return 2 * (X @ theta - y) @ X / len(y)", "finite_differences", "not-a-forward-difference"),
        ("theta[j] -= h", "pass", "finite_differences", "nudges-pile-up"),
        ("abs(a - b)", "a - b", "largest_gap", "gap-keeps-sign"),
    ],
    "learning_rate": [
        ("return len(X)", "return 2 * len(X)", "stability_limit", "limit-doubled"),
        ("False)[0]", "False)[-1]", "stability_limit", "smallest-eigenvalue"),
        ("~(cost_history <= ", "(cost_history > ", "healthy_steps", "nan-not-caught"),
        ("cost_history <= ", "cost_history < ", "healthy_steps", "equal-counts-as-diverged"),
        ("abs(drop)", "drop", "descend_until_flat", "change-keeps-sign"),
        ("<= iterations", "< iterations", "descend_until_flat", "iterations-off-by-one"),
    ],
    "minibatch": [
        ("np.mean([", "np.sum([", "batch_gradient", "gradient-not-averaged"),
        ("rng.shuffle(order)", "rng.permutation(order)", "stochastic_epoch", "not-shuffled"),
        ("rng.shuffle(order)", "np.random.shuffle(order)", "stochastic_epoch", "unrepeatable"),
        ("len(y) > 0", "len(y) >= batch_size", "minibatch_epoch", "last-batch-dropped"),
        ("len(y_batch)", "batch_size", "minibatch_epoch", "short-batch-underweighted"),
        ("y[indices]", "y", "minibatch_epoch", "rows-out-of-step"),
        (
            "batch_size, rng)\n        c",
            "batch_size, np.random.default_rng(42))\n        c",
            "train",
            "generator-made-again",
        ),
    ],
}


@pytest.fixture(scope="module")
def grade():
    with ExitStack() as stack:

        @cache
        def grader_for(name):
            return stack.enter_context(local_grader(find_exercise(name), seed=20))

        def grade(name, code):
            file = f"{name}.py"
            return grader_for(name).grade(Submission("ada", file, {file: code.encode()}))

        yield grade


def sample(name):
    return (SAMPLES / f"{name}.py").read_text(encoding="utf-8")


def edited(code, old, new):
    assert code.count(old) == 1
    return code.replace(old, new)


def faults(result):
    return {task.name: task.diagnosis.id for task in result.unfinished}


@pytest.mark.parametrize("name", SLIPS)
def test_a_right_answer_in_another_style_gets_full_marks(grade, name):
    result = grade(name, sample(name))
    assert (faults(result), result.score) == ({}, result.max_score)


@pytest.mark.parametrize("name, old, new, task, id", [(name, *slip) for name in SLIPS for slip in SLIPS[name]])
def test_a_slip_is_named_and_costs_only_its_own_task(grade, name, old, new, task, id):
    code = sample(name).replace(START, "np.random.rand(2, 1)")  # the starter's own start
    assert faults(grade(name, edited(code, old, new))) == {task: id}


@pytest.mark.parametrize("start", ["np.zeros((2, 1))", "np.ones((2, 1))"])
def test_real_estate_accepts_the_furthest_and_the_nearest_start(grade, start):
    assert grade("real_estate", edited(sample("real_estate"), START, start)).passed


@pytest.mark.parametrize("settings", ["0.0101, 500", "0.01, 499"])
def test_real_estate_refuses_settings_that_are_only_just_wrong(grade, settings):
    assert list(faults(grade("real_estate", edited(sample("real_estate"), "0.01, 500", settings)))) == ["training"]


def test_real_estate_points_at_each_of_its_three_todos_in_turn(grade):
    code = (find_exercise("real_estate").folder / "real_estate.py").read_text(encoding="utf-8")
    for answer in [
        "theta = theta - alpha * X.T.dot(error) / n",
        "cost_history.append((error * error).sum() / n)",
        "theta_real_estate, cost_history = gradient_descent(X, y, theta, 0.01, 500)",
    ]:
        result = grade("real_estate", code)
        next_up = result.unfinished[0].diagnosis
        gap = code[: code.index("raise NotImplementedError")].count("\n") + 1
        assert (next_up.id, next_up.line, result.notices) == ("todo", gap, [])
        code = code.replace("raise NotImplementedError", answer, 1)
    assert grade("real_estate", code).passed


@pytest.mark.parametrize(
    ("formula", "status"),
    [("(2/n) Σ(ŷ − y)·x", "passed"), ("(1/n) Σ(ŷ − y)·x", "failed"), ("2/n * np.einsum('ij,i', X, e)", "unjudged")],
)
def test_a_formula_that_gdlab_cannot_read_waits_for_staff(grade, formula, status):
    assert grade("derivation", f"gradient_formula = {formula!r}").tasks[0].status == status
