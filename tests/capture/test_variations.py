"""What coursework does on purpose is traced or described, and never called a fault."""

import numpy as np
import pytest
from capture.in_process import capture

from gdlab.capture.report import captures_of, other_troubles, why_missed
from gdlab.errors import InputError

RNG = np.random.default_rng(5)
F = RNG.normal(0.3, 1.2, size=(40, 3))
X = np.c_[np.ones(40), F]
Y = X @ [1, 2, -1, 0.5] + RNG.normal(size=40)
LABELS = (Y + 2 * RNG.normal(size=40) > 1) * 1.0
MODELS = {"linear": (lambda score: score, Y), "logistic": (lambda score: 1 / (1 + np.exp(-score)), LABELS)}


def run(text, model="linear", theta=None, **constants):
    """Returns the builder, and the thetas that the script itself noted."""
    thetas = []
    link, y = MODELS[model]
    namespace = {"np": np, "X": X, "F": F, "y": y, "link": link, "lr": 0.05, **constants}
    namespace["note"] = lambda theta: thetas.append(np.array(theta))
    return capture(text, namespace=namespace, theta=theta), np.array(thetas)


def loop(update, start="pass"):
    return f"""
w, v = np.zeros((2, 4))
{start}
for i in range(40):
    e = link(X @ w) - y
    {update}
    note(w)
"""


UNJUDGED = {
    "an array of rates": (loop("w = w - eta * (X.T @ e)", "eta = np.array([1, 3, 7, 0.2]) / 1000"), "rate of its own"),
    "a faster bias": (loop("g = X.T @ e / 40; w[0] -= 7 * lr * g[0]; w[1:] -= lr * g[1:]"), "rate of its own"),
    "Nesterov": (loop("v = 0.9 * v + lr * X.T @ (link(X @ (w - 0.9 * v)) - y) / 40; w = w - v"), "Nesterov"),
    "a running start": (loop("v = 0.3 * v + lr * X.T @ e / 40; w = w - v", "v += 1"), "does not start at 0"),
    "a falling rate": (loop("v = 0.9 * v - lr * X.T @ e / 40; w = w + v; lr *= 0.99"), "its rate changes"),
    "a floor": (loop("w = w - lr * X.T @ e / 40; w[w < 0] = 0", "w += 0.6; lr = 0.03"), "w[w < 0] = 0"),
}


@pytest.mark.parametrize("name, model", [(name, "linear") for name in UNJUDGED] + [("Nesterov", "logistic")])
def test_a_variation_is_traced_and_not_judged(name, model):
    text, words = UNJUDGED[name]
    builder, thetas = run(text, model)
    [found] = builder.captures
    np.testing.assert_array_equal(found.trace.thetas[1:], thetas)
    assert (found.departure, found.trace.run.alpha, found.trace.run.model) == (None, None, model)
    assert words in " ".join(found.trace.run.notes)


def test_a_rate_for_each_weight_keeps_the_penalty():
    update = "w = w - eta * (2 * X.T @ e / 40 + lam * np.r_[0, w[1:]])"
    [found] = run(loop(update), eta=np.array([0.1, 0.01, 0.03, 0.007]), lam=0.6)[0].captures
    assert (found.departure, found.trace.run.l2, found.trace.run.l2_on_bias) == (None, pytest.approx(0.3), False)


@pytest.mark.parametrize("bias_move", ["lr * e.sum()", "2 * lr * e.mean()", "e.mean()"])
def test_a_forgotten_factor_is_still_a_fault(bias_move):
    [found] = run(loop(f"w[0] -= {bias_move}; w[1:] -= lr * F.T @ e / 40"), lr=0.01)[0].captures
    assert found.departure.step == 0


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    "gradient, words",
    [
        ("X.T @ (importance * e) / 40", "also uses importance"),
        ("X.T @ (e * (1 + boost * (y > 0))) / 40", "also uses boost"),
        ("X.T @ e / 40 + lam * np.r_[0, 0, w[2:]]", "not the same for every weight"),
        ("X.T @ e / 40 + np.random.default_rng(i).normal(size=4)", "noise"),
    ],
)
def test_another_cost_is_described_and_not_traced(gradient, words, model):
    builder, _ = run(loop(f"w = w - lr * ({gradient})"), model, importance=np.linspace(0.2, 3, 40), boost=3, lam=0.3)
    [miss] = builder.misses
    assert builder.captures == [] and words in why_missed(miss, builder.code_at)


