"""One run beside another: what to call the other, whether either diverged, and their numbers at a step."""

import numpy as np
from msgspec import Struct

from gdlab.core.objective import Array
from gdlab.errors import InputError
from gdlab.replay.explanation.digits import number, rounded_like
from gdlab.replay.explanation.own_ways import in_own_signs
from gdlab.replay.explanation.worked_step import WorkedStep
from gdlab.trace import Run, Step, Trace
from gdlab.trace.compare import TOLERANCE


class OtherValues(Struct):
    """One quantity in the other run, and this run's minus that, each rounded as this run's number is."""

    theirs: list[str]
    difference: list[str]  # "0" where they agree


def other_name(trace: Trace, other: Trace) -> str:
    """The other run's name, or its file's if both runs have the same name."""
    if other.run.name != trace.run.name:
        return other.run.name
    if other.path:
        return other.path.name
    return "the other run"


def divergence_remark(trace: Trace, other: Trace) -> str:
    """A sentence on which of the runs diverged, or nothing if neither did."""
    if diverged(trace) and diverged(other):
        return "Both runs diverged."
    if diverged(trace):
        return "This run diverged."
    if diverged(other):
        return "The other run diverged."
    return ""


def diverged(trace: Trace) -> bool:
    try:
        return trace.verdict.status == "diverged"
    except InputError:  # data that holds NaN has no verdict, but its steps can still be compared
        return False


def compare_steps(run: Run, step: Step, worked: WorkedStep, other: Step) -> dict[str, OtherValues]:
    """The other step's values, for each quantity that the two can be compared in. `worked` explains `step`.

    Both steps are given the signs of `run`, which is this one's.
    """
    step = in_own_signs(step, run)
    other = in_own_signs(other, run)
    my_cost = np.array([step.cost])
    their_cost = np.array([other.cost])
    values = {"cost": other_values(my_cost, their_cost, [worked.cost])}

    if len(step.theta) == len(other.theta):
        gradients = [parameter.gradient.right for parameter in worked.parameters]
        next_thetas = [parameter.update.right for parameter in worked.parameters]
        values["gradient"] = other_values(step.gradient, other.gradient, gradients)
        values["next_theta"] = other_values(step.next_theta, other.next_theta, next_thetas)

    if saw_same_rows(step, other):
        shown = places_on_show(step, worked)
        for quantity in ("prediction", "error"):
            mine = getattr(step, quantity)[shown]
            theirs = getattr(other, quantity)[shown]
            my_texts = getattr(worked, quantity).cells
            values[quantity] = other_values(mine, theirs, my_texts)
    return values


def saw_same_rows(step: Step, other: Step) -> bool:
    if step.batch is None and other.batch is None:
        return len(step.error) == len(other.error)
    if step.batch is None or other.batch is None:
        return False
    return np.array_equal(step.batch, other.batch)


def places_on_show(step: Step, worked: WorkedStep) -> list[int]:
    """Where the table's rows are among the rows that the step saw."""
    rows = [row - 1 for row in worked.rows]
    if step.batch is None:
        return rows
    batch = step.batch.tolist()
    return [batch.index(row) for row in rows]


def other_values(mine: Array, theirs: Array, my_texts: list[str]) -> OtherValues:
    their_texts = []
    differences = []
    for place, my_text in enumerate(my_texts):
        my_value = float(mine[place])
        their_value = float(theirs[place])
        gap = my_value - their_value
        is_near = abs(gap) < TOLERANCE * abs(their_value)
        if is_near or my_value == their_value:
            their_texts.append(my_text)
            differences.append("0")
        else:
            their_texts.append(rounded_like(their_value, my_text))
            differences.append(gap_text(gap, my_text))
    return OtherValues(their_texts, differences)


def gap_text(gap: float, my_text: str) -> str:
    """A difference, rounded as this run's number is, unless it would then read as 0.00."""
    text = rounded_like(gap, my_text)
    if float(text) == 0:
        return number(gap)
    return text
