"""All that one attempt found out about one task."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from grader.exercise.spec import Task, Tolerance
from grader.records.outcome import Outcome
from grader.tasks.functions.judge import Judgement, Trial, judge, same

EXACT = Tolerance(relative=1e-12, absolute=0)


@dataclass
class Findings:
    name: str
    task: Task
    trials: list[Trial]  # none if there was no function to call
    probes: dict[str, Outcome] = field(default_factory=dict)  # the diagnostic calls, by name
    complete: bool = True  # False: cut short, to be tried again once what it calls is right

    def adding(self, trials: list[Trial]) -> "Findings":
        return Findings(self.name, self.task, self.trials + trials, self.probes)

    @cached_property
    def stopped(self) -> bool:
        return any(trial.actual.stopped for trial in self.trials)

    @cached_property
    def judgement(self) -> Judgement:
        return judge(self.task, self.trials)

    @property
    def passed(self) -> bool:
        return bool(self.trials) and self.judgement.passed

    @property
    def score(self) -> float:
        return self.judgement.score(self.task) if self.complete and not self.task.optional else 0.0

    @property
    def only_miscalculates(self) -> bool:
        """Whether it runs to the end on a visible case, and returns wrong numbers."""
        return any(not trial.actual.failure and not trial.call.hidden for trial in self.judgement.failures)

    @property
    def is_misshapen(self) -> bool:
        """Whether it returns another number of values than is asked for, or values of other shapes."""
        for trial in self.judgement.failures:
            if trial.actual.failure and trial.actual.failure.kind == "returns":
                return True
            pairs = zip(trial.actual.parts, trial.expected.parts)
            if any(np.shape(actual.data) != np.shape(expected.data) for actual, expected in pairs):
                return True
        return False

    def repeats(self, other: "Findings") -> bool:
        pairs = zip(self.trials, other.trials)
        return len(self.trials) == len(other.trials) and all(identical(a.actual, b.actual) for a, b in pairs)


def identical(one: Outcome, other: Outcome) -> bool:
    alike = one.failure == other.failure and one.changed == other.changed
    return alike and all(same(a, b, EXACT) for a, b in zip(one.parts, other.parts))
