"""Ridge, logistic regression, momentum and Adam are recognised in the script's own terms, and nothing else is."""

from itertools import product

import numpy as np
import pytest
from capture.in_process import capture

from gdlab import Recorder, fit
from gdlab.capture.report import why_missed
from gdlab.trace.summary import coefficient_table, heading

RNG = np.random.default_rng(3)
FEATURES = RNG.normal(0.3, 1.2, size=(42, 3))
PRICES = FEATURES @ [2, -1, 0.5] + 1 + RNG.normal(size=42)
LABELS = (PRICES + 2 * RNG.normal(size=42) > 1) * 1.0

PREDICTIONS = {"linear": "A @ w + b", "logistic": "1 / (1 + np.exp(-(A @ w + b)))"}
RULES = {
    "plain": "w = w - lr * dw; b = b - lr * db",
    "momentum": "vw = 0.8 * vw + dw; vb = 0.8 * vb + db; w = w - lr * vw; b = b - lr * vb",
    "velocity": "vw = 0.8 * vw - lr * dw; vb = 0.8 * vb - lr * db; w = w + vw; b = b + vb",
    "averaged": "vw = 0.8 * vw + (1 - 0.8) * dw; vb = 0.8 * vb + (1 - 0.8) * db; w = w - lr * vw; b = b - lr * vb",
    "adam": "t += 1; vw = 0.8 * vw + 0.2 * dw; vb = 0.8 * vb + 0.2 * db; "
    "sw = 0.99 * sw + 0.01 * dw**2; sb = 0.99 * sb + 0.01 * db**2; "
    "w = w - lr * vw / (1 - 0.8**t) / (np.sqrt(sw / (1 - 0.99**t)) + 1e-7); "
    "b = b - lr * vb / (1 - 0.8**t) / (np.sqrt(sb / (1 - 0.99**t)) + 1e-7)",
}
PENALTIES = {"none": ("", ""), "weights": (" + lam / len(e) * w", ""), "all": (" + 2 * lam * w", " + 2 * lam * b")}


def run(model="linear", update=RULES["plain"], penalty=("", ""), size=42, cost="pass", y=None, **constants):
    """Capture a script of these parts. Returns the builder, and the thetas that the script itself noted."""
    loop = "for epoch in range(40):\n    A, goal = X, y"
    if size < 42:
        loop = (
            f"for epoch in range(4):\n  for i in range(0, 42, {size}):\n    A, goal = X[i:i + {size}], y[i:i + {size}]"
        )
    text = f"""
w, vw, sw = np.zeros((3, 3)); b = vb = sb = t = 0
{loop}
    p = {PREDICTIONS[model]}
    e = p - goal
    {cost}
    dw = A.T @ e / len(e){penalty[0]}
    db = e.mean(){penalty[1]}
    {update}
    note(b, w)
"""
    thetas = []
    if y is None:
        y = LABELS if model == "logistic" else PRICES
    namespace = {"np": np, "X": FEATURES, "y": y, "lr": 0.03, "lam": 0.7, **constants}
    namespace["note"] = lambda b, w: thetas.append([b, *w])
    return capture(text, namespace=namespace), np.array(thetas)


@pytest.mark.parametrize("model, rule, penalty, size", list(product(PREDICTIONS, RULES, PENALTIES, [42, 5, 1]))[::2])
def test_every_combination_is_recognised(model, rule, penalty, size):
    builder, thetas = run(model, RULES[rule], PENALTIES[penalty], size)
    [found] = builder.captures
    settings = found.trace.run
    np.testing.assert_array_equal(found.trace.thetas[1:], thetas)
    assert (found.departure, found.unfollowed) == (None, None)
    assert (settings.model, settings.alpha, settings.convention) == (model, 0.03, "1/n")
    assert settings.update == (rule if rule in ("plain", "adam") else "momentum")
    assert (settings.averages, settings.l2_on_bias) == (rule == "averaged", penalty == "all")
    assert settings.objective.decay(size) == pytest.approx({"none": 0, "weights": 0.7 / size, "all": 1.4}[penalty])
    assert settings.parameter_names == ["b", "w[0]", "w[1]", "w[2]"]
    for step in found.trace[:8]:  # the log's own memory gives the script's next theta
        move, _ = settings.rule.move(step.gradient, step.memory, step.index + 1)
        np.testing.assert_allclose(step.theta + move, step.next_theta, atol=1e-12)


