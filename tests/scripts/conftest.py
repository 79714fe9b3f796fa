from dataclasses import replace

import msgspec
import pytest
from lab_edits import LAB

from grader.exercise.load import find_exercise
from grader.local import local_grader
from grader.records.result import Submission


@pytest.fixture(scope="session")
def script_grader():
    """Confined, with a short time limit so that endless loops end the test soon."""
    exercise = find_exercise("housing_script")
    with local_grader(replace(exercise, spec=msgspec.structs.replace(exercise.spec, seconds=1.5)), seed=5) as grader:
        yield grader


class Marked:
    def __init__(self, result):
        self.result, self.score = result, result.score
        self.tasks = {task.name: task for task in result.tasks}
        self.statuses = {task.name: task.status for task in result.tasks}
        self.failed = {task.name: task.diagnosis.id for task in result.tasks if task.status == "failed"}


@pytest.fixture
def mark(script_grader):
    """Grade a script, by default the lab's own, with each `old` in it changed to its `new`."""

    def mark(*changes, text=LAB, name="lab.py", files=()):
        for old, new in changes:
            assert old in text
            text = text.replace(old, new)
        return Marked(script_grader.grade(Submission("someone", name, {name: text.encode(), **dict(files)})))

    return mark


@pytest.fixture
def lab_text():
    return LAB
