import textwrap
from contextlib import ExitStack

import pytest

from grader.exercise.load import find_exercise
from grader.local import local_grader
from grader.marking.terminal import result_text
from grader.records.result import Submission


class Graded:
    def __init__(self, result):
        self.result = result
        self.score = result.score
        self.tasks = {task.name: task for task in result.tasks}
        self.statuses = [task.status for task in result.tasks]
        self.text = " ".join(result_text(result).split())

    def diagnosis(self, name):
        return self.tasks[name].diagnosis


@pytest.fixture
def write_exercise(tmp_path):
    """Write an exercise called `lab`. `files` are further ones, by path."""

    def write(spec, solution, files=()):
        folder = tmp_path / "lab"
        texts = {"exercise.yaml": "name: lab\n" + textwrap.dedent(spec), "solution/lab.py": solution, **dict(files)}
        for name, text in texts.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(textwrap.dedent(text).lstrip("\n"), "utf-8")
        return folder

    return write


@pytest.fixture
def grader_of():
    """For an exercise's folder: a function that grades some code, with some files beside it."""
    with ExitStack() as stack:

        def grader_of(folder):
            exercise = find_exercise(folder)
            grader = stack.enter_context(local_grader(exercise))

            def grade(code, files=(), **extras):
                texts = {exercise.file: textwrap.dedent(code), **dict(files)}
                contents = {name: text.encode() for name, text in texts.items()}
                return Graded(grader.grade(Submission("ada", exercise.file, contents), **extras))

            return grade

        yield grader_of
