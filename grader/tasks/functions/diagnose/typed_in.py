"""Wrong answers that were copied from the exercise, and not computed."""

from typing import Any

import numpy as np

from gdlab.core.objective import Array
from grader.records.outcome import Outcome
from grader.records.result import Diagnosis
from grader.tasks.functions.cases import Cases
from grader.tasks.functions.compare import identical
from grader.tasks.functions.observation import Observation

COPIED = 5e-3  # as close as the few digits that someone would copy


def typed_in(cases: Cases, observation: Observation) -> Diagnosis | None:
    """Every wrong result is one that the learner could have read somewhere, and could not hit by chance."""
    if not observation.kind.task.args:
        return None
    failures = observation.failures
    published = [answer for answer in published_answers(cases, observation) if is_distinctive(answer)]
    if not all(is_copy(trial.actual, published) for trial in failures):
        return None
    if all(is_copy(trial.actual, [trial.expected.parts[0].data]) for trial in failures):
        return None  # nearly right, which is another matter

    if all(identical(trial.actual, failures[0].actual) for trial in observation.trials):
        return Diagnosis("constant", "It returns the same result whatever its input.")
    if len(failures) < len(observation.trials) / 2:
        return Diagnosis("special-case", "On some inputs it gives an answer that belongs to others.")
    return None


def published_answers(cases: Cases, observation: Observation) -> list[Array]:
    """This task's visible answers, and every number that exercise.yaml spells out."""
    answers: list[Any] = [trial.expected.parts[0].data for trial in observation.trials if not trial.call.hidden]
    for case in cases.exercise.spec.cases.values():
        for expected in case.expect.values():
            answers += expected.values() if isinstance(expected, dict) else [expected]
    return [np.asarray(answer, dtype=float) for answer in answers if not isinstance(answer, str)]


def is_distinctive(answer: Array) -> bool:
    """Whether it is more than a True, a small count or the like, which any slip might give."""
    has_decimals = answer != answer.round(1)
    is_large = np.abs(answer) >= 100
    return bool((has_decimals | is_large).any())


def is_copy(outcome: Outcome, answers: list[Array]) -> bool:
    """Whether its first value is one of these answers."""
    if outcome.failure or not outcome.parts[0].numeric:
        return False
    numbers = outcome.parts[0].data.ravel()
    for answer in answers:
        if numbers.size == answer.size and np.allclose(numbers, answer.ravel(), rtol=COPIED, atol=0):
            return True
    return False
