import numpy as np
import pytest

import gdlab
from gdlab.trace import trace_of

RIGHT = gdlab.run_lab("housing")


@pytest.mark.parametrize(
    ("changes", "step", "quantity", "words"),
    [
        ({"convention": "1/n"}, 0, "gradient", "half"),
        ({"alpha": 0.2}, 0, "next_theta", "Every move is exactly twice"),
        ({"start": [1, 0, 0]}, 0, "theta", "should be 0"),
        ({"iterations": 400}, 400, "length", "400 steps"),
        ({"scale": False}, 0, "data", "features differ"),
        ({"batch_size": 2}, 0, "batch", "different rows"),
    ],
)
def test_first_departure(changes, step, quantity, words):
    found = gdlab.diff(gdlab.run_lab("housing", **changes), RIGHT)
    assert (found.step, found.quantity) == (step, quantity)
    assert words in found.message


def test_a_late_departure_is_found():
    thetas = RIGHT.thetas.copy()
    thetas[701:, 1] += 0.001
    found = gdlab.diff(trace_of(RIGHT.run, RIGHT.X, RIGHT.y, thetas), RIGHT)
    assert (found.step, found.quantity) == (700, "next_theta")


def test_another_order_of_summing_is_the_same_run():
    X, y, thetas = np.array(RIGHT.X), RIGHT.y, [np.zeros(3)]
    for _ in range(1000):
        thetas.append(thetas[-1] - 0.1 * 2 * (X.T @ X @ thetas[-1] - X.T @ y) / 5)
    assert gdlab.diff(trace_of(RIGHT.run, X, y, np.array(thetas)), RIGHT) is None