def test_restoring_the_best_weights_is_no_step():
    update = "w = w - lr * X.T @ e / 40\n    if i == 10: best = w\n    if i == 20: w = best; break"
    builder, thetas = run(loop(update))
    [found] = builder.captures
    np.testing.assert_array_equal(found.trace.thetas[1:], thetas)
    assert (found.departure, found.trace.run.alpha) == (None, 0.05) and "no step" in found.trace.run.notes[0]


@pytest.mark.parametrize("lam", [0.1, 10])
def test_a_penalty_that_matches_the_rate_by_chance(lam):
    [found] = run(loop("w = w - 0.05 * (2 * X.T @ e / 40 + 2 * lam * w)"), lam=lam)[0].captures
    assert (found.departure, found.trace.run.alpha, found.trace.run.l2) == (None, 0.05, pytest.approx(lam))


def test_theta_may_live_in_an_array_that_grows():
    text = """
T = np.zeros((1, 4))
for i in range(40):
    T = np.vstack([T, T[-1] - lr * X[i] * (X[i] @ T[-1] - y[i])])
    note(T[-1])
"""
    builder, thetas = run(text)
    np.testing.assert_array_equal(builder.captures[0].trace.thetas[1:], thetas)


@pytest.mark.parametrize("model, rows", [("linear", 40), ("logistic", 40), ("linear", 1)])
def test_a_bias_that_sees_the_new_weights_is_not_simultaneous(model, rows):
    text = """
w, b = np.zeros(3), 0
for i in range(20):
    w = w - lr * A.T @ (link(A @ w + b) - goal) / len(A)
    b = b - lr * np.mean(link(A @ w + b) - goal)
"""
    [found] = run(text, model, A=F[:rows], goal=MODELS[model][1][:rows])[0].captures
    assert found.departure.kind == "one-by-one"


def test_an_update_from_another_entrys_new_value_is_named():
    [found] = run(loop("g = X.T @ e / 40; w[1:] -= lr * g[1:]; w[0] = w[1] - lr * g[0]"))[0].captures
    assert "θ[0] is updated from θ[1]" in found.departure.message


def test_a_theta_that_never_moves_is_reported():
    builder, _ = run(loop("gradient = X.T @ e; w -= lr * gradient"), y=np.zeros(40))
    with pytest.raises(InputError, match=r"update for w, but .* change nothing\. In each of them gradient is 0"):
        captures_of(builder, "")


def test_a_second_model_is_named_and_can_be_picked():
    text = loop("w = w - lr * X.T @ e / 40; v = v - lr * (X.T @ (X @ v - y) / 40 + 0.3 * v)")
    [trouble] = other_troubles(run(text)[0])
    assert "also updates v" in trouble
    assert run(text, theta="v")[0].captures[0].trace.run.l2 == pytest.approx(0.3)


def test_an_average_of_theta_is_no_second_model():
    assert other_troubles(run(loop("w = w - lr * X.T @ e / 40; v = v + lr * (w - v)"))[0]) == []


def test_a_descent_that_is_missed_beside_a_fit_is_listed():
    missed = "u = np.ones(4)\nfor i in range(9): u = u - lr * X.T @ (X @ u - y) ** 3 / 1000"
    [trouble] = other_troubles(run(loop("w = w - lr * X.T @ e / 40") + missed)[0])
    assert "changes u" in trouble


def test_runs_with_an_l1_penalty_do_not_hide_a_later_one():
    text = """
def fit(pull):
    w = np.ones(4)
    for i in range(9):
        e = X @ w - y
        w = w - lr * (X.T @ e / 40 + lam * (np.sign(w) if pull == "l1" else w))
for pull in ["l1", "l1", "l1", "l2"]:
    fit(pull)
"""
    [found] = run(text, lam=0.3)[0].captures
    assert found.trace.run.l2 == pytest.approx(0.3)


def test_the_rate_of_an_optimiser_that_is_not_used_is_not_taken():
    text = """
class Optimiser:
    def __init__(self, rate):
        self.rate = rate
    def move(self, gradient):
        return -self.rate * gradient
optimisers = {"slow": Optimiser(0.025), "fast": Optimiser(0.05)}
"""
    text += loop("w = w + optimisers['fast'].move(X.T @ e / 40)")
    [found] = run(text, __name__="__main__")[0].captures
    assert (found.trace.run.alpha, found.trace.run.convention) == (0.05, "1/n")
