"""The trials of one task in one run of the file, and what they add up to."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from grader.records.outcome import Outcome
from grader.tasks.functions.calls import Call, is_integers
from grader.tasks.functions.compare import identical
from grader.tasks.functions.kinds import Kind
from grader.tasks.functions.own_checks import Objection


@dataclass(frozen=True)
class Trial:
    """One call, what should have come of it, and what did."""

    call: Call
    expected: Outcome
    actual: Outcome
    wrong: list[int]  # the places of the returned values that are wrong
    objection: Objection | None = None  # of the task's check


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

    @property
    def pays_for_change(self) -> bool:
        return bool(self.changed and self.kind.price_of_change)

    @cached_property
    def counted(self) -> list[Trial]:
        """The trials that are not excused, unless they all are."""
        counted = [trial for trial in self.trials if not self._is_excused(trial)]
        return counted or self.trials

    @cached_property
    def failures(self) -> list[Trial]:
        failures = [trial for trial in self.counted if trial.wrong]
        judged = [trial for trial in failures if not (trial.objection and trial.objection.crashed)]
        return judged or failures  # a check's crash is no evidence, but leaves a task that fails nothing else unjudged

    @property
    def visible_failures(self) -> list[Trial]:
        """Smallest first."""
        return [trial for trial in self.failures if not trial.call.hidden]

    @property
    def passed(self) -> bool:
        return bool(self.trials) and not self.failures and not self.pays_for_change

    @cached_property
    def stopped(self) -> bool:
        return any(trial.actual.stopped for trial in self.trials)

    @property
    def is_cut_short(self) -> bool:
        """Whether it had to be stopped, and not just on a case that has points of its own."""
        return any(trial.actual.stopped and trial.call.points is None for trial in self.trials)

    @property
    def right_parts(self) -> set[int]:
        """The places of the values that are right on every case."""
        right = set(range(len(self.parts)))
        for trial in self.failures:
            right -= set(trial.wrong)
        return right

    @property
    def right_parts_but_for_edges(self) -> set[int]:
        """Those that are right on every case that has no points of its own."""
        wrong = {part for trial in self.failures if trial.call.points is None for part in trial.wrong}
        return set(range(len(self.parts))) - wrong

    @property
    def share(self) -> float:
        """Of the task's points. A value earns its share by being right on every case, so a memorised one earns none."""
        if not self.complete:
            return 0.0
        share = self._share_of_cases()
        return share * (1 - self.kind.price_of_change) if self.changed else share

    def _share_of_cases(self) -> float:
        """A case with points of its own earns those by itself. The rest of the task's depend on all the other cases."""
        own_points = {trial.call.case: trial.call.points for trial in self.trials if trial.call.points is not None}
        if not own_points or not self.kind.task.points or self._is_constant():
            return self._share_right(self.failures)
        others = [trial for trial in self.failures if trial.call.points is None]
        has_others = any(trial.call.points is None for trial in self.trials)
        rest = self.kind.task.points - sum(own_points.values())
        earned = rest * self._share_right(others if has_others else self.failures)
        for case, points in own_points.items():
            earned += points * self._share_right([trial for trial in self.failures if trial.call.case == case])
        return earned / self.kind.task.points

    def _share_right(self, failures: list[Trial]) -> float:
        wrong = {part for trial in failures for part in trial.wrong}
        return 1 - len(wrong) / len(self.parts)

    def _is_constant(self) -> bool:
        """`return 0` is no answer, though it may be right for an empty list."""
        return all(identical(trial.actual, self.trials[0].actual) for trial in self.trials)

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
        # Working in place also spoils an argument of integers. That is the same habit, so it costs once at most.
        # Where it is free, only NumPy's refusal is excused: a result that is silently cut to integers is wrong.
        for argument in self.changed:
            if is_integers(trial.call.inputs[argument]):
                is_refused = trial.actual.failure is not None and "Cannot cast" in trial.actual.failure.text
                return bool(trial.wrong) if self.kind.price_of_change else is_refused
        return False


Observations = dict[str, Observation]  # by task
