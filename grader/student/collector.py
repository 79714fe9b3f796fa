"""An exercise as pytest's tests: one per task, with the diagnosis as the failure text."""

import sys
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from gdlab.errors import InputError
from gdlab.text import printable, spelled_for
from grader.execute.executor import ExecutorFault
from grader.exercise.load import KEY_FILE, SPEC_FILE, staff_folder
from grader.marking.terminal import explanation, headline
from grader.student.checker import Check, Checker
from grader.student.course import MARKER, Lesson, read_lesson
from grader.student.report import fault_text, printed_text, replay_command


def collect(path: Path, parent: pytest.Collector) -> "ExerciseTests | None":
    """`path` is an exercise.yaml, or a file beside one that the command line names."""
    folder = path.parent
    try:
        lesson = read_lesson(folder)
    except InputError:
        # Another tool's exercise.yaml is none of our business. One of ours that is damaged must be reported.
        is_ours = path.name == SPEC_FILE and ((folder / KEY_FILE).exists() or (folder.parent / MARKER).exists())
        return ExerciseTests.from_parent(parent, path=path) if is_ours else None
    if path.name != SPEC_FILE and path not in (lesson.script, lesson.notebook):
        return None
    asked_for = parent.session.isinitpath(path) or parent.session.isinitpath(folder)
    return ExerciseTests.from_parent(parent, path=path) if asked_for or not is_the_original(lesson) else None


def is_the_original(lesson: Lesson) -> bool:
    """Beside its solution, a starter is meant to fail, and is no part of that project's own tests."""
    staff = staff_folder(lesson.folder / SPEC_FILE, lesson.name)
    return staff in (lesson.folder / "solution", lesson.folder.parent.parent / "solutions" / lesson.folder.name)


def for_the_report(text: str) -> str:
    """Safe to print. pytest would show a line that its output cannot encode as escape codes."""
    return spelled_for(sys.__stdout__, printable(text))


class ExerciseTests(pytest.File):
    def collect(self) -> list["TaskTest"]:
        try:
            spec = read_lesson(self.path.parent).spec
        except InputError as error:
            raise self.CollectError(for_the_report(str(error))) from None
        return [TaskTest.from_parent(self, name=name, order=spec.order) for name in spec.tasks]

    @cached_property
    def outcome(self) -> Check | str:
        """The file is graded once, for all its tasks. Text says why it could not be."""
        try:
            with Checker(self.path.parent if self.path.name == SPEC_FILE else self.path) as checker:
                found = checker.check()
        except (InputError, OSError) as error:
            return str(error)
        except ExecutorFault as fault:
            return fault_text(fault)
        assert isinstance(found, Check)
        return found if found.result.tasks else " ".join(notice.message for notice in found.result.notices)


class TaskTest(pytest.Item):
    parent: ExerciseTests

    def __init__(self, *, order: int, **node: Any) -> None:
        super().__init__(**node)
        self.gdlab_order = order

    def setup(self) -> None:
        """Failing here makes an error, which pytest keeps apart from a wrong answer."""
        if isinstance(self.parent.outcome, str):
            pytest.fail(for_the_report(self.parent.outcome), pytrace=False)

    def runtest(self) -> None:
        check = self.parent.outcome
        assert isinstance(check, Check)
        task = next(task for task in check.result.tasks if task.name == self.name)
        if task.status in ("passed", "follow-through"):
            return
        lines = [headline(task).strip()]
        if task.status in ("failed", "unjudged") and task.diagnosis:
            story = [line.removeprefix("  ") for line in explanation(task.diagnosis, in_full=True)]
            lines = [task.diagnosis.message, *story[1:], *lines, replay_command(task, check.path.parent)]
            self.add_report_section("call", "stdout", for_the_report(printed_text(check.result)))
        text = for_the_report("\n".join(filter(None, lines)))
        if task.optional:  # it never affects the exit status
            (pytest.xfail if task.status == "failed" else pytest.skip)(text)
        pytest.fail(text, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.path.parent.name}: {self.name}"
