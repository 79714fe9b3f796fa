"""The way in: a Grader takes submissions and returns results.

Its imports wait until they are needed. They load NumPy, which the executor is meanwhile loading too.
"""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from gdlab.errors import InputError
from grader.execute.executor import Executor
from grader.exercise.load import Exercise
from grader.records.result import Result, Submission, TaskResult, marked_result, unreadable_result

if TYPE_CHECKING:
    from grader.exercise.key import Key
    from grader.tasks.examiner import Reference

MAX_OUTPUT = 4_000  # characters of what the code printed that are shown back to the student


class Grader:
    """Grades any number of submissions to one exercise. The executor is where their code runs."""

    def __init__(self, exercise: Exercise, executor: Executor, seed: int | None = None) -> None:
        self.exercise = exercise
        self.executor = executor
        self.seed = seed

    @cached_property
    def key(self) -> "Key":
        """The answer key."""
        from grader.exercise.key import Key

        return Key(self.exercise, self.seed)

    @cached_property
    def reference(self) -> "Reference":
        """The solution's side, for whichever way this exercise's files are run."""
        if self.exercise.spec.is_script:
            from grader.tasks.scripts.reference import ScriptReference

            return ScriptReference(self.key, self.executor)

        from grader.tasks.functions.reference import FunctionReference

        return FunctionReference(self.key, self.executor)

    def grade(self, submission: Submission, **extras: Any) -> Result:
        """Mark one submission. The keywords are those of `Extras`, and change no mark."""
        import numpy as np

        from grader.marking.copied import copy_remarks
        from grader.marking.loop import Marking
        from grader.submission.supplied import with_supplied
        from grader.tasks.examiner import Extras
        from grader.tasks.notices import notices_for

        wanted = Extras(**extras)
        reference = self.reference
        submission = with_supplied(submission, self.exercise.supplied)
        try:
            examiner = reference.examiner_for(submission, wanted)
        except InputError as error:
            return unreadable_result(submission, self.exercise.max_score, error)
        with np.errstate(all="ignore"):  # a learner's numbers may overflow
            tasks = Marking(examiner, self.key).results()
        for name, points in self.exercise.manual.items():
            tasks.append(TaskResult(name, "unmarked", 0.0, points))

        as_written = examiner.attempts[0]
        copies = copy_remarks(as_written.code) if wanted.copying else []
        return marked_result(
            submission,
            tasks,
            self.exercise.max_score,
            notices=[*examiner.notices(), *notices_for(as_written, tasks)],
            output=as_written.shown_output[:MAX_OUTPUT],
            stalled=any(attempt.stalled for attempt in examiner.attempts),
            for_staff=[*examiner.for_staff(), *copies],
        )
