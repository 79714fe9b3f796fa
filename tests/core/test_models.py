"""Ridge, logistic regression, momentum and Adam, against loops and formulas that share no code with gdlab."""

import json
from itertools import product

import numpy as np
import pytest
from helpers import gdlab as command
from helpers import public_data
from numpy.testing import assert_allclose

import gdlab


def problem(model, seed=0, rows=40, columns=3):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, columns)) * [1, 5, 20][:columns] + 3
    signal = (X - 3) / X.std(axis=0) @ rng.normal(size=columns)
    if model == "logistic":
        return X, (signal + rng.logistic(size=rows) > 0) * 1.0
    return X, 10 + 4 * signal + rng.normal(size=rows)


def design(X):
    return np.c_[np.ones(len(X)), (X - X.mean(axis=0)) / X.std(axis=0)]


def cost_and_gradient(model, l2, Z, y, theta):
    weights = np.r_[0, theta[1:]]
    if model == "linear":
        return np.mean((Z @ theta - y) ** 2) + l2 * weights @ weights, 2 * Z.T @ (Z @ theta - y) / len(
            y
        ) + 2 * l2 * weights
    chance = 1 / (1 + np.exp(-Z @ theta))
    loss = -np.mean(y * np.log(chance) + (1 - y) * np.log(1 - chance))
    return loss + l2 * weights @ weights, Z.T @ (chance - y) / len(y) + 2 * l2 * weights


@pytest.mark.parametrize(
    "model, l2, rule, batch_size",
    list(product(["linear", "logistic"], [0, 0.3], ["plain", "momentum", "adam"], [None, 7])),
)
def test_every_step_is_that_of_an_independent_loop(model, l2, rule, batch_size, tmp_path):
    X, y = problem(model)
    Z = design(X)
    gdlab.fit(X, y, 0.02, 60, model=model, l2=l2, rule=rule, batch_size=batch_size, trace=tmp_path / "run")
    trace = gdlab.load(tmp_path / "run")
    theta = m = s = np.zeros(4)
    for t, step in enumerate(trace, start=1):
        rows = slice(None) if batch_size is None else step.batch
        cost, _ = cost_and_gradient(model, l2, Z, y, theta)
        _, g = cost_and_gradient(model, l2, Z[rows], y[rows], theta)
        memory, direction = [], g
        if rule == "momentum":
            m = direction = 0.9 * m + g
            memory = [m]
        if rule == "adam":
            memory = m, s = 0.9 * m + 0.1 * g, 0.999 * s + 0.001 * g**2
            direction = m / (1 - 0.9**t) / (np.sqrt(s / (1 - 0.999**t)) + 1e-8)
        theta = theta - 0.02 * direction
        assert_allclose([step.cost, *step.gradient, *step.next_theta], [cost, *g, *theta], rtol=1e-9, atol=1e-12)
        assert_allclose(step.next_memory, memory, rtol=1e-9, atol=1e-12)
    assert len(trace) == 60
    assert_allclose(trace[41].memory, trace[40].next_memory)


@pytest.mark.parametrize("rule", ["plain", "momentum", "adam"])
@pytest.mark.parametrize("convention, per_l2", [("2/n", 40), ("1/n", 40), ("1/(2n)", 80)])
def test_ridge_reaches_its_closed_form(rule, convention, per_l2):
    X, y = problem("linear")
    X = np.c_[X, X[:, 0] + X[:, 1]]  # which only a penalty can settle
    Z = design(X)
    best = np.linalg.solve(Z.T @ Z + per_l2 * 0.1 * np.diag([0, 1, 1, 1, 1]), Z.T @ y)
    trace = gdlab.fit(X, y, l2=0.1, rule=rule, convention=convention)
    assert_allclose(trace.theta, best, rtol=1e-6)
    assert (trace.stop, trace.verdict.status) == ("digits", "converged")


@pytest.mark.parametrize("l2, rule", list(product([0, 0.05], ["plain", "momentum", "adam"])))
def test_a_logistic_fit_ends_where_the_gradient_is_zero(l2, rule):
    X, y = problem("logistic")
    trace = gdlab.fit(X, y, model="logistic", l2=l2, rule=rule)
    cost, gradient = cost_and_gradient("logistic", l2, design(X), y, trace.theta)
    assert np.abs(gradient).max() < 1e-6 and trace.cost == pytest.approx(cost) and trace.stop == "digits"


def test_ngs_admissions_give_the_published_coefficients(tmp_path):
    done = command("run", public_data("ex2data1.txt"), "--model", "logistic", "--json", cwd=tmp_path)
    result = json.loads(done.stdout)
    assert_allclose(result["coefficients"], [-25.16133357, 0.20623171, 0.20147160], rtol=5e-7)
    assert (round(result["log_loss"], 8), result["accuracy"]) == (0.2034977, 0.89)
    assert gdlab.load(tmp_path / result["trace"]).predict([45, 85]) == pytest.approx(0.77629069)


