import re
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import gdlab
from gdlab import InputError

X = np.array([[1000, 2], [1500, 3], [1800, 3], [2400, 4], [3000, 4]])
Y = np.array([200, 300, 350, 450, 500])


def by_hand(rows, targets, theta, alpha, scale):
    """One step in plain Python."""
    prediction = [sum(x * t for x, t in zip(row, theta)) for row in rows]
    error = [p - t for p, t in zip(prediction, targets)]
    gradient = [scale / len(rows) * sum(e * row[j] for e, row in zip(error, rows)) for j in range(len(theta))]
    return prediction, error, gradient, [t - alpha * g for t, g in zip(theta, gradient)]


# With four rows: each convention, what multiplies Σe² in its cost, and what multiplies the mean of e·x in its gradient.
CONVENTIONS = [
    ("2/n", 1 / 4, 2),
    ("1/n", 1 / 4, 1),
    ("2", 1 / 4, 8),
    ("1", 1 / 4, 4),
    ("1/(2n)", 1 / 8, 1),
    ("1/2", 1 / 2, 4),
]


@pytest.mark.parametrize(("convention", "cost_factor", "scale"), CONVENTIONS)
def test_every_step_matches_plain_python(tmp_path, convention, cost_factor, scale):
    rows = [[1, 1, 4], [1, 2, -1], [1, 5, 0], [1, 3, 3]]
    targets = [3, 1, 8, 2]
    theta = [0.5, -1, 2]
    features = [row[1:] for row in rows]
    path = tmp_path / "run.gdtrace"
    gdlab.fit(features, targets, 0.01, 1100, scale=False, start=theta, convention=convention, trace=path)

    trace = gdlab.load(path)
    assert len(trace) == 1100
    for k, step in enumerate(trace):
        prediction, error, gradient, next_theta = by_hand(rows, targets, theta, 0.01, scale)
        cost = cost_factor * sum(e * e for e in error)
        assert step.index == k and not step.derived
        recorded = [*step.theta, *step.prediction, *step.error, *step.gradient, step.cost]
        assert np.allclose(recorded, [*theta, *prediction, *error, *gradient, cost], 1e-9, 1e-9)
        theta = next_theta
    assert_allclose(trace.theta, theta)

    squares = np.sum((np.array(rows) @ theta - targets) ** 2)
    assert_allclose([trace.cost, trace.mse], [cost_factor * squares, squares / 4])


def test_the_halved_cost_has_its_own_best_cost_limit_and_target():
    trace = gdlab.fit(X, Y, convention="1/(2n)")
    [best_squares] = np.linalg.lstsq(np.c_[np.ones(5), X], Y, rcond=None)[1]
    assert trace.verdict.status == "converged"
    assert_allclose([trace.landscape.best_cost, trace.mse], [best_squares / 10, best_squares / 5])
    assert_allclose(trace.landscape.alpha_limit(), 2 / np.linalg.eigvalsh(np.corrcoef(X.T))[-1])

    stopped = gdlab.fit(X, Y, 0.1, 1000, convention="1/(2n)", target_cost=100)
    assert stopped.mse / 2 <= 100 < stopped[-1].cost


def test_batches_report_the_halved_cost_on_all_rows():
    trace = gdlab.fit(X, Y, 0.05, 6, batch_size=2, convention="1/(2n)")
    errors = trace.thetas[:-1] @ trace.X.T - Y
    assert_allclose(trace.costs, np.sum(errors**2, axis=1) / 10)


def test_the_landscape_agrees_with_the_data_at_any_theta():
    trace = gdlab.fit(X, Y, 0.1, 5, convention="1/(2n)")
    landscape = trace.landscape
    errors = trace.thetas @ trace.X.T - Y
    assert_allclose(landscape.cost(trace.thetas), np.sum(errors**2, axis=1) / 10)
    assert_allclose(landscape.gradient(trace.thetas), errors @ trace.X / 5)
    assert_allclose(landscape.curvature([1, 2]), np.corrcoef(X.T))
    moved = landscape.best_theta + [0, 3, -1]
    assert_allclose(landscape.excess_along([2, 1], np.array([-1, 3])), landscape.excess(moved))


