import numpy as np
import pytest

import gdlab
from gdlab.trace import Run, trace_of

RIGHT = gdlab.run_lab("housing")


@pytest.mark.parametrize(
    ("changes", "step", "quantity", "words"),
    [
        ({"convention": "1/n"}, 0, "gradient", "half"),
        ({"alpha": 0.2}, 0, "next_theta", "rates differ"),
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


def test_a_halved_cost_is_the_first_difference_from_its_own_steps():
    halved = gdlab.run_lab("housing", convention="1/(2n)")
    departure = gdlab.diff(halved, gdlab.run_lab("housing", convention="1/n"))
    assert (departure.step, departure.quantity, departure.kind) == (0, "cost", "factor")


def test_what_a_log_lacks_is_derived_from_its_objective():
    halved = gdlab.run_lab("housing", convention="1/(2n)", iterations=20)
    bare = trace_of(halved.run, halved.X, halved.y, halved.thetas)
    assert bare[3].derived == {"prediction", "error", "gradient", "cost"}
    assert gdlab.diff(bare, halved) is None
    assert np.allclose(bare.costs, halved.costs)


@pytest.mark.parametrize(("share_of_move", "is_blamed"), [(1.0, False), (0.9, True)])
def test_the_verdict_blames_a_last_update_that_is_not_descent(share_of_move, is_blamed):
    thetas = RIGHT.thetas[:6].copy()
    thetas[5] = thetas[4] + share_of_move * (thetas[5] - thetas[4])
    run = Run(name="script", features=["a", "b"], alpha=0.1, origin="script")
    verdict = trace_of(run, RIGHT.X, RIGHT.y, thetas).verdict
    assert (verdict.status, "check the update" in verdict.cause) == ("not-converged", is_blamed)


@pytest.mark.parametrize("alpha", [0.5, 0.6, 0.05])  # n times, 2·d times and half
def test_another_rate_is_named_as_one(alpha):
    departure = gdlab.diff(gdlab.run_lab("housing", alpha=alpha), gdlab.run_lab("housing"))
    assert (departure.step, departure.quantity, departure.kind) == (0, "next_theta", "factor")
    assert f"α is {alpha} here and 0.1 there" in departure.message
