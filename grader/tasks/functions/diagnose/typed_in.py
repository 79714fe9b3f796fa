"""Wrong answers that were copied from the exercise, and not computed."""

from typing import Any

import numpy as np

from gdlab.core.objective import Array
from grader.records.outcome import Outcome
from grader.records.result import Diagnosis
from grader.tasks.functions.cases import Cases
from grader.tasks.functions.compare import identical
from grader.tasks.functions.observation import Observation, Trial

COPIED = 5e-3  # as close as the few digits that someone would copy


def typed_in(cases: Cases, observation: Observation) -> Diagnosis | None:
    """Every wrong result is one that the learner could have read somewhere, and could not hit by chance."""
    if not observation.kind.task.args:
        return None
    failures = observation.failures
    published = [answer for answer in published_answers(cases, observation) if is_distinctive(answer)]
    if not all(is_copy(trial.actual, published) for trial in failures):
        return None
    if all(is_nearly_right(trial) for trial in failures):  # which is another matter
        return None

    first = failures[0].actual
    if all(identical(trial.actual, first) for trial in observation.trials):
        return Diagnosis("constant", "It returned the same result on every case.")
    if len(failures) < len(observation.trials) / 2:
        return Diagnosis("special-case", "On some inputs it gives an answer that belongs to others.")
    return None


def published_answers(cases: Cases, observation: Observation) -> list[Array]:
    """This task's visible answers, and every number that exercise.yaml spells out."""
    answers: list[Any] = []
    for trial in observation.trials:
        if not trial.call.hidden:
            answers.append(trial.expected.parts[0].data)
    for case in cases.exercise.spec.cases.values():
        for expected in case.expect.values():
            if isinstance(expected, dict):
                answers.extend(expected.values())
            else:
                answers.append(expected)
    numbers = [answer for answer in answers if not isinstance(answer, str | dict | None)]
    return [np.asarray(answer, dtype=float) for answer in numbers]


def is_nearly_right(trial: Trial) -> bool:
    right = trial.expected.parts[0]
    return right.numeric and is_copy(trial.actual, [right.data])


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
        if numbers.size != answer.size:
            continue
        if np.allclose(numbers, answer.ravel(), rtol=COPIED, atol=0):
            return True
    return False
