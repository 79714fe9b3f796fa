"""One run beside another: what to call the other, whether either diverged, and their numbers at a step."""

import numpy as np
from msgspec import Struct

from gdlab.core.objective import Array
from gdlab.errors import InputError
from gdlab.replay.digits import alike, number
from gdlab.replay.explain import Explanation
from gdlab.trace import Step, Trace
from gdlab.trace.compare import TOLERANCE


class Beside(Struct):
    """One quantity in the other run, and this run's minus that, each rounded as this run's number is."""

    theirs: list[str]
    difference: list[str]  # "0" where they agree


def other_name(trace: Trace, other: Trace) -> str:
    """The other run's name, or its file's if both runs have the same name."""
    if other.run.name != trace.run.name:
        return other.run.name
    return other.path.name if other.path else "the other run"


def divergence(trace: Trace, other: Trace) -> str:
    """A sentence on which of the runs diverged, or nothing if neither did."""
    if diverged(trace):
        return "Both runs diverged." if diverged(other) else "This run diverged."
    return "The other run diverged." if diverged(other) else ""


def diverged(trace: Trace) -> bool:
    try:
        return trace.verdict.status == "diverged"
    except InputError:  # data that holds NaN has no verdict, but its steps can still be compared
        return False


def beside(step: Step, worked: Explanation, right: Step) -> dict[str, Beside]:
    """What can be compared in two steps. `worked` explains `step`."""
    found = {"cost": pair(np.array([step.cost]), np.array([right.cost]), [worked.cost])}
    if len(step.theta) == len(right.theta):
        gradients = [parameter.gradient.right for parameter in worked.parameters]
        next_thetas = [parameter.update.right for parameter in worked.parameters]
        found["gradient"] = pair(step.gradient, right.gradient, gradients)
        found["next_theta"] = pair(step.next_theta, right.next_theta, next_thetas)
    batch, right_batch = (None if s.batch is None else s.batch.tolist() for s in (step, right))
    if len(step.error) == len(right.error) and batch == right_batch:
        shown = [row - 1 if batch is None else batch.index(row - 1) for row in worked.rows]
        found["prediction"] = pair(step.prediction[shown], right.prediction[shown], worked.prediction.cells)
        found["error"] = pair(step.error[shown], right.error[shown], worked.error.cells)
    return found


def pair(mine: Array, theirs: Array, my_texts: list[str]) -> Beside:
    found = Beside([], [])
    for my_value, their_value, my_text in zip(mine.tolist(), theirs.tolist(), my_texts):
        gap = my_value - their_value
        if my_value == their_value or abs(gap) < TOLERANCE * abs(their_value):
            found.theirs.append(my_text)
            found.difference.append("0")
        else:
            gap_text = alike(gap, my_text)
            found.theirs.append(alike(their_value, my_text))
            found.difference.append(gap_text if float(gap_text) else number(gap))  # a gap never reads as 0.00
    return found
