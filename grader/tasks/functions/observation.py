"""The trials of one task in one run of the file, and what they add up to."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from grader.records.outcome import Outcome
from grader.tasks.functions.calls import Call
from grader.tasks.functions.compare import identical
from grader.tasks.functions.kinds import Kind

CHANGED_ARGUMENT_SHARE = 0.25  # of what a task earns


@dataclass(frozen=True)
class Trial:
    """One call, what should have come of it, and what did."""

    call: Call
    expected: Outcome
    actual: Outcome
    wrong: list[int]  # the places of the returned values that are wrong


@dataclass
class Observation:
    """All that one run of the file showed of one task."""

    kind: Kind
    trials: list[Trial]  # none if there was no function to call
    probes: dict[str, Outcome] = field(default_factory=dict)  # what came of the diagnostic calls, by their names
    complete: bool = True  # False: cut short, to be tried again once what it calls is right

    @property
    def name(self) -> str:
        return self.kind.name

    @property
    def parts(self) -> list[str]:
        """A name for each value that is judged."""
        return self.kind.task.parts

    def adding(self, trials: list[Trial]) -> "Observation":
        """A copy that has these trials too, and counts as complete."""
        return replace(self, trials=self.trials + trials, complete=True)

    @cached_property
    def changed(self) -> list[str]:
        """The arguments that some call altered."""
        positions = set()
        for trial in self.trials:
            positions.update(trial.actual.changed)
        arguments = self.kind.task.args
        return [name for position, name in enumerate(arguments) if position in positions]

    @cached_property
    def counted(self) -> list[Trial]:
        """The trials that are not excused, unless they all are."""
        counted = [trial for trial in self.trials if not self._is_excused(trial)]
        return counted or self.trials

    @cached_property
    def failures(self) -> list[Trial]:
        return [trial for trial in self.counted if trial.wrong]

    @property
    def visible_failures(self) -> list[Trial]:
        """Smallest first."""
        return [trial for trial in self.failures if not trial.call.hidden]

    @property
    def passed(self) -> bool:
        return bool(self.trials) and not self.failures and not self.changed

    @cached_property
    def stopped(self) -> bool:
        return any(trial.actual.stopped for trial in self.trials)

    @property
    def right_parts(self) -> set[int]:
        """The places of the values that are right on every case."""
        right = set(range(len(self.parts)))
        for trial in self.failures:
            right -= set(trial.wrong)
        return right

    @property
    def share(self) -> float:
        """Of the task's points. A value earns its share by being right on every case, so a memorised one earns none."""
        if not self.complete:
            return 0.0
        share = len(self.right_parts) / len(self.parts)
        if self.changed:
            share *= 1 - CHANGED_ARGUMENT_SHARE
        return share

    @property
    def only_miscalculates(self) -> bool:
        """Whether it runs to the end on a visible case, and returns wrong numbers."""
        return any(not trial.actual.failure for trial in self.visible_failures)

    @property
    def is_misshapen(self) -> bool:
        """Whether it returns another number of values than is asked for, or values of other shapes."""
        for trial in self.failures:
            failure = trial.actual.failure
            if failure and failure.kind == "returns":
                return True
            for actual, expected in zip(trial.actual.parts, trial.expected.parts):
                if np.shape(actual.data) != np.shape(expected.data):
                    return True
        return False

    def repeats(self, other: "Observation") -> bool:
        """Whether every call came to the same end as in another run."""
        if len(self.trials) != len(other.trials):
            return False
        pairs = zip(self.trials, other.trials)
        return all(identical(mine.actual, theirs.actual) for mine, theirs in pairs)

    def _is_excused(self, trial: Trial) -> bool:
        if trial.call.forgives(trial.actual):
            return True
        # Working in place also spoils an argument of integers. That is the same mistake, so it costs once.
        for argument in self.changed:
            if is_integers(trial.call.inputs[argument]):
                return bool(trial.wrong)
        return False


Observations = dict[str, Observation]  # by task


def is_integers(value: object) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.kind == "i"
