"""Whatever rate or limit a verdict names, following it does what it says."""

import numpy as np
import pytest

import gdlab
from gdlab.trace.verdict import why_slow

PROBLEMS = 150


def random_run(seed):
    rng = np.random.default_rng(seed)
    rows, columns = rng.integers(8, 60), rng.integers(1, 5)
    X = rng.normal(size=(rows, columns)) * 10 ** rng.uniform(-1, 1.5, columns) + rng.normal(size=columns) * 3
    signal = (X - X.mean(axis=0)) / X.std(axis=0) @ rng.normal(size=columns) + rng.normal(size=rows)
    model = rng.choice(["linear", "logistic"])
    return {
        "X": X,
        "y": (signal > np.median(signal)) * 1 if model == "logistic" else 5 + signal * 10 ** rng.uniform(-1, 2),
        "model": model,
        "l2": rng.choice([0, 0, 0.01, 1]),
        "rule": rng.choice(["plain", "momentum", "adam"]),
        "batch_size": [None, None, 1, 4, 16][rng.integers(5)],
        "scale": bool(rng.integers(2)),
        "start": rng.choice(["zeros", "random"]),
        "seed": seed,
        "iterations": int(10 ** rng.uniform(0.5, 2.5)),
        "alpha": 10 ** rng.uniform(-6, 2),
    }


def test_a_suggested_rate_always_does_better():
    advised = set()
    for seed in range(PROBLEMS):
        settings = random_run(seed)
        trace = gdlab.fit(**settings)
        alpha = trace.verdict.suggested_alpha
        if alpha is None:
            continue
        followed = gdlab.fit(**settings | {"alpha": alpha})
        assert not followed.cost >= trace.cost and followed.verdict.status != "diverged", (seed, trace.verdict)
        assert f"{alpha:g}" in trace.verdict.cause
        advised.add((settings["model"], settings["rule"], settings["batch_size"] is None))
    assert len(advised) == 12


@pytest.mark.parametrize("rule, beta", [("plain", None), ("momentum", 0.9), ("momentum", 0.3)])
def test_a_stated_limit_is_the_edge_for_that_rule(rule, beta):
    def run(alpha):
        return gdlab.run_lab("housing", alpha=alpha, iterations=5000, rule=rule, beta=beta, l2=0.2)

    limit = float(run(0.1).verdict.cause.rpartition("α < ")[2].rstrip("."))
    assert (run(0.99 * limit).verdict.status, run(1.01 * limit).verdict.status) == ("converged", "diverged")


def test_below_a_logistic_models_limit_the_cost_falls_at_every_step():
    settings = random_run(1) | {"model": "logistic", "rule": "plain", "batch_size": None, "l2": 0.01, "iterations": 50}
    settings["y"] = settings["y"] > np.median(settings["y"])
    limit = float(gdlab.fit(**settings | {"alpha": 1e-6}).verdict.cause.rpartition("α < ")[2].split()[0])
    assert (np.diff(gdlab.fit(**settings | {"alpha": 0.999 * limit}).costs) <= 1e-15).all()


@pytest.mark.parametrize("options", [{"batch_size": 1}, {"rule": "adam"}])
def test_no_limit_is_stated_for_steps_that_it_does_not_hold_for(options):
    for alpha in (1e-4, 5):
        assert "α <" not in gdlab.run_lab("housing", alpha=alpha, iterations=50, **options).verdict.cause


def test_features_that_are_scaled_and_unrelated_are_not_blamed_for_the_sigmoids_valley():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(2000, 2))
    y = X @ [6, 14] + 4 + rng.logistic(size=2000) > 0
    for scale in (False, True):
        cause = gdlab.fit(X, y, 0.001, 50, model="logistic", scale=scale).verdict.cause
        assert "narrow valley" in cause and "scale them" not in cause and "move together" not in cause


@pytest.mark.parametrize("steps, words", [(12, "still falling"), (3000, "Each batch pulls")])
def test_batches_are_blamed_only_once_the_cost_has_stopped_falling(steps, words):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 1))
    trace = gdlab.fit(X, 5 + 3 * X[:, 0] + rng.normal(size=200), 0.05, steps, batch_size=20)
    assert words in " ".join(why_slow(trace, tried=None))
