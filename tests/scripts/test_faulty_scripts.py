"""Each mistake is made in the lab's own script, which is not the solution, and must cost points once."""

import re

import numpy as np
import pytest
from lab_edits import NO_2, SCALED

from grader.exercise.load import find_exercise
from grader.tasks.wrong_step import traces

ONES = "X = np.c_[np.ones(X.shape[0]), X]"
UPDATE = "theta = theta - learning_rate * gradient"
MSE = "mse = np.mean((y - final) ** 2)"
R2 = "1 - np.sum((y - final) ** 2) / np.sum((y - np.mean(y)) ** 2)"
DDOF = ("np.std(X, axis=0)", "np.std(X, axis=0, ddof=1)")
ONE_BY_ONE = "for j in range(3):\n        theta[j] -= learning_rate * 2 * np.mean((X.dot(theta) - y) * X[:, j])"
TYPED = [
    ('"Theta Values:", theta', '"Theta Values: [360. 65.32586696 42.64908267]"'),
    ('"MSE:", mse', '"MSE:", 60 + 0.68601583257023'),
    ('"R²:", r2', '"R²: 0.9946766652778447"'),
]

MISTAKES = {
    "std-sample-ddof": ("scaling", DDOF),
    "stats-over-whole-matrix": ("scaling", (", axis=0", "")),
    "divide-by-variance": ("scaling", ("np.std", "np.var")),
    "scaling-missing-parentheses": ("scaling", ("(X - np.mean(X, axis=0))", "X - np.mean(X, axis=0)")),
    "scaled-by-range": ("scaling", (SCALED, "(X - X.min(0)) / (X.max(0) - X.min(0))")),
    "not-centred": ("scaling", ("(X - np.mean(X, axis=0))", "X")),
    "skips-standardize": ("scaling", (f"X = {SCALED}", "")),
    "integer-truncation": ("scaling", (f"X = {SCALED}", f"X[:] = {SCALED}")),
    "bias-before-standardize": ("scaling", (f"X = {SCALED}\n{ONES}", f"{ONES}\nX = {SCALED}")),
    "bias-column-zeros": ("scaling", ("np.ones", "np.zeros")),
    "target-also-scaled": ("scaling", (ONES, f"{ONES}\ny = (y - np.mean(y)) / np.std(y)")),
    "gradient-missing-2": ("descent", NO_2),
    "gradient-not-averaged": ("descent", ("(2 / n)", "2")),
    "divide-by-feature-count": ("descent", ("len(y)", "X.shape[1]")),
    "gradient-sign-flipped": ("descent", ("y_pred - y", "y - y_pred")),
    "update-adds-gradient": ("descent", (UPDATE, "theta += learning_rate * gradient")),
    "non-simultaneous-update": ("descent", (UPDATE, ONE_BY_ONE)),
    "missing-transpose": ("descent", ("X.T.dot", "X.dot")),
    "column-broadcast": ("descent", ("450, 500])", "450, 500]).reshape(-1, 1)")),
    "iterations-off-by-one": ("descent", ("range(iterations)", "range(1, iterations)")),
    "hard-coded-answer": ("mse", (MSE, "mse = 60.69")),
    "cost-halved": ("mse", (MSE, "mse = np.sum((y - final) ** 2) / (2 * n)")),
    "cost-sum-not-mean": ("cost_plot", ("np.mean(error**2)", "error @ error")),
    "rmse-for-mse": ("mse", ('"MSE:", mse', 'f"MSE: {mse ** 0.5:.2f}"')),
    "square-of-sum": ("mse", (MSE, "mse = np.mean(y - final) ** 2")),
    "evaluates-on-raw-features": (
        "mse",
        ("final = X.dot", "final = np.c_[np.ones(5), raw].dot"),
        ("X = np.array", "X = raw = np.array"),
    ),
    "r2-missing-one-minus": ("r2", (R2, "mse / np.var(y)")),
    "r2-arguments-swapped": ("r2", (R2, "1 - mse / np.var(final)")),
    "r2-denominator-not-centred": ("r2", (R2, "1 - mse / np.mean(y * y)")),
    "r2-squared-correlation": ("r2", (R2, "np.corrcoef(final, y)[0][1] ** 2")),
    "r2-explained-variance": ("r2", (R2, "1 - (final - y).var() / y.var()")),
}
NO_RUN = ("bias-before-standardize", "missing-transpose", "column-broadcast")  # nothing can follow from these


