"""Answer key + what the code returned -> right or wrong, and the marks."""

from dataclasses import dataclass

import numpy as np

from gdlab.core.difference import close
from gdlab.core.objective import Array
from grader.exercise.cases import Call
from grader.exercise.key import Key
from grader.exercise.spec import Task, Tolerance
from grader.records.outcome import Outcome, Value

CHANGED_ARGUMENT_SHARE = 0.25  # of a task's points


@dataclass(frozen=True)
class Trial:
    call: Call
    expected: Outcome
    actual: Outcome
    wrong: list[int]  # which of the returned values


@dataclass(frozen=True)
class Judgement:
    trials: list[Trial]
    changed: list[str]  # the arguments that some call altered

    @property
    def failures(self) -> list[Trial]:
        return [trial for trial in self.trials if trial.wrong]

    @property
    def wrong_parts(self) -> set[int]:
        return {part for trial in self.trials for part in trial.wrong}

    @property
    def passed(self) -> bool:
        return not self.failures and not self.changed

    def score(self, task: Task) -> float:
        """Each returned value earns its share by being right on every case. So a memorised case earns nothing."""
        share = 1 - len(self.wrong_parts) / len(task.parts)
        return round(task.points * share * (1 - CHANGED_ARGUMENT_SHARE if self.changed else 1), 6)


def trial_of(key: Key, call: Call, actual: Outcome) -> Trial:
    expected, task = key.expected(call), key.exercise.spec.tasks[call.task]
    return Trial(call, expected, actual, wrong_parts(actual, expected, call.tolerance, task))


def judge(task: Task, trials: list[Trial]) -> Judgement:
    changed = [name for k, name in enumerate(task.args) if any(k in trial.actual.changed for trial in trials)]
    # Working in place also spoils an argument of integers. That is the same mistake, so it costs once.
    spoilt = [t for t in trials if any(is_integers(t.call.inputs[name]) for name in changed)]
    excused = {t.call.name for t in trials if is_forgiven(t.call, t.actual)} | {t.call.name for t in spoilt if t.wrong}
    counted = [trial for trial in trials if trial.call.name not in excused]
    return Judgement(counted or trials, changed)


def is_forgiven(call: Call, outcome: Outcome) -> bool:
    return bool(call.forgive and outcome.failure and call.forgive in outcome.failure.text)


def is_integers(value: object) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.kind == "i"


def wrong_parts(actual: Outcome, expected: Outcome, tolerance: Tolerance, task: Task) -> list[int]:
    if actual.failure:
        return list(range(len(expected.parts)))
    pairs = enumerate(zip(actual.parts, expected.parts))
    return [k for k, pair in pairs if not (same_label(*pair) if task.role == "plot" and k else same(*pair, tolerance))]


def same(actual: Value, expected: Value, tolerance: Tolerance) -> bool:
    if not (actual.numeric and expected.numeric):
        return actual.kind == expected.kind and actual.data == expected.data
    array = conformed(actual, expected)
    if array.shape != expected.data.shape:
        return False
    if array.tobytes() == expected.data.tobytes():  # the usual case, and far quicker
        return True
    return bool(close(array, expected.data, tolerance.relative, tolerance.absolute).all())


def same_label(actual: Value, expected: Value) -> bool:
    """An axis label must mention one of the expected words, which `|` separates."""
    words = str(expected.data).casefold().split("|")
    return actual.kind == "text" and any(word.strip().removesuffix("s") in actual.data.casefold() for word in words)


def conformed(actual: Value, expected: Value) -> Array:
    """The learner's numbers, in the expected shape if theirs differs only by harmless axes of length 1."""
    array, shape = actual.data, expected.data.shape
    if array.shape == shape or array.squeeze().shape != expected.data.squeeze().shape:
        return array
    if not shape:  # an array that holds one number cannot be formatted or stored as one
        return array
    # A column in place of a flat array broadcasts, and so does the reverse.
    harmless = actual.kind == "loose" or array.size == 1 or array.shape == (1, *shape)
    return array.reshape(shape) if harmless else array
