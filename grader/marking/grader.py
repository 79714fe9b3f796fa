"""The way in: a Grader takes submissions and returns results."""

from functools import cached_property
from typing import TYPE_CHECKING

from grader.execute.executor import Executor
from grader.exercise.load import Exercise
from grader.records.result import Result, Submission

if TYPE_CHECKING:
    from grader.exercise.key import Key
    from grader.tasks.functions.pasted import Reruns
    from grader.tasks.scripts.reference import Reference


class Grader:
    """Grades any number of submissions to one exercise, with one warm sandbox."""

    def __init__(self, exercise: Exercise, executor: Executor, seed: int | None = None) -> None:
        self.exercise = exercise
        self.executor = executor
        self.seed = exercise.seed if seed is None else seed

    @cached_property
    def key(self) -> "Key":
        from grader.exercise.key import Key  # loads NumPy, while the sandbox is loading its own

        return Key(self.exercise, self.seed)

    @cached_property
    def reruns(self) -> "Reruns":
        from grader.tasks.functions.pasted import Reruns

        return Reruns(self.executor, self.key)

    @cached_property
    def reference(self) -> "Reference":
        """What a script exercise has in place of cases."""
        from grader.exercise.key import Key
        from grader.tasks.scripts.reference import Reference

        return Reference(self.executor, Key(self.exercise, self.seed))

    def grade(self, submission: Submission, evidence: bool = False, algebra: str = "unnamed") -> Result:
        """`evidence` adds the failing cases in full, for staff.

        `algebra` says when SymPy reads a cost or gradient: for "unnamed" mistakes, all "failures", or "always".
        """
        if self.exercise.spec.is_script:
            from grader.tasks.scripts.marking import mark_script

            return mark_script(self.reference, submission)

        from grader.marking.loop import Marking

        return Marking(self.executor, self.key, self.reruns, submission, evidence, algebra).result()
