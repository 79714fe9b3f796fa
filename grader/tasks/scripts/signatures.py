"""The few numbers by which a mistake in each measure is known, however the script is written."""

import numpy as np

from gdlab.core.objective import Array
from grader.exercise.spec import Measure
from grader.records.outcome import Failure, Outcome, Value
from grader.tasks.scripts.claims import stated
from grader.tasks.scripts.work import Work

FIRST = 8  # steps, or points of a curve


def signature(measure: Measure, work: Work) -> Outcome | None:
    seen = work.seen
    if measure == "data":
        if seen:
            return outcome(seen.fit.X, seen.fit.y)
        return next((outcome(matrix, work.lab.y) for _, matrix in work.matrices()), None)
    if measure == "steps":
        return steps_signature(work)
    if not seen:
        return None
    if measure == "cost-plot":
        return next((outcome(curve.heights.data[:FIRST]) for curve in reversed(seen.run.report.curves)), None)
    # Two formulas may agree at the best fit, so the result of a slowed run counts too.
    claims = [stated(each, measure) for each in (seen, work.standard_slower) if each]
    return outcome(*(claim.values for claim in claims if claim)) if all(claims) else None


def steps_signature(work: Work) -> Outcome | None:
    if not work.seen:
        why = next((miss["why"] for miss in work.run.misses if miss["why"] in ("shape", "not-finite")), None)
        return Outcome(failure=Failure("returns", why)) if why else None
    fit = work.seen.fit
    # Uphill steps are all alike. Only the sign of the script's own error tells their causes apart.
    flipped = bool(fit.departure and fit.departure.kind == "uphill" and fit.found["flipped"])
    extra = fit.steps - work.lab.steps if work.lab.first_wrong_step(fit) is None else 0
    return outcome(fit.thetas[:FIRST], np.array([extra]), np.array([flipped]))


def outcome(*arrays: Array) -> Outcome:
    return Outcome([Value("array", np.asarray(array, dtype=float)) for array in arrays])


def alike(work: Work, mine: Outcome | None, theirs: Outcome) -> bool:
    if mine is None or mine.failure != theirs.failure or len(mine.parts) != len(theirs.parts):
        return False
    return all(work.lab.same(a.data, b.data) for a, b in zip(mine.parts, theirs.parts))
