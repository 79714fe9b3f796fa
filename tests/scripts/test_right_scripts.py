"""A script written from the lab sheet earns full marks, however it is written."""

import json
from pathlib import Path
from textwrap import indent

import pytest

SAMPLES = sorted((Path(__file__).parent / "samples").glob("*.py"))


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
def test_every_style_passes(mark, path):
    marked = mark(text=path.read_text(encoding="utf-8"))
    assert set(marked.statuses.values()) == {"passed"}, marked.result
    assert marked.score == 20


def test_a_notebook_that_only_displays_its_results(mark, lab_text):
    setup, _, rest = lab_text.partition("mse = ")
    cells = [
        "%matplotlib inline\n" + setup,
        "theta",
        "np.mean((y - final) ** 2)",
        "1 - np.mean((y - final) ** 2) / y.var()",
        rest[rest.index("plt.plot") :],
    ]
    text = json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})
    assert mark(text=text, name="Untitled3.ipynb").score == 20
    wrong = mark(("(2 / n)", "(1 / n)"), text=text, name="Untitled3.ipynb").tasks["descent"].diagnosis
    assert (wrong.id, wrong.where) == ("gradient-missing-2", "Untitled3.ipynb, cell 1, line 17")


def test_the_loop_in_a_module_and_the_data_in_a_file(mark):
    helper = """
import numpy as np
def descend(X, y, rate=0.1):
    theta, costs = np.zeros(3), []
    for _ in range(1000):
        error = X @ theta - y
        costs.append(np.mean(error**2))
        theta = theta - rate * 2 / len(y) * X.T @ error
    return theta, costs
"""
    text = """
import numpy as np, matplotlib.pyplot as plt
from descent import descend
table = np.loadtxt("houses.csv", delimiter=",")
X, y = table[:, :2], table[:, 2]
X = np.c_[np.ones(5), (X - X.mean(0)) / X.std(0)]
theta, costs = descend(X, y)
print(theta, costs[-1], 1 - costs[-1] / y.var())
plt.plot(range(1000), costs); plt.xlabel("iteration"); plt.ylabel("cost")
"""
    table = b"1000,2,200\n1500,3,300\n1800,3,350\n2400,4,450\n3000,4,500\n"
    assert mark(text=text, files={"descent.py": helper.encode(), "houses.csv": table}).score == 20


def test_a_comparison_with_a_forbidden_library_costs_nothing(mark, lab_text):
    marked = mark(text=lab_text + "from sklearn.linear_model import LinearRegression\nLinearRegression().fit(X, y)\n")
    assert marked.score == 20
    assert "sklearn" in marked.result.notices[0].message
    assert "MSE: 60.686" in marked.result.output


def test_a_loop_may_stop_once_the_cost_has_settled(mark):
    stop = "cost_history.append(cost)\n    if i and cost_history[-2] - cost < 1e-6:\n        break"
    assert mark(("cost_history.append(cost)", stop), ("range(iterations), ", "")).score == 20


def test_the_next_cell_s_plot_leaves_the_labels_alone(mark, lab_text):
    cells = [lab_text.replace("plt.show()", ""), "plt.scatter(y, final)\nplt.xlabel('true')\nplt.ylabel('fitted')"]
    text = json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})
    assert mark(text=text, name="lab.ipynb").score == 20


def test_a_label_on_another_number_does_not_hide_the_result(mark):
    assert (
        mark(('print("MSE:", mse)', 'print("MSE at the start:", cost_history[0], "\\nAt the end:", mse)')).score == 20
    )


PLOT = "plt.plot(range(iterations), cost_history)"
RESULTS = 'print("Theta Values:", theta)\nprint("MSE:", mse)\nprint("R²:", r2)'
PROGRESS = "\n    if i % 100 == 99:\n        print(i, theta, cost, 1 - cost / y.var())"
HABITS = {
    "percent without a sign": [('"R²:", r2', '"R-squared (%):", round(100 * r2, 2)')],
    "whole numbers": [('"MSE:", mse', '"MSE:", np.round(mse)')],
    "colour": [('"MSE:", mse', r'f"MSE \033[92m{mse:.3f}\033[0m"')],
    "dots and dashes": [('"MSE:", mse', 'f"MSE-{mse:.3e}"'), ('"R²:", r2', 'f"R2.....{r2:.4f}"')],
    "a root too": [('"MSE:", mse', '"sqrt(MSE):", mse**0.5, "\\nFinal cost:", mse')],
    "only progress": [(RESULTS, ""), ("append(cost)", "append(cost)" + PROGRESS)],
    "a line that needs convergence": [(RESULTS, "print(np.flatnonzero(np.array(cost_history) < 61)[0])\n" + RESULTS)],
    "the first steps": [(PLOT, "plt.plot(cost_history[:50])")],
    "all but the first steps": [(PLOT, "plt.plot(cost_history[10:])")],
    "logarithms": [(PLOT, "plt.plot(np.log10(cost_history))")],
    "bars": [(PLOT, "plt.bar(range(50), cost_history[::20])")],
    "a shared axis": [
        (PLOT, "top = plt.subplots(2, sharex=True)[1][0]\ntop.plot(cost_history)\ntop.set_ylabel('J')"),
    ],
    "labels in Spanish": [('"Iterations"', '"Época"'), ('"Cost"', '"Pérdida"')],
}


@pytest.mark.parametrize("habit", HABITS)
def test_a_way_of_reporting_passes_with_no_variables_to_fall_back_on(mark, lab_text, habit):
    for old, new in HABITS[habit]:
        assert old in lab_text
        lab_text = lab_text.replace(old, new)
    marked = mark(text=f"def main():\n{indent(lab_text, '    ')}\nmain()")
    assert marked.score == 20, marked.result


def test_the_same_descent_again_does_not_hide_the_results(mark, lab_text):
    again = lab_text[: lab_text.index("final = ")]
    assert mark(text=f"{lab_text}\ndel mse, r2\n{again}").score == 20