def test_a_penalty_is_kept_as_written():
    cost = "J = (e @ e + lam * w @ w) / (2 * 42)"
    [found] = run(penalty=PENALTIES["weights"], cost=cost)[0].captures
    settings = found.trace.run
    assert (settings.cost_scale, settings.l2_as_written, settings.notes) == ("1/(2n)", (0.7, "1/(2n)"), [])
    assert "cost" in found.trace.recorded


@pytest.mark.parametrize(
    "model, penalty, cost, words",
    [
        ("linear", "weights", "J = np.mean(e**2)", "leaves out the penalty"),
        ("linear", "weights", "J = np.mean(e**2) + lam * w @ w", "adds 0.7·Σθⱼ², where the steps"),
        ("linear", "none", "J = np.mean(e**2) ** 0.5", "the root of the MSE"),
        ("linear", "none", "J = np.mean(e) ** 2", "none of the usual forms"),
        ("logistic", "none", "J = goal @ np.log(p) + (1 - goal) @ np.log(1 - p)", "the log-likelihood"),
        ("logistic", "none", "J = -np.mean(goal * np.log(p + 1e-5) + (1 - goal) * np.log(1 - p + 1e-5))", "1e-05"),
        ("logistic", "none", "J = -np.mean(goal * np.log(p))", "none of the usual forms"),
    ],
)
def test_the_cost_is_checked_and_is_no_departure(model, penalty, cost, words):
    [found] = run(model, penalty=PENALTIES[penalty], cost=cost)[0].captures
    [note] = found.trace.run.notes
    assert words in note and found.departure is None


def test_a_penalty_that_single_precision_hides_is_not_called_missing():
    cost = "J = np.mean(e**2) + lam * w @ w / 42"
    data = {"X": (FEATURES / 20).astype(np.float32), "y": PRICES + 100, "lr": 0.01}
    [found] = run(penalty=PENALTIES["weights"], cost=cost, **data)[0].captures
    assert found.trace.run.l2 and "leaves out" not in " ".join(found.trace.run.notes)


def test_an_optimum_that_is_one_of_many_is_not_said_to_be_where_descent_goes():
    X = np.column_stack([FEATURES[:, :2], FEATURES[:, 0] + 2 * FEATURES[:, 1]])
    for model in PREDICTIONS:
        [found] = run(model, X=X)[0].captures
        assert "one of many" in "\n".join(coefficient_table(found.trace))


def test_the_gradients_scale_is_stated_only_if_the_script_shows_it():
    own_rates = "w = w - lr * dw; b = b - 3 * lr * db"
    [with_gradient] = run(update=own_rates)[0].captures
    assert heading(with_gradient.trace) == "script: 42 rows, gradient (1/n)·Xᵀe, 40 steps"

    text = """
w = np.zeros(3); b = 0
for i in range(40):
    e = X @ w + b - y
    w = w - 0.03 * X.T @ e / 42
    b = b - 0.09 * e.mean()
"""
    [without] = capture(text, namespace={"np": np, "X": FEATURES, "y": PRICES}).captures
    assert heading(without.trace) == "script: 42 rows, 40 steps"


def test_a_name_that_two_helpers_share_is_given_once():
    text = """
def by_w(w, b):
    grad = X.T @ (X @ w + b - y) / 42
    return grad
def by_b(w, b):
    grad = np.mean(X @ w + b - y)
    return grad
w = np.zeros(3); b = 0
for i in range(40):
    w, b = w - 0.03 * by_w(w, b), b - 0.03 * by_b(w, b)
"""
    [found] = capture(text, namespace={"np": np, "X": FEATURES, "y": PRICES}).captures
    assert found.trace.run.names["gradient"] == "grad"


