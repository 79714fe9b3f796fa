"""Judge the data that a script's loop ran on."""

from dataclasses import dataclass

import numpy as np

from gdlab.core.difference import describe
from gdlab.core.objective import Array
from grader.records.outcome import Outcome
from grader.records.result import Diagnosis
from grader.tasks.scripts.all_runs import ScriptRuns
from grader.tasks.scripts.descents import likeness_of_columns
from grader.tasks.scripts.judgement import RIGHT, Judgement
from grader.tasks.scripts.lab import LabDescent
from grader.tasks.scripts.lines import is_raw_data, line_that_made
from grader.tasks.scripts.pasted import is_pasted
from grader.tasks.scripts.signatures import as_signature, signatures_match
from grader.tasks.showing import compared


@dataclass(frozen=True)
class PreparedData:
    """Features and targets that a script has made ready for its loop."""

    name: str  # of the variable that holds X
    X: Array
    y: Array


def judge_data(runs: ScriptRuns) -> Judgement:
    lab = runs.lab
    candidates = prepared_data(runs)
    if not candidates:
        message = "gdlab found no prepared features, in a loop or in a top-level variable."
        return Judgement(Diagnosis("todo", message))
    for data in candidates:
        if lab.has_data(data.X, data.y):
            return judge_right_data(runs, data)

    def resembles(known: Outcome) -> bool:
        signatures = [as_signature(data.X, data.y) for data in candidates]
        return any(signatures_match(lab, actual, known) for actual in signatures)

    newest = candidates[0]
    has_other_rows = len(newest.y) != len(lab.y)
    if has_other_rows or lab.is_close(newest.X, lab.X):
        diagnosis = wrong_targets(runs, newest.y)
    else:
        diagnosis = wrong_features(runs, newest)
    return Judgement(diagnosis, resembles=resembles)


def prepared_data(runs: ScriptRuns) -> list[PreparedData]:
    """The loop's data. A lab is written from the top down, so before there is a loop, whatever could be its data."""
    if runs.chosen:
        descent = runs.chosen.descent
        return [PreparedData(descent.name_of("X"), descent.X, descent.y)]
    y = runs.lab.y
    return [PreparedData(name, X, y) for name, X in runs.feature_matrices()]


def judge_right_data(runs: ScriptRuns, data: PreparedData) -> Judgement:
    """The right features must also be worked out, unless the solution types them in too."""
    if runs.lab.has_typed_features:
        return RIGHT
    if not is_pasted(runs, data.X, has_right_data):
        return RIGHT
    message = "The prepared features are typed in. Work them out."
    line = line_that_made(runs, data.X[:, 1:])
    return Judgement(Diagnosis("constant", message, line))


def has_right_data(runs: ScriptRuns) -> bool:
    candidates = prepared_data(runs)
    return any(runs.lab.has_data(data.X, data.y) for data in candidates)


def wrong_targets(runs: ScriptRuns, y: Array) -> Diagnosis:
    lab = runs.lab
    line = line_that_made(runs, y[:, np.newaxis])
    difference = describe(y, lab.y)
    message = f"y: {difference.message}"
    details = compared("y", y, lab.y)
    return Diagnosis(difference.kind, message, line, details=details)


def wrong_features(runs: ScriptRuns, data: PreparedData) -> Diagnosis:
    lab = runs.lab
    actual = data.X
    expected = lab.X
    details = compared("X", actual, expected)
    lab_features = expected[:, 1:]
    if lab.is_close(actual, lab_features):
        message = "The loop's model has no bias. Add a column of ones to the features, or a parameter of its own."
        return Diagnosis("shape", message, runs.loop_line, details=details)

    difference = describe(actual, expected)
    subject = "The features" if runs.chosen else f"The features in `{data.name}`"
    if has_right_bias(lab, actual):
        # The column of ones would hide a factor on the others.
        apart_from_bias = describe(actual[:, 1:], lab_features)
        column = first_unlike_column(actual, expected)
        if apart_from_bias.kind != "entry":
            difference = apart_from_bias
            subject += ", apart from the ones"
        elif column is not None:
            message = f"Column {column} of X is not the lab's, however it is scaled. The ones count as column 0."
            return Diagnosis("entry", message, details=details)
    message = f"{subject}: {difference.message}"
    return Diagnosis(difference.kind, message, line_of_features(runs, actual), details=details)


def line_of_features(runs: ScriptRuns, X: Array) -> int | None:
    """The line that made the wrong columns. If they are only the raw data, that of the loop which is given them."""
    lab = runs.lab
    wrong_columns = X
    if X.shape == lab.X.shape:
        is_wrong = [not lab.is_close(actual, expected) for actual, expected in zip(X.T, lab.X.T)]
        wrong_columns = X[:, is_wrong]
    if wrong_columns.size == 0:
        return None
    if is_raw_data(runs, wrong_columns) and not lab.has_typed_features:
        return runs.loop_line
    return line_that_made(runs, wrong_columns)


def has_right_bias(lab: LabDescent, X: Array) -> bool:
    """Whether X has the lab's shape and first column, so that the fault is in the other columns."""
    if X.shape != lab.X.shape or X.shape[1] == 1:
        return False
    return lab.is_close(X[:, 0], lab.X[:, 0])


def first_unlike_column(actual: Array, expected: Array) -> int | None:
    """The first column that no scaling would make right."""
    likeness = likeness_of_columns(actual, expected).diagonal()
    columns = np.flatnonzero(np.abs(likeness) < 1 - 1e-9)
    return int(columns[0]) if len(columns) else None
