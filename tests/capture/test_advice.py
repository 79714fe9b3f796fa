"""What is said of a learner's run is true, and a suggested rate is the number to type into their script."""

from pathlib import Path

import pytest
from capture.in_process import capture

from gdlab.capture.report import findings_record, why_ended_with_no_trace

SAMPLES = Path(__file__).parent / "samples"
DATA = """\
import numpy as np
rng = np.random.default_rng(8)
x = rng.uniform(-3, 4, 60)
y = 2 * x + 5 + rng.normal(0, 0.2, 60)
X = np.c_[np.ones(60), x]
passed = 1.0 * (x + rng.logistic(size=60) > 0)
w, v, gain, base = np.zeros(2), np.zeros(2), 0.0, 0.0
"""
AT_A_POOR_RATE = {
    "single rows": "for _ in range(3):\n  for row, goal in zip(X, y): w = w + rate * (goal - row @ w) * row",
    "summed batches": "for _ in range(9):\n  for k in range(0, 60, 6):\n"
    "    w = w - rate * 2 * X[k:k + 6].T @ (X[k:k + 6] @ w - y[k:k + 6])",
    "a halved gradient": "for _ in range(50): w = w - rate * X.T @ (X @ w - y) / (2 * 60)",
    "averaged momentum": "for _ in range(50): v = 0.7 * v + 0.3 * X.T @ (X @ w - y) / 60; w = w - rate * v",
    "ascent on the likelihood": "for _ in range(50): w = w + rate * X.T @ (passed - 1 / (1 + np.exp(-X @ w)))",
    "ridge": "for _ in range(50): w = w * (1 - rate * 0.3) - rate * X.T @ (X @ w - y) / 60",
}


def traced(loop, rate=0.01):
    [found] = capture(DATA + loop, namespace={"rate": rate}).captures
    return found


@pytest.mark.parametrize("name", AT_A_POOR_RATE)
def test_the_script_does_better_with_the_suggested_rate_typed_in(name):
    slow = traced(AT_A_POOR_RATE[name], rate=0.0001)
    suggested = findings_record(slow)["suggested_alpha"]
    faster = traced(AT_A_POOR_RATE[name], rate=suggested).trace
    best = faster.landscape.best_cost
    assert faster.cost - best < (slow.trace.cost - best) / 2
    assert f"end at {faster.cost:.6g}" in slow.trace.verdict.cause


def test_a_rate_at_a_scale_of_its_own_is_advised_as_a_multiple():
    loop = "for _ in range(50): w = w - rate / 7 * X.T @ (X @ w - y)"
    slow = traced(loop, rate=0.0001).trace
    assert slow.verdict.suggested_alpha is None
    multiple = float(slow.verdict.cause.split("multiply it by ")[1].rstrip("."))
    assert traced(loop, rate=0.0001 * multiple).trace.cost < slow.cost / 100


def test_a_summed_gradient_is_named():
    verdict = traced("for _ in range(50): w = w + rate * X.T @ (y - X @ w)", rate=0.05).trace.verdict
    assert verdict.status == "diverged" and "never divided by n" in verdict.cause


WRONG_UPDATES = {
    "goes uphill": "for _ in range(3):\n  for a, goal in zip(x, y):\n"
    "    off = goal - gain * a - base; gain, base = gain - rate * off * a, base - rate * off",
    "wrong for the bias. It is exactly twice": "for _ in range(3000):\n"
    "  e = X @ w - y; w = w - rate * X.T @ e / 60; w[0] -= rate * e.mean()",
    "θ[1] is updated from θ[0], and not from its own old value, at line 11": "for _ in range(50):\n  e = X @ w - y\n"
    "  first = w[0] - rate * e.mean()\n  second = w[0] - rate * (e * x).mean()\n  w = np.array([first, second])",
    "Every prediction is compared with every y": "for _ in range(9):\n  e = X @ [[base], [gain]] - y\n"
    "  base, gain = base - rate / 60 * e.sum(), gain - rate / 60 * (e * x).sum()",
}


@pytest.mark.parametrize("words", WRONG_UPDATES)
def test_a_wrong_update_is_named_and_gets_no_rate_or_limit(words):
    record = findings_record(traced(WRONG_UPDATES[words]))
    assert words in record["departure"]["message"]
    assert (record["suggested_alpha"], record["alpha_limit"]) == (None, None) and "α" not in record["cause"]


@pytest.mark.parametrize("sign", "+-")
def test_the_learners_signs_and_names_are_kept(sign):
    found = traced(f"""\
for _ in range(30):
    up = lift = 0
    for k in range(60):
        guess = gain * x[k] + base
        short = y[k] - guess
        up += short * x[k]
        lift += short
    gain = gain {sign} rate * up / 60
    base = base {sign} rate * lift / 60
""")
    run = found.trace.run
    assert (run.error_sign, run.gradient_sign, run.parameter_names) == (-1, -1, ["base", "gain"])
    assert (run.names["prediction"], run.names["error"], run.code["error"].where) == ("guess", "short", "line 12")
    assert bool(found.departure) == (sign == "-")


def test_half_the_cost_is_shown_as_the_learner_has_it():
    namespace = {"costs": []}
    loop = "for _ in range(9): e = X @ w - y; costs.append(e @ e / 120); w = w - 0.1 * X.T @ e / 60"
    [found] = capture(DATA + loop, namespace=namespace).captures
    assert found.trace.run.cost_scale == "1/(2n)" and found.trace.costs.tolist() == namespace["costs"]


def test_a_cost_that_multiplies_by_n_is_remarked_on():
    found = traced("for _ in range(9): e = X @ w - y; loss = 1 / 2 * 60 * e @ e; w = w - rate * X.T @ e / 60")
    assert found.trace.run.notes == ["The script's loss is 1800 times the MSE, which is none of the usual forms."]


def test_a_slope_that_is_held_is_a_fact():
    found = traced("gain = 1.5\nfor _ in range(99): base = base + rate * 2 * np.mean(y - gain * x - base)", rate=0.4)
    trace = found.trace
    assert found.departure is None and trace.verdict.status == "converged"
    assert "gain is held at 1.5" in trace.run.notes[0] and trace.run.parameter_names == ["base"]


@pytest.mark.parametrize("name, held, entries", [("held_bias", "b", 1), ("held_last_weight", "theta[3]", 3)])
def test_a_parameter_that_is_never_updated_is_named(name, held, entries):
    [found] = capture((SAMPLES / f"{name}.py").read_text("utf-8"), namespace={}).captures
    assert found.departure is None and len(found.trace.theta) == entries
    assert found.trace.run.notes[0].startswith(f"{held} is held at 0")


def test_a_failed_script_still_hears_why_its_loop_has_no_trace():
    builder = capture("u = 3.0\nfor _ in range(20): u = u - 0.1 * 2 * (u - 1)", namespace={})
    assert "a function with no data" in why_ended_with_no_trace(builder)