@pytest.mark.parametrize(
    ("features", "target"),
    [(X, Y[:, None]), (X.tolist(), Y.tolist()), (pd.DataFrame(X), pd.Series(Y)), (pd.DataFrame(X), pd.DataFrame(Y))],
)
def test_any_container_gives_the_same_run(features, target):
    assert gdlab.diff(gdlab.fit(features, target, 0.1, 20), gdlab.fit(X, Y, 0.1, 20)) is None


def test_names_come_from_a_dataframe():
    trace = gdlab.fit(pd.DataFrame(X, columns=["size", "beds"]), pd.Series(Y, name="price"))
    assert (trace.run.features, trace.run.target) == (["size", "beds"], "price")


@pytest.mark.parametrize("seed", range(8))
def test_with_no_options_every_coefficient_gets_six_digits(seed):
    rng = np.random.default_rng(seed)
    base = rng.normal(size=(60, 4)) + 2 * rng.normal(size=(60, 1))
    features = base * 10.0 ** rng.integers(-3, 4, 4) + rng.normal(size=4)
    target = base @ rng.normal(size=4) + rng.normal(size=60)
    trace = gdlab.fit(features, target)
    best = np.linalg.lstsq(np.c_[np.ones(60), features], target, rcond=None)[0]
    assert_allclose(trace.coefficients, best, rtol=5e-7)
    assert_allclose(trace.predict(features), np.c_[np.ones(60), features] @ best, atol=1e-3)
    assert (trace.stop, trace.verdict.status) == ("digits", "converged")


def test_a_perfect_fit_with_a_zero_coefficient_still_stops():
    trace = gdlab.fit([1000, 1500, 2000], [300, 450, 600])
    assert trace.stop == "digits" and len(trace) < 50
    assert_allclose(trace.coefficients, [0, 0.3], atol=1e-8)


@pytest.mark.parametrize("offset", [1e3, 1.7e9, 1.7e12])
def test_six_digits_are_claimed_only_when_they_are_there(offset):
    trace = gdlab.fit([[1, 2], [2, 3], [3, 3], [4, 5], [5, 5]], np.array([24, 41, 48, 71, 82]) / 8 + offset)
    exact = np.linalg.lstsq([[1, 1, 2], [1, 2, 3], [1, 3, 3], [1, 4, 5], [1, 5, 5]], [24, 41, 48, 71, 82], rcond=None)
    error = np.abs(trace.coefficients[1:] / (exact[0][1:] / 8) - 1).max()
    assert (trace.stop == "digits" and error < 1e-6) or (trace.stop == "rounding" and offset > 1e6)


def test_slow_batches_are_not_told_to_slow_down():
    assert "faster" in gdlab.fit(X, Y, 1e-4, 1000, batch_size=2).verdict.cause
    assert "jitter" in gdlab.fit(X, Y, 0.1, 1000, batch_size=2).verdict.cause


def test_a_run_that_the_cap_cuts_short_says_why():
    trace = gdlab.fit(X, Y, alpha=1e-6)
    assert (len(trace), trace.stop, trace.verdict.status) == (1000, "too-slow", "not-converged")
    assert "x1 and x2" in trace.verdict.cause


def test_the_estimate_of_steps_left_is_about_right():
    more = int(re.search(r"about ([\d,]+) more", gdlab.fit(X, Y, 0.01, 100).verdict.cause)[1].replace(",", ""))
    assert gdlab.fit(X, Y, 0.01, 100 + int(more * 1.1)).verdict.status == "converged"
    assert gdlab.fit(X, Y, 0.01, 100 + int(more * 0.8)).verdict.status == "not-converged"


def test_the_stability_limit_is_sharp():
    limit = 1 / np.linalg.eigvalsh(np.corrcoef(X.T))[-1]
    assert gdlab.fit(X, Y, limit * 0.99, 3000).verdict.status == "converged"
    assert gdlab.fit(X, Y, limit * 1.0001, 3000).verdict.status == "diverged"


def test_stops_at_a_target_cost():
    trace = gdlab.fit(X, Y, 0.1, 1000, target_cost=100)
    assert trace.mse <= 100 < trace[-1].cost
    assert (trace.stop, trace.verdict.status) == ("target", "not-converged")


