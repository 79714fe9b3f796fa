"""Judge a script's plot of the cost against its own descent."""

import re
from collections.abc import Iterator
from functools import partial

import numpy as np
from msgspec.structs import replace

from gdlab.core.difference import describe
from gdlab.core.objective import Array
from grader.exercise.spec import Measure, Tolerance
from grader.records.result import Diagnosis
from grader.tasks.scripts.claims import COARSEST, WILD, stated
from grader.tasks.scripts.run import Curve
from grader.tasks.scripts.signatures import FIRST, alike, outcome
from grader.tasks.scripts.verdict import RIGHT, TYPED_IN, Verdict, line_with, unjudged
from grader.tasks.scripts.work import Seen, Work
from grader.tasks.showing import compared

AXES = {"xlabel": ("iteration", r"iter|epoch|step|update"), "ylabel": ("cost", r"cost|loss|mse|error|\bj\b")}
BLANK = r"^\W*[xy]?(?:.?axis)?\W*$"
MISLEADING = "|".join([BLANK, "theta|θ|predict|actual", *(words for _, words in AXES.values())])
DRAWS = re.compile(r"\.(plot|semilogy|semilogx|loglog|scatter|bar)\b|^\s*plot\(")
FEWEST_POINTS = 5
MOST_SKIPPED = 100  # steps at the start, whose costs would dwarf the rest
MOST_CHOSEN = 200  # points of a curve whose steps are unevenly spaced
PART = 1 / 3  # of the points, for the curve and for each label


def judge_plot(work: Work) -> Verdict:
    assert work.seen
    line = line_with(work, DRAWS)
    curves, right = work.run.report.curves, cost_curves(work, work.seen)
    # A curve that stays as it was when the descent is changed is of something else, or typed in.
    again = next(work.reruns(), None) if curves else None
    if again:
        # But the first costs of a loop that is only cut short do stay.
        still_right = cost_curves(work, again)
        fixed = [curve for curve in curves if is_among(curve, again) and not is_in(curve, still_right)]
        if right and all(is_in(curve, fixed) for curve in right):
            return Verdict(replace(TYPED_IN, line=line))
        curves = [curve for curve in curves if not is_in(curve, fixed)]
        right = [curve for curve in right if not is_in(curve, fixed)]
    if not curves:
        drawn = " What it draws stays the same when the descent is changed." if work.run.report.curves else ""
        return Verdict(Diagnosis("todo", f"The script does not plot the cost of its descent yet.{drawn}"))
    if not right:
        return wrong_curve(work, work.seen, curves[-1], line)

    curve = min(right, key=lambda curve: len(wrong_labels(curve)))
    # The costs of a descent that blows up are nobody's answer to paste, and at a lower rate it may still overflow.
    if work.seen.fit.falls and not any(cost_curves(work, each) for each in work.reruns()):
        return right_just_once(work, curve, again, line)
    labels = wrong_labels(curve)
    if not labels:
        return RIGHT
    message = " ".join(f"The {axis[0]} axis should be labelled with the {AXES[axis][0]}." for axis in labels)
    return Verdict(Diagnosis("text", f"The curve is right. {message}", line), PART + share_for_labels(curve))


def right_just_once(work: Work, curve: Curve, again: Seen | None, line: int | None) -> Verdict:
    """No rerun plots its own cost. Either it plots something else in that place, or it never gets that far."""
    for later in again.run.report.curves if again else []:
        if again and later.heights.data.size == curve.heights.data.size and later.ylabel == curve.ylabel:
            verdict = wrong_curve(work, again, later, line)
            assert verdict.diagnosis
            details = ["It is right for this run, but not when the descent is changed:", *verdict.diagnosis.details]
            return Verdict(replace(verdict.diagnosis, details=details), verdict.share)
    message = (
        "The curve is right for this run. gdlab could not get it from a run at a lower rate, "
        "which would show that it follows from your descent."
    )
    return Verdict(unjudged("unproven", message, line))


def wrong_curve(work: Work, seen: Seen, curve: Curve, line: int | None) -> Verdict:
    fit, mine = seen.fit, curve.heights.data
    due = fit.costs[:-1]
    difference = describe(mine, due, *fit.X.shape)
    message = f"The curve is not the cost at each step. {difference.message}"
    line = fit.line("cost", work.source.name) if "cost" in fit.found["lines"] and seen is work.seen else line
    diagnosis = Diagnosis(difference.kind, message, line, details=compared("curve", mine, due))
    follows: Measure | None = "mse" if not wrong_labels(curve) and ends_at_a_wrong_mse(work, seen, mine) else None
    return Verdict(diagnosis, share_for_labels(curve), partial(alike, work, outcome(mine[:FIRST])), follows)


