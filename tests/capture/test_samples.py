"""Every sample script gives the very thetas that it computes when run with no capture at all.

A comment `# step: b, w` follows each update. The plain run turns it into a line that notes those values.
"""

import re
import sys
from pathlib import Path

import numpy as np
import pytest
from capture.in_process import capture

from gdlab.trace import CodeLine

SAMPLES = Path(__file__).parent / "samples"
NAMES = sorted(path.stem for path in SAMPLES.glob("*.py"))
TRACED = [name for name in NAMES if not name.startswith(("refused_", "sibling_", "held_"))]

DEPARTURES = {
    "bug_uphill": (0, "uphill"),
    "bug_one_by_one": (0, "one-by-one"),
    "bug_broadcast": (0, "broadcast"),
    "bug_sums_never_reset": (1, "entry"),
    "bug_bias_on_centred_data": (0, "entry"),
    "bug_gradient_lacks_x": (0, "entry"),
    "bug_error_adds_y": (0, "added-y"),
    "bug_error_subtracts_x": (0, "subtracted-x"),
    "bug_first_move_looks_rounded": (0, "entry"),
    "finite_differences": (0, "nearly"),
    "bug_error_outside_the_loop": (1, "stale"),
}
LENGTHS = {"several_rates": [30, 30, 30], "second_fit_on_other_data": [30, 30], "data_changes_late": [40]}


def plain_thetas(name):
    thetas = []

    def note(*parts):
        thetas.append(np.concatenate([np.array(part, float).ravel() for part in parts]))

    namespace = {"__name__": "__main__", "note": note}
    exec(re.sub(r" +# step: (.*)", r"; note(\1)", (SAMPLES / f"{name}.py").read_text("utf-8")), namespace)
    return thetas, namespace


def run_sample(name):
    path = SAMPLES / f"{name}.py"
    with np.errstate():
        return capture(path.read_bytes(), namespace={"__name__": "__main__"}, file=path, folder=SAMPLES)


def captures(name):
    return run_sample(name).captures


@pytest.mark.filterwarnings("ignore:the matrix subclass")
@pytest.mark.parametrize("name", TRACED)
def test_exact_thetas_and_output(name, capsys):
    with np.errstate():
        expected, _ = plain_thetas(name)
    output = capsys.readouterr()
    fits = captures(name)
    assert capsys.readouterr() == output
    lengths = LENGTHS.get(name, [len(expected)])
    assert [len(fit.trace) for fit in fits] == lengths
    np.testing.assert_array_equal(np.vstack([fit.trace.thetas[1:] for fit in fits]), expected[: sum(lengths)])
    assert {fit.departure and (fit.departure.step, fit.departure.kind) for fit in fits} == {DEPARTURES.get(name)}


def test_loop_in_a_sibling_module(monkeypatch):
    expected, library = plain_thetas("sibling_descent")
    library["descend"]([1.0, 2.0, 3.0, 4.0, 5.0], [3.1, 4.9, 7.2, 8.8, 11.3])
    monkeypatch.syspath_prepend(SAMPLES)
    try:
        [fit] = captures("sibling_module")
    finally:
        del sys.modules["sibling_descent"]
    np.testing.assert_array_equal(fit.trace.thetas[1:], expected)
    assert fit.trace.run.code["next_theta"].where == "sibling_descent.py:5, 6"


@pytest.mark.parametrize(
    "name, reasons",
    [
        ("theta_grows", {"shape"}),
        ("gap_in_data", {"not-finite"}),
        ("grid_scan", set()),
        ("parabola_with_named_numbers", {"no-table"}),
        ("last_row_only", {"one-row"}),
        ("steady_moves", {"steady"}),
        ("network", {"matrix"}),
        ("perceptron", {"no-match"}),
        ("parabola", {"no-table"}),
        ("closed_form", {"no-match"}),
    ],
)
def test_other_loops_are_refused(name, reasons):
    result = run_sample(f"refused_{name}")
    assert result.captures == []
    assert {miss["why"] for miss in result.misses} == reasons


@pytest.mark.parametrize(
    "name, variables, shapes",
    [
        ("theta_grows", ["theta"], [[2, 1], [2, 5]]),
        ("gap_in_data", ["w"], []),
        ("network", ["W"], [[3, 4]]),
    ],
)
def test_a_refusal_names_the_variables(name, variables, shapes):
    [miss] = run_sample(f"refused_{name}").misses
    assert (miss["names"], miss["shapes"]) == (variables, shapes)


@pytest.mark.parametrize(
    "name, alpha, convention, recorded, history",
    [
        ("lab_housing", 0.1, "2/n", "prediction error gradient cost", "before"),
        ("lab_three_houses", 0.01, "2/n", "", "none"),
        ("lab_real_estate", 0.01, "1/n", "error cost", "before"),
        ("lab_line", 0.01, "1/n", "prediction", "after"),
        ("scalars_with_misleading_names", 0.01, "2/n", "error gradient", "none"),
        ("attributes_of_self", 0.05, "2/n", "error gradient", "none"),
        ("bias_last", 0.002, "2", "gradient", "none"),
        ("through_temporaries", 0.003, "1", "", "none"),
        ("mini_batches_shuffled", 0.05, "2/n", "error batch", "none"),
        ("stochastic_with_a_schedule", None, "2/n", "gradient batch", "none"),
        ("rate_changes_late", None, "1/n", "error", "none"),
        ("cost_only_at_first", 0.01, "1/n", "error", "before"),
    ],
)
def test_settings_and_recorded_values(name, alpha, convention, recorded, history):
    trace = captures(name)[0].trace
    assert (trace.run.alpha, trace.run.convention, trace.run.cost_history) == (alpha, convention, history)
    assert trace.recorded == {"theta", "next_theta", *recorded.split()}
    for step in trace[::7]:
        rows = slice(None) if step.batch is None else step.batch
        X, y = trace.X[rows], trace.y[rows]
        scale = {"2/n": 2 / len(y), "1/n": 1 / len(y), "2": 2, "1": 1}[convention]
        np.testing.assert_allclose(step.error, X @ step.theta - y, atol=1e-9)
        np.testing.assert_allclose(step.gradient, scale * X.T @ step.error, atol=1e-9)
        share = {"1/n": 1, "1/(2n)": 0.5}[trace.run.cost_scale]
        assert step.cost == pytest.approx(share * np.mean((trace.X @ step.theta - trace.y) ** 2))


def test_each_quantity_shows_every_line_that_works_it_out():
    code = captures("separate_lines")[0].trace.run.code
    assert code["cost"].text == "loss = np.mean(error**2)"
    assert code["gradient"].text == "dw = 2 * np.mean(error * x); db = 2 * np.mean(error)"
    assert code["next_theta"] == CodeLine("separate_lines.py:12, 13", "w -= 0.01 * dw; b -= 0.01 * db")


def test_a_wrong_gradient_is_kept_as_the_script_had_it():
    step = captures("bug_gradient_lacks_x")[0].trace[0]
    assert "gradient" not in step.derived
    assert step.gradient == pytest.approx([-7.06, -21.18])


def test_a_wrong_error_is_kept_as_the_script_had_it():
    step = captures("bug_error_adds_y")[0].trace[0]
    assert "error" not in step.derived and step.error.tolist() == [3.1, 4.9, 7.2, 8.8, 11.3]


def test_the_target_is_the_one_that_the_loop_uses():
    """The best line's values give the same gradient as y does."""
    assert captures("aliases")[0].trace.y.tolist() == [3.1, 4.9, 7.2, 8.8, 11.3]
