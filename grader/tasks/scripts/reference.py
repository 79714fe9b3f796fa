"""What a script exercise's solution does, and what each known mistake does in its place.

Both run in the executor, just as a learner's script does. A student's bundle has the results ready-made.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from gdlab.errors import InputError
from grader.execute.executor import Executor, ExecutorFault
from grader.exercise.key import Key, Variant
from grader.exercise.stored_key import SOLUTION, Entry
from grader.records.outcome import Outcome
from grader.records.result import Submission
from grader.tasks.examiner import Examiner, Extras, Reference
from grader.tasks.scripts.all_runs import ScriptRuns
from grader.tasks.scripts.examiner import ScriptExaminer
from grader.tasks.scripts.lab import LabDescent, as_stored, from_stored
from grader.tasks.scripts.run import Script, ScriptRun, run_script
from grader.tasks.scripts.signatures import signature

CASE = "script"  # what the answer key files these results under, since a script has no cases
REMEDY = "A script exercise's solution runs one batch gradient descent, at a fixed rate. Try `gdlab trace` on it."


class ScriptReference(Reference):
    def __init__(self, key: Key, executor: Executor) -> None:
        self.key = key
        self.exercise = key.exercise
        self.executor = executor
        self.steps_task = self.exercise.spec.measured_tasks["steps"]

    def examiner_for(self, submission: Submission, extras: Extras) -> Examiner:
        return ScriptExaminer(Script(submission), self.key, self.runs_of, self.signature)

    def bundle_entries(self) -> Iterator[Entry]:
        yield Entry(SOLUTION, self.steps_task, CASE, self.solved())
        for name in self.exercise.spec.tasks:
            for variant in self.key.variants_in(name):
                outcome = self.signature([variant])
                if outcome:
                    yield Entry(variant.label, name, CASE, outcome)

    def run(self, script: Script) -> ScriptRun:
        return run_script(self.executor, self.exercise, script)

    def runs_of(self, script: Script) -> ScriptRuns:
        return ScriptRuns(self.run(script), self.lab, self.run)

    @cached_property
    def lab(self) -> LabDescent:
        return from_stored(self.solved(), self.exercise.spec.tolerance)

    def solved(self) -> Outcome:
        """The solution's descent."""
        outcome = self.key.outcome((), self.steps_task, CASE, self._run_solution)
        if outcome is None:
            raise InputError(
                f"{self.exercise.folder} has no solution, and no key.json.",
                "Students: restore key.json as you got it. Staff: add solution/.",
            )
        return outcome

    def signature(self, variants: Sequence[Variant]) -> Outcome | None:
        """How the last of these mistakes shows, with all of them made. None if there is no way to know."""
        labels = tuple(variant.label for variant in variants)
        task = variants[-1].task
        measure = self.exercise.spec.tasks[task].measure
        assert measure

        def work_out() -> Outcome | None:
            mistaken = self.key.solution_with(labels)
            if mistaken is None:
                return None
            with np.errstate(all="ignore"):  # a mistake may overflow
                return signature(measure, self.runs_of(self._script_of(mistaken.text)))

        return self.key.outcome(labels, task, CASE, work_out)

    def _run_solution(self) -> Outcome:
        solution = self.exercise.solution
        assert solution
        run = self.run(self._script_of(solution.text))
        if run.attempt.stalled:
            raise ExecutorFault("The solution ran out of time, so the machine may be too busy.")
        for failure in run.attempt.load_failures.values():
            cause = f"{solution.path}, line {failure.line}: {failure.name or failure.kind}: {failure.text}"
            raise InputError(cause, REMEDY)
        if len(run.descents) != 1:
            raise InputError(f"{solution.path} runs {len(run.descents)} descents.", REMEDY)
        [descent] = run.descents
        stored = as_stored(descent, has_typed_features=run.script.has_typed(descent.X))
        if stored is None:
            raise InputError(f"{solution.path} does not run plain gradient descent.", REMEDY)
        return stored

    def _script_of(self, text: str) -> Script:
        file = self.exercise.file
        return Script(Submission("staff", file, {file: text.encode()}))
