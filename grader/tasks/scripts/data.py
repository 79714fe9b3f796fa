"""Judge the data that a script's loop ran on."""

import numpy as np

from gdlab.core.difference import describe
from gdlab.core.objective import Array
from grader.records.result import Diagnosis
from grader.tasks.scripts.fits import likeness_of_columns
from grader.tasks.scripts.pasted import is_pasted
from grader.tasks.scripts.signatures import alike, outcome
from grader.tasks.scripts.verdict import RIGHT, Verdict, line_with
from grader.tasks.scripts.work import Work
from grader.tasks.showing import compared

SCALING = r"std|var\b|sqrt|\b(?:max|ptp)\(|\*\* *0?\.5"


def judge_data(work: Work) -> Verdict:
    lab = work.lab
    candidates = data_of(work)
    if not candidates:
        return Verdict(Diagnosis("todo", "The script does not prepare its features yet."))
    for name, X, y in candidates:
        if lab.has_data(X, y):
            if not lab.typed and is_pasted(work, X, has_right_data):
                line = work.run.script.outline.line_of(name)
                return Verdict(Diagnosis("constant", "The prepared features are typed in. Work them out.", line))
            return RIGHT

    name, X, y = candidates[0]
    wrong_y = len(y) != len(lab.y) or lab.same(X, lab.X)
    diagnosis = wrong_targets(work, y) if wrong_y else wrong_features(work, name, X)
    signatures = [outcome(X, y) for _, X, y in candidates]
    return Verdict(diagnosis, resembles=lambda theirs: any(alike(work, mine, theirs) for mine in signatures))


def data_of(work: Work) -> list[tuple[str, Array, Array]]:
    """The name of X, X and y. A lab is written from the top down, so they are looked for before there is a loop."""
    if work.seen:
        fit = work.seen.fit
        return [(fit.found["names"].get("X", ""), fit.X, fit.y)]
    return [(name, matrix, work.lab.y) for name, matrix in work.matrices()]


def has_right_data(work: Work) -> bool:
    return any(work.lab.has_data(X, y) for _, X, y in data_of(work))


def wrong_targets(work: Work, y: Array) -> Diagnosis:
    difference = describe(y, work.lab.y, *work.lab.X.shape)
    line = work.run.script.outline.line_of(work.seen.fit.found["names"].get("y", "")) if work.seen else None
    return Diagnosis(difference.kind, f"y: {difference.message}", line, details=compared("y", y, work.lab.y))


def wrong_features(work: Work, name: str, X: Array) -> Diagnosis:
    due, line = work.lab.X, work.run.script.outline.line_of(name)
    details = compared("X", X, due)
    if work.lab.same(X, due[:, 1:]):
        message = "The model has no bias. Add a column of ones to the features, or a parameter of its own."
        return Diagnosis("shape", message, line, details=details)

    difference = describe(X, due, *due.shape)
    if X.shape == due.shape and X.shape[1] > 1 and work.lab.same(X[:, 0], due[:, 0]):
        line = line_with(work, SCALING) or line
        if (features := describe(X[:, 1:], due[:, 1:], *due.shape)).kind != "entry":  # the ones hide a factor
            difference = features
        elif len(other := np.flatnonzero(likeness_of_columns(X, due).diagonal() < 1 - 1e-9)):
            message = f"Column {other[0]} of X is not the lab's, however it is scaled. Check your numbers first."
            return Diagnosis("entry", message, details=details)
    return Diagnosis(difference.kind, f"The features: {difference.message}", line, details=details)