def ends_at_a_wrong_mse(work: Work, seen: Seen, heights: Array) -> bool:
    """One faulty cost may be both reported and plotted."""
    mse, tolerance = stated(seen, "mse"), work.lab.tolerance
    if not mse or len(heights) < 2 or mse.holds(seen.fit.costs[-1:], tolerance):
        return False
    last_fall = abs(heights[-2] - heights[-1])  # the cost may be noted before the update, and the MSE after it
    return mse.holds(heights[-1:], tolerance, slack=last_fall)


def share_for_labels(curve: Curve) -> float:
    return PART * (len(AXES) - len(wrong_labels(curve)))


def wrong_labels(curve: Curve) -> list[str]:
    """Any words will do, in any language, unless they plainly name something else."""
    texts = {axis: getattr(curve, axis).casefold() for axis in AXES}
    return [axis for axis, text in texts.items() if re.search(MISLEADING, text) and not re.search(AXES[axis][1], text)]


def is_among(curve: Curve, seen: Seen) -> bool:
    return is_in(curve, seen.run.report.curves)


def is_in(curve: Curve, curves: list[Curve]) -> bool:
    return any(np.array_equal(curve.heights.data, other.heights.data) for other in curves)


def cost_curves(work: Work, seen: Seen) -> list[Curve]:
    fit = seen.fit
    stale = fit.departure is not None and fit.departure.kind == "stale"
    found = []
    for curve in seen.run.report.curves:
        heights = curve.heights.data
        # Errors that are worked out only once give a flat curve, and the steps have paid for that.
        is_flat = stale and len(heights) == fit.steps and np.allclose(heights, fit.costs[0])
        if is_flat or is_cost(heights, fit.costs, work.lab.tolerance):
            found.append(curve)
    return found


def is_cost(heights: Array, costs: Array, tolerance: Tolerance) -> bool:
    """Or its logarithm. Passes after the last update only repeat the last cost."""
    if len(heights) > len(costs) and np.ptp(heights[len(costs) - 1 :]) == 0:
        heights = heights[: len(costs)]
    return any(shows(each, costs, tolerance) for each in (heights, np.exp(heights), 10.0**heights))


def shows(heights: Array, costs: Array, tolerance: Tolerance) -> bool:
    decimals = next((count for count in range(7) if np.array_equal(heights, heights.round(count))), None)
    rounding = 0 if decimals is None else 10.0**-decimals
    for some in samplings(costs, heights):
        tame = some < WILD * max(costs[0], 1)
        # Near a perfect fit, the cost is nothing but rounding.
        allowed = tolerance.relative * (some + 1e-9 * costs[0]) + min(rounding, COARSEST * costs[0])
        if tame.any() and (np.abs(heights - some) <= allowed)[tame].all():
            return True
    return False


def samplings(costs: Array, heights: Array) -> Iterator[Array]:
    """The cost may be noted before or after the update, at every step or every so many, or shown close up.

    It may also be noted at steps of the script's choosing, such as 1, 2, 5, 10 and so on.
    """
    count = len(heights)
    if not count or count < min(FEWEST_POINTS, len(costs) - 1):
        return
    for every in {max(1, round(len(costs) / points)) for points in (count, max(count - 1, 1))}:
        for first in {0, 1, every - 1, every}:
            if len(some := costs[first::every]) - count in (0, 1):
                yield some[:count]
    first = int(np.abs(np.nan_to_num(costs[: MOST_SKIPPED + 2], nan=np.inf) - heights[0]).argmin())
    if len(some := costs[first : first + count]) == count:
        yield some
    if count <= MOST_CHOSEN and len(steps := nearest_steps(costs, heights, first)) == count:
        yield costs[steps]


def nearest_steps(costs: Array, heights: Array, first: int) -> list[int]:
    """For each height, the step whose cost is nearest, among those after the step for the height before."""
    steps = [first]
    for height in heights[1:]:
        later = costs[steps[-1] + 1 :]
        if not len(later):
            break
        steps.append(steps[-1] + 1 + int(np.nan_to_num(np.abs(later - height), nan=np.inf).argmin()))
    return steps
