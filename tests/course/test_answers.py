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
BOOLEANS = "probability(X, theta) >= threshold"
RIDGE_AS_MORE_ROWS = "np.linalg.lstsq(np.vstack([X, np.sqrt(n * l2) * D]), np.append(y, [0] * d), rcond=None)[0]"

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
    "prediction": [
        ("rng.shuffle(indices)", "rng.permutation(indices)", "split", "not-shuffled"),
        ("X[indices], y[indices]", "X[indices], y", "split", "rows-out-of-step"),
        ("np.ceil(len(X) * fraction)", "len(X) * fraction", "split", "test-count-not-rounded-up"),
        ("int(np.ceil(len(X) * fraction))", "np.ceil(len(X) * fraction)", "split", "count-not-an-integer"),
        ("np.std(X, axis=0)", "np.std(X, axis=0, ddof=1)", "train", "std-sample-ddof"),
        ("(house - mean) / std", "house", "predict", "predicts-on-raw-features"),
        ("(house - mean) / std", "(house - X.mean(0)) / X.std(0)", "predict", "scaled-by-own-statistics"),
        ("theta[0] + ", "", "predict", "intercept-left-out"),
        ("train(X_tr, y_tr,", "train(X, y,", "evaluate", "trained-on-all-rows"),
        ("*model", "*train(rows, prices, alpha, iterations)", "evaluate", "refitted-on-test-rows"),
    ],
    "ridge": [
        ("[:, 1:]", "", "powers", "powers-begin-at-zero"),
        ("w = theta[1:]", "w = theta", "cost", "bias-penalised"),
        ("l2 * w.dot(w)", "l2 / (2 * m) * w.dot(w)", "cost", "penalty-divided-by-2n"),
        ("weights[0] = 0", "pass", "gradient", "bias-penalised"),
        ("l2 * weights", "l2 * weights / 2", "gradient", "penalty-halved"),
        ("theta.copy()", "theta", "gradient", "bias-zeroed-too-soon"),
        ("cost(X, y, theta, l2)\n", "cost(X, y, theta, 0)\n", "gradient_descent", "history-without-penalty"),
        ("l2 * D", "l2 * D / n", "solve", "equations-missing-n"),
        ("candidate), 0)", "candidate), candidate)", "choose_l2", "scored-with-penalty"),
        ("cost(X_held, y_held,", "cost(X, y,", "choose_l2", "scored-on-training-rows"),
    ],
    "momentum": [
        ("g + velocity", "(1 - beta) * g + velocity", "momentum_step", "velocity-averaged"),
        ("theta - new_velocity", "theta - velocity", "momentum_step", "steps-with-old-velocity"),
        ("v = beta * v +", "v = beta * 0 +", "momentum_descent", "memory-not-carried"),
        ("+ 2 * miss", "+ (1 - beta) * 2 * miss", "momentum_descent", "velocity-averaged"),
        ("(s_hat) + 1e-8", "(s_hat + 1e-8)", "adam_step", "epsilon-inside-root"),
        ("m_hat / (math.sqrt(s_hat)", "m[j] / (math.sqrt(s[j])", "adam_step", "no-bias-correction"),
        ("0.999**t", "0.9**t", "adam_step", "correction-with-other-beta"),
        ("i + 1", "i", "adam_descent", "adam-blows-up"),
        ("i + 1", "1", "adam_descent", "correction-ignores-t"),
    ],
    "logistic_regression": [
        ("1 + np.tanh", "1 - np.tanh", "sigmoid", "sigmoid-mirrored"),
        ("sigmoid(np.dot(X, theta))", "np.dot(X, sigmoid(theta))", "probability", "sigmoid-before-product"),
        (") - (1 - y)", ") + (1 - y)", "log_loss", "minus-on-one-term"),
        ("/ len(y)\n\n\n", "/ (2 * len(y))\n\n\n", "log_loss", "cost-halved"),
        ("sigmoid(row @ theta)", "row @ theta", "gradient", "no-sigmoid"),
        ("total / len(X)", "2 * total / len(X)", "gradient", "gradient-extra-2"),
        ("np.array(theta, dtype=float)", "theta", "gradient_descent", "mutates-argument"),
        ("p < threshold", "p <= threshold", "classify", "tie-goes-to-zero"),
        ("in probability(X, theta)]", "in X @ theta]", "classify", "no-sigmoid"),
        ("truth == guess", "truth == guess == 1", "accuracy", "only-ones-count"),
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


@pytest.mark.parametrize(
    "name, old, new",
    [
        ("logistic_regression", "[0 if p < threshold else 1 for p in probability(X, theta)]", BOOLEANS),
        ("logistic_regression", "h = probability(X, theta)", "h = np.clip(probability(X, theta), 1e-7, 1 - 1e-7)"),
        ("ridge", "np.linalg.inv(X.T @ X / n + l2 * D) @ X.T @ y / n", RIDGE_AS_MORE_ROWS),
    ],
)
def test_another_right_way_to_write_one_line(grade, name, old, new):
    assert faults(grade(name, edited(sample(name), old, new))) == {}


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
