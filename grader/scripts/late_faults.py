"""What may still be wrong with a loop whose every theta is close to the lab's.

Near the best fit theta hardly moves, so a loop can do almost anything there and stay within the tolerance.
"""

import numpy as np

from gdlab import model
from gdlab.capture.departure import stay_short
from grader.result import Diagnosis
from grader.scripts.fits import Fit
from grader.scripts.pasted import is_pasted
from grader.scripts.signatures import FIRST
from grader.scripts.verdict import compared
from grader.scripts.work import Work

LEEWAY = 10  # times the tolerance. A slowed run gathers rounding for longer
NOISE = 1e-6  # of theta's size: single precision blurs a move by less than this


def hidden_fault(work: Work, fit: Fit) -> Diagnosis | None:
    return pasted_steps(work, fit) or jump(work, fit) or wrong_when_slowed(work, fit)


def pasted_steps(work: Work, fit: Fit) -> Diagnosis | None:
    def takes_right_steps(again: Work) -> bool:
        return again.seen is not None and work.lab.same(again.seen.fit.thetas[:FIRST], fit.thetas[:FIRST])

    if is_pasted(work, fit.thetas[1:FIRST], takes_right_steps):
        message = "The loop's thetas are typed in. Work each one out from the one before."
        return Diagnosis("constant", message, fit.line("loop", work.source.name))
    return None


def jump(work: Work, fit: Fit) -> Diagnosis | None:
    """A move that is off by more than its whole length, as when the least-squares solution is put in."""
    lab, before, after = work.lab, fit.thetas[:-1], fit.thetas[1:]
    scale = model.gradient_scale(lab.convention, len(fit.y))
    moves = -lab.alpha * scale * (before @ (fit.X.T @ fit.X) - fit.X.T @ fit.y)
    gaps = np.abs(after - before - moves).max(axis=1)
    allowed = np.abs(moves).max(axis=1) + NOISE * np.abs(before).max(axis=1)
    for step in np.flatnonzero(gaps > allowed):
        if not stay_short(after[step]):  # rounding theta is a jump too, and a harmless one
            message = f"Step {step} is not a step of descent: theta jumps further than the gradient would take it."
            details = compared("move", after[step] - before[step], moves[step])
            return Diagnosis("late", message, fit.line("loop", work.source.name), details=details)
    return None


def wrong_when_slowed(work: Work, fit: Fit) -> Diagnosis | None:
    """At a lower rate theta is still moving at the end, so every step shows."""
    if not work.slower:
        return None
    slow, lab = work.slower.fit, work.lab.slowed(work.slower.slowing)
    first = lab.first_wrong_step(slow)
    if first is None or first < FIRST:  # from the start, it would mean that more than the rate was changed
        return None
    step = lab.first_wrong_step(slow, LEEWAY)
    if step is None:
        return None
    message = (
        f"The loop goes wrong by step {first}. At the lab's rate theta has all but settled by then, which hides it. "
        "At a lower rate it shows."
    )
    details = compared("theta", slow.thetas[step + 1], lab.right_thetas(slow)[step + 1])
    heading = f"At a rate of {lab.alpha:.3g}, after step {step}:"
    return Diagnosis("late", message, fit.line("loop", work.source.name), details=[heading, *details])