def test_labels_that_are_sorted_by_class_are_found_from_single_rows():
    for labels in (np.sort(LABELS), np.sort(LABELS)[::-1]):
        builder, thetas = run("logistic", size=1, y=labels)
        [found] = builder.captures
        np.testing.assert_array_equal(found.trace.thetas[1:], thetas)
        np.testing.assert_array_equal(found.trace.y, labels)


def test_a_model_for_each_class_is_a_fit_for_each():
    text = """
thetas = np.zeros((3, 3))
for c in range(3):
    is_c = kinds == c
    for _ in range(20):
        thetas[c] -= 0.1 * X.T @ (1 / (1 + np.exp(-X @ thetas[c])) - is_c) / 42
"""
    namespace = {"np": np, "X": FEATURES, "kinds": FEATURES.argmax(axis=1)}
    fits = capture(text, namespace=namespace).captures
    np.testing.assert_array_equal([found.trace.theta for found in fits], namespace["thetas"])


def test_histories_of_two_related_scores_are_no_fit():
    text = """
identity = np.eye(3)
errors, scores = [9.0], [1 - 9.0 * 108]
for k in range(1, 20):
    spread = 9 / k**0.1 + lam * identity.sum() * 0
    errors.append(spread)
    scores.append(1 - spread * 108)
"""
    assert capture(text, namespace={"np": np, "lam": 1.0}).captures == []


def test_a_penalty_at_a_falling_rate_is_no_fault():
    update = "step = lr / (1 + epoch); w = w - step * dw; b = b - step * db"
    [found] = run("logistic", update, PENALTIES["weights"])[0].captures
    assert found.departure is None and found.trace.run.l2 == pytest.approx(0.7 / 84)


BUGS = {
    "sums that are averaged and never reset": "vw = vw / 42 + dw; vb = vb / 42 + db; w = w - lr * vw; b = b - lr * vb",
    "the rate on theta too": "w = lr * (w - dw); b = lr * (b - db)",
    "a penalty on the sum": "w = w - lr * (dw + lam * w.sum()); b = b - lr * db",
    "a penalty on the squares": "w = w - lr * (dw + lam * w**2); b = b - lr * db",
    "a penalty that pushes": "w = w - lr * (dw - lam * w); b = b - lr * db",
    "a penalty that stops": "w = w - lr * (dw + lam * w * (epoch < 20)); b = b - lr * db",
}


@pytest.mark.parametrize("bug, model", list(product(BUGS, PREDICTIONS)))
def test_a_bug_is_not_excused_as_a_method(bug, model):
    [found] = run(model, BUGS[bug])[0].captures
    assert found.departure and found.trace.run.model == model
    assert found.trace.verdict.suggested_alpha is None and "α <" not in found.trace.verdict.cause


UNFAMILIAR = {
    "Nesterov": "vw = 0.9 * vw + dw; vb = 0.9 * vb + db; w = w - lr * (dw + 0.9 * vw); b = b - lr * (db + 0.9 * vb)",
    "RMSProp": "sw = 0.9 * sw + 0.1 * dw**2; sb = 0.9 * sb + 0.1 * db**2; "
    "w -= lr * dw / sw**0.5; b -= lr * db / sb**0.5",
    "Adagrad": "sw = sw + dw**2; sb += db**2; w = w - lr * dw / np.sqrt(sw); b -= lr * db / np.sqrt(sb)",
    "L1": "w = w - lr * (dw + lam * np.sign(w)); b -= lr * db",
    "an L1 penalty": "w = w - lr * (dw + [lam if part > 0 else -lam for part in w]); b -= lr * db",
    "clipped": "w = w - lr * np.clip(dw, -0.1, 0.1); b -= lr * db",
    "rates of their own": "w = w - lr * dw; b = b - lam * db",
}


