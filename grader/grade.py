"""The way in: a Grader takes submissions and returns results."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from grader.exercise import Exercise
from grader.result import Result, Submission
from grader.sandbox import Sandbox

if TYPE_CHECKING:
    from grader.key import Key
    from grader.pasted import Reruns
    from grader.scripts.reference import Reference


class Grader:
    """Grades any number of submissions to one exercise, with one warm sandbox."""

    def __init__(
        self, exercise: Exercise, seed: int | None = None, confined: bool = True, private: Sequence[Path] = ()
    ) -> None:
        self.exercise = exercise
        self.seed = exercise.seed if seed is None else seed
        staff_files = [*private, exercise.folder, *filter(None, [exercise.staff])]
        self.sandbox = Sandbox("grader.runner", confined=confined, private=staff_files)

    def __enter__(self) -> "Grader":
        self.sandbox.__enter__()
        return self

    def __exit__(self, *error: object) -> None:
        self.sandbox.__exit__(*error)

    @property
    def level(self) -> str:
        return self.sandbox.level

    def probe(self) -> None:
        self.sandbox.probe()

    @cached_property
    def key(self) -> "Key":
        from grader.key import Key  # loads NumPy, while the sandbox is loading its own

        return Key(self.exercise, self.seed)

    @cached_property
    def reruns(self) -> "Reruns":
        from grader.pasted import Reruns

        return Reruns(self.sandbox, self.key)

    @cached_property
    def reference(self) -> "Reference":
        """What a script exercise has in place of cases."""
        from grader.key import Key
        from grader.scripts.reference import Reference

        return Reference(self.sandbox, Key(self.exercise, self.seed))

    def grade(self, submission: Submission, evidence: bool = False, algebra: str = "unnamed") -> Result:
        """`evidence` adds the failing cases in full, for staff.

        `algebra` says when SymPy reads a cost or gradient: for "unnamed" mistakes, all "failures", or "always".
        """
        if self.exercise.spec.is_script:
            from grader.scripts.marking import mark_script

            return mark_script(self.reference, submission)

        from grader.marking import Marking

        return Marking(self.sandbox, self.key, self.reruns, submission, evidence, algebra).result()
