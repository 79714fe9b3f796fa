"""Catch a table of answers in a function that has no hidden cases: call it with inputs that no bundle holds."""

import random
from dataclasses import replace
from typing import Any

import numpy as np

from grader.execute.attempt import Attempt
from grader.tasks.functions.calls import Call
from grader.tasks.functions.cases import Cases
from grader.tasks.functions.compare import same_part
from grader.tasks.functions.observation import Observation, Trial
from grader.tasks.functions.pasted.suspicion import Suspicion, is_typed

MAX_CASES = 3  # the smallest, whose inputs are changed


def suspect_function(attempt: Attempt, cases: Cases, observation: Observation) -> Suspicion | None:
    """The right values that do not follow their inputs, if there are any.

    A changed input may be one that the function need not accept. So a value is suspect only if it is wrong on all.
    """
    known = observation.counted[:MAX_CASES]
    calls = []
    originals = []  # for each call, the trial that it was made from
    for trial in known:
        for call in fresh_calls(trial.call):
            if cases.can_answer(call):
                calls.append(call)
                originals.append(trial)
    if not calls:
        return None

    outcomes = observation.kind.observe(attempt, calls)
    fresh = cases.trials(calls, outcomes)
    suspects = []
    for part in sorted(observation.right_parts):
        if never_follows(part, fresh, originals):
            suspects.append(part)
    if not suspects:
        return None
    is_proved = has_typed_answer(known, suspects, attempt.code.files)
    return Suspicion(suspects, is_proved)


def has_typed_answer(trials: list[Trial], parts: list[int], files: dict[str, bytes]) -> bool:
    """Whether one of these values, on one of these trials, is written in the files."""
    for trial in trials:
        for part in parts:
            if is_typed(trial.actual.parts[part], files):
                return True
    return False


def never_follows(part: int, fresh: list[Trial], originals: list[Trial]) -> bool:
    """Whether a value is wrong on every fresh call for which the solution's differs from the original's."""
    moved = []
    for trial, original in zip(fresh, originals):
        tolerance = trial.call.tolerance
        if not same_part(trial.expected, original.expected, part, tolerance):
            moved.append(trial)
    if not moved:
        return False
    return all(part in trial.wrong for trial in moved)


def fresh_calls(call: Call) -> list[Call]:
    """The call with one argument changed at a time."""
    rng = random.Random(call.name)
    calls = []
    for name, value in call.inputs.items():
        factor = rng.uniform(0.7, 0.9)
        others = other_values(value, factor)
        for number, other in enumerate(others):
            varied = call.varied(f"fresh {name} {number}", **{name: other})
            calls.append(replace(varied, hidden=True))
    return calls


def other_values(value: Any, factor: float) -> list[Any]:
    """Values to pass in place of this one, chosen to keep the call sensible more often than not."""
    if type(value) is float:
        return [value * factor]
    if type(value) is int:
        return [value + 1]
    if not isinstance(value, np.ndarray) or value.ndim == 0:
        return []

    reordered = value[::-1].copy()
    if value.dtype.kind == "f":
        scaled = np.where(value == 1, value, value * factor)  # a 1 may be a bias or a label
        return [reordered, scaled]
    if value.dtype.kind == "i":
        return [reordered, value + 1]
    return [reordered]
