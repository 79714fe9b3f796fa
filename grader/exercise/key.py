"""The answer key: what the solution returns, and what each known mistake returns in its place.

Entries are worked out when first asked for. A student bundle has them ready-made, in place of the solution.
"""

import io
import marshal
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import msgspec
import numpy as np

from gdlab.errors import InputError
from grader.execute.runner.plots import restore_pyplot
from grader.execute.runner.program import Program
from grader.execute.runner.values import plain_value
from grader.execute.timer import cpu_limit
from grader.exercise.cases import Call, Calls, calls_for
from grader.exercise.load import KEY_FILE, Exercise
from grader.exercise.spec import Mistake
from grader.exercise.stored_key import StoredKey, read_key
from grader.records.outcome import STOPPED, Failure, Outcome, Value
from grader.tasks.functions.formulas import judged_formula

SOLUTION = ""  # the variant with no mistake
IMPORT_SECONDS = 20.0


@dataclass(frozen=True)
class Variant:
    """One way of making a known mistake."""

    label: str  # "gradient-missing-2/0"
    id: str
    mistake: Mistake
    task: str  # where it is made
    old: str | None
    new: str


class Key:
    def __init__(self, exercise: Exercise, seed: int = 0) -> None:
        self.exercise, self.seed = exercise, seed
        path = exercise.folder / KEY_FILE
        self.stored = read_key(path, exercise.spec) if path.exists() and not exercise.solution else StoredKey()
        self.mistakes = exercise.mistakes or self.stored.mistakes
        self._calls: dict[str, Calls] = {}
        self._programs: dict[str, Program] = {}
        self._outcomes: dict[tuple[str, str, str], Outcome | None] = {}
        self._expected: dict[tuple[str, str], Outcome] = {}

    def calls(self, task: str) -> Calls:
        if task not in self._calls:
            self._calls[task] = calls_for(self.exercise, task, self.seed)
        return self._calls[task]

    @cached_property
    def variants(self) -> dict[str, Variant]:
        variants = []
        for name, mistake in self.mistakes.items():
            edits = [(c, new) for c in mistake.changes for new in ([c.new] if isinstance(c.new, str) else c.new)]
            variants += [Variant(f"{name}/{k}", name, mistake, c.task, c.old, new) for k, (c, new) in enumerate(edits)]
        return {variant.label: variant for variant in variants}

    def variants_seen_in(self, task: str) -> list[Variant]:
        """The mistakes made in this task, and in those it builds on: a learner may write their work inline."""
        sources = {task, *self.builds_on.get(task, [])}
        return [variant for variant in self.variants.values() if variant.task in sources]

    @cached_property
    def builds_on(self) -> dict[str, list[str]]:
        """For each task, the tasks that the solution calls to do it."""
        if not self.exercise.solution:
            return self.stored.builds_on
        outline, tasks = self.exercise.solution.outline, self.exercise.spec.tasks
        reached = {name: set().union(*map(outline.reach, task.variables or [name])) for name, task in tasks.items()}
        return {name: [other for other in tasks if other in reached[name]] for name in tasks}

    def source(self, label: str) -> str:
        """The solution's text, with this variant's mistake in it."""
        assert self.exercise.solution
        if label == SOLUTION:
            return self.exercise.solution.text
        variant = self.variants[label]
        return self.exercise.solution.changed(variant.task, variant.old, variant.new)

    def expected(self, call: Call) -> Outcome:
        """The YAML's literal values where it has them, and the solution's for the rest."""
        if (call.task, call.name) not in self._expected:
            names = self.exercise.spec.tasks[call.task].parts
            values = {name: msgspec.convert(plain_value(value), Value) for name, value in call.literal.items()}
            if len(values) < len(names):
                values = {**dict(zip(names, self._solved(call).parts)), **values}
            self._expected[call.task, call.name] = Outcome([values[name] for name in names])
        return self._expected[call.task, call.name]

    def outcome(self, call: Call, label: str = SOLUTION) -> Outcome | None:
        """What the solution, or a variant of it, does with this call. None if there is no way to know."""
        entry = (label, call.task, call.name)
        if entry not in self._outcomes:
            self._outcomes[entry] = self._run(label, call) if self.exercise.solution else self.stored.outcome(*entry)
        return self._outcomes[entry]

    def usable_outcome(self, call: Call) -> Outcome | None:
        """For a call that gdlab made up, which the solution need not be able to answer."""
        outcome = self.outcome(call)
        if outcome is None or outcome.failure or any(value.kind == "other" for value in outcome.parts):
            return None
        return outcome if is_finite(outcome) else None

    def program(self, label: str = SOLUTION) -> Program:
        if label not in self._programs:
            assert self.exercise.solution
            path, tasks = self.exercise.solution.path, self.exercise.spec.tasks
            program = Program(str(path), "solution", list(tasks), time_limit=cpu_limit)
            try:
                code = marshal.dumps(compile(self.source(label), str(path), "exec"))
            except SyntaxError as error:
                where = f"With the mistake {label} put in, " if label else ""
                raise InputError(f"{where}{path} has a syntax error: {error.msg}.", "Correct it.") from None
            with undisturbed():
                failures = program.run([(1, False, code)], self._seconds(IMPORT_SECONDS))
            if failures and label == SOLUTION:
                failure = failures[0]["failure"]
                raise InputError(f"{path}, line {failure['line']}: {failure_text(Failure(**failure))}", "Correct it.")
            self._programs[label] = program
        return self._programs[label]

    def _run(self, label: str, call: Call) -> Outcome:
        """Staff code is trusted, so it runs right here, through the same runner as a learner's."""
        program, task = self.program(label), self.exercise.spec.tasks[call.task]
        plain: Any = {"failure": {"kind": "undefined", "text": call.task}}
        with undisturbed():
            if task.variables:
                plain = program.read(task.variables)
            elif call.task in program.functions:
                cases, is_plot = [list(call.inputs.values())], task.role == "plot"
                [plain] = program.call(call.task, cases, len(task.parts), is_plot, self._seconds(spare=2))
        outcome = msgspec.convert(plain, Outcome)
        return judged_formula(outcome) if task.role == "formula" else outcome

    def _seconds(self, spare: float) -> float:
        """Staff code can loop for ever too."""
        return self.exercise.spec.seconds + spare

    def _solved(self, call: Call) -> Outcome:
        outcome = self.outcome(call)
        if outcome is None:
            raise InputError(
                f"{self.exercise.folder} has no solution, and no expected value for {call.task} on case `{call.name}`.",
                "Students: restore exercise.yaml and key.json as you got them. Staff: add solution/, or `expect`.",
            )
        odd = next((f"it returns {value.data}" for value in outcome.parts if value.kind == "other"), None)
        if (failure := outcome.failure) or odd:
            how = failure_text(failure) if failure else odd
            raise InputError(
                f"The solution's {call.task} fails on case `{call.name}`: {how}.",
                "Correct the solution, or the task's `args` and `returns`, or limit the case with `tasks`.",
            )
        return outcome


def is_finite(outcome: Outcome) -> bool:
    return all(np.isfinite(value.data).all() for value in outcome.parts if value.numeric)


def failure_text(failure: Failure) -> str:
    return "it does not finish" if failure.kind in STOPPED else f"{failure.name or failure.kind}: {failure.text}"


@contextmanager
def undisturbed() -> Iterator[None]:
    """Keep the solution's prints, warnings and plots from touching this process."""
    with redirect_stdout(io.StringIO()), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            yield
        finally:
            restore_pyplot()
