"""A step of one run, beside the same step of another."""

import numpy as np
from msgspec import Struct

from gdlab.model import Array
from gdlab.replay.digits import number
from gdlab.trace import Step
from gdlab.trace.compare import TOLERANCE


class Beside(Struct):
    """One quantity in both runs, and this run's minus the other's."""

    mine: list[str]
    theirs: list[str]
    difference: list[str]  # "0" where they agree


def beside(step: Step, rows: list[int], right: Step) -> dict[str, Beside]:
    """What can be compared in two steps. `rows` are the ones on show, counted from 1."""
    found = {"cost": pair(np.array([step.cost]), np.array([right.cost]))}
    if len(step.theta) == len(right.theta):
        found["gradient"] = pair(step.gradient, right.gradient)
        found["next_theta"] = pair(step.next_theta, right.next_theta)
    batch, right_batch = (None if s.batch is None else s.batch.tolist() for s in (step, right))
    if len(step.error) == len(right.error) and batch == right_batch:
        shown = [row - 1 if batch is None else batch.index(row - 1) for row in rows]
        found["prediction"] = pair(step.prediction[shown], right.prediction[shown])
        found["error"] = pair(step.error[shown], right.error[shown])
    return found


def pair(mine: Array, theirs: Array) -> Beside:
    numbers = list(zip(mine.tolist(), theirs.tolist()))
    gaps = ["0" if a == b or abs(a - b) < TOLERANCE * abs(b) else number(a - b) for a, b in numbers]
    return Beside([number(a) for a, _ in numbers], [number(b) for _, b in numbers], gaps)
