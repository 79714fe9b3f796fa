"""The instructor's checks.py, for tasks with many right answers. It runs outside the learner's process."""

import inspect
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from gdlab.errors import InputError
from grader.execute.executor import OutOfTime
from grader.execute.runner.arguments import argument_for
from grader.execute.runner.environment.randomness import seed_all
from grader.execute.runner.values import error_text
from grader.execute.timer import cpu_limit
from grader.exercise.load import Exercise, error_in
from grader.exercise.spec import LooseTolerance
from grader.exercise.supplied import CHECKS_FILE
from grader.records.outcome import Outcome, Value
from grader.tasks.functions.calls import Call
from grader.tasks.functions.staff_code import IMPORT_SECONDS, SPARE_SECONDS, undisturbed

MAX_MESSAGE = 600  # characters


@dataclass(frozen=True)
class Objection:
    """Why a check did not accept a result."""

    message: str
    line: int | None  # of checks.py
    crashed: bool = False  # then it has said nothing of the result


class Checks:
    """Loads checks.py when it is first needed."""

    def __init__(self, exercise: Exercise) -> None:
        self.exercise = exercise
        self.path = str(exercise.folder / CHECKS_FILE)

    def objection(self, call: Call, actual: Outcome, expected: Outcome) -> Objection | None:
        """None if the task's check accepts what came of a call."""
        name = self.exercise.spec.tasks[call.task].check
        check = self.functions[name]
        offered = {argument: argument_for(value) for argument, value in call.inputs.items()}
        offered["result"] = result_of(actual, expected, call)
        if "expected" not in call.inputs:
            offered["expected"] = result_of(expected, expected, call)
        arguments = {name: offered[name] for name in inspect.signature(check).parameters if name in offered}
        try:
            with undisturbed(self.exercise), cpu_limit(self.exercise.spec.seconds + SPARE_SECONDS):
                seed_all(0)
                verdict = check(**arguments)
        except AssertionError as error:
            line = self.line_of(error)
            return Objection(" ".join(error_text(error).split())[:MAX_MESSAGE] or self.unexplained(line), line)
        except (Exception, SystemExit, OutOfTime) as error:
            return Objection(crash_text(error), self.line_of(error), crashed=True)
        if isinstance(verdict, bool | np.bool_) and not verdict:
            return Objection(f"It does not pass the check `{name}`.", None)
        return None

    @cached_property
    def functions(self) -> dict[str, Callable[..., Any]]:
        namespace: dict[str, Any] = {"__name__": "checks", "__file__": self.path}
        try:
            code = compile(self.exercise.checks, self.path, "exec", optimize=0)  # or -O would drop every assert
            with undisturbed(self.exercise), cpu_limit(IMPORT_SECONDS):
                exec(code, namespace)
        except (Exception, SystemExit, OutOfTime) as error:
            task = next(name for name, task in self.exercise.spec.tasks.items() if task.check)
            line = self.line_of(error) or getattr(error, "lineno", 1)
            raise self.fault(task, Objection(crash_text(error), line, crashed=True), "Correct it.") from None
        return namespace

    def fault(self, task: str, objection: Objection, remedy: str) -> InputError:
        place = f"{self.path}, line {objection.line}" if objection.line else self.path
        return error_in(self.exercise, ["tasks", task, "check"], f"{place}: {objection.message}", remedy)

    def line_of(self, error: BaseException) -> int | None:
        frames = traceback.walk_tb(error.__traceback__)
        lines = [line for frame, line in frames if frame.f_code.co_filename == self.path]
        return lines[-1] if lines else None

    def unexplained(self, line: int | None) -> str:
        """For an `assert` with no message."""
        text = self.exercise.checks.splitlines()[line - 1].strip() if line else ""
        return f"It does not pass this check: `{text.removeprefix('assert ')[:MAX_MESSAGE]}`."


def crash_text(error: BaseException) -> str:
    if isinstance(error, OutOfTime):
        return "it does not finish."
    return f"{type(error).__name__}: {' '.join(error_text(error).split())[:MAX_MESSAGE]}".rstrip(":. ") + "."


def result_of(outcome: Outcome, expected: Outcome, call: Call) -> Any:
    """One value, or a tuple of several."""
    is_loose = isinstance(call.tolerance, LooseTolerance)
    values = [
        as_shaped(part, right) if is_loose else part.as_python() for part, right in zip(outcome.parts, expected.parts)
    ]
    return values[0] if len(values) == 1 else tuple(values)


def as_shaped(value: Value, right: Value) -> Any:
    """In the solution's shape, if the two differ only as a column does from a flat array."""
    differs = value.numeric and right.numeric and value.data.shape != right.data.shape
    if differs and value.data.squeeze().shape == right.data.squeeze().shape:
        return np.reshape(value.as_python(), right.data.shape)[()]
    return value.as_python()
