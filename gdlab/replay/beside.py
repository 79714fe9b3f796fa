"""A step of one run, beside the same step of another."""

import numpy as np
from msgspec import Struct

from gdlab.model import Array
from gdlab.replay.digits import number
from gdlab.replay.explain import Explanation, step_at
from gdlab.trace import Step, Trace
from gdlab.trace.compare import TOLERANCE


class Beside(Struct):
    """One quantity in both runs, and this run's minus the other's."""

    mine: list[str]
    theirs: list[str]
    difference: list[str]  # "0" where they agree


def beside(trace: Trace, step: Step, explanation: Explanation, other: Trace) -> dict[str, Beside]:
    """Only what can be compared: nothing once the other run has ended, and no rows that it did not see."""
    if step.index >= max(len(other), 1):
        return {}
    right = step_at(other, step.index)
    found = {"cost": pair(np.array([step.cost]), np.array([right.cost]))}
    if len(step.theta) == len(right.theta):
        found["gradient"] = pair(step.gradient, right.gradient)
        found["next_theta"] = pair(step.next_theta, right.next_theta)
    if len(trace.y) == len(other.y) and np.array_equal(step.batch, right.batch):  # type: ignore[arg-type]
        rows = [row - 1 for row in explanation.rows]
        shown = rows if step.batch is None else [step.batch.tolist().index(row) for row in rows]
        found["prediction"] = pair(step.prediction[shown], right.prediction[shown])
        found["error"] = pair(step.error[shown], right.error[shown])
    return found


def pair(mine: Array, theirs: Array) -> Beside:
    numbers = list(zip(mine.tolist(), theirs.tolist()))
    gaps = ["0" if a == b or abs(a - b) < TOLERANCE * abs(b) else number(a - b) for a, b in numbers]
    return Beside([number(a) for a, _ in numbers], [number(b) for _, b in numbers], gaps)