def test_every_known_mistake_has_a_script():
    assert MISTAKES.keys() == find_exercise("housing_script").mistakes.keys()


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_is_named_and_costs_once(mark, mistake):
    task, *changes = MISTAKES[mistake]
    marked = mark(*changes)
    assert marked.failed == {task: mistake}
    assert marked.tasks[task].diagnosis.code or mistake == "skips-standardize"
    assert marked.tasks[task].score < marked.tasks[task].max_score
    others = {status for name, status in marked.statuses.items() if name != task}
    assert others <= ({"passed", "blocked"} if mistake in NO_RUN else {"passed", "follow-through"})


def test_a_missing_2_is_shown_at_its_line_and_replayed(mark):
    marked = mark(NO_2)
    diagnosis = marked.tasks["descent"].diagnosis
    assert (marked.score, diagnosis.where, marked.tasks["mse"].after) == (14, "lab.py:16", ["descent"])
    mine, right = traces(diagnosis.wrong_step, "descent")
    assert (mine.thetas[1, 0], right.thetas[1, 0]) == pytest.approx((0.1 * 360, 0.2 * 360))
    np.testing.assert_allclose(2 * mine.thetas[1], right.thetas[1])


def test_mistakes_behind_mistakes_are_named(mark):
    marked = mark(DDOF, NO_2, (R2, "mse / np.var(y)"))
    assert marked.failed == {
        "scaling": "std-sample-ddof",
        "descent": "gradient-missing-2",
        "r2": "r2-missing-one-minus",
    }
    assert marked.score == 7


def test_a_stale_prediction_is_counted_once(mark):
    marked = mark(("    y_pred = X.dot(theta)\n", ""), ("for i in", "y_pred = X.dot(theta)\nfor i in"))
    assert (marked.failed, marked.score) == ({"descent": "stale"}, 14)


@pytest.mark.parametrize(
    ("change", "task"),
    [
        (('"R²:", r2', '"R² (%):", 99.47'), "r2"),
        (("range(iterations), cost_history", "[141000, 87253.15, 54741.96, 34640.17, 22150]"), "cost_plot"),
    ],
)
def test_a_typed_percentage_or_close_up_earns_nothing(mark, change, task):
    assert mark(change).tasks[task].score == 0


def test_one_halved_cost_is_counted_once(mark):
    marked = mark(("np.mean(error**2)", "np.mean(error**2) / 2"), (MSE, "mse = cost_history[-1]"))
    assert set(marked.failed) == {"mse"}
    assert marked.statuses["cost_plot"] == "follow-through"


@pytest.mark.parametrize(
    ("change", "task", "kind", "line", "fact"),
    [
        (("learning_rate = 0.1", "learning_rate = 0.05"), "descent", "rate", 9, r"0\.05\b.*0\.1\b"),
        (("learning_rate * gradient", "0.05 * gradient"), "descent", "rate", 17, r"0\.05\b.*0\.1\b"),
        (("1800", "1080"), "scaling", "entry", None, r"\b1\b"),
        (('"Iterations"', '"Cost"'), "cost_plot", "text", 26, r"\bx\b"),
        (('"Iterations"', '"x"'), "cost_plot", "text", 26, r"\bx\b"),
        (("(2 / n)", "(4 / n)"), "descent", "factor", 17, r"\b144\b.*\b72\b"),
        (("np.zeros(3)", "np.random.rand(3)"), "descent", "start", 8, "Theta"),
        (("iterations = 1000", "iterations = 100"), "descent", "length", 13, r"\b100\b.*\b1,000\b"),
        ((UPDATE, "theta[1:] -= learning_rate * gradient[1:]"), "descent", "frozen", 17, "bias"),
        (("350, 450", "530, 450"), "scaling", "entry", 5, r"^y\b"),
        ((MSE, "mse = -np.mean((y - final) ** 2)"), "mse", "sign", 21, "MSE"),
        (('plt.ylabel("Cost")', ""), "cost_plot", "text", 26, r"\by\b"),
    ],
)
def test_an_unlisted_mistake_is_described(mark, change, task, kind, line, fact):
    marked = mark(change)
    diagnosis = marked.tasks[task].diagnosis
    assert (marked.failed, diagnosis.line) == ({task: kind}, line)
    assert re.search(fact, diagnosis.message)
    assert [each.name for each in marked.result.unfinished] == [task]