def test_a_target_met_at_the_start_takes_no_step():
    trace = gdlab.fit(X, Y, target_cost=1e9)
    assert (len(trace), trace.theta.tolist(), list(trace), trace.costs.size) == (0, [0, 0, 0], [], 0)


def test_a_flat_cost_is_not_called_converged():
    trace = gdlab.fit(X, Y, 1e-4, 10**6, tolerance=1.0)
    assert trace[-1].cost - trace.mse < 1.0 <= trace[-2].cost - trace[-1].cost
    assert (trace.stop, trace.verdict.status) == ("flat", "not-converged")


def test_a_random_start_follows_its_seed():
    starts = [gdlab.fit(X, Y, 0.1, 1, start="random", seed=seed)[0].theta.tolist() for seed in (3, 3, 4)]
    assert starts[0] == starts[1] != starts[2]


def test_batches_cover_each_row_once_an_epoch_with_their_own_arithmetic():
    trace = gdlab.fit(X, Y, 0.05, 6, batch_size=2, seed=1)
    assert [len(step.batch) for step in trace] == [2, 2, 1] * 2
    assert sorted(np.concatenate([step.batch for step in trace[:3]])) == [0, 1, 2, 3, 4]
    for step in trace:
        _, error, gradient, following = by_hand(trace.X[step.batch], Y[step.batch], step.theta, 0.05, 2)
        assert_allclose([*step.error, *step.gradient, *step.next_theta], [*error, *gradient, *following])
        assert step.cost == pytest.approx(np.mean((trace.X @ step.theta - Y) ** 2))


@pytest.mark.parametrize("size", [1, 7, 32])
def test_the_chosen_rate_for_batches_is_stable(size):
    rng = np.random.default_rng(size)
    features = rng.lognormal(size=(99, 3))
    trace = gdlab.fit(features, features @ [1, -2, 3] + rng.normal(size=99), batch_size=size)
    assert trace.mse < 1.5 * trace.landscape.best_cost


def test_memory_does_not_grow_with_iterations(tmp_path):
    def peak(iterations):
        tracemalloc.start()
        gdlab.fit(X, Y, 1e-6, iterations, trace=tmp_path / "run.gdtrace")
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(20_000) < peak(2_000) + 100_000


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"y": Y[:4]}, r"shape \(5, 2\) and y has shape \(4,\)"),
        ({"y": np.c_[Y, Y]}, "one value of y"),
        ({"X": [[1, 2], [3]]}, "equal length"),
        ({"X": ["a"] * 5}, "encode or drop"),
        ({"X": np.c_[X, [1, 2, np.nan, 4, 5]]}, "'x3' is nan at row index 2"),
        ({"X": np.c_[np.ones(5), X]}, "'x1' is constant"),
        ({"X": np.c_[X, X[:, 0] * 0.3 + 7]}, "'x3' is collinear: it can be computed from 'x1'\\."),
        ({"X": np.eye(5)}, "5 rows cannot settle 6"),
        ({"y": np.ma.masked_equal(Y, 350)}, "'y' is nan at row index 2"),
        ({"X": np.array(["2020", "2021", "NaT", "2023", "2024"], dtype="datetime64[Y]")}, "datetime"),
        ({"X": [1, 2, 3, 4, 10**400]}, "not a table of real numbers"),
        ({"y": [3] * 5}, "nothing to predict"),
        ({"alpha": -1}, "above 0"),
        ({"alpha": float("nan")}, "above 0"),
        ({"iterations": 2.5}, "whole number"),
        ({"start": [0, 1]}, "3 finite numbers"),
        ({"convention": "3/n"}, "convention is '3/n'"),
    ],
)
def test_bad_input_names_its_cause(changes, message):
    with pytest.raises(InputError, match=message):
        gdlab.fit(**{"X": X, "y": Y, **changes})


def test_a_run_that_can_converge_goes_on_to_the_cap(monkeypatch):
    cap = len(gdlab.fit(X, Y, 0.01)) - 1000
    monkeypatch.setattr("gdlab.optimizer.stopping.step_cap", lambda rows, columns: cap)  # a million take seconds
    trace = gdlab.fit(X, Y, 0.01)
    assert (len(trace), trace.stop, trace.verdict.status) == (cap, "cap", "converged")
