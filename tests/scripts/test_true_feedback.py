"""Feedback on a script gives the line where the fault was seen, its own numbers, and each cause once."""

import re

import pytest
from lab_edits import CURVE, NO_2, RATE, SCALED, changed, in_main

from grader.tasks.wrong_step import traces

ANY_LENGTH = ("range(iterations), ", "")
LOOP_LINE = "for i in range(iterations):"
DDOF = ("np.std(X, axis=0)", "np.std(X, axis=0, ddof=1)")

# The task, the script, and some text that only the expected line has.
FAULTS = {
    "theta drawn": ("cost_plot", changed((CURVE, "plt.plot(theta)")), "plot(theta)"),
    "theta drawn in a function": ("cost_plot", in_main((CURVE, "plt.plot(theta)")), "plot(theta)"),
    "errors as bars": ("cost_plot", changed((CURVE, "plt.bar(range(5), error)")), "plt.bar"),
    "errors as dots": ("cost_plot", changed((CURVE, "plt.scatter(y, error)")), "plt.scatter"),
    "a right list, halved as it is drawn": (
        "cost_plot",
        changed((CURVE, "plt.plot(np.array(cost_history) / 2)")),
        "plt.plot",
    ),
    "a halved cost": ("cost_plot", changed(("np.mean(error**2)", "np.mean(error**2) / 2")), "error**2"),
    "no label, after another plot": (
        "cost_plot",
        changed((CURVE, f"plt.scatter(y, final)\nplt.figure()\n{CURVE}"), ('plt.ylabel("Cost")', "")),
        CURVE,
    ),
    "scaling, after a right use of std": (
        "scaling",
        changed(DDOF, ("X = (X -", "print(X.std(axis=0))\nX = (X -")),
        "ddof",
    ),
    "right scaling that is not used": ("scaling", changed((f"X = {SCALED}", f"scaled = {SCALED}")), LOOP_LINE),
    "truncated features": ("scaling", changed((f"X = {SCALED}", f"X[:] = {SCALED}")), "X[:]"),
    "a rate that is set again": ("descent", changed((RATE, f"{RATE}\nlearning_rate = 0.01")), "0.01"),
    "a start that is set again": ("descent", changed((RATE, f"{RATE}\ntheta = np.ones(3)")), "np.ones(3)"),
    "a right gradient, added": ("descent", changed(("theta - learning", "theta + learning")), "theta + learning"),
    "a right gradient, doubled": ("descent", changed(("rate * gradient", "rate * gradient * [1, 2, 2]")), "[1, 2, 2]"),
    "a right MSE, printed wrongly": ("mse", changed(('"MSE:", mse', '"MSE:", mse * 3')), "mse * 3"),
    "a right R², and a typed one": ("r2", changed(('"R²:", r2', '"R²: 0.9947"')), "0.9947"),
    "a typed MSE, and a note on it": (
        "mse",
        changed(("mse = np.mean((y - final) ** 2)", "mse = 60.686"), ("plt.show()", "sheet = '60.686'")),
        "mse = 60.686",
    ),
}


def line_with(text, fragment):
    [line] = [number for number, code in enumerate(text.splitlines(), start=1) if fragment in code]
    return line


@pytest.mark.parametrize("fault", FAULTS)
def test_the_line_is_where_the_fault_was_seen(mark, fault):
    task, text, fragment = FAULTS[fault]
    assert mark(text=text).tasks[task].diagnosis.line == line_with(text, fragment)


@pytest.mark.parametrize("other_fault", [[], [NO_2], [(RATE, "learning_rate = 0.01")]])
@pytest.mark.parametrize(("passes", "count"), [("1, iterations", 999), ("iterations + 1", 1001), ("3", 3)])
def test_a_loop_is_told_how_many_updates_it_made(mark, passes, count, other_fault):
    marked = mark((LOOP_LINE, f"for i in range({passes}):"), ANY_LENGTH, *other_fault)
    diagnosis = marked.tasks["descent"].diagnosis
    assert re.search(rf"\b{count:,}\b.*\b1,000\b", diagnosis.details[-1])
    if diagnosis.wrong_step:
        assert len(diagnosis.wrong_step.thetas) - 1 <= count


def test_a_wrong_rate_is_replayed_as_the_learners(mark):
    diagnosis = mark((RATE, "learning_rate = 0.01")).tasks["descent"].diagnosis
    own, right = traces(diagnosis.wrong_step, "descent")
    assert (own.run.alpha, right.run.alpha) == (0.01, 0.1)


def test_a_factor_on_one_size_of_data_is_a_plain_number(mark):
    diagnosis = mark(('"MSE:", mse', '"MSE:", mse / 10')).tasks["mse"].diagnosis
    assert "1/10" in diagnosis.message
    assert not re.search(r"\bn\b", diagnosis.message)


@pytest.mark.parametrize(
    ("change", "line"),
    [
        (("import numpy as np", ""), 4),
        (("import numpy", "import nunpy"), 1),
        (("import matplotlib.pyplot as plt", ""), 26),
        (("[3000, 4]", "[3000 4]"), 4),
        (("np.ones", "np.one"), 7),
        (("X.T.dot", "X.dot"), 16),
        (("final = X.dot(theta)", "final = X.dot(teta)"), 20),
        (("final = X.dot(theta)", "final = X.dot(theta) 2"), 20),
    ],
)
def test_one_cause_is_reported_once(mark, change, line):
    result = mark(change).result
    diagnoses = [task.diagnosis for task in result.tasks if task.diagnosis]
    assert [each.line for each in [*diagnoses, *result.notices]] == [line]


def test_two_causes_are_both_reported(mark):
    marked = mark(("mse = np.mean", "mse = np.maen"), ("r2 = 1 - np.sum", "r2 = 1 - np.smu"))
    assert [marked.tasks[name].diagnosis.line for name in ("mse", "r2")] == [21, 22]
