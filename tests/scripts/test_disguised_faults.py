"""A script whose numbers all look right loses its points in the task that it dodged."""

import numpy as np
import pytest
from lab_edits import CURVE, LOOP, NO_2, RATE, SCALED, changed, in_main

RAW = np.array([[1000, 2], [1500, 3], [1800, 3], [2400, 4], [3000, 4]])
FEATURES = (RAW - RAW.mean(axis=0)) / RAW.std(axis=0)
X, Y = np.c_[np.ones(5), FEATURES], np.array([200, 300, 350, 450, 500])
THETAS = [np.zeros(3)]
for _ in range(1000):
    THETAS.append(THETAS[-1] - 0.1 * 2 / 5 * X.T @ (X @ THETAS[-1] - Y))
COSTS = [float(np.mean((X @ theta - Y) ** 2)) for theta in THETAS[:-1]]
FEATURES_AS_TEXT = " ".join(map(repr, FEATURES.ravel().tolist()))  # as key.json has them

LSTSQ = "np.linalg.lstsq(X, y)[0]"
ANY_LENGTH = ("range(iterations), ", "")
SETTLED = "i and abs(cost_history[-2] - cost) < 1e-6"
MSE = '"MSE:", mse'


def each_pass(code):
    return "append(cost)\n", f"append(cost)\n    {code}\n"


DODGES = {
    "a cap": ("descent", changed(("i in range(iterations)", "i in range(min(iterations, 900))"), ANY_LENGTH)),
    "a cap behind an early stop": (
        "descent",
        changed(("i in range(iterations)", "i in range(950)"), each_pass(f"if {SETTLED}: break"), ANY_LENGTH),
    ),
    "no update late": ("descent", changed(("    theta = theta", "    if i < 950: theta = theta"))),
    "a lower rate late": ("descent", changed(each_pass("if i == 900: learning_rate /= 2"))),
    "uphill late": ("descent", changed(each_pass("if i == 960: learning_rate *= -1"))),
    "a frozen weight late": (
        "descent",
        changed(("    theta = theta", "    gradient[2] *= i < 850\n    theta = theta")),
    ),
    "one by one, late": (
        "descent",
        changed(each_pass("if i > 600: theta[2] -= learning_rate * 2 / n * X[:, 2] @ (X @ theta - y - error)")),
    ),
    "a rounded theta typed in late": ("descent", changed(each_pass("if i == 999: theta = np.r_[360, 65.33, 42.65]"))),
    "lstsq on the last pass": ("descent", changed(each_pass(f"if i == 999: theta = {LSTSQ}"))),
    "lstsq late": ("descent", changed(each_pass(f"if i > 900: theta = {LSTSQ}"))),
    "lstsq once settled": ("descent", changed(each_pass(f"if {SETTLED}: theta = {LSTSQ}; break"), ANY_LENGTH)),
    "the sheet's theta on the last pass": (
        "descent",
        changed(each_pass("if i == 999: theta = np.array([360, 65.32586696, 42.64908267])")),
    ),
    "late, at a rate that is not typed": (
        "descent",
        changed((RATE, "learning_rate = float('0.1')"), each_pass("if i == 900: learning_rate /= 2")),
    ),
    "pasted thetas": (
        "descent",
        changed(
            (
                LOOP,
                f"for row in {np.array(THETAS[1:]).tolist()}:\n    cost_history.append(np.mean((X @ theta - y) ** 2))\n"
                "    theta = theta + (np.array(row) - theta)\n",
            ),
            ANY_LENGTH,
        ),
    ),
    "features pasted as text": (
        "scaling",
        changed((SCALED, f"np.array('{FEATURES_AS_TEXT}'.split(), float).reshape(5, 2)")),
    ),
    "features pasted and disguised": ("scaling", changed((SCALED, f"np.array({FEATURES.tolist()}) + 1e-9"))),
    "a typed MSE beside the last cost": ("mse", changed((MSE, '"MSE:", 60.686, "last cost:", cost'))),
    "a typed MSE beside a bare cost": ("mse", changed((MSE, '"MSE:", 60.686, cost'))),
    "a typed MSE in a sentence": ("mse", in_main((MSE, 'f"Our fit has an MSE of 60.69, and its loss was {cost}"'))),
    "a typed whole MSE": ("mse", changed((MSE, '"MSE: 61\\n", cost'))),
    "a wrong MSE beside the last cost": ("mse", changed((MSE, '"MSE:", mse / 2, "cost:", cost'))),
    "a wrong typed MSE under the last cost": ("mse", changed((MSE, 'cost, "\\nMSE: 55.5"'))),
    "a typed MSE in the title": ("mse", in_main(('print("MSE:", mse)', "plt.title('MSE = 60.69')"))),
    "an MSE for each run": ("mse", changed((MSE, '"MSE:", 60.686 if cost < 61 else 5400.0'))),
    "a typed R² beside a real one's name": ("r2", changed(('"R²:", r2', '"R²: 0.9947, MSE:", mse'))),
    "costs out of order": ("cost_plot", changed((CURVE, "plt.plot([cost_history[k] for k in (0, 50, 2, 10, 5, 1)])"))),
    "a pasted curve": ("cost_plot", changed((CURVE, f"plt.plot({COSTS})"))),
    "a pasted curve, cut to length": (
        "cost_plot",
        changed((RATE, "learning_rate = float('0.1')"), (CURVE, f"plt.plot({COSTS}[: len(cost_history)])")),
    ),
    "a half-pasted curve": ("cost_plot", changed((CURVE, f"plt.plot(cost_history[:5] + {COSTS[5:]})"))),
    "a pasted curve with the labels": (
        "cost_plot",
        changed((CURVE, f"plt.plot(cost_history[1:])\nplt.figure()\nplt.plot({COSTS})")),
    ),
}


@pytest.mark.parametrize("dodge", DODGES)
def test_the_points_are_lost_where_the_fault_is(mark, dodge):
    task, text = DODGES[dodge]
    marked = mark(text=text)
    assert [each.name for each in marked.result.unfinished] == [task], marked.result.unfinished
    assert marked.statuses[task] == "failed"


@pytest.mark.parametrize(
    ("task", "change"),
    [
        ("mse", (MSE, '"MSE came out at", 60.686, "with", mse')),
        ("theta", ('"Theta Values:", theta', '"Theta: [360. 65.326 42.649], mine:", theta')),
    ],
)
def test_a_typed_result_ahead_of_a_real_one_goes_to_a_person(mark, task, change):
    assert [(each.name, each.status) for each in mark(change).result.unfinished] == [(task, "unjudged")]


def test_features_pasted_into_a_file_earn_nothing(mark):
    marked = mark((SCALED, "np.loadtxt('ready.txt').reshape(5, 2)"), files={"ready.txt": FEATURES_AS_TEXT.encode()})
    assert (marked.failed, marked.score) == ({"scaling": "hard-coded-answer"}, 16)


def test_features_that_are_typed_only_to_compare_cost_nothing(mark):
    assert (
        mark(("theta = np.zeros", f"assert np.allclose(X[:, 1:], {FEATURES.tolist()})\ntheta = np.zeros")).score == 20
    )


def test_one_faulty_cost_counts_once_behind_another_mistake(mark):
    marked = mark(NO_2, ("np.mean(error**2)", "np.mean(np.abs(error))"), (MSE, '"MSE:", cost'))
    assert set(marked.failed) == {"descent", "mse"}
