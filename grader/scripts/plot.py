"""Judge a script's plot of the cost against its own descent."""

import re
from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from gdlab.difference import describe
from gdlab.model import Array
from grader.result import Diagnosis
from grader.scripts.claims import WILD
from grader.scripts.run import Curve
from grader.scripts.signatures import FIRST, alike, outcome
from grader.scripts.verdict import RIGHT, TYPED_IN, Verdict, compared, line_with
from grader.scripts.work import Seen, Work

AXES = {"xlabel": ("iteration", r"iter|epoch|step|update"), "ylabel": ("cost", r"cost|loss|mse|error|\bj\b")}
BLANK = r"^\W*[xy]?(?:.?axis)?\W*$"
MISLEADING = "|".join([BLANK, "theta|θ|predict|actual", *(words for _, words in AXES.values())])
DRAWS = re.compile(r"\.(plot|semilogy|semilogx|loglog|scatter|bar)\b|^\s*plot\(")
FEWEST_POINTS = 5
MOST_SKIPPED = 100  # steps at the start, whose costs would dwarf the rest
PART = 1 / 3  # of the points, for the curve and for each label


def judge_plot(work: Work) -> Verdict:
    assert work.seen
    fit, line = work.seen.fit, line_with(work, DRAWS)
    curves, right = work.run.report.curves, cost_curves(work, work.seen)
    # A curve that stays as it was when the descent is changed is of something else, or typed in.
    again = next(work.reruns(), None) if curves else None
    if again and not cost_curves(work, again):
        curves = [curve for curve in curves if not is_among(curve, again)]
        if right and all(is_among(curve, again) for curve in right):
            return Verdict(replace(TYPED_IN, line=line))
    if not curves:
        drawn = " What it draws stays the same when the descent is changed." * bool(work.run.report.curves)
        return Verdict(Diagnosis("todo", f"The script does not plot the cost of its descent yet.{drawn}"))

    curve = min(right, key=lambda curve: len(wrong_labels(curve)), default=curves[-1])
    labels = wrong_labels(curve)
    share = PART * (len(AXES) - len(labels) + bool(right))
    if not right:
        mine, due = curve.heights.data, fit.costs[:-1]
        difference = describe(mine, due, *fit.X.shape)
        message = f"The curve is not the cost at each step. {difference.message}"
        line = fit.line("cost", work.source.name) if "cost" in fit.found["lines"] else line
        diagnosis = Diagnosis(difference.kind, message, line, details=compared("curve", mine, due))
        return Verdict(diagnosis, share, lambda theirs: alike(work, outcome(mine[:FIRST]), theirs))
    if not labels:
        return RIGHT
    message = " ".join(f"The {axis[0]} axis should be labelled with the {AXES[axis][0]}." for axis in labels)
    return Verdict(Diagnosis("text", f"The curve is right. {message}", line), share)


def wrong_labels(curve: Curve) -> list[str]:
    """Any words will do, in any language, unless they plainly name something else."""
    texts = {axis: getattr(curve, axis).casefold() for axis in AXES}
    return [axis for axis, text in texts.items() if re.search(MISLEADING, text) and not re.search(AXES[axis][1], text)]


def is_among(curve: Curve, seen: Seen) -> bool:
    return any(np.array_equal(curve.heights.data, other.heights.data) for other in seen.run.report.curves)


def cost_curves(work: Work, seen: Seen) -> list[Curve]:
    def is_cost(heights: Array) -> bool:
        stale = seen.fit.departure and seen.fit.departure.kind == "stale"
        if stale and len(heights) == seen.fit.steps and np.allclose(heights, seen.fit.costs[0]):
            return True  # errors that are worked out only once give a flat curve, and the steps have paid for that
        for costs in samplings(seen.fit.costs, heights):
            tame = costs < WILD * max(seen.fit.costs[0], 1)
            # Near a perfect fit, the cost is nothing but rounding.
            allowed = work.lab.tolerance.relative * (costs + 1e-9 * seen.fit.costs[0])
            if tame.any() and (np.abs(heights - costs) <= allowed)[tame].all():
                return True
        return False

    def is_cost_or_its_log(heights: Array) -> bool:
        return is_cost(heights) or is_cost(np.exp(heights)) or is_cost(10.0**heights)

    return [curve for curve in seen.run.report.curves if is_cost_or_its_log(curve.heights.data)]


def samplings(costs: Array, heights: Array) -> Iterator[Array]:
    """The cost may be noted before or after the update, at every step or every so many, or shown close up."""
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
