"""What the solution does, and what each known mistake does in its place.

Both run in the sandbox, just as a learner's script does. A student bundle has the results ready-made.
"""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from gdlab.errors import InputError
from grader.execute.executor import Executor, ExecutorFault
from grader.exercise.key import SOLUTION, Key, Variant
from grader.exercise.solution import Solution
from grader.exercise.stored_key import StoredKey
from grader.records.outcome import Outcome
from grader.records.result import Submission
from grader.tasks.scripts.lab import Lab
from grader.tasks.scripts.run import Run, Script, run_script
from grader.tasks.scripts.signatures import signature
from grader.tasks.scripts.work import Work

CALL = "script"  # what key.json files these results under, in place of a case
REMEDY = "A script exercise's solution runs one batch gradient descent, at a fixed rate. Try `gdlab trace` on it."


class Reference:
    def __init__(self, executor: Executor, key: Key) -> None:
        self.executor, self.key, self.exercise = executor, key, key.exercise
        self.tasks = {task.measure: name for name, task in key.exercise.spec.tasks.items()}
        self._signatures: dict[tuple[str, ...], Outcome | None] = {}

    def run(self, script: Script) -> Run:
        return run_script(self.executor, self.key, script)

    def work(self, script: Script) -> Work:
        return Work(self.run(script), self.lab, self.run)

    @cached_property
    def lab(self) -> Lab:
        return Lab.of(self.solved, self.exercise.spec.tolerance)

    @cached_property
    def solved(self) -> Outcome:
        if not self.exercise.solution:
            if stored := self.key.stored.outcome(SOLUTION, self.tasks["steps"], CALL):
                return stored
            raise InputError(
                f"{self.exercise.folder} has no solution, and no key.json.",
                "Students: restore key.json as you got it. Staff: add solution/.",
            )
        run, path = self.run(self.script(self.exercise.solution.text)), self.exercise.solution.path
        if run.attempt.stalled:
            raise ExecutorFault("The solution ran out of time, so the machine may be too busy.")
        for failure in run.attempt.load_failures.values():
            raise InputError(f"{path}, line {failure.line}: {failure.name or failure.kind}: {failure.text}", REMEDY)
        if len(run.fits) != 1:
            raise InputError(f"{path} runs {len(run.fits)} descents.", REMEDY)
        refusal = InputError(f"{path} does not run plain gradient descent.", REMEDY)
        return Lab.outcome_of(run.fits[0], run.script.has_typed(run.fits[0].X), refusal)

    def script(self, text: str) -> Script:
        return Script(Submission("staff", self.exercise.file, {self.exercise.file: text.encode()}))

    def recognise(self, task: str, earlier: Sequence[Variant], fits: Callable[[Outcome], bool]) -> Variant | None:
        """The known mistake in this task that fits, on top of those found so far. A wrong name is worse than none."""
        found = [
            variant
            for variant in self.key.variants.values()
            if variant.task == task and not variant.mistake.sign
            if (theirs := self.signature([*earlier, variant])) and fits(theirs)
        ]
        return found[0] if len({variant.id for variant in found}) == 1 else None

    def signature(self, variants: list[Variant]) -> Outcome | None:
        """How the last of these mistakes shows, with all of them made. None if there is no way to know."""
        labels, last = tuple(variant.label for variant in variants), variants[-1]
        if not self.exercise.solution:
            return self.key.stored.outcome("+".join(labels), last.task, CALL)
        if labels not in self._signatures:
            text, measure = with_mistakes(self.exercise.solution, variants), self.exercise.spec.tasks[last.task].measure
            assert measure
            with np.errstate(all="ignore"):  # a mistake may overflow
                self._signatures[labels] = signature(measure, self.work(self.script(text))) if text else None
        return self._signatures[labels]

    def store(self, stored: StoredKey) -> None:
        stored.add(SOLUTION, self.tasks["steps"], CALL, self.solved)
        for variant in self.key.variants.values():
            if not variant.mistake.sign and (outcome := self.signature([variant])):
                stored.add(variant.label, variant.task, CALL, outcome)


def with_mistakes(solution: Solution, variants: list[Variant]) -> str | None:
    """None if one of them takes away the text that another changes."""
    for variant in variants:
        if variant.old and variant.old not in solution.region(variant.task):
            return None
        solution = Solution(solution.changed(variant.task, variant.old, variant.new), solution.path)
    return solution.text
