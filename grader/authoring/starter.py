"""The starter that students get: the solution, with a TODO in place of each marked part."""

from pathlib import Path

from gdlab.errors import InputError
from gdlab.text import decode
from grader.authoring.markers import gaps
from grader.exercise.load import COURSE, Exercise
from grader.exercise.solution import Solution


def solution_of(exercise: Exercise) -> Solution:
    """The exercise's solution. A student's bundle has none, and is refused."""
    if not exercise.solution:
        raise InputError(
            f"{exercise.folder} has no solution/{exercise.file}.",
            "Work on the staff's copy of the exercise, or make one with `gdlab new`.",
        )
    return exercise.solution


def starter_of(exercise: Exercise) -> str:
    """The text that the exercise's starter should have."""
    solution = solution_of(exercise)
    return starter_text(solution, only_comments=exercise.spec.is_script)


def starter_text(solution: Solution, only_comments: bool = False) -> str:
    r"""The solution with a TODO and a placeholder in each gap.

    With `only_comments`, a TODO at the top level stands alone: a whole script's names are the learner's to choose.

    >>> print(starter_text(Solution("alpha = 0.1  # SOLUTION: choose a rate", Path("lab.py"))))
    # TODO: choose a rate
    alpha = ...
    """
    lines = list(solution.lines)
    for gap in reversed(gaps(solution)):
        todo = f"# TODO: {gap.prompt}" if gap.prompt else "# TODO"
        new_lines = [gap.indent + todo]
        if gap.indent or not only_comments:
            new_lines.append(gap.indent + gap.placeholder)
        lines[gap.first - 1 : gap.last] = new_lines
    return "\n".join(lines)


def starter_path(exercise: Exercise) -> Path:
    return exercise.folder / exercise.file


def starter_in_step(exercise: Exercise) -> bool:
    """Whether the starter on disk is what the markers give, whatever its line ends."""
    expected = starter_of(exercise)
    path = starter_path(exercise)
    if not path.is_file():
        return False
    actual = decode(path.read_bytes())
    return actual.rstrip().splitlines() == expected.rstrip().splitlines()


def write_starter(exercise: Exercise) -> None:
    """Replace the starter on disk, unless it is a student's."""
    is_original = exercise.folder.is_relative_to(COURSE / "exercises")
    if exercise.built_in and not is_original:
        raise InputError(
            f"{exercise.folder} is a student's copy, and {exercise.file} may hold their work.",
            f"For a copy of your own to change, use `gdlab new DIR --from {exercise.name}`.",
        )
    text = starter_of(exercise)
    starter_path(exercise).write_bytes(text.encode())
