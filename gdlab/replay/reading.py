"""What a teacher would point out about a step."""

import math

import numpy as np

from gdlab import model
from gdlab.replay.digits import number
from gdlab.trace import Step, Trace


def direction(slope: float, before: float, after: float, on_batch: bool = False) -> str:
    """Which way one parameter goes, and whether its slope accounts for that.

    >>> direction(-3.0, 1.0, 1.3), direction(-3.0, 1.0, 0.7)
    ('The slope is negative, so it rises.', 'The slope is negative, yet it falls: that is uphill.')
    """
    if not (math.isfinite(slope) and math.isfinite(after - before)):
        return "It is no longer a finite number."
    subject = "This batch's slope" if on_batch else "The slope"
    if slope == 0:
        return f"{subject} is zero, so it stays." if after == before else f"{subject} is zero, yet it moves."
    start = f"{subject} is {'negative' if slope < 0 else 'positive'}"
    if after == before:
        return f"{start}, but it does not move."
    goes = "rises" if after > before else "falls"
    return f"{start}, so it {goes}." if (slope < 0) == (after > before) else f"{start}, yet it {goes}: that is uphill."


def reading(trace: Trace, step: Step, slipped: bool) -> str:
    if not len(trace):
        return "This run took no step. These are the numbers at its start."
    if not np.isfinite(step.theta).all():
        return "θ is no longer finite, and nothing computed from it can be."
    # With a slip, the recorded cost may be on another scale, so measure both ends afresh.
    now = model.cost(trace.X, trace.y, step.theta) if slipped else step.cost
    then = model.cost(trace.X, trace.y, step.next_theta)
    noun = "mean squared error" if slipped else "cost"
    if step.batch is not None:
        noun += " on all rows"
    return f"{pull(trace, step, slipped)} {outcome(now, then, noun)}".strip()


def pull(trace: Trace, step: Step, slipped: bool) -> str:
    """Which way the errors lean, or else which parameter moves most."""
    move = step.next_theta - step.theta
    if slipped or not np.isfinite(move).all():
        return ""
    if trace.run.bias and move[0] > 0 and step.error.max() < 0:
        return f"{every_prediction(step)} is too low, so the bias rises."
    if trace.run.bias and move[0] < 0 and step.error.min() > 0:
        return f"{every_prediction(step)} is too high, so the bias falls."
    j = int(np.abs(move).argmax())
    if not move[j]:
        return "Nothing moves."
    return f"The largest move is in {trace.run.parameters[j]}, which {'rises' if move[j] > 0 else 'falls'}."


def every_prediction(step: Step) -> str:
    """A step on a batch has seen no other rows, so it can say nothing of them."""
    if step.batch is None:
        return "Every prediction"
    return "This batch's one prediction" if len(step.batch) == 1 else "Every prediction in this batch"


def outcome(now: float, then: float, noun: str) -> str:
    if not math.isfinite(then):
        return f"The next {noun} is not finite."
    if math.isclose(now, then, rel_tol=1e-9):
        return f"The {noun} stays at {number(then)}."
    verb = "falls" if then < now else "rises"
    if number(then) == number(now):
        return f"The {noun} {verb} by {abs(then - now):.3g}."
    return f"The {noun} {verb} to {number(then)}."
