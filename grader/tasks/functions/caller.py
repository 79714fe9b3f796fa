"""One run of a learner's file, through all the cases of some tasks."""

from grader.execute.attempt import Attempt
from grader.records.outcome import Failure, Outcome
from grader.tasks.functions.calls import Call
from grader.tasks.functions.cases import Cases
from grader.tasks.functions.long_run import long_call_for
from grader.tasks.functions.observation import Observation, Trial


class Caller:
    def __init__(self, attempt: Attempt, cases: Cases) -> None:
        self.attempt = attempt
        self.code = attempt.code
        self.cases = cases
        self.observations: dict[str, Observation] = {}

    def observe(self, names: list[str]) -> dict[str, Observation]:
        """All the visible calls come first, so that no hidden input can reach the output that students see."""
        for name in names:
            self.observations[name] = self.on_visible_cases(name)

        self.attempt.begin_hidden_cases()
        for name in names:
            observation = self.observations[name]
            if observation.complete and not observation.stopped:
                hidden = self.trials(name, self.cases.calls(name).hidden)
                self.observations[name] = observation.adding(hidden)
        return self.observations

    def on_visible_cases(self, name: str) -> Observation:
        kind = self.cases.kinds[name]
        if kind.task.is_function and (self.code.outline.is_stub(name) or self.attempt.lacks(name)):
            return Observation(kind, [], complete=False)

        calls = self.cases.calls(name)
        not_right = {other for other, observation in self.observations.items() if not observation.passed}
        if self.code.reaches(kind.names, not_right):
            smallest = Observation(kind, self.trials(name, calls.graded[:1]), complete=False)
            if not smallest.passed:  # a run with what it calls put right will tell more than the long cases could
                return smallest
            observation = smallest.adding(self.trials(name, calls.graded[1:]))
        else:
            observation = Observation(kind, self.trials(name, calls.graded))

        observation = self.with_long_run(observation)
        if observation.failures and not observation.stopped and calls.diagnostic:
            outcomes = kind.observe(self.attempt, calls.diagnostic)
            observation.probes = {call.name: outcome for call, outcome in zip(calls.diagnostic, outcomes)}
        return observation

    def with_long_run(self, observation: Observation) -> Observation:
        """The long run is kept only if it shows something new, since it would blur a pattern in the short cases."""
        if not observation.right_parts:
            return observation
        call = long_call_for(self.code, self.cases, observation.name)
        if call is None:
            return observation

        [trial] = self.trials(observation.name, [call])
        failure = trial.actual.failure
        is_too_deep = failure is not None and failure.name == "RecursionError"
        if is_too_deep or observation.right_parts.isdisjoint(trial.wrong):
            return observation
        return observation.adding([trial])

    def trials(self, name: str, calls: list[Call]) -> list[Trial]:
        if not calls:
            return []
        kind = self.cases.kinds[name]
        stopped = {other for other, observation in self.observations.items() if observation.stopped}
        if self.code.reaches(kind.names, stopped):
            outcomes = [Outcome(failure=Failure("untried"))] * len(calls)  # it would be stopped in the same way
        else:
            outcomes = kind.observe(self.attempt, calls)
        return [self.cases.trial(call, outcome) for call, outcome in zip(calls, outcomes)]
