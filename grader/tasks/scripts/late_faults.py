"""What may still be wrong with a loop whose every theta is close to the lab's.

Near the best fit theta hardly moves, so a loop can do almost anything there and stay within the tolerance.
"""

import numpy as np
from msgspec.structs import replace

from gdlab import model
from gdlab.core.objective import Array
from grader.records.result import Diagnosis
from grader.tasks.scripts.claims import WILD
from grader.tasks.scripts.fits import Fit
from grader.tasks.scripts.lab import Lab
from grader.tasks.scripts.pasted import is_pasted
from grader.tasks.scripts.signatures import FIRST
from grader.tasks.scripts.work import Work
from grader.tasks.showing import compared

SUDDEN = 100  # times the error of the first moves, which shows how exactly the script works
NOISE = 1e-8  # of theta's size: the least error in a move that counts


def hidden_fault(work: Work, fit: Fit) -> Diagnosis | None:
    return pasted_steps(work, fit) or late_fault(work, work.lab, fit) or late_fault_when_slowed(work)


def pasted_steps(work: Work, fit: Fit) -> Diagnosis | None:
    def takes_right_steps(again: Work) -> bool:
        return again.seen is not None and work.lab.same(again.seen.fit.thetas[:FIRST], fit.thetas[:FIRST])

    if is_pasted(work, fit.thetas[1:FIRST], takes_right_steps):
        message = "The loop's thetas are typed in. Work each one out from the one before."
        return Diagnosis("constant", message, work.loop_line)
    return None


def late_fault(work: Work, lab: Lab, fit: Fit) -> Diagnosis | None:
    """The first move that is not descent from where theta then is, such as a jump to the least-squares solution."""
    before, after = fit.thetas[:-1], fit.thetas[1:]
    scale = model.gradient_scale(lab.convention, len(fit.y))
    due = -lab.alpha * scale * (before @ (fit.X.T @ fit.X) - fit.X.T @ fit.y)
    errors = np.abs(after - before - due).max(axis=1)
    sizes = np.abs(before).max(axis=1)
    noise = max(NOISE, 8 * fit.found["precision"]) * sizes
    allowed = SUDDEN * errors[:FIRST].max() + lab.tolerance.relative * np.abs(due).max(axis=1) + noise
    for step in np.flatnonzero((errors > allowed) & (sizes < WILD)):
        if not is_rounded(after[step], before[step] + due[step]):
            message = f"The loop starts right, but step {step} is not a step of the lab's descent."
            details = compared("move", after[step] - before[step], due[step])
            return Diagnosis("late", message, work.loop_line, details=details)
    return None


def is_rounded(theta: Array, exact: Array) -> bool:
    """Rounding theta, or some of it, is harmless."""
    matches = [np.isclose(theta, exact.round(decimals), rtol=NOISE, atol=0) for decimals in range(12)]
    return bool(np.any(matches, axis=0).all())


def late_fault_when_slowed(work: Work) -> Diagnosis | None:
    """At a lower rate theta is still moving at the end, so every step shows."""
    if not work.slower:
        return None
    lab, slow = work.lab.slowed(work.slower.slowing), work.slower.fit
    first = lab.first_wrong_step(slow)
    if first is not None and first < FIRST:  # then the rerun changed more than the rate
        return None
    fault = late_fault(work, lab, slow)
    return fault and replace(fault, details=[f"It shows when the rate is lowered to {lab.alpha:.3g}:", *fault.details])
