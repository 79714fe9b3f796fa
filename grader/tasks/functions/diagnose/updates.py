"""A loop that makes the right updates, but not the right number of them."""

import numpy as np

from gdlab.text import counted
from grader.records.outcome import Value
from grader.tasks.functions.cases import Cases
from grader.tasks.functions.compare import same
from grader.tasks.functions.diagnose.lookalikes import SHARP
from grader.tasks.functions.long_run import call_with_steps, steps_asked
from grader.tasks.functions.observation import Observation, Trial


def wrong_number_of_updates(cases: Cases, observation: Observation, trial: Trial) -> str | None:
    """Say so if a wrong value is just what the solution has after another number of updates."""
    asked = steps_asked(trial.call)
    if asked is None or trial.actual.failure or trial.call.is_long_run:
        return None
    counts = likely_counts(trial, asked)
    for part in trial.wrong:
        actual = trial.actual.parts[part]
        expected = trial.expected.parts[part]
        if not (actual.numeric and expected.numeric) or is_a_count(expected):
            continue
        made = updates_that_give(actual, part, counts, cases, trial)
        needed = None if made is None else updates_that_give(expected, part, [asked, *counts], cases, trial)
        if made is not None and needed is not None:
            name = observation.parts[part] if len(observation.parts) > 1 else "The result"
            return f"{name} is what {counted(made, 'update')} would give. This case needs {needed:,}."
        return None
    return None


def likely_counts(trial: Trial, asked: int) -> list[int]:
    """One too few or too many, none or one, and what the lengths of the histories and any returned count suggest."""
    counts = [asked - 1, asked + 1, 1, 0]
    for value in [*trial.actual.parts, *trial.expected.parts]:
        if value.numeric and value.data.ndim:
            counts += [len(value.data), len(value.data) - 1]
        elif is_a_count(value):
            counts.append(int(value.data))
    return [count for count in dict.fromkeys(counts) if 0 <= count <= asked + 1]


def is_a_count(value: Value) -> bool:
    return value.numeric and value.data.ndim == 0 and bool(np.isfinite(value.data)) and value.data % 1 == 0


def updates_that_give(value: Value, part: int, counts: list[int], cases: Cases, trial: Trial) -> int | None:
    for count in counts:
        outcome = cases.outcome(call_with_steps(trial.call, count))
        if outcome and not outcome.failure and same(value, outcome.parts[part], SHARP):
            return count
    return None
