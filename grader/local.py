"""Grading on this machine: a Grader whose executor is a sandbox of child processes."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from grader.execute.executor import RUNNER
from grader.execute.sandbox.sandbox import Sandbox
from grader.exercise.load import Exercise
from grader.marking.grader import Grader


def sandbox_for(exercise: Exercise, confined: bool = True, private: Sequence[Path] = ()) -> Sandbox:
    """A sandbox in which neither the exercise's files nor the `private` ones can be read."""
    staff_files = [*private, exercise.folder]
    if exercise.staff:
        staff_files.append(exercise.staff)
    return Sandbox(RUNNER, confined=confined, private=staff_files)


@contextmanager
def local_grader(exercise: Exercise, seed: int | None = None, confined: bool = True) -> Iterator[Grader]:
    """A Grader with a sandbox of its own, which is closed at the end of the block."""
    with sandbox_for(exercise, confined) as sandbox:
        yield Grader(exercise, sandbox, seed)
