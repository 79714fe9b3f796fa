"""The worked arithmetic, redone to hundreds of places from the digits on show."""

import re
from decimal import Decimal, localcontext

import numpy as np
import pytest

import gdlab
from gdlab.replay.explanation.formulas import Formulas
from gdlab.replay.explanation.names import cells_wide
from gdlab.replay.explanation.timeline import cost_curve, events_of
from gdlab.replay.explanation.worked_step import Explainer, step_at
from gdlab.replay.terminal import step_text
from gdlab.trace import CodeLine, Run, trace_of

NUMBER = r"\d+(?:\.\d+)?(?:e[-+]\d+)?"


def worked(trace, k):
    return Explainer(trace).explain(step_at(trace, k))


def some_steps(trace):
    return sorted({0, min(1, len(trace) // 2), len(trace) // 2, max(len(trace) - 1, 0)})


def exactly(text):
    """What the digits of an expression give. No function's value can be mistaken for a number on show."""
    python = re.sub(NUMBER, r"D('\g<0>')", text)
    python = re.sub(r"√(D\(.*?\))", r"\1.sqrt()", python)
    for symbol, spelling in {"×": "*", "−": "-", "²": "**2", "^": "**"}.items():
        python = python.replace(symbol, spelling)
    with localcontext() as context:
        context.prec = 60 if re.search("ln|exp", text) else 700
        return eval(python, {"D": Decimal, "ln": Decimal.ln, "exp": Decimal.exp, "σ": lambda z: 1 / (1 + (-z).exp())})


def equations(step, error_sign=1):
    """Every equation that a view can show."""
    for i, y in enumerate(step.y):
        guess, e = step.prediction.cells[i], step.error.cells[i]
        terms = [f"{p.theta} × {x[i]}" for p, x in zip(step.parameters, step.x)]
        score = step.z or step.prediction
        yield " + ".join(terms), score.signs[i], score.cells[i]
        if step.z:
            yield step.prediction.arithmetic[i], step.prediction.signs[i], guess
        yield " − ".join([guess, y][::error_sign]), step.error.signs[i], e
        yield step.loss.arithmetic[i] if step.z else f"{e} × {e}", step.loss.signs[i], step.loss.cells[i]
        for x, products in zip(step.x, step.products):
            yield f"{e} × {x[i]}", products.signs[i], products.cells[i]
    for column in [step.error, step.loss, *step.products]:
        yield " + ".join([*column.cells, column.rest or "0"]), column.total_sign, column.total
    yield from filter(None, [step.theta_squares, step.cost_equation])
    for parameter in step.parameters:
        yield from filter(None, [parameter.gradient, *parameter.memory, parameter.move, parameter.update])


def rounding_in(text):
    """How far the digits of an expression's numbers can be from the numbers."""
    sizes = [float(found) for found in re.findall(NUMBER, text)]
    return 0.006 * len(sizes) * max(1, *sizes)


def assert_no_equation_is_false(trace):
    for k in some_steps(trace):
        step = worked(trace, k)
        assert not step.slips
        for left, sign, right in equations(step, trace.run.error_sign):
            if re.search("inf|nan", left + right):
                assert sign == "→"
                continue
            gap = abs(exactly(left) - exactly(right))
            assert sign == ("≈" if gap > Decimal("1e-300") else "="), (left, sign, right)
            assert gap <= rounding_in(f"{left} {right}"), (left, sign, right)


def test_no_equation_is_false(any_run):
    assert_no_equation_is_false(any_run)


def by_numpy(trace, model, l2, rule):
    """Every number of each step, from the definitions. Only the data and the batches are the trace's."""
    theta, m, v = np.zeros((3, len(trace.theta)))
    for t, step in enumerate(trace, start=1):
        rows = np.arange(len(trace.y)) if step.batch is None else step.batch
        z = trace.X @ theta
        prediction = z if model == "linear" else 1 / (1 + np.exp(-z))
        error = prediction - trace.y
        loss = error**2 if model == "linear" else -trace.y * np.log(prediction) - (1 - trace.y) * np.log(1 - prediction)
        g = (2 if model == "linear" else 1) * trace.X[rows].T @ error[rows] / len(rows)
        g[1:] += 2 * l2 * theta[1:]
        memory, direction = [], g
        if rule == "momentum":
            v = 0.9 * v + g
            memory, direction = [v], v
        if rule == "adam":
            m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g**2
            memory = [m, v, m / (1 - 0.9**t), v / (1 - 0.999**t)]
            direction = memory[2] / (np.sqrt(memory[3]) + 1e-8)
        penalty = l2 * theta[1:] @ theta[1:]
        theta = theta - 0.1 * direction
        costs = [loss[rows].mean() + penalty, loss.mean() + penalty]
        yield np.array([z, prediction, error, loss]), costs, np.array([g, *memory, -0.1 * direction, theta])


@pytest.mark.parametrize("batch_size", [None, 16])
@pytest.mark.parametrize("rule", ["plain", "momentum", "adam"])
@pytest.mark.parametrize("l2", [0, 0.05])
@pytest.mark.parametrize("model", ["linear", "logistic"])
def test_each_kind_of_run_shows_what_numpy_gives(model, l2, rule, batch_size):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(40, 2))
    y = X @ [2, -1] + 1 + rng.normal(size=40)
    y = y if model == "linear" else (y > 0) * 1.0
    trace = gdlab.fit(X, y, 0.1, 7, model=model, l2=l2, rule=rule, batch_size=batch_size)
    assert_no_equation_is_false(trace)
    for k, (by_row, costs, by_parameter) in enumerate(by_numpy(trace, model, l2, rule)):
        step = worked(trace, k)
        columns = [step.z or step.prediction, step.prediction, step.error, step.loss]
        shown = np.array([column.cells for column in columns], float)
        np.testing.assert_allclose(shown, by_row[:, np.array(step.rows) - 1], atol=0.005)
        np.testing.assert_allclose([float(step.cost_equation.right), float(step.cost)], costs, rtol=1e-3)
        lines = [[p.gradient, *p.memory, p.move, p.update] for p in step.parameters]
        shown = np.array([[line.right for line in own_lines] for own_lines in lines], float)
        np.testing.assert_allclose(shown.T, by_parameter, rtol=6e-3, atol=1e-12)
        text = " ".join(step_text(trace, k).split())
        assert all(str(line) in text for line in [step.cost_equation, step.parameters[1].gradient, *lines[2][1:-2]])


@pytest.mark.parametrize("update", ["plain", "momentum", "adam"])
@pytest.mark.parametrize("error_sign, gradient_sign", [(1, 1), (1, -1), (-1, 1), (-1, -1)])
def test_a_learners_signs_hold_through_every_equation(own_ways, error_sign, gradient_sign, update):
    trace = own_ways(error_sign, gradient_sign, update)
    assert_no_equation_is_false(trace)
    theta, step = trace[3].theta, worked(trace, 3)
    error = trace.X @ theta - trace.y
    gradient = (trace.X.T @ error + 3 * theta * [0, 1, 1]) / 5
    np.testing.assert_allclose(np.array(step.error.cells, float), error_sign * error, rtol=1e-3)
    np.testing.assert_allclose([float(p.gradient.right) for p in step.parameters], gradient_sign * gradient, rtol=1e-3)
    assert all(", so it rises" in parameter.direction for parameter in step.parameters)
    text = step_text(trace, 3)
    assert ("e = y − ŷ" in text) == (error_sign == -1)
    assert ("θ ← θ + α·" in text) == (gradient_sign == -1)
    assert ("g = −(1/n)" in text) == (error_sign != gradient_sign)
    assert "(1/(2n)) Σ e² + (λ/(2n)) Σ θ²" in text and "λ 3" in text and "\n w2 " in text and "e·size" in text


def test_the_numbers_are_those_of_the_log(any_run):
    for k in some_steps(any_run):
        step, shown = step_at(any_run, k), worked(any_run, k)
        rows = list(range(len(any_run.y))) if step.batch is None else step.batch.tolist()
        error = any_run.run.error_sign * step.error[[rows.index(row - 1) for row in shown.rows]]
        for texts, values, slack in [
            ([shown.cost], step.cost, 0),
            ([p.gradient.right for p in shown.parameters], any_run.run.gradient_sign * step.gradient, 0),
            ([p.update.right for p in shown.parameters], step.next_theta, 1e-3 * np.abs(np.nan_to_num(step.theta))),
            (shown.error.cells, error, 1e-3 * np.abs(np.nan_to_num(error)).max()),
            (shown.y, any_run.y[np.array(shown.rows) - 1], 0.005),
        ]:
            assert np.allclose(np.array(texts, float), values, rtol=1e-3, atol=slack, equal_nan=True)


def test_text_fits_80_columns_and_obeys_no_name(any_run):
    for k in some_steps(any_run):
        for ascii_only in (False, True):
            text = step_text(any_run, k, ascii_only=ascii_only)
            assert max(map(cells_wide, text.split("\n"))) <= 80
            assert "\x1b" not in text
            assert text.isascii() == ascii_only
            assert "?" not in text or any_run.run.origin == "script"  # a letter with no spelling


def test_the_first_step_of_three_houses_as_done_on_paper():
    text = " ".join(step_text(gdlab.run_lab("three-houses"), 0).split())
    assert "1 1 1.000 300 -299.00 -299.00" in text
    assert "Σ -1604.00 -3666.00" in text
    assert "size 2/3 × -3666.00 = -2444.00 1.00 + 24.44 = 25.44" in text


def test_a_long_table_shows_the_largest_errors_and_sums_the_rest(runs):
    trace = runs["wide"]()
    step, error = worked(trace, 2), trace[2].error
    order = np.argsort(-np.abs(error))
    assert step.rows == sorted(order[:7] + 1)
    assert step.other_rows.split()[0] == "393"
    assert float(step.products[3].rest) == pytest.approx(error[order[7:]] @ trace.X[order[7:], 3], abs=0.01)


def test_a_short_last_batch_divides_by_its_own_size(runs):
    trace = runs["batches"]()
    step = worked(trace, 6)
    assert step.rows == (trace[6].batch + 1).tolist()
    assert step.parameters[0].gradient.left.startswith("0.25 ×")
    assert step.cost_equation.left.endswith("/ 4")


@pytest.mark.parametrize("lab, size", [("housing", 2), ("housing", 1), ("line", 16)])
def test_what_holds_only_for_a_batch_is_said_of_the_batch(lab, size):
    trace = gdlab.run_lab(lab, batch_size=size, alpha=0.1, iterations=30)
    claims = 0
    for step in trace:
        shown = worked(trace, step.index)
        lean, _, outcome = shown.remark.partition(". ")
        if "prediction" in lean:
            claims += 1
            assert "batch" in lean
            assert ("Every" in lean) == (len(step.batch) > 1)
            assert ((step.error > 0) if "too high" in lean else (step.error < 0)).all()
        assert "all rows" in outcome
        assert all("batch" in parameter.direction for parameter in shown.parameters)
    assert claims


def test_a_run_on_all_rows_never_speaks_of_a_batch(runs):
    assert "batch" not in step_text(runs["lab"](), 1)


def test_a_comparison_rounds_both_runs_alike_and_names_one_that_diverged(runs):
    lab, diverged = runs["lab"](), runs["diverged"]()
    half = gdlab.run_lab("housing", convention="1/n", iterations=9)
    text = step_text(lab, 8, half)
    mine, theirs = lab[8].next_theta[1], half[8].next_theta[1]
    assert f"next size {mine:.3f} {theirs:.3f} {mine - theirs:.3f}" in " ".join(text.split())
    assert "diverged" not in text
    assert "This run diverged" in step_text(diverged, 3, lab)
    assert "other run diverged" in step_text(lab, 300, diverged)


@pytest.mark.parametrize(
    "names",
    [
        ["temperature_inside_celsius", "temperature_outside_celsius"],
        ["sensor_reading_A_left_hand_side_mean", "sensor_reading_B_left_hand_side_mean"],
        ["x", "x"],
    ],
)
@pytest.mark.parametrize("ascii_only", [False, True])
def test_shortened_names_can_be_told_apart(learner, names, ascii_only):
    lines = step_text(learner(features=names), 1, ascii_only=ascii_only).split("\n")
    labels = [line.partition("0.4")[0].strip() for line in lines if " 0.4 " in line]
    assert len(set(labels)) == 3


@pytest.mark.parametrize(
    "mistake, quantity, numbers",
    [
        ({"slope": 0.5}, "gradient", ["-360", "-720", "0.5"]),
        ({"move": -1}, "next_theta", ["-72", "72", "-1"]),
        ({"half_cost": True}, "cost", ["70500", "141000"]),
        ({"cost_scale": "1/(2n)"}, "cost", ["141000", "70500"]),
        ({"slope": np.nan}, "gradient", ["nan", "-720"]),
    ],
)
def test_a_wrong_number_is_shown_as_recorded_and_named(learner, mistake, quantity, numbers):
    """`numbers` are the recorded value, the formula's, and the factor between them."""
    trace = learner(**mistake)
    step = worked(trace, 0)
    assert list(step.slips) == [quantity]
    assert re.findall(rf"(?<= )(?:-?{NUMBER}|nan)", step.slips[quantity]) == numbers
    assert step.slips[quantity] in " ".join(step_text(trace, 0).split())
    unequal = [right for _, sign, right in equations(step) if sign == "≠"]
    assert len(unequal) == (1 if quantity == "cost" else 3)
    np.testing.assert_allclose(np.array(unequal, float), getattr(trace[0], quantity), rtol=1e-3)


def test_an_error_with_the_wrong_sign_is_named(learner):
    right = learner(2)
    run = Run(name="mine", features=["size", "beds"], alpha=None, origin="script")
    trace = trace_of(run, right.X, right.y, right.thetas, error=[-step.error for step in right])
    step = worked(trace, 1)
    assert step.error.signs == "≠" * 5
    assert "too high" not in step.remark


def test_a_move_uphill_is_not_called_a_consequence(learner):
    assert "uphill" in worked(learner(move=-1), 0).parameters[0].direction
    assert "uphill" not in worked(learner(), 0).parameters[0].direction


def test_derived_quantities_and_the_learners_own_line_are_named(learner):
    text = step_text(learner(code={"gradient": CodeLine("lab.py:14", "g = grad(w)")}, notes=["w is flat."]), 0)
    assert "w is flat." in text
    assert "derived" in text and "prediction, error" in text
    assert "lab.py:14  g = grad(w)" in text


def test_data_with_nan_can_still_be_read(learner):
    right = learner(2)
    text = step_text(trace_of(right.run, right.X * [1, np.nan, 1], right.y, right.thetas), 0)
    assert "→ nan" in text and "best" not in text


@pytest.mark.parametrize("l2, rule", [(0, "plain"), (0.1, "momentum"), (0.1, "adam")])
@pytest.mark.parametrize("convention", ["2/n", "1/n", "1/(2n)", "2", "1", "1/2", "logistic"])
def test_the_code_on_show_takes_the_logged_step(classifier, convention, l2, rule):
    settings = {"iterations": 3, "l2": l2, "rule": rule, "alpha": 0.1}
    if convention == "logistic":
        trace = classifier(**settings)
    else:
        trace = gdlab.run_lab("housing", convention=convention, **settings)
    assert_no_equation_is_false(trace)
    names = {"np": np, "X": trace.X, "y": trace.y, "n": len(trace.y), "theta": trace[2].theta, "t": 3, **settings}
    names.update(zip("ms" if rule == "adam" else "v", trace[2].memory), beta=0.9, beta1=0.9, beta2=0.999, epsilon=1e-8)
    exec("\n".join(definition.code for definition in Formulas(trace).definitions().values()), names)
    for quantity in ("prediction", "error", "cost", "gradient"):
        np.testing.assert_allclose(names[quantity], getattr(trace[2], quantity))
    np.testing.assert_allclose(names["theta"], trace[2].next_theta)


def test_the_derivation_is_the_one_that_sympy_finds():
    def bare(text):
        return re.sub(r"[ᵢⱼ·\s]", "", text)

    derived = bare(gdlab.derive().text())
    lines = [formula for formula, _ in Formulas(gdlab.run_lab("three-houses")).derivation()]
    assert [bare(line) in derived for line in lines] == [True] * 4


def test_events_lie_where_the_costs_say(runs):
    lab, diverged = gdlab.run_lab("housing"), runs["diverged"]()
    near, converged = events_of(lab)
    for event, margin in [(near, 1.01), (converged, 1 + 1e-6)]:
        assert lab.costs[event.step] > margin * lab.landscape.best_cost >= lab.costs[event.step + 1]
    assert [(event.kind, event.step) for event in events_of(diverged)] == [("rise", 1)]
    assert diverged.costs[0] > diverged.costs[1] < diverged.costs[2]
    assert [event.kind for event in events_of(runs["overflow"]())] == ["rise", "overflow"]


def test_a_run_that_passes_the_best_fit_has_not_converged(learner):
    right = learner()
    thetas = np.array([right.thetas[0], right.landscape.best_theta, right.thetas[1]])
    assert [event.kind for event in events_of(trace_of(right.run, right.X, right.y, thetas))] == ["rise"]


def test_a_halved_cost_is_not_joined_to_the_final_mean_squared_error(learner):
    assert len(cost_curve(learner(6))) == 7
    assert len(cost_curve(learner(6, half_cost=True))) == 6