@pytest.mark.parametrize("name, model, size", list(product(UNFAMILIAR, PREDICTIONS, [42, 5])))
def test_what_cannot_be_followed_is_described_and_not_blamed(name, model, size):
    builder, _ = run(model, UNFAMILIAR[name], size=size)
    said = [why_missed(miss, builder.code_at) for miss in builder.misses]
    for found in builder.captures:
        assert found.departure is None and found.trace.run.model == model
        assert "check the update" not in found.trace.verdict.cause and found.trace.verdict.suggested_alpha is None
        said += found.trace.run.notes
    assert name in " ".join(said)


@pytest.mark.parametrize(
    "model, rule, l2, size", list(product(PREDICTIONS, ["plain", "momentum", "adam"], [0, 0.05], [None, 8]))
)
def test_the_recorder_reads_the_method_off(model, rule, l2, size):
    y = LABELS if model == "logistic" else PRICES
    made = fit(FEATURES, y, 0.02, 300, scale=False, model=model, rule=rule, l2=l2, batch_size=size)
    with Recorder(FEATURES, y, np.zeros(4), batch_size=size) as recorder:
        for step in made:
            recorder.step(step.next_theta, step.batch)
    settings = recorder.trace.run
    assert (settings.model, settings.update, settings.notes) == (model, rule, [])
    assert (settings.alpha, settings.l2) == pytest.approx((0.02, l2))


def test_the_sigmoids_slope_on_single_rows_is_no_changing_rate():
    slope = "(p * (1 - p))[0]"
    builder, _ = run("logistic", f"w = w - lr * {slope} * dw; b = b - lr * {slope} * db", size=1)
    assert builder.captures == []
    assert "sigmoid's slope" in " ".join(why_missed(miss, builder.code_at) for miss in builder.misses)


def test_a_weak_l1_penalty_is_not_called_rounding():
    builder, _ = run(update="w = w - lr * (dw + lam * np.sign(w)); b -= lr * db", lam=1e-5)
    assert [found.departure for found in builder.captures if found.departure] == []


def test_a_counter_called_j_is_no_cost():
    text = "w = np.zeros(3)\nfor j in range(30):\n    w = w - 0.01 * X.T @ (X @ w - y)"
    [found] = capture(text, namespace={"np": np, "X": FEATURES, "y": PRICES}).captures
    assert found.trace.run.notes == []


def test_a_penalised_cost_that_is_noted_only_now_and_then_is_right():
    text = """
def compute_cost(w):
    cost = np.mean((X @ w - y) ** 2)
    return cost + lam * w @ w
w = np.zeros(3)
for i in range(30):
    w = w - 0.01 * (2 * X.T @ (X @ w - y) / 42 + 2 * lam * w)
    if i % 100 == 0:
        cost = compute_cost(w)
"""
    [found] = capture(text, namespace={"np": np, "X": FEATURES, "y": PRICES, "lam": 0.7}).captures
    assert (found.trace.run.l2, found.trace.run.notes) == (pytest.approx(0.7), [])


def test_a_penalty_that_happens_to_fit_is_not_taken_for_momentums_rate():
    [found] = run(update=RULES["momentum"].replace("lr", "0.03"), penalty=PENALTIES["weights"], lam=0.15)[0].captures
    assert (found.trace.run.alpha, found.trace.run.averages) == (0.03, False)


def test_a_velocity_is_not_taken_for_the_weight_of_a_column_of_zeros():
    text = """
m, c, vm, vc = 5, 1, 0, 0
for i in range(30):
    error = m * x + c - y
    vm, vc = 0.001 * np.mean(error * x) + gamma * vm, 0.001 * np.mean(error) + gamma * vc
    m, c = m - vm, c - vc
"""
    data = {"x": FEATURES[:, 0], "y": PRICES, "first_guess": np.zeros(42)}
    [found] = capture(text, namespace={"np": np, "gamma": 0, **data}).captures
    assert (found.departure, len(found.trace.theta)) == (None, 2)
