"""How much of a solution anyone can read in gdlab itself."""

from pathlib import Path

from gdlab.text import counted, decode
from grader.authoring.folders import TEMPLATES
from grader.authoring.starter import gaps, solution_of
from grader.exercise import COURSE, Exercise
from grader.solution import Solution

ADVICE = "If the marks count, set other tasks: `gdlab new DIR --from EXERCISE` makes a copy to change."


def public_warning(exercise: Exercise) -> str | None:
    if exercise.built_in:
        return f"The solution of {exercise.name} is public: it ships with gdlab. {ADVICE}"
    paths = [*COURSE.glob("solutions/*/*.py"), TEMPLATES / "solution.py.txt"]
    public = {answer for path in paths for answer in answers(read(path))}
    mine = answers(solution_of(exercise))
    if same := sum(answer in public for answer in mine):
        return (
            f"Still public: {same} of {counted(len(mine), 'marked answer')}, unchanged from those that ship with gdlab."
        )
    return None


def read(path: Path) -> Solution:
    return Solution(decode(path.read_bytes()), path)


def answers(solution: Solution) -> list[str]:
    """The code in each gap, less comments and spacing."""
    blocks = (solution.lines[gap.first - 1 : gap.last] for gap in gaps(solution))
    return ["".join(word for line in block for word in line.partition("#")[0].split()) for block in blocks]
