"""Judge a script's plot of the cost against its own descent."""

import re
from functools import partial

import numpy as np
from msgspec.structs import replace

from gdlab.core.difference import describe
from gdlab.core.measures import RESULTS
from gdlab.core.objective import Array
from gdlab.text import counted
from grader.exercise.spec import Measure
from grader.records.result import Diagnosis
from grader.tasks.scripts.all_runs import ChosenRun, ScriptRuns
from grader.tasks.scripts.claims import stated_claim
from grader.tasks.scripts.curves import is_cost_curve
from grader.tasks.scripts.judgement import RIGHT, Judgement, typed_in, unproven
from grader.tasks.scripts.lines import line_that_listed
from grader.tasks.scripts.run import Curve
from grader.tasks.scripts.signatures import FIRST_STEPS, as_signature, signatures_match
from grader.tasks.showing import compared

COST_RESULTS = [result for result in RESULTS.values() if result.is_cost]
COST_ABBREVIATIONS = [result.abbreviation for result in COST_RESULTS if result.abbreviation]

STEP_WORDS = r"iter|epoch|step|update"
COST_WORDS = "|".join([r"cost|loss|error|\bj\b", *COST_ABBREVIATIONS])
BLANK_LABEL = r"^\W*[xy]?(?:.?axis)?\W*$"
# A label that says nothing, or names a quantity. It is wrong unless that is the axis's own.
TELLING_LABEL = f"{BLANK_LABEL}|theta|θ|predict|actual|{STEP_WORDS}|{COST_WORDS}"
THIRD = 1 / 3  # of the points, for the curve and for each label


def judge_plot(runs: ScriptRuns) -> Judgement:
    chosen = runs.chosen
    assert chosen
    curves = chosen.run.report.curves
    if not curves:
        return not_plotted()

    rerun = next(runs.reruns(), None)
    fixed = fixed_curves(runs, curves, rerun) if rerun else []
    curves = without(curves, fixed)
    right_once = cost_curves(runs, chosen)
    right = without(right_once, fixed)
    if right_once and not right:
        return typed_in(right_once[0].line)
    if not curves:
        return not_plotted(" What the script draws stays the same when the descent is changed.")
    if not right:
        return wrong_curve(runs, chosen, curves[-1])

    best = min(right, key=lambda curve: len(label_faults(curve)))
    # The costs of a descent that blows up are nobody's answer to paste, and at a lower rate it may still overflow.
    if chosen.descent.falls and not is_plotted_by_a_rerun(runs):
        return right_just_once(runs, best, rerun)
    return judge_labels(best)


def not_plotted(remark: str = "") -> Judgement:
    message = f"gdlab saw no curve of the descent's cost.{remark}"
    return Judgement(Diagnosis("todo", message))


def cost_curves(runs: ScriptRuns, chosen: ChosenRun) -> list[Curve]:
    """The curves of a run that show its own costs."""
    descent = chosen.descent
    departure = descent.departure
    is_stale = departure is not None and departure.kind == "stale"
    curves = []
    for curve in chosen.run.report.curves:
        heights = curve.heights.data
        # Errors that are worked out only once give a flat curve, and the steps have paid for that.
        may_be_flat = is_stale and len(heights) == descent.steps
        is_flat = may_be_flat and np.allclose(heights, descent.costs[0])
        if is_flat or is_cost_curve(heights, descent.costs, runs.lab.tolerance):
            curves.append(curve)
    return curves


def is_plotted_by_a_rerun(runs: ScriptRuns) -> bool:
    return any(cost_curves(runs, rerun) for rerun in runs.reruns())


def fixed_curves(runs: ScriptRuns, curves: list[Curve], rerun: ChosenRun) -> list[Curve]:
    """The curves that stay as they were when the descent is changed. They are of something else, or typed in."""
    later = rerun.run.report.curves
    unchanged = [curve for curve in curves if is_among(curve, later)]
    # The first costs of a loop that is only cut short do stay, and are still right.
    return without(unchanged, cost_curves(runs, rerun))


def without(curves: list[Curve], unwanted: list[Curve]) -> list[Curve]:
    return [curve for curve in curves if not is_among(curve, unwanted)]


def is_among(curve: Curve, others: list[Curve]) -> bool:
    """Whether one of the others has the same heights."""
    heights = curve.heights.data
    return any(np.array_equal(heights, other.heights.data) for other in others)


