"""A beginner's slips in a flat script that starts from zero: each is traced, and departs where it really does."""

import sys

import numpy as np
import pytest
from capture.in_process import capture

X = np.c_[np.ones(5), [1.0, 2, 3, 4, 5]]
Y = np.array([3.1, 4.9, 7.2, 9.1, 10.8])
RIGHT = {
    "pred": "pred = w * x + b",
    "err": "err = pred - y",
    "dw": "dw = 2 * np.mean(err * x)",
    "db": "db = 2 * np.mean(err)",
    "w": "w = w - lr * dw",
    "b": "b = b - lr * db",
}


def scalars(**slips):
    return "w = b = 0", [*(RIGHT | slips).values(), "note([b, w])"]


def vector(start="np.zeros(2)", pred="X @ t", gradient="2 / 5 * X.T @ err", update="t = t - lr * g"):
    return f"t = {start}; X = np.c_[np.ones(5), x]", [f"err = {pred} - y", f"g = {gradient}", update, "note(t)"]


def by_rows(sums, update):
    rows = f"for j in range(5): e = w * x[j] + b - y[j]; {sums}"
    return "w = b = 0", ["dw = db = 0", rows, update, "note([b, w])"]


SLIPS = {
    "one gradient for both": scalars(b="b = b - lr * dw"),
    "gradients swapped": scalars(w="w = w - lr * db", b="b = b - lr * dw"),
    "no feature factor": scalars(dw="dw = 2 * np.mean(err)"),
    "no error variable": scalars(err="pass", dw="dw = 2 * np.mean((pred - y) * x)", db="db = dw"),
    "squared error": scalars(err="err = (pred - y) ** 2", w="w -= 1e-5 * dw", b="b -= 1e-5 * db"),
    "rounding": scalars(w="w = round(w - lr * dw, 2)"),
    "no accumulation": scalars(w="w = -lr * dw"),
    "gradient collapsed": vector(gradient="2 * np.mean(err)"),
    "wrong index": vector(update="t[0] -= lr * g[0]; t[1] -= lr * g[0]"),
    "integers": vector(start="np.array([0, 0])", update="t[:] = t - 0.05 * g"),
    "intercept twice": vector(pred="X @ t + t[0]"),
    "sums swapped": by_rows("dw += e * x[j]; db += e", "w -= lr * db / 5; b -= lr * dw / 5"),
    "a sum that is read": by_rows("dw += e * x[j]; db += e; str(db)", "w -= lr * dw / 5; b -= lr * dw / 5"),
}
ONLY_IF_NAMED = {
    "brackets": scalars(pred="pred = w * (x + b)"),
    "last row only": scalars(dw="dw = err[-1] * x[-1]", db="db = err[-1]"),
    "counting": scalars(w="w += 1", b="b += 2"),
    "taking turns": scalars(w="w += 0.1 * (i % 2)", b="b += 0.3 * (1 - i % 2)"),
    "a late start": scalars(w="w += 0.1 * (i > 9)", b="b += 0.3 * (i > 9)"),
    "not a number": scalars(w="w = np.nan"),
}


def traced(script, **options):
    start, body = script
    text = "\n    ".join([f"{start}\nfor i in range(30):", *body])
    thetas = []
    namespace = {"np": np, "x": X[:, 1], "y": Y, "lr": 0.01, "note": lambda theta: thetas.append(np.array(theta))}
    [fit] = capture(text, namespace=namespace, **options).captures
    np.testing.assert_array_equal(fit.trace.thetas[1:], thetas)
    np.testing.assert_array_equal(np.c_[fit.trace.X, fit.trace.y], np.c_[X, Y])
    return fit


@pytest.mark.parametrize("name", SLIPS)
def test_a_slip_is_traced_with_no_option(name):
    fit = traced(SLIPS[name])
    thetas = fit.trace.thetas
    descent = -0.01 * 2 / 5 * (thetas[:-1] @ X.T - Y) @ X
    assert fit.departure.step == np.isclose(np.diff(thetas, axis=0), descent).all(axis=1).argmin()


@pytest.mark.parametrize("theta", ["w,b", "b,w"])
@pytest.mark.parametrize("script", [SLIPS["one gradient for both"], *ONLY_IF_NAMED.values()])
def test_any_loop_is_traced_when_all_is_named(script, theta):
    fit = traced(script, theta=theta, x="x", y="y")
    assert fit.trace.run.names["theta"] == "b, w" and fit.departure


def test_named_features_keep_the_order_given():
    text = "for i in range(9): b += 1; u += i; v -= i * i"
    namespace = {"p": Y**2, "q": Y**0.5, "y": Y, "b": 0, "u": 0, "v": 0}
    [fit] = capture(text, namespace=namespace, theta="b,u,v", x="q,p", y="y").captures
    assert fit.trace.run.features == ["q", "p"]


def test_theta_may_be_read_only_by_a_lambda_from_an_earlier_cell():
    namespace = {"X": X, "y": Y, "t": np.zeros(2)}
    cells = "slope = lambda: X.T @ (X @ t - y)", "for i in range(9): t -= 0.01 * slope()"
    [fit] = capture(*cells, namespace=namespace).captures
    assert fit.trace.theta.tolist() == namespace["t"].tolist()


def work_and_fits(text):
    """Capture a script. Its work is the number of Python functions that were called, which no machine changes."""
    calls = []
    namespace = {"np": np, "x": X[:, 1], "y": Y, "z": Y**2}
    sys.setprofile(lambda frame, event, argument: event == "call" and calls.append(None))
    try:
        fits = capture(text, namespace=namespace).captures
    finally:
        sys.setprofile(None)
    return len(calls), fits


def test_a_loop_that_only_adds_up_is_not_searched():
    adding = "s = t = 0\nfor j in range(5): s += x[j] * y[j]; t = t + y[j]"
    work_when_read, _ = work_and_fits(f"{adding}; s * t")
    work, fits = work_and_fits(adding)
    assert fits == []
    assert work < work_when_read / 2


def test_fruitless_searches_are_bounded_and_leave_room_for_a_fit(monkeypatch):
    monkeypatch.setattr("gdlab.capture.search.effort.SCRIPT_EFFORT", 100_000)  # the real limit takes seconds to reach
    busy = "p, q, r, s = 1, 2, 3, 4\nfor i in range(6): p, q, r, s = np.sin([q, r, s, p]) + x @ y + z[0]\n"
    fit = "w = b = 0\nfor i in range(9): e = w * x + b - y; w -= 0.01 * e @ x; b -= 0.01 * e.sum()"
    one, _ = work_and_fits(busy)
    ten, fits = work_and_fits(10 * busy + fit)
    assert len(fits) == 1
    assert ten < 6 * one
