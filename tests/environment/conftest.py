"""Mark one folder of files twice: as `check` does on the student's machine, and as `grade` does."""

import json
import re
import textwrap
from contextlib import ExitStack
from dataclasses import replace

import msgspec
import pytest
from helpers import ROOT

from grader.classroom.intake.answer import find_answer
from grader.classroom.intake.student import HandIn, Student
from grader.classroom.intake.wanted import wanted_by
from grader.exercise.load import find_exercise
from grader.local import local_grader
from grader.student.files import read_submission
from grader.submission.items import on_disk

SAMPLES = ROOT / "tests" / "environment" / "samples"


@pytest.fixture(scope="session")
def graders():
    """By exercise: the one that checks, and the one that grades."""
    with ExitStack() as stack:
        pairs = {}
        for name in ("multivariate", "housing_script"):
            exercise = find_exercise(name)
            exercise = replace(exercise, spec=msgspec.structs.replace(exercise.spec, seconds=5))
            pairs[name] = [stack.enter_context(local_grader(exercise, confined=confined)) for confined in (False, True)]
        yield pairs


class Marked:
    def __init__(self, result):
        self.result, self.score = result, result.score
        self.tasks = {task.name: task for task in result.tasks}
        self.failed = {task.name: task.diagnosis.id for task in result.tasks if task.status == "failed"}
        self.unjudged = {task.name: task.diagnosis.id for task in result.unjudged}
        self.notices = [(notice.line, notice.message) for notice in result.notices]


def write(folder, files):
    for name, content in files.items():
        if isinstance(content, list):  # a notebook's cells
            cells = [{"cell_type": "code", "source": cell} for cell in content]
            content = json.dumps({"nbformat": 4, "cells": cells})
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


@pytest.fixture
def mark(graders, tmp_path):
    """The first file is the answer. The two marks must agree, task by task."""

    def mark(files, exercise="multivariate"):
        folder = tmp_path / "work"
        write(folder, files)
        checker, grader = graders[exercise]
        checked = checker.grade(read_submission(folder / next(iter(files))))
        answer = find_answer(HandIn(Student("ada"), [("", on_disk(folder))]), wanted_by(grader.exercise))
        assert answer.path == next(iter(files))
        graded = grader.grade(answer.submission)
        assert [(t.status, t.score) for t in checked.tasks] == [(t.status, t.score) for t in graded.tasks]
        return Marked(graded)

    return mark


@pytest.fixture
def functions():
    """A right answer to multivariate, with some code before it and some functions' bodies changed or left out."""

    def functions(before="", **bodies):
        text = (SAMPLES / "functions.py").read_text()
        for name, body in bodies.items():
            old = re.search(rf"(def {name}\(.*\n)(?:    .*\n)+", text)
            new = old[1] + textwrap.indent(textwrap.dedent(body).strip(), "    ") + "\n" if body else ""
            text = text.replace(old[0], new)
        return textwrap.dedent(before).strip() + "\n" + text

    return functions


@pytest.fixture
def script():
    """A right answer to housing_script. `load` must set `data`, and each change is an (old, new) pair."""

    def script(load=None, *changes):
        load = load or "data = np.array([[1000,2,200], [1500,3,300], [1800,3,350], [2400,4,450], [3000,4,500]])"
        text = (SAMPLES / "script.py").read_text().replace("data = None", textwrap.dedent(load).strip())
        for old, new in changes:
            assert old in text
            text = text.replace(old, new)
        return text

    return script