def right_just_once(runs: ScriptRuns, curve: Curve, rerun: ChosenRun | None) -> Judgement:
    """Judge a right curve that no rerun plots. Either that plots something else there, or it never gets so far."""
    later = counterpart(curve, rerun) if rerun else None
    if not rerun or not later:
        return unproven("The curve", curve.line)
    judgement = wrong_curve(runs, rerun, later)
    diagnosis = judgement.diagnosis
    assert diagnosis
    details = ["It is right for this run, but not when the descent is changed:", *diagnosis.details]
    message = f"With the descent changed: {diagnosis.message}"
    # A rerun's lines are not the learner's.
    diagnosis = replace(diagnosis, message=message, line=curve.line, details=details)
    return Judgement(diagnosis, judgement.share)


def counterpart(curve: Curve, rerun: ChosenRun) -> Curve | None:
    """The curve that a rerun draws in this one's place."""
    for later in rerun.run.report.curves:
        is_as_long = later.heights.data.size == curve.heights.data.size
        if is_as_long and later.ylabel == curve.ylabel:
            return later
    return None


def wrong_curve(runs: ScriptRuns, chosen: ChosenRun, curve: Curve) -> Judgement:
    """Say how a curve differs from the cost at each step."""
    descent = chosen.descent
    actual = curve.heights.data
    expected = descent.costs[:-1]
    difference = describe(actual, expected)
    how = difference.message
    if len(actual) != len(expected):
        how = f"It has {counted(len(actual), 'point')}, and the loop makes {counted(descent.steps, 'update')}."
    message = f"The curve is not the cost at each step. {how}"
    details = compared("curve", actual, expected)
    line = curve.line
    if is_multiple_of_costs(actual, descent.costs):  # then the right list is drawn, and what went into it is wrong
        line = line_that_listed(runs, actual) or line
    diagnosis = Diagnosis(difference.kind, message, line, details=details)

    signature = as_signature(actual[:FIRST_STEPS])
    resembles = partial(signatures_match, runs.lab, signature)
    repeats = None
    if not label_faults(curve):
        repeats = wrong_result_at_end(runs, chosen, actual)
    return Judgement(diagnosis, share_for_labels(curve), resembles, repeats)


def is_multiple_of_costs(heights: Array, costs: Array) -> bool:
    """Whether the heights are some factor times the cost, before each update or after it."""
    before = describe(heights, costs[:-1])
    after = describe(heights, costs[1:])
    return bool(before.factor or after.factor)


def wrong_result_at_end(runs: ScriptRuns, chosen: ChosenRun, heights: Array) -> Measure | None:
    """The wrongly reported result at which a curve ends, if any: one faulty cost may be both reported and plotted."""
    if len(heights) < 2:
        return None
    tolerance = runs.lab.tolerance
    last_fall = abs(heights[-2] - heights[-1])  # the cost may be noted before the update, and the result after it
    for result in COST_RESULTS:
        claim = stated_claim(chosen, result)
        if not claim or claim.includes(chosen.value_of(result), tolerance):
            continue
        if claim.includes(heights[-1:], tolerance, slack=last_fall):
            return result.id
    return None


def judge_labels(curve: Curve) -> Judgement:
    """Judge a right curve by its labels."""
    faults = label_faults(curve)
    if not faults:
        return RIGHT
    message = " ".join(["The curve is right.", *faults])
    share = THIRD + share_for_labels(curve)
    return Judgement(Diagnosis("text", message, curve.line), share)


def share_for_labels(curve: Curve) -> float:
    right_labels = 2 - len(label_faults(curve))
    return THIRD * right_labels


def label_faults(curve: Curve) -> list[str]:
    """A sentence for each label that is wrong."""
    faults = []
    if is_wrong_label(curve.xlabel, STEP_WORDS):
        faults.append("Its x axis should be labelled with the iteration.")
    if is_wrong_label(curve.ylabel, COST_WORDS):
        faults.append("Its y axis should be labelled with the cost.")
    return faults


def is_wrong_label(label: str, right_words: str) -> bool:
    """Whether a label is blank, or plainly names something else. Any other words will do, in any language."""
    text = label.casefold()
    if re.search(right_words, text):
        return False
    return bool(re.search(TELLING_LABEL, text))