@pytest.mark.parametrize("loop", [[], [NO_2], [("y_pred - y", "y - y_pred")]], ids=["right", "slow", "uphill"])
def test_typed_answers_earn_nothing_after_any_loop(mark, loop):
    marked = mark(*loop, *TYPED)
    assert [marked.failed[name] for name in ("theta", "mse", "r2")] == ["hard-coded-answer"] * 3
    assert [marked.tasks[name].score for name in ("theta", "mse", "r2")] == [0, 0, 0]


def test_typed_answers_earn_nothing_when_the_rate_is_out_of_reach(mark):
    marked = mark(("learning_rate = 0.1", "learning_rate = float('0.1')"), *TYPED)
    assert marked.failed == dict.fromkeys(["theta", "mse", "r2"], "hard-coded-answer")


def test_answers_with_no_loop_earn_nothing(mark, lab_text):
    closed_form = "theta = np.linalg.lstsq(X, y)[0]\ncost_history = np.linspace(141000, 60, 1000)\n"
    loop = lab_text[lab_text.index("for i in") : lab_text.index("final = ")]
    assert mark((loop, closed_form)).score == 4  # the scaling
    assert mark(text='print("Theta Values: [360. 65.32586696 42.64908267]\\nMSE: 60.686\\nR²: 0.9947")').score == 0


def test_least_squares_after_a_right_loop_is_not_its_result(mark):
    assert set(mark(("final = X", "theta = np.linalg.lstsq(X, y)[0]\nfinal = X")).failed) == {"theta", "mse", "r2"}


def test_the_cost_inside_the_loop_is_no_report_of_the_mse(mark):
    marked = mark((MSE, ""), ('print("MSE:", mse)', ""))
    assert (marked.statuses["mse"], marked.score) == ("todo", 17)


def test_the_scaling_is_judged_before_there_is_a_loop(mark, lab_text):
    start = lab_text[: lab_text.index("theta = ")]
    assert list(mark(text=start).statuses.values()) == ["passed", *["todo"] * 5]
    assert mark(DDOF, text=start).failed == {"scaling": "std-sample-ddof"}


@pytest.mark.parametrize(
    ("change", "task", "kind", "lines", "score"),
    [
        (("for i in range(iterations):", "while True:"), "descent", "timeout", range(13, 20), 4),
        (("X.dot(theta)\n    e", "X.dot(teta)\n    e"), "descent", "exception", [14], 4),
        (("range(iterations):", "range(iterations)"), "descent", "syntax-error", [13], 4),
        (("np.mean(y))", "np.maen(y))"), "r2", "exception", [22], 17),
        (("plt.plot(range(iterations)", "plt.plot(range(10)"), "cost_plot", "exception", [26], 18),
        ((SCALED, "__import__('sklearn').preprocessing.scale(X)"), "scaling", "forbidden", [6], 16),
    ],
)
def test_a_line_that_fails_is_reported_once(mark, change, task, kind, lines, score):
    marked = mark(change)
    assert (marked.failed, marked.score) == ({task: kind}, score)
    assert marked.tasks[task].diagnosis.line in lines


def test_a_loop_that_breaks_half_way_shows_its_exception(mark):
    diagnosis = mark(("    cost = ", "    1 / (i - 500)\n    cost = ")).tasks["descent"].diagnosis
    assert (diagnosis.id, diagnosis.line) == ("exception", 18)
