"""Each task's calls, and what the solution and its known mistakes return on them."""

import io
import marshal
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

import msgspec

from gdlab.errors import InputError
from grader.execute.runner.plots import restore_pyplot
from grader.execute.runner.program import Program
from grader.execute.runner.values import plain_value
from grader.execute.timer import cpu_limit
from grader.exercise.key import Key, Labels
from grader.records.outcome import Failure, Outcome, Value
from grader.tasks.functions.calls import Call, Calls, calls_of_cases
from grader.tasks.functions.kinds import kind_of
from grader.tasks.functions.observation import Observation, Trial

IMPORT_SECONDS = 20.0
SPARE_SECONDS = 2.0


class Cases:
    """The answer key, as a function exercise uses it."""

    def __init__(self, key: Key) -> None:
        self.key = key
        self.exercise = key.exercise
        tasks = key.exercise.spec.tasks
        self.kinds = {name: kind_of(name, tasks[name]) for name in tasks}
        self._calls: dict[str, Calls] = {}
        self._expected: dict[tuple[str, str], Outcome] = {}
        self._files: dict[Labels, StaffFile] = {}

    def is_function(self, name: str) -> bool:
        """Whether a task is called, rather than read from variables."""
        return self.kinds[name].task.is_function

    def calls(self, name: str) -> Calls:
        """All the calls that are made of a task."""
        if name not in self._calls:
            kind = self.kinds[name]
            visible, hidden = calls_of_cases(self.exercise, name, self.key.seed)
            tolerance = self.exercise.spec.tolerance_of(name)
            self._calls[name] = kind.calls(visible, hidden, tolerance)
        return self._calls[name]

    def trial(self, call: Call, actual: Outcome) -> Trial:
        """Compare what came of a call with what should have."""
        expected = self.expected(call)
        kind = self.kinds[call.task]
        wrong = kind.wrong_parts(actual, expected, call.tolerance)
        return Trial(call, expected, actual, wrong)

    def trials(self, calls: list[Call], outcomes: list[Outcome]) -> list[Trial]:
        return [self.trial(call, outcome) for call, outcome in zip(calls, outcomes)]

    def observation(self, name: str, calls: list[Call], outcomes: list[Outcome]) -> Observation:
        trials = self.trials(calls, outcomes)
        return Observation(self.kinds[name], trials)

    def expected(self, call: Call) -> Outcome:
        """What should come of a call."""
        entry = (call.task, call.name)
        if entry not in self._expected:
            self._expected[entry] = Outcome(self._expected_values(call))
        return self._expected[entry]

    def outcome(self, call: Call, *labels: str) -> Outcome | None:
        """What the solution does with this call, with these known mistakes put in. None if that cannot be known."""

        def work_out() -> Outcome:
            kind = self.kinds[call.task]
            file = self.staff_file(*labels)
            [outcome] = kind.observe(file, [call])
            return outcome

        return self.key.outcome(labels, call.task, call.name, work_out)

    def can_answer(self, call: Call) -> bool:
        """For a call that gdlab made up: whether the solution gives a sound result on it."""
        outcome = self.outcome(call)
        if outcome is None or fault_in(outcome):
            return False
        return outcome.is_finite

    def staff_file(self, *labels: str) -> "StaffFile":
        """The solution, loaded with these known mistakes put in."""
        if labels not in self._files:
            self._files[labels] = StaffFile(self.key, labels)
        return self._files[labels]

    def _expected_values(self, call: Call) -> list[Value]:
        """The YAML's literal values where it has them, and the solution's for the rest."""
        names = self.kinds[call.task].task.parts
        values = {}
        for name, literal in call.literal.items():
            values[name] = value_of(literal)
        if len(values) < len(names):
            solved = self._solved(call)
            for name, value in zip(names, solved.parts):
                values.setdefault(name, value)
        return [values[name] for name in names]

    def _solved(self, call: Call) -> Outcome:
        """The solution's outcome. Raises InputError unless it can serve as the right answer."""
        outcome = self.outcome(call)
        if outcome is None:
            raise InputError(
                f"{self.exercise.folder} has no solution, and no expected value for {call.task} on case `{call.name}`.",
                "Students: restore exercise.yaml and key.json as you got them. Staff: add solution/, or `expect`.",
            )
        fault = fault_in(outcome)
        if fault:
            raise InputError(
                f"The solution's {call.task} fails on case `{call.name}`: {fault}.",
                "Correct the solution, or the task's `args` and `returns`, or limit the case with `tasks`.",
            )
        return outcome


class StaffFile:
    """The solution, or a variant of it, loaded by the same runner as a learner's file.

    Staff code is trusted, so it runs right here and not in an executor. It can loop for ever too, so it is timed.
    """

    def __init__(self, key: Key, labels: Labels) -> None:
        exercise = key.exercise
        assert exercise.solution
        path = str(exercise.solution.path)
        self.seconds = exercise.spec.seconds
        names = list(exercise.spec.tasks)
        self.program = Program(path, "solution", names, time_limit=cpu_limit)

        source = key.source(*labels)
        try:
            code = marshal.dumps(compile(source, path, "exec"))
        except SyntaxError as error:  # such as a `return` outside a function, which parses but does not compile
            version = f"With the mistake {labels[-1]} put in, " if labels else ""
            raise InputError(f"{version}{path} has a syntax error: {error.msg}.", "Correct it.") from None
        with undisturbed():
            failures = self.program.run([(1, False, code)], self.seconds + IMPORT_SECONDS)
        if failures and not labels:
            failure = Failure(**failures[0]["failure"])
            raise InputError(f"{path}, line {failure.line}: {failure_text(failure)}", "Correct it.")

    def call(self, name: str, cases: list[list[Any]], parts: int, watch: str) -> list[Outcome]:
        if name not in self.program.functions:
            undefined = Failure("undefined", text=name)
            return [Outcome(failure=undefined)] * len(cases)
        with undisturbed():
            replies = self.program.call(name, cases, parts, watch, self.seconds + SPARE_SECONDS)
        return msgspec.convert(replies, list[Outcome])

    def read(self, variables: list[str]) -> Outcome:
        reply = self.program.read(variables)
        return msgspec.convert(reply, Outcome)


def value_of(literal: Any) -> Value:
    """An expected value of the YAML's, in the form in which the runner reports a result."""
    return msgspec.convert(plain_value(literal), Value)


def fault_in(outcome: Outcome) -> str | None:
    """Why an outcome of the solution's cannot serve as the right answer."""
    if outcome.failure:
        return failure_text(outcome.failure)
    for value in outcome.parts:
        if value.kind == "other":
            return f"it returns {value.data}"
    return None


def failure_text(failure: Failure) -> str:
    if failure.stopped:
        return "it does not finish"
    return f"{failure.name or failure.kind}: {failure.text}"


@contextmanager
def undisturbed() -> Iterator[None]:
    """Keep the solution's prints, warnings and plots from touching this process."""
    with redirect_stdout(io.StringIO()), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            yield
        finally:
            restore_pyplot()
