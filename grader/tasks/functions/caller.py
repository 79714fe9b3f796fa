"""One run of a learner's file, through all the cases of some tasks."""

from itertools import groupby

from grader.execute.attempt import Attempt
from grader.records.outcome import Failure, Outcome
from grader.tasks.functions.calls import Call
from grader.tasks.functions.cases import Cases
from grader.tasks.functions.long_run import is_steady, long_call_for
from grader.tasks.functions.observation import Observation, Observations, Trial


class Caller:
    """Makes the tasks' calls in one attempt, and leaves out those that could show nothing new."""

    def __init__(self, attempt: Attempt, cases: Cases) -> None:
        self.attempt = attempt
        self.code = attempt.code
        self.cases = cases
        self.observations: Observations = {}

    def observe(self, names: list[str]) -> Observations:
        """Try these tasks. Visible calls come first, so that no hidden input can reach the output that students see."""
        for name in names:
            self.observations[name] = self.on_visible_cases(name)

        self.attempt.begin_hidden_cases()
        for name in names:
            observation = self.observations[name]
            if observation.complete and not observation.is_cut_short:
                calls = self.cases.calls(name).hidden
                trials = self.trials(name, calls)
                self.observations[name] = observation.adding(trials)
        return self.observations

    def on_visible_cases(self, name: str) -> Observation:
        kind = self.cases.kinds[name]
        if kind.task.is_function and self.is_unwritten(name):
            return Observation(kind, [], complete=False)

        calls = self.cases.calls(name).graded
        if self.code.reaches(kind.entries, self.tasks_not_passed()):
            trials = self.trials(name, calls[:1])
            smallest = Observation(kind, trials, complete=False)
            if not smallest.passed:  # a run with what it calls put right will tell more than the long cases could
                return smallest
            trials = trials + self.trials(name, calls[1:])
        else:
            trials = self.trials(name, calls)

        observation = self.with_long_run(Observation(kind, trials))
        if observation.failures and not observation.stopped:
            observation.probes = self.probes(name)
        return observation

    def is_unwritten(self, function: str) -> bool:
        if self.code.outline.is_stub(function):
            return True
        return self.attempt.lacks(function)

    def with_long_run(self, observation: Observation) -> Observation:
        """Add the long run, but only if it shows something new. It would blur a pattern in the short cases."""
        right_parts = observation.right_parts_but_for_edges
        if not right_parts:
            return observation
        call = long_call_for(self.code, self.cases, observation.name)
        if call is None:
            return observation

        [trial] = self.trials(observation.name, [call])
        failure = trial.actual.failure
        if failure and failure.name == "RecursionError":  # a right loop may be written as recursion
            return observation
        if right_parts.isdisjoint(trial.wrong) or not is_steady(self.cases, call):
            return observation
        return observation.adding([trial])

    def probes(self, name: str) -> dict[str, Outcome]:
        """Make the calls that help to diagnose a failure. Returns what came of each, by its name."""
        calls = self.cases.calls(name).diagnostic
        if not calls:
            return {}
        kind = self.cases.kinds[name]
        outcomes = kind.observe(self.attempt, calls)
        names = [call.name for call in calls]
        return dict(zip(names, outcomes))

    def trials(self, name: str, calls: list[Call]) -> list[Trial]:
        """Make these calls, and compare each outcome with the solution's."""
        if not calls:
            return []
        kind = self.cases.kinds[name]
        if self.code.reaches(kind.entries, self.tasks_stopped() - {name}):  # it would be stopped in the same way
            untried = Outcome(failure=Failure("untried"))
            outcomes = [untried] * len(calls)
        else:
            outcomes = []
            for _, group in groupby(calls, key=lambda call: call.points is not None and call.case):
                outcomes += kind.observe(self.attempt, list(group))  # an endless loop on one edge case spares the rest
        return self.cases.trials(calls, outcomes)

    def tasks_not_passed(self) -> set[str]:
        observations = self.observations
        return {name for name in observations if not observations[name].passed}

    def tasks_stopped(self) -> set[str]:
        observations = self.observations
        return {name for name in observations if observations[name].is_cut_short}
