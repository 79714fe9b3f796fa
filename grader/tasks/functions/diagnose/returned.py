"""Results that are missing, or in the wrong order."""

from itertools import permutations

import numpy as np

from grader.records.outcome import Value
from grader.records.result import Diagnosis
from grader.tasks.functions.compare import same
from grader.tasks.functions.observation import Observation, Trial

MAX_SWAPPED = 4  # values; their orders are all tried


def wrong_count(observation: Observation, trial: Trial, may_quote: bool) -> Diagnosis:
    """For a call that returned too few values, or too many."""
    assert trial.actual.failure
    if not may_quote:
        return Diagnosis("returns", f"It should return {wanted(observation)}.")
    names = [name_of(value, observation, trial) for value in trial.actual.returned]
    returned = trial.actual.failure.text
    if names and None not in names:
        only = "only " if len(names) < len(observation.parts) else ""
        returned = only + ", ".join(filter(None, names))
    return Diagnosis("returns", f"It returns {returned}, and should return {wanted(observation)}.")


def one_array_for_all(observation: Observation, trial: Trial) -> Diagnosis | None:
    """One of the right arrays, which happens to have as many entries as there should be values."""
    parts = trial.actual.parts
    if len(parts) < 2 or not all(part.numeric for part in parts):
        return None
    if len({part.data.shape for part in parts}) > 1:
        return None
    whole = Value("array", np.array([part.data for part in parts]))
    name = name_of(whole, observation, trial)
    if name is None:
        return None
    return Diagnosis("returns", f"It returns only {name}, and should return {wanted(observation)}.")


def name_of(value: Value, observation: Observation, trial: Trial) -> str | None:
    """Which of the right values this is."""
    for name, expected in zip(observation.parts, trial.expected.parts):
        if same(value, expected, trial.call.tolerance):
            return name
    return None


def wanted(observation: Observation) -> str:
    names = observation.parts
    return f"{len(names)} values: {', '.join(names)}" if len(names) > 1 else "its result"


def swapped(observation: Observation, shown: Trial) -> Diagnosis | None:
    """The right values, returned in another order. Arrays are not right by chance, so for them one case will do."""
    names = observation.parts
    if not 1 < len(names) <= MAX_SWAPPED:
        return None
    if any(trial.actual.failure for trial in observation.counted):
        return None
    has_array = any(np.size(part.data) > 1 or part.kind == "structure" for part in shown.expected.parts)
    trials = [shown] if has_array else observation.counted
    for order in permutations(range(len(names))):
        if all(is_in_order(trial, order) for trial in trials):
            returned = ", ".join(names[part] for part in order)
            return Diagnosis("permutation", f"It returns {returned}. The order should be {', '.join(names)}.")
    return None


def is_in_order(trial: Trial, order: tuple[int, ...]) -> bool:
    for actual, part in zip(trial.actual.parts, order):
        expected = trial.expected.parts[part]
        if not same(actual, expected, trial.call.tolerance):
            return False
    return True
