"""What may still be wrong with a loop whose every theta is close to the lab's.

Near the best fit theta hardly moves, so a loop can do almost anything there and stay within the tolerance.
"""

import numpy as np
from msgspec.structs import replace

from gdlab.core.objective import Array
from gdlab.trace.departure import Comparison, first_wrong_value
from grader.records.outcome import HUGE
from grader.records.result import Diagnosis
from grader.tasks.scripts.all_runs import ScriptRuns
from grader.tasks.scripts.descents import TracedDescent
from grader.tasks.scripts.lab import LabDescent
from grader.tasks.scripts.pasted import is_pasted
from grader.tasks.scripts.signatures import FIRST_STEPS
from grader.tasks.showing import compared

SUDDEN = 100  # times the error of the first moves, which shows how exactly the script works
NOISE = 1e-8  # of theta's size: the least error in a move that counts
MOST_DECIMALS = 11  # to which a script may round theta


def hidden_fault(runs: ScriptRuns, descent: TracedDescent) -> Diagnosis | None:
    """A fault that right thetas do not show, or None."""
    return (
        pasted_steps(runs, descent)  # the thetas are typed in
        or late_fault(runs, runs.lab, descent)
        or late_fault_when_slowed(runs)
    )


def pasted_steps(runs: ScriptRuns, descent: TracedDescent) -> Diagnosis | None:
    first_thetas = descent.thetas[:FIRST_STEPS]

    def takes_same_steps(changed: ScriptRuns) -> bool:
        if not changed.chosen:
            return False
        thetas = changed.chosen.descent.thetas
        return runs.lab.is_close(thetas[:FIRST_STEPS], first_thetas)

    if not is_pasted(runs, first_thetas[1:], takes_same_steps):
        return None
    message = "The loop's thetas are typed in. Work each one out from the one before."
    return Diagnosis("constant", message, runs.loop_line)


def late_fault(runs: ScriptRuns, lab: LabDescent, descent: TracedDescent) -> Diagnosis | None:
    """The first move that is not descent from where theta then is, such as a jump to the least-squares solution."""
    wrong = first_wrong_value([compare_moves(lab, descent)])
    if not wrong:
        return None
    message = f"The loop starts right, but step {wrong.step} is not a step of the lab's descent."
    details = compared("move", wrong.actual, wrong.expected)
    return Diagnosis("late", message, runs.loop_line, details=details)


def compare_moves(lab: LabDescent, descent: TracedDescent) -> Comparison:
    """Each move beside the lab's, and how far from it the move may be."""
    before = descent.thetas[:-1]
    after = descent.thetas[1:]
    actual = after - before
    expected = lab.expected_moves(descent)
    errors = largest_entries(actual - expected)
    sizes = largest_entries(before)

    usual_error = errors[:FIRST_STEPS].max()
    tolerance = lab.tolerance.relative * largest_entries(expected)
    noise = max(NOISE, 8 * descent.header["precision"]) * sizes
    allowed = SUDDEN * usual_error + tolerance + noise

    is_judged = (sizes < HUGE) & ~np.isnan(errors + allowed)
    is_judged &= ~is_rounded(after, before + expected)
    allowed = np.where(is_judged, allowed, np.inf)
    return Comparison("move", actual, expected, allowed[:, np.newaxis])


def largest_entries(rows: Array) -> Array:
    """The size of the largest entry in each row."""
    return np.asarray(np.abs(rows).max(axis=1))


def is_rounded(thetas: Array, exact: Array) -> Array:
    """For each step, whether every entry of theta is the exact one, or that rounded. Rounding is harmless."""
    matches = np.zeros(thetas.shape, dtype=bool)
    for decimals in range(MOST_DECIMALS + 1):
        rounded = exact.round(decimals)
        matches |= np.isclose(thetas, rounded, rtol=NOISE, atol=0)
    return np.asarray(matches.all(axis=1))


def late_fault_when_slowed(runs: ScriptRuns) -> Diagnosis | None:
    """Look for a late fault at a lower rate. There theta is still moving at the end, so every step shows."""
    slower = runs.slower
    if not slower:
        return None
    lab = runs.lab.slowed(slower.rate_factor)
    wrong_step = lab.first_wrong_step(slower.descent)
    if wrong_step is not None and wrong_step < FIRST_STEPS:  # then the rerun changed more than the rate
        return None
    fault = late_fault(runs, lab, slower.descent)
    if not fault:
        return None
    message = f"With the rate lowered to {lab.rule.alpha:.3g}: {fault.message}"
    return replace(fault, message=message)
