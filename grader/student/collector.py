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
from grader.marking.terminal import explanation, headline, wrapped
from grader.records.result import TaskResult
from grader.student.advice import notices_text
from grader.student.checker import CheckedFile, Checker
from grader.student.course import COURSE_MARKER, CourseEntry, read_entry
from grader.student.report import fault_text, printed_text, replay_command


def collect(path: Path, parent: pytest.Collector) -> "ExerciseTests | None":
    """The tests for an exercise.yaml, or for a file beside one that the command line names."""
    if not has_tests(path, parent.session):
        return None
    return ExerciseTests.from_parent(parent, path=path)


def has_tests(path: Path, session: pytest.Session) -> bool:
    folder = path.parent
    try:
        entry = read_entry(folder)
    except InputError:
        # Another tool's exercise.yaml is none of our business. One of ours that is damaged must be reported.
        in_bundle = (folder / KEY_FILE).exists()
        in_course = (folder.parent / COURSE_MARKER).exists()
        return path.name == SPEC_FILE and (in_bundle or in_course)
    if path.name != SPEC_FILE and path not in (entry.script, entry.notebook):
        return False
    is_asked_for = session.isinitpath(path) or session.isinitpath(folder)
    return is_asked_for or not is_staff_copy(entry)


def is_staff_copy(entry: CourseEntry) -> bool:
    """Whether the solution lies with it. There the starter is meant to fail, and is no part of a project's tests."""
    folder = entry.folder
    staff = staff_folder(folder / SPEC_FILE, entry.name)
    in_checkout = folder.parent.parent / "solutions" / folder.name
    return staff in (folder / "solution", in_checkout)


def for_the_report(text: str) -> str:
    """Make text safe to print. pytest would show a line that its output cannot encode as escape codes."""
    return spelled_for(sys.__stdout__, printable(text))


class ExerciseTests(pytest.File):
    """The tests of one exercise. The learner's file is graded once, for all of them."""

    def collect(self) -> list["TaskTest"]:
        try:
            spec = read_entry(self.path.parent).spec
        except InputError as error:
            message = for_the_report(str(error))
            raise self.CollectError(message) from None
        return [TaskTest.from_parent(self, name=name, order=spec.order) for name in spec.tasks]

    @cached_property
    def checked(self) -> CheckedFile | str:
        """The graded file, or text that says why it could not be graded."""
        target = self.path.parent if self.path.name == SPEC_FILE else self.path
        try:
            with Checker(target) as checker:
                checked = checker.check()
        except (InputError, OSError) as error:
            return str(error)
        except ExecutorFault as fault:
            return fault_text(fault)
        assert isinstance(checked, CheckedFile)
        if not checked.result.tasks:
            return notices_text(checked.result)
        return checked


class TaskTest(pytest.Item):
    """One task, as a test."""

    parent: ExerciseTests

    def __init__(self, *, order: int, **node: Any) -> None:
        super().__init__(**node)
        self.gdlab_order = order

    def setup(self) -> None:
        """Fail if the file could not be graded. That makes an error, which pytest keeps apart from a wrong answer."""
        checked = self.parent.checked
        if isinstance(checked, str):
            pytest.fail(for_the_report(checked), pytrace=False)

    def runtest(self) -> None:
        checked = self.parent.checked
        assert isinstance(checked, CheckedFile)
        tasks = {task.name: task for task in checked.result.tasks}
        task = tasks[self.name]
        if task.status in ("passed", "follow-through"):
            return
        text = headline(task).strip()
        if task.status in ("failed", "unjudged") and task.diagnosis:
            text = diagnosis_text(task, checked.path.parent)
            printed = printed_text(checked.result)
            self.add_report_section("call", "stdout", for_the_report(printed))
        text = for_the_report(text)

        # An optional task never affects the exit status.
        if not task.optional:
            pytest.fail(text, pytrace=False)
        elif task.status == "failed":
            pytest.xfail(text)
        else:
            pytest.skip(text)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.path.parent.name}: {self.name}"


def diagnosis_text(task: TaskResult, folder: Path) -> str:
    """A task's diagnosis in full. Its message comes first, since pytest's summary shows only one line."""
    assert task.diagnosis
    lines = [task.diagnosis.message]
    for line in explanation(task.diagnosis, in_full=True):
        if line != wrapped(task.diagnosis.message):
            lines.append(line.removeprefix("  "))
    lines.append(headline(task).strip())
    lines.append(replay_command(task, folder))
    return "\n".join(line for line in lines if line)
