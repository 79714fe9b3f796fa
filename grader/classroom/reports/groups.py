"""Gather the students who fail a task in the same way, whether or not the exercise lists that mistake."""

from collections.abc import Iterable

from msgspec import Struct

from grader.classroom.records import StudentRecord
from grader.records.result import Diagnosis

# The general kinds of diagnosis whose ids do not explain themselves.
PLAIN_WORDS = {
    "changed-argument": "changes its argument",
    "check": "fails the check",
    "constant": "ignores its inputs",
    "entry": "wrong values",
    "exception": "raises an error",
    "factor": "off by a factor",
    "fails-in-use": "fails where it is used",
    "forbidden": "uses what is forbidden",
    "formula": "wrong formula",
    "ignored-argument": "ignores an argument",
    "late": "goes wrong in a long run",
    "length": "wrong length",
    "nan": "not a number",
    "nested": "defined inside another function",
    "not-code": "written in a text cell",
    "offset": "off by a constant",
    "permutation": "in the wrong order",
    "rate": "wrong learning rate",
    "returns": "returns the wrong number of values",
    "rounding": "rounded",
    "shape": "wrong shape",
    "shift": "shifted by one place",
    "sign": "wrong sign",
    "special-case": "fits only the visible cases",
    "start": "wrong starting point",
    "state": "keeps state between calls",
    "steps": "wrong steps",
    "structure": "wrong contents",
    "text": "wrong text",
    "timeout": "runs out of time",
    "todo": "not started",
    "transform": "a function of the right value",
    "truncation": "cut to whole numbers",
    "type": "wrong type",
    "undefined": "not defined",
    "updates": "wrong number of updates",
}


class Group(Struct):
    """Students whose code for one task behaves alike."""

    id: str
    task: str
    example: str  # a student; one whose line was found, if any was
    diagnosis: Diagnosis  # theirs
    students: list[str]

    @property
    def title(self) -> str:
        return title_of(self.diagnosis)


def title_of(diagnosis: Diagnosis) -> str:
    """A mistake in a few words. A known one has the name that staff gave it."""
    if diagnosis.known:
        return diagnosis.id
    return PLAIN_WORDS.get(diagnosis.id, diagnosis.id.replace("-", " "))


def add_to_groups(groups: dict[str, Group], record: StudentRecord) -> None:
    ids = record.groups
    for task in record.tasks:
        if task.name not in ids or task.diagnosis is None:
            continue
        group_id = ids[task.name]
        group = groups.setdefault(group_id, Group(group_id, task.name, record.student, task.diagnosis, []))
        group.students.append(record.student)
        if task.diagnosis.fix and not group.diagnosis.fix:
            group.example = record.student
            group.diagnosis = task.diagnosis


def largest_first(groups: Iterable[Group]) -> list[Group]:
    """Of two groups of one size, a known mistake comes first."""
    return sorted(groups, key=lambda group: (-len(group.students), not group.diagnosis.known, group.title, group.task))