def test_the_log_loss_stays_exact_where_the_sigmoid_rounds_to_one():
    trace = gdlab.fit([-1, 1, -1, 1], [0, 1, 1, 0], 0.1, 2, model="logistic", start=[0, 900])
    assert trace[0].cost == pytest.approx(450)


SEPARABLE = {
    "complete": ([1, 2, 3, 4, 5, 6], [0, 0, 0, 1, 1, 1]),
    "on the boundary": ([1, 2, 3, 3, 5, 6], [0, 0, 0, 1, 1, 1]),
    "one category": ([[1, 0], [2, 0], [3, 0], [4, 0], [2, 1], [3, 1]], [0, 1, 0, 1, 1, 1]),
    "by a hair": ([0, 1000, 1000.001, 2000], [0, 0, 1, 1]),
}


@pytest.mark.parametrize("X, y", SEPARABLE.values(), ids=SEPARABLE)
def test_separable_classes_are_named_and_a_penalty_mends_it(X, y):
    trace = gdlab.fit(X, y, model="logistic")
    assert (trace.verdict.status, trace.verdict.suggested_alpha, len(trace)) == ("separable", None, 1000)
    assert gdlab.fit(X, y, model="logistic", l2=0.01).verdict.status == "converged"


def test_on_one_feature_classes_are_separable_just_when_they_do_not_overlap():
    rng = np.random.default_rng(0)
    for _ in range(150):
        x = rng.integers(12, size=7) * 10.0 ** rng.integers(-3, 4)
        y = np.array([0, 0, 0, 1, 1, 1, rng.integers(2)])
        y = np.sort(y)[np.argsort(np.argsort(x + rng.normal(size=7) * x.std() / 2))]
        zeros, ones = x[y == 0], x[y == 1]
        is_apart = zeros.max() <= ones.min() or ones.max() <= zeros.min()
        assert bool(gdlab.fit(x, y, 0.1, 1, model="logistic", scale=False).landscape.separation) == is_apart, (x, y)


@pytest.mark.parametrize(
    "labels, classes",
    [(["no", "yes"], ["no", "yes"]), ([-1, 1], ["-1", "1"]), ([2, 10], ["2", "10"]), ([False, True], ["0", "1"])],
)
def test_any_two_labels_give_one_model(labels, classes):
    X, y = problem("logistic")
    trace = gdlab.fit(X, [labels[int(one)] for one in y], model="logistic")
    assert trace.run.classes == classes
    assert_allclose(trace.theta, gdlab.fit(X, y, model="logistic").theta)


@pytest.mark.parametrize(
    "options, fact",
    [
        ({"model": "logistic"}, "3 different values"),
        ({"model": "logistic", "y": ["a", None, "b"]}, "gap"),
        ({"model": "logistic", "y": [0, 1, np.nan]}, "gap"),
        ({"model": "ridge"}, "give l2"),
        ({"l2": -1}, "l2 is -1"),
        ({"rule": "nesterov"}, "'momentum'"),
        ({"beta": 0.5}, "for momentum and Adam"),
        ({"rule": "adam", "beta": 1}, "below 1"),
        ({"degree": 0}, "degree is 0"),
        ({"degree": 10**9}, "limits are"),
        ({"drop": ["size"]}, "no column 'size'"),
        ({"test": 20}, "between 0 and 1"),
        ({"test": 0.9}, "too few"),
    ],
)
def test_a_bad_option_is_refused(options, fact):
    with pytest.raises(gdlab.InputError, match=fact):
        gdlab.fit(**{"X": [1, 2, 4], "y": [1, 2, 3], **options})


def test_a_sweep_sets_each_rule_beside_plain_descent(tmp_path):
    done = command("sweep", "housing", "--rule", "momentum,adam", "--beta", 0.5, "--json", cwd=tmp_path)
    runs = json.loads(done.stdout)["runs"]
    assert [(run["rule"], run["beta"]) for run in runs] == [("plain", None), ("momentum", 0.5), ("adam", 0.5)]
    assert runs[1]["alpha_limit"] == pytest.approx(1.5 * runs[0]["alpha_limit"]) and runs[2]["alpha_limit"] is None


def test_powers_that_are_nearly_alike_get_a_remedy_that_suits_them():
    x = np.linspace(100, 101, 12)
    message = gdlab.fit(x, np.sin(40 * x), degree=4).verdict.cause
    assert "lower degree" in message and "leave out a column" not in message
