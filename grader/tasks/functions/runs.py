"""All the runs of one learner's file."""

import ast
from collections.abc import Collection

from gdlab.errors import InputError
from grader.execute.attempt import Attempt, Substitution, is_inert
from grader.execute.code import Code
from grader.execute.executor import Executor
from grader.records.result import Submission
from grader.tasks.functions.caller import Caller
from grader.tasks.functions.cases import Cases
from grader.tasks.functions.observation import Observations


class FileRuns:
    """Starts each run of the file, and keeps them all. The first is of the file as it was written."""

    def __init__(self, executor: Executor, cases: Cases, code: Code) -> None:
        self.executor = executor
        self.cases = cases
        self.code = code
        self.attempts: list[Attempt] = []

    @property
    def first(self) -> Attempt:
        return self.attempts[0]

    def new_attempt(self, substitution: Substitution | None = None, skip: Collection[ast.stmt] = ()) -> Attempt:
        exercise = self.cases.exercise
        attempt = Attempt(self.executor, exercise, self.code, substitution=substitution, skip=skip)
        self.attempts.append(attempt)
        return attempt

    def observe(
        self, names: list[str], substitution: Substitution | None, skip: Collection[ast.stmt] = ()
    ) -> Observations:
        """Run the file again, perhaps with stand-ins, and try these tasks. What was stopped before is left out."""
        left_out = [*skip, *self.first.skip] if self.attempts else skip
        with self.new_attempt(substitution, left_out) as attempt:
            caller = Caller(attempt, self.cases)
            return caller.observe(names)

    def passes_with(self, lines: list[str], task: str, substitution: Substitution | None = None) -> bool:
        """Whether a task passes if the file has these lines in place of its own."""
        name = self.cases.exercise.file
        files = {**self.code.workspace.files, name: "\n".join(lines).encode(errors="replace")}
        try:
            code = Code(Submission("mended", name, files))
        except InputError:
            return False
        runs = FileRuns(self.executor, self.cases, code)
        observations = runs.observe([task], substitution, skip=runs.demo_statements([task]))
        self.attempts += runs.attempts
        return observations[task].passed

    def demo_statements(self, names: list[str]) -> list[ast.stmt]:
        """Top-level code that takes time, and that these tasks do not seem to need."""
        for name in names:
            if not self.cases.is_function(name):
                return []
        statements = self.code.outline.demo_statements(self.cases.exercise.spec.entries_of(names))
        return [node for node in statements if not is_inert(node)]
