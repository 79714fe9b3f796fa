"""Each task's calls, and what the solution and its known mistakes return on them."""

from typing import Any

import msgspec
from msgspec.structs import replace

from gdlab.errors import InputError
from grader.execute.runner.values import plain_value
from grader.exercise.inputs import literal_value
from grader.exercise.key import Key, Labels
from grader.exercise.load import error_in
from grader.exercise.spec_checks import is_literal
from grader.records.outcome import Outcome, Value
from grader.tasks.functions.calls import Call, Calls, calls_of_cases
from grader.tasks.functions.kinds import kind_of
from grader.tasks.functions.observation import Observation, Trial
from grader.tasks.functions.own_checks import Checks
from grader.tasks.functions.staff_code import StaffFile, failure_text


class Cases:
    """The answer key, as a function exercise uses it."""

    def __init__(self, key: Key) -> None:
        self.key = key
        self.exercise = key.exercise
        self.kinds = {name: kind_of(name, key) for name in key.exercise.spec.tasks}
        self.checks = Checks(key.exercise)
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
        actual = self.with_right_none(call, actual)
        if kind.task.check and not actual.failure:
            return self._checked(call, expected, actual)
        wrong = kind.wrong_parts(actual, expected, call.tolerance)
        return Trial(call, expected, actual, wrong)

    def with_right_none(self, call: Call, outcome: Outcome) -> Outcome:
        """None as a result like any other, if that is what should come of the call."""
        [*others, right] = self.expected(call).parts
        if outcome.is_none and right.is_none and not others:
            return replace(outcome, parts=outcome.returned, failure=None, returned=[])
        return outcome

    def _checked(self, call: Call, expected: Outcome, actual: Outcome) -> Trial:
        """A check judges all the values together. One that cannot be sent as plain data is wrong without it."""
        all_parts = list(range(len(expected.parts)))
        unsendable = [part for part in all_parts if actual.parts[part].kind == "other"]
        if unsendable:
            return Trial(call, expected, actual, [*unsendable, *(set(all_parts) - set(unsendable))])
        objection = self.checks.objection(call, actual, expected)
        return Trial(call, expected, actual, all_parts if objection else [], objection)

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
        if (
            outcome is None or fault_in(outcome) or self.kinds[call.task].task.check
        ):  # which may hold only for its cases
            return False
        return outcome.is_finite

    def staff_file(self, *labels: str) -> StaffFile:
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

    def _ever_answers(self, name: str) -> bool:
        """None can be the right result for some cases. For all of them, it is a `return` that was forgotten."""
        outcomes = [self.outcome(call) for call in self.calls(name).visible]
        return any(outcome and not outcome.failure for outcome in outcomes)

    def _solved(self, call: Call) -> Outcome:
        """The solution's outcome. Raises InputError unless it can serve as the right answer."""
        outcome = self.outcome(call)
        if outcome is None:
            raise InputError(
                f"{self.exercise.folder} has no solution, and no expected value for {call.task} on case `{call.name}`.",
                "Students: restore exercise.yaml and key.json as you got them. Staff: add solution/, or `expect`.",
            )
        if outcome.is_none and len(self.kinds[call.task].task.parts) == 1 and self._ever_answers(call.task):
            return Outcome(outcome.returned)
        fault = fault_in(outcome)
        is_in_the_call = not (outcome.failure and outcome.failure.line) and self.kinds[call.task].task.call
        if fault and is_in_the_call:
            cause = f"with the solution, this fails on case `{call.name}`: {fault.rstrip('.')}."
            raise error_in(self.exercise, ["tasks", call.task, "call"], cause, "Correct it, or the task's `returns`.")
        if fault:
            raise InputError(
                f"The solution's {call.task} fails on case `{call.name}`: {fault}.",
                "Correct the solution, or the task's `args` and `returns`, or limit the case with `tasks`.",
            )
        return outcome


def value_of(literal: Any) -> Value:
    """An expected value of the YAML's, in the form in which the runner reports a result."""
    value = literal_value(literal["literal"]) if is_literal(literal) else literal
    return msgspec.convert(plain_value(value), Value)


def fault_in(outcome: Outcome) -> str | None:
    """Why an outcome of the solution's cannot serve as the right answer."""
    if outcome.failure:
        return failure_text(outcome.failure)
    for value in outcome.parts:
        if value.kind == "other":
            return f"it returns {value.data}"
    return None
