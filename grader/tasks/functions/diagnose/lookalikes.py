"""The known mistakes that behave like a learner's function: the solution with one put in agrees on every case."""

import re
from collections.abc import Iterator

import numpy as np

from grader.exercise.key import Variant
from grader.exercise.spec import Mistake, Tolerance
from grader.records.outcome import HUGE, Outcome, Value
from grader.tasks.functions.cases import Cases
from grader.tasks.functions.compare import same
from grader.tasks.functions.observation import Observation, Trial

ARITHMETIC_ERRORS = ("OverflowError", "ZeroDivisionError")  # plain Python raises where NumPy gives inf or NaN
SHARP = Tolerance(relative=1e-7, absolute=1e-12)  # looser than this, and two mistakes could pass for each other


def lookalikes(cases: Cases, observation: Observation, diagnosis_id: str) -> Iterator[list[Variant]] | None:
    """Groups of variants, the likeliest first. None for code that had to be stopped, which shows nothing."""
    if observation.stopped:
        return None
    if not observation.failures or diagnosis_id in ("state", "special-case"):
        return iter([])
    return groups(cases, observation)


def groups(cases: Cases, observation: Observation) -> Iterator[list[Variant]]:
    """Mistakes made in the task itself, then in the last task that it builds on, whose work it may have inline."""
    tasks = [observation.name]
    if observation.kind.task.is_function:
        built_on = cases.key.builds_on.get(observation.name, [])
        tasks += reversed(built_on)
    for task in tasks:
        alike = []
        for variant in cases.key.variants_in(task):
            if matches(cases, variant, observation):
                alike.append(variant)
        # One that accounts for every returned value beats one that is told by some of them. So those come first,
        # as a group of their own: `known_mistake` in grader/marking/naming.py stops at the first that is not empty.
        yield [variant for variant in alike if not variant.mistake.parts]
        yield alike


def matches(cases: Cases, variant: Variant, observation: Observation) -> bool:
    """Whether the variant behaves like the learner's code on every case, and one case confirms it."""
    parts = telling_parts(variant.mistake, observation.parts)
    is_confirmed = False
    # Failures first: they rule most variants out at the cost of one small call.
    for trial in sorted(observation.counted, key=lambda trial: not trial.wrong):
        mistaken = cases.outcome(trial.call, variant.label)
        if mistaken is None:
            return False
        if trial.call.forgives(mistaken):
            continue
        mistaken = cases.with_right_none(trial.call, mistaken)
        if not behaves_like(trial, mistaken, parts):
            return False
        if confirms(trial, mistaken, parts, variant.mistake):
            is_confirmed = True
    return is_confirmed


def telling_parts(mistake: Mistake, names: list[str]) -> list[int]:
    """The places of the returned values by which this mistake is told."""
    chosen = [part for part, name in enumerate(names) if name in mistake.parts]
    return chosen or list(range(len(names)))


def behaves_like(trial: Trial, mistaken: Outcome, parts: list[int]) -> bool:
    """Whether the learner's outcome could be that of the mistaken solution."""
    actual = trial.actual
    overflows = actual.failure is not None and actual.failure.name in ARITHMETIC_ERRORS
    if overflows and any(is_wild(value) for value in mistaken.parts):
        return True
    if is_broken(actual, trial.expected) and is_broken(mistaken, trial.expected):
        return True  # whether a wrong shape raises or spreads depends on the lines around it
    if actual.failure and mistaken.failure:
        return actual.failure.kind == mistaken.failure.kind
    if actual.failure or mistaken.failure:
        return False

    for part in parts:
        value = actual.parts[part]
        other = mistaken.parts[part]
        if same(value, other, tolerance_for(trial)):
            continue
        if not (is_wild(value) and is_wild(other)):
            return False
    return True


def confirms(trial: Trial, mistaken: Outcome, parts: list[int], mistake: Mistake) -> bool:
    """Whether a trial has the mistake's own wrong numbers, or its telltale error. Any bug can raise or overflow."""
    failure = trial.actual.failure
    if failure:
        if mistake.raises is None:
            return False
        return bool(re.search(mistake.raises, failure.text))
    if mistaken.failure:
        return False

    for part in set(parts) & set(trial.wrong):
        value = trial.actual.parts[part]
        other = mistaken.parts[part]
        if not is_wild(value) and same(value, other, tolerance_for(trial)):
            return True
        if mistake.overflows and overflow_alike(value, other):
            return True
    return False


def overflow_alike(value: Value, other: Value) -> bool:
    """Whether both have blown up, and either both or neither have reached NaN."""
    if not (is_wild(value) and is_wild(other)):
        return False
    return has_nan(value) == has_nan(other)


def has_nan(value: Value) -> bool:
    return bool(np.isnan(value.data).any())


def tolerance_for(trial: Trial) -> Tolerance:
    """Where the learner is wrong the match must be sharp. Where right, it need only be as right."""
    return SHARP if trial.wrong else trial.call.tolerance


def is_broken(outcome: Outcome, expected: Outcome) -> bool:
    """Whether it raised, or has spread over more axes than the right value has."""
    if outcome.failure:
        return outcome.failure.kind == "exception"
    for value, right in zip(outcome.parts, expected.parts):
        if not (value.numeric and right.numeric):
            continue
        if value.data.squeeze().ndim > right.data.squeeze().ndim:
            return True
    return False


def is_wild(value: Value) -> bool:
    """Whether it holds a NaN, an infinity or a huge number."""
    return value.numeric and not (np.abs(value.data) < HUGE).all()
