"""Compare two traces, and say where the first departs from the second."""

import math
from dataclasses import dataclass, replace

import numpy as np

from gdlab.core.difference import Difference, allowance, close, describe
from gdlab.core.objective import Array
from gdlab.errors import InputError
from gdlab.text import counted
from gdlab.trace.departure import Comparison, WrongValue, first_wrong_value
from gdlab.trace.records import QUANTITIES, Run, Step
from gdlab.trace.trace import Trace

TOLERANCE = 1e-9  # two ways of summing the same numbers agree far better than this
ROUNDING = 1e-12  # of the numbers that a quantity was computed from


@dataclass(frozen=True)
class Departure:
    """The first step and quantity at which one trace differs from another."""

    step: int
    quantity: str  # one of QUANTITIES; "batch"; "data" if X or y differ from the start; "length" if one run just ends
    kind: str  # as in gdlab.core.difference
    message: str

    def __str__(self) -> str:
        quantity = "update" if self.quantity == "next_theta" else self.quantity
        return f"Step {self.step}, {quantity}: {self.message}"


def diff(trace: Trace, other: Trace, tolerance: float = TOLERANCE) -> Departure | None:
    """How `trace` departs from `other`, which is taken to be right. None if they are the same run."""
    if not isinstance(trace, Trace) or not isinstance(other, Trace):
        raise InputError("diff compares two traces.", "Open a file with gdlab.load first.")
    departure = first_departure(trace, other, tolerance)
    if departure is None:
        return None
    sentences = [*settings_differences(trace.run, other.run), departure.message]
    return replace(departure, message=" ".join(sentences))


def first_departure(trace: Trace, other: Trace, tolerance: float) -> Departure | None:
    message = data_difference(trace, other, tolerance)
    if message:
        return Departure(0, "data", "data", message)
    return departure_in_steps(trace, other, tolerance) or departure_at_end(trace, other, tolerance)


def settings_differences(run: Run, other: Run) -> list[str]:
    """A sentence for each of the model, the penalty and the rule that two runs do not share."""
    settings = [
        ("models", run.model, other.model),
        ("rules", rule_words(run), rule_words(other)),
    ]
    is_same_strength = math.isclose(run.l2, other.l2, rel_tol=TOLERANCE)
    if not is_same_strength or (run.l2 and run.objective.free != other.objective.free):
        settings.insert(1, ("penalties", penalty_words(run), penalty_words(other)))
    return [f"The {what} differ: {mine} here, and {theirs} there." for what, mine, theirs in settings if mine != theirs]


def penalty_words(run: Run) -> str:
    if not run.l2:
        return "none"
    on_bias = " on the bias too" if run.bias and run.l2_on_bias else ""
    return f"l2 = {run.l2:.9g}{on_bias}"


def rule_words(run: Run) -> str:
    if run.update == "momentum":
        averaged = "averaged " if run.averages else ""
        return f"{averaged}momentum (β = {run.beta:.9g})"
    if run.update == "adam":
        return f"Adam (β = {run.beta:.9g} and {run.beta2:.9g}, ε = {run.epsilon:.9g})"
    return "plain descent"


def agree(actual: Array, expected: Array, tolerance: float) -> bool:
    if np.array_equal(actual, expected):
        return True
    return bool(close(actual, expected, tolerance).all())


def data_difference(trace: Trace, other: Trace, tolerance: float) -> str | None:
    """How the two runs' X or y differ, if they do."""
    if trace.X.shape != other.X.shape:
        return f"X has shape {trace.X.shape} here and {other.X.shape} there."
    for column, other_column in zip(trace.X.T, other.X.T):  # each at its own scale
        if not agree(column, other_column, tolerance):
            # A column of ones would hide a factor in the scaling.
            first = 1 if trace.run.bias and other.run.bias else 0
            features = trace.X[:, first:]
            other_features = other.X[:, first:]
            difference = describe(features, other_features)
            return f"The features differ. {difference.message}"
    if not agree(trace.y, other.y, tolerance):
        difference = describe(trace.y, other.y)
        return f"y differs. {difference.message}"
    return None


def departure_in_steps(trace: Trace, other: Trace, tolerance: float) -> Departure | None:
    """The first difference within the steps that both runs took."""
    shared = min(len(trace), len(other))
    first = identical_steps(trace, other, shared)
    if first == shared:
        return None
    rounding = rounding_of_quantities(other)
    pairs = zip(trace.steps(first, shared), other.steps(first, shared))
    for step, expected_step in pairs:
        same_rows = have_same_rows(step, expected_step)
        # With other rows, only theta can be compared.
        quantities = QUANTITIES if same_rows else ("theta",)
        comparisons = comparisons_of(step, expected_step, quantities, tolerance, rounding)
        wrong = first_wrong_value(comparisons, step.index)
        if wrong is not None:
            difference = describe_wrong_value(wrong, step, expected_step, tolerance)
            if wrong.quantity == "next_theta":
                difference = rate_difference(trace, other, difference) or difference
            return Departure(wrong.step, wrong.quantity, difference.kind, difference.message)
        if not same_rows:
            return Departure(step.index, "batch", "entry", "The two runs take different rows.")
    return None


