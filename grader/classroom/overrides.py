"""Scores and files that staff have set. They live in a file of their own, so that they outlast a regrade."""

from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from gdlab.errors import InputError
from gdlab.yamlfile import YamlFile, suggest
from grader.intake.lms import Student
from grader.intake.students import student_called
from grader.reports.record import Adjustment, Record
from grader.reports.wording import points

TEMPLATE = """\
# Decisions that outlast a regrade. Edit this, then run `gdlab grade` again.
# Students see the score that you set, but not your reason.
version: 1
students:
#  ada:
#    tasks: {gradient: 2}        # or `score: 18`, for the total
#    reason: Right idea; agreed in office hours.
#  bo:
#    file: multivariate (1).py   # which of several files to grade
#    reason: Says this is the later one.
"""

Score = Annotated[float, Meta(ge=0)]


class Override(Struct, frozen=True, forbid_unknown_fields=True):
    reason: Annotated[str, Meta(min_length=1)]
    file: str | None = None
    tasks: dict[str, Score] = {}
    score: Score | None = None


class Overrides(Struct, forbid_unknown_fields=True):
    version: Literal[1] = 1
    students: dict[str, Override] | None = None


def read_overrides(path: Path, students: list[Student], tasks: dict[str, float]) -> dict[str, Override]:
    """By student id. A slip here would cost someone marks, so every name must be right."""
    file = YamlFile(path)
    by_id = {student.id: student for student in students}
    overrides = {}
    for who, override in (file.read(Overrides).students or {}).items():
        keys = ["students", who]
        try:
            student = by_id.get(who) or student_called(who, students)
        except InputError as error:
            raise file.error(keys, error.cause, error.remedy) from None
        if student.id in overrides:
            raise file.error(keys, f"{student.id} is listed twice.", "Merge the two entries.")
        if override.file is None and override.score is None and not override.tasks:
            raise file.error(keys, "this changes nothing.", "Add `tasks`, `score` or `file`.")
        limits = [([*keys, "score"], override.score or 0, sum(tasks.values()))]
        for task, score in override.tasks.items():
            if task not in tasks:
                raise file.error([*keys, "tasks", task], "no such task has points.", suggest(task, list(tasks)))
            limits.append(([*keys, "tasks", task], score, tasks[task]))
        for where, score, most in limits:
            if score > most:
                raise file.error(where, f"{score:g} is above the maximum.", f"Give at most {points(most)}.")
        overrides[student.id] = override
    return overrides


def apply_override(record: Record, override: Override) -> Record:
    adjustments = [
        Adjustment(task.name, task.score, override.tasks[task.name])
        for task in record.tasks
        if task.name in override.tasks
    ]
    tasks = [replace(task, score=override.tasks.get(task.name, task.score)) for task in record.tasks]
    score = round(sum(task.score for task in tasks), 6) if adjustments else record.score
    if override.score is not None:
        adjustments.append(Adjustment(None, record.score, override.score))
        score = override.score
    status = record.status if score is None else "graded"
    return replace(record, status=status, score=score, tasks=tasks, adjustments=adjustments, reason=override.reason)
