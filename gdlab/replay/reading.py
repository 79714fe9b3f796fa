"""What a teacher would point out about a step."""

import math

import numpy as np

from gdlab import model
from gdlab.replay.digits import number
from gdlab.trace import Step, Trace


def direction(slope: float, before: float, after: float) -> str:
    """
    >>> direction(-3.0, 1.0, 1.3), direction(-3.0, 1.0, 0.7)
    ('The slope is negative, so it rises.', 'The slope is negative, yet it falls: that is uphill.')
    """
    if not (math.isfinite(slope) and math.isfinite(after - before)):
        return "It is no longer a finite number."
    if slope == 0:
        return "The slope is zero, so it stays." if after == before else "The slope is zero, yet it moves."
    start = f"The slope is {'negative' if slope < 0 else 'positive'}"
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
    return f"{pull(trace, step, slipped)} {outcome(now, then, noun)}".strip()


def pull(trace: Trace, step: Step, slipped: bool) -> str:
    """Which way the errors lean, or else which parameter moves most."""
    move = step.next_theta - step.theta
    if slipped or not np.isfinite(move).all():
        return ""
    if trace.run.bias and move[0] > 0 and step.error.max() < 0:
        return "Every prediction is too low, so the bias rises."
    if trace.run.bias and move[0] < 0 and step.error.min() > 0:
        return "Every prediction is too high, so the bias falls."
    j = int(np.abs(move).argmax())
    if not move[j]:
        return "Nothing moves."
    return f"The largest move is in {trace.run.parameters[j]}, which {'rises' if move[j] > 0 else 'falls'}."


def outcome(now: float, then: float, noun: str) -> str:
    if not math.isfinite(then):
        return f"The next {noun} is not finite."
    if math.isclose(now, then, rel_tol=1e-9):
        return f"The {noun} stays at {number(then)}."
    verb = "falls" if then < now else "rises"
    if number(then) == number(now):
        return f"The {noun} {verb} by {abs(then - now):.3g}."
    return f"The {noun} {verb} to {number(then)}."
