"""The few numbers by which a mistake in each measure is known, however the script is written."""

import numpy as np
from numpy.typing import ArrayLike

from gdlab.core.measures import RESULTS, FitResult
from grader.exercise.spec import Measure
from grader.records.outcome import Failure, Outcome, Value
from grader.tasks.scripts.all_runs import ChosenRun, ScriptRuns
from grader.tasks.scripts.claims import stated_claim
from grader.tasks.scripts.lab import LabDescent

FIRST_STEPS = 8  # the thetas, or the points of a curve, that tell one descent from another
BROKEN_FIT = ("shape", "not-finite")  # why a loop held no descent, when it looks like one gone wrong


def signature(measure: Measure, runs: ScriptRuns) -> Outcome | None:
    """How a script behaves in one measure. None if it shows nothing there."""
    if measure == "data":
        return data_signature(runs)
    if measure == "steps":
        return steps_signature(runs)
    if not runs.chosen:
        return None
    if measure == "cost-plot":
        return plot_signature(runs.chosen)
    return result_signature(runs, RESULTS[measure])


def data_signature(runs: ScriptRuns) -> Outcome | None:
    if runs.chosen:
        descent = runs.chosen.descent
        return as_signature(descent.X, descent.y)
    matrices = runs.feature_matrices()
    if not matrices:
        return None
    _, newest = matrices[0]
    return as_signature(newest, runs.lab.y)


def steps_signature(runs: ScriptRuns) -> Outcome | None:
    """The first thetas, the number of steps too many, and whether the error has the other sign."""
    if not runs.chosen:
        for miss in runs.original.misses:
            if miss["why"] in BROKEN_FIT:
                return Outcome(failure=Failure("returns", miss["why"]))
        return None

    descent = runs.chosen.descent
    extra_steps = 0
    if runs.lab.first_wrong_step(descent) is None:
        extra_steps = descent.steps - runs.lab.steps
    # Uphill steps are all alike. Only the sign of the script's own error tells their causes apart.
    is_flipped = False
    if descent.departure and descent.departure.kind == "uphill":
        is_flipped = bool(descent.header["flipped"])
    thetas = descent.thetas[:FIRST_STEPS]
    return as_signature(thetas, [extra_steps], [is_flipped])


def plot_signature(chosen: ChosenRun) -> Outcome | None:
    """The start of the last curve."""
    curves = chosen.run.report.curves
    if not curves:
        return None
    heights = curves[-1].heights.data
    return as_signature(heights[:FIRST_STEPS])


def result_signature(runs: ScriptRuns, result: FitResult) -> Outcome | None:
    """The stated value, and that of a slowed run too: two formulas may agree at the best fit."""
    values = []
    for chosen in (runs.chosen, runs.standard_slower):
        if not chosen:
            continue
        claim = stated_claim(chosen, result)
        if not claim:
            return None
        values.append(claim.values)
    return as_signature(*values)


def as_signature(*arrays: ArrayLike) -> Outcome:
    """Arrays in the form that key.json holds."""
    parts = []
    for array in arrays:
        floats = np.asarray(array, dtype=float)
        parts.append(Value("array", floats))
    return Outcome(parts)


def signatures_match(lab: LabDescent, actual: Outcome | None, known: Outcome) -> bool:
    """Whether a script's signature is a known mistake's, within the exercise's tolerance."""
    if actual is None or actual.failure != known.failure:
        return False
    if len(actual.parts) != len(known.parts):
        return False
    for actual_part, known_part in zip(actual.parts, known.parts):
        if not lab.is_close(actual_part.data, known_part.data):
            return False
    return True
