"""Slips: recorded numbers of a step that do not follow from the ones before them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gdlab.core.difference import Sample, ratio
from gdlab.core.objective import Array
from gdlab.core.scales import factor
from gdlab.replay.explanation.expected import DataSizes, expected_cost
from gdlab.replay.explanation.formulas import Formulas
from gdlab.replay.explanation.own_ways import in_own_signs, theta_names
from gdlab.trace import Run, Step
from gdlab.trace.departure import Comparison

RELATIVE = 1e-5  # finer than the digits on show, and coarser than a script in single precision
ROUNDING = 1e-12  # of the numbers that went into a sum, however small cancellation leaves it
NOUNS = {"next_theta": "move", "squares": "average square"}


class QuantitySlip(NamedTuple):
    """How one quantity of a step breaks its formula."""

    wrong: Array  # entry by entry
    message: str


Slips = dict[str, QuantitySlip]  # by quantity, or by the name of a part of the rule's memory


class FormulaResult(NamedTuple):
    """A recorded quantity beside what its formula gives."""

    quantity: str
    recorded: Array
    expected: Array
    input_sizes: Array | float  # how large the numbers were that went into it


def slips_in(step: Step, X: Array, y: Array, losses: Array, formulas: Formulas, sizes: DataSizes) -> Slips:
    """Every slip of a step. X, y and the losses are of the rows that it saw."""
    slips = {}
    for result in formula_results(step, X, y, losses, formulas, sizes):
        if (result.recorded == result.expected).all():
            continue  # the usual case, which a page meets thousands of times
        wrong = as_comparison(result).wrong[0]
        if wrong.any():
            message = slip_message(result, wrong, step, formulas)
            slips[result.quantity] = QuantitySlip(wrong, message)
    return slips


def formula_results(
    step: Step, X: Array, y: Array, losses: Array, formulas: Formulas, sizes: DataSizes
) -> Iterator[FormulaResult]:
    """Each quantity that can be checked, in the order that the step computes them."""
    objective = formulas.objective
    n = len(y)
    theta_sizes = np.abs(step.theta)
    largest_y = np.abs(y).max()
    row_size = float(sizes.columns @ theta_sizes + largest_y)
    gradient_scale = factor(objective.gradient_scale, n)
    gradient_sizes = gradient_scale * n * row_size * sizes.columns
    if objective.l2:
        gradient_sizes += abs(objective.decay(n)) * theta_sizes

    if "prediction" not in step.derived:
        prediction = objective.predict(X, step.theta)
        yield FormulaResult("prediction", step.prediction, prediction, row_size)
    if "error" not in step.derived:
        error = step.prediction - y
        yield FormulaResult("error", step.error, error, row_size)
    if step.batch is None:  # even a derived cost, which comes from θ and not from the recorded errors
        cost = expected_cost(objective, losses, step.theta)
        times_the_mean = factor(objective.cost_scale, n) * n
        loss_slope = 1.0 if formulas.is_logistic else np.sqrt(abs(cost) / times_the_mean)
        cost_size = times_the_mean * row_size * (loss_slope + ROUNDING * row_size)
        recorded_cost = np.array([step.cost])
        yield FormulaResult("cost", recorded_cost, np.array([cost]), cost_size)
    if "gradient" not in step.derived:
        gradient = objective.gradient(X, step.error, step.theta)
        yield FormulaResult("gradient", step.gradient, gradient, gradient_sizes)
    yield from update_results(step, formulas, gradient_sizes)


def update_results(step: Step, formulas: Formulas, gradient_sizes: Array) -> Iterator[FormulaResult]:
    """The rule's memory, and then the move. A run with no one rate has no rule to check them by."""
    run = formulas.run
    rule = run.rule
    if rule is None:
        return
    if run.remembers:
        _, next_memory = rule.move(step.gradient, step.memory, step.index + 1)
        for name, before, recorded, expected in zip(run.remembers, step.memory, step.next_memory, next_memory):
            yield FormulaResult(name, recorded, expected, np.abs(before) + gradient_sizes)
    move = formulas.rule.moves(in_own_signs(step, run))
    move_sizes = np.abs(step.theta) + abs(rule.alpha) * gradient_sizes
    yield FormulaResult("next_theta", step.next_theta - step.theta, move, move_sizes)


def as_comparison(result: FormulaResult) -> Comparison:
    """The result as a comparison that is one step long. Where the formula itself overflows, nothing is judged."""
    recorded = result.recorded[np.newaxis]
    expected = result.expected[np.newaxis]
    allowed = RELATIVE * np.abs(expected)
    allowed += ROUNDING * result.input_sizes
    allowed[~np.isfinite(expected)] = np.inf
    return Comparison(result.quantity, recorded, expected, allowed)


def slip_message(result: FormulaResult, wrong: Array, step: Step, formulas: Formulas) -> str:
    """The first wrong entry beside its formula's value, and the factor if all are off by the same one."""
    run = formulas.run
    quantity = result.quantity
    recorded = run.sign_of(quantity) * result.recorded + 0.0  # adding 0.0 turns -0.0 into 0.0
    expected = run.sign_of(quantity) * result.expected + 0.0
    first = int(wrong.argmax())

    noun = NOUNS.get(quantity, quantity)
    source = "derived" if quantity in step.derived else "recorded"
    subject = f"The {source} {noun}{entry_name(quantity, first, step, run)}"
    formula = formulas.expression(quantity)
    message = f"{subject} is {recorded[first]:.7g}, but {formula} gives {expected[first]:.7g}."

    times = ratio(Sample(recorded, expected))
    if len(expected) > 1 and np.isfinite(times):
        message += f" Every {noun} is {times + 0.0:.6g} times what the formula gives."
    return message


def entry_name(quantity: str, place: int, step: Step, run: Run) -> str:
    """The words that say which entry of a quantity is meant, such as " of row 3"."""
    if quantity == "cost":
        return ""
    if quantity not in ("prediction", "error"):
        return f" of {theta_names(run)[place]}"
    row = place if step.batch is None else step.batch[place]
    return f" of row {row + 1}"


def wrong_among(places: Array, slip: QuantitySlip | None) -> list[bool]:
    """For each of these entries of a quantity, whether it breaks its formula."""
    if slip is None:
        return [False] * len(places)
    return list(slip.wrong[places].tolist())