def departure_at_end(trace: Trace, other: Trace, tolerance: float) -> Departure | None:
    """How two runs differ whose shared steps agree."""
    shared = min(len(trace), len(other))
    if len(trace) != len(other):
        steps = counted(len(trace), "step")
        message = f"The runs agree so far, but this one has {steps} and the other {len(other):,}."
        return Departure(shared, "length", "length", message)
    if not agree(trace.theta, other.theta, tolerance):
        difference = describe(trace.theta, other.theta)
        return Departure(shared, "theta", difference.kind, difference.message)
    return None


def identical_steps(trace: Trace, other: Trace, shared: int) -> int:
    """How many steps can be skipped, because whole blocks of their records are the same to the bit."""
    if trace.log.header.fields != other.log.header.fields:
        return 0
    if trace.run.objective != other.run.objective:
        return 0
    if not np.array_equal(trace.theta_at(0), other.theta_at(0)):
        return 0
    steps = 0
    blocks = trace.log.blocks(0, shared)
    other_blocks = other.log.blocks(0, shared)
    for block, other_block in zip(blocks, other_blocks):
        if not hold_same_numbers(block, other_block):
            break
        steps += len(block)
    return steps


def hold_same_numbers(block: Array, other_block: Array) -> bool:
    if block.dtype != other_block.dtype:  # one log's records have become slim
        return False
    for name in block.dtype.names or ():
        if name != "check" and not np.array_equal(block[name], other_block[name]):
            return False
    return True


def have_same_rows(step: Step, other_step: Step) -> bool:
    if step.batch is None or other_step.batch is None:
        return step.batch is other_step.batch
    return np.array_equal(step.batch, other_step.batch)


def rounding_of_quantities(trace: Trace) -> dict[str, float]:
    """The gap that rounding alone may cause. Errors and gradients fade to nothing, but their rounding does not."""
    largest_y = float(np.abs(trace.y).max())
    largest_x = float(np.abs(trace.X).max())
    sizes = {
        "theta": 0.0,
        "prediction": largest_y,
        "error": largest_y,
        "cost": largest_y * largest_y * 1e-3,
        "gradient": largest_y * largest_x,
        "next_theta": 0.0,
    }
    return {quantity: ROUNDING * size for quantity, size in sizes.items()}


def comparisons_of(
    step: Step,
    expected_step: Step,
    quantities: tuple[str, ...],
    tolerance: float,
    rounding: dict[str, float],
) -> list[Comparison]:
    """A comparison, one step long, for each quantity that is not exactly as expected."""
    comparisons = []
    for quantity in quantities:
        actual = np.array([getattr(step, quantity)])
        expected = np.array([getattr(expected_step, quantity)])
        if not np.array_equal(actual, expected):
            allowed = allowance(expected, tolerance, rounding[quantity])
            comparisons.append(Comparison(quantity, actual, expected, allowed))
    return comparisons


def describe_wrong_value(wrong: WrongValue, step: Step, expected_step: Step, tolerance: float) -> Difference:
    if wrong.quantity != "next_theta":
        sign = step.run.sign_of(wrong.quantity) if step.run else 1
        return describe(sign * wrong.actual + 0.0, sign * wrong.expected + 0.0)  # adding 0.0 turns -0.0 into 0.0
    actual = np.array([step.theta, step.next_theta])
    expected = np.array([expected_step.theta, expected_step.next_theta])
    return describe_move(actual, expected, tolerance)


def rate_difference(trace: Trace, other: Trace, move: Difference) -> Difference | None:
    """The runs' own rates, if they account for the factor between two moves."""
    alpha = trace.run.alpha
    other_alpha = other.run.alpha
    if not alpha or not other_alpha or move.factor is None:
        return None
    if not np.isclose(move.factor, alpha / other_alpha):
        return None
    message = f"The rates differ: α is {alpha:.9g} here and {other_alpha:.9g} there."
    return Difference(move.kind, message, "The rates differ.", move.factor)


def describe_move(actual: Array, expected: Array, tolerance: float) -> Difference:
    """How an update is wrong. Each array holds theta before it and after.

    The move itself may show a pattern, such as a factor, that the new theta would hide.
    """
    before, after = actual
    expected_before, expected_after = expected
    with np.errstate(all="ignore"):
        move = describe(after - before, expected_after - expected_before)
    j = close(after, expected_after, tolerance).argmin()
    message = f"θ[{j}] becomes {after[j]:.8g}, and should become {expected_after[j]:.8g}."
    if move.kind not in ("factor", "sign"):
        return Difference("entry", message, move.outline, move.factor)
    pattern = move.message.replace("Every entry", "Every entry of this move").replace("It is", "This move is")
    return Difference(move.kind, f"{message} {pattern}", move.outline, move.factor)
