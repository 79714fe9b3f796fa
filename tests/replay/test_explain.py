"""The worked arithmetic, redone in exact fractions from the digits on show."""

import re
from fractions import Fraction

import numpy as np
import pytest

import gdlab
from gdlab.replay.explanation.formulas import definitions_of, derivation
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
    python = re.sub(NUMBER, r"F('\g<0>')", text).replace("×", "*").replace("−", "-")
    return eval(python, {"F": Fraction})


def equations(step):
    """Every equation that a view can show."""
    for i, y in enumerate(step.y):
        guess, e = step.prediction.cells[i], step.error.cells[i]
        terms = [f"{p.theta} × {x[i]}" for p, x in zip(step.parameters, step.x)]
        yield " + ".join(terms), step.prediction.signs[i], guess
        yield f"{guess} − {y}", step.error.signs[i], e
        yield f"{e} × {e}", step.square.signs[i], step.square.cells[i]
        for x, products in zip(step.x, step.products):
            yield f"{e} × {x[i]}", products.signs[i], products.cells[i]
    for column in [step.error, step.square, *step.products]:
        yield " + ".join([*column.cells, column.rest or "0"]), column.total_sign, column.total
    yield step.cost_equation
    for parameter in step.parameters:
        yield from filter(None, [parameter.gradient, parameter.move, parameter.update])


def rounding_in(text):
    """How far the digits of an expression's numbers can be from the numbers."""
    sizes = [float(found) for found in re.findall(NUMBER, text)]
    return 0.006 * len(sizes) * max(1, *sizes)


def test_no_equation_is_false(any_run):
    for k in some_steps(any_run):
        step = worked(any_run, k)
        assert not step.slips
        for left, sign, right in equations(step):
            if re.search("inf|nan", left + right):
                assert sign == "→"
                continue
            gap = abs(exactly(left) - exactly(right))
            assert sign == ("≈" if gap else "="), (left, sign, right)
            assert gap <= rounding_in(f"{left} {right}"), (left, sign, right)


def test_the_numbers_are_those_of_the_log(any_run):
    for k in some_steps(any_run):
        step, shown = step_at(any_run, k), worked(any_run, k)
        rows = list(range(len(any_run.y))) if step.batch is None else step.batch.tolist()
        error = step.error[[rows.index(row - 1) for row in shown.rows]]
        for texts, values, slack in [
            ([shown.cost], step.cost, 0),
            ([p.gradient.right for p in shown.parameters], step.gradient, 0),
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


@pytest.mark.parametrize("convention", ["2/n", "1/n", "1/(2n)", "2", "1", "1/2"])
def test_the_code_on_show_takes_the_logged_step(convention):
    trace = gdlab.run_lab("housing", convention=convention, iterations=3)
    names = {"X": trace.X, "y": trace.y, "n": 5, "alpha": 0.1, "theta": trace[2].theta}
    exec("\n".join(definition.code for definition in definitions_of(trace.run).values()), names)
    for quantity in ("prediction", "error", "cost", "gradient"):
        np.testing.assert_allclose(names[quantity], getattr(trace[2], quantity))
    np.testing.assert_allclose(names["theta"], trace[2].next_theta)


def test_the_derivation_is_the_one_that_sympy_finds():
    def bare(text):
        return re.sub(r"[ᵢⱼ·\s]", "", text)

    derived = bare(gdlab.derive().text())
    lines = [formula for formula, _ in derivation(gdlab.run_lab("three-houses").run.objective)]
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
