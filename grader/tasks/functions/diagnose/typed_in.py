"""Answers that were typed in, not computed."""

import numpy as np

from gdlab.core.objective import Array
from grader.exercise.key import Key
from grader.records.outcome import Outcome
from grader.records.result import Diagnosis
from grader.tasks.functions.diagnose.findings import Findings, identical

COPIED = 5e-3  # as close as the few digits that someone would copy


def typed_in(key: Key, found: Findings) -> Diagnosis | None:
    """Every wrong result is one that the learner could have read somewhere, and could not hit by chance."""
    failures = found.judgement.failures
    published = list(filter(is_distinctive, published_answers(key, found)))
    if not found.task.args or not all(copies(trial.actual, published) for trial in failures):
        return None
    if all(copies(trial.actual, [trial.expected.parts[0].data]) for trial in failures):
        return None  # nearly right, which is another matter
    if all(identical(trial.actual, failures[0].actual) for trial in found.trials):
        return Diagnosis("constant", "It returns the same result whatever its input.")
    if len(failures) < len(found.trials) / 2:
        return Diagnosis("special-case", "On some inputs it gives an answer that belongs to others.")
    return None


def published_answers(key: Key, found: Findings) -> list[Array]:
    """This task's visible answers, and every number that exercise.yaml spells out."""
    visible = [trial.expected.parts[0].data for trial in found.trials if not trial.call.hidden]
    expected = [value for case in key.exercise.spec.cases.values() for value in case.expect.values()]
    literal = [part for value in expected for part in (value.values() if isinstance(value, dict) else [value])]
    return [np.asarray(answer, dtype=float) for answer in visible + literal if not isinstance(answer, str)]


def is_distinctive(answer: Array) -> bool:
    """Not a True, a small count or the like, which any slip might give."""
    return bool(((answer != answer.round(1)) | (np.abs(answer) >= 100)).any())


def copies(outcome: Outcome, answers: list[Array]) -> bool:
    if outcome.failure or not outcome.parts[0].numeric:
        return False
    mine = outcome.parts[0].data.ravel()
    return any(mine.size == answer.size and np.allclose(mine, answer.ravel(), COPIED, 0) for answer in answers)
