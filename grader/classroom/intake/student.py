"""A student, what they handed in, and how staff find one by id or name."""

import unicodedata
from collections.abc import Iterable
from datetime import datetime
from typing import Literal, NamedTuple

from msgspec import Struct

from gdlab.errors import InputError
from grader.submission.items import Item, label

# Where an id comes from. Equal ids from two sources need not be one person.
IdSource = Literal[
    "files",  # the name of a file or folder
    "pattern",  # what --pattern found in such a name
    "canvas",
    "anonymous",  # Canvas's stand-in for a user id, under anonymous grading
    "moodle",  # a participant's number or a group's: the download does not say which
    "gradescope",
    "gradebook",  # a row of the sheet, for a student with no file
    "unknown",  # a results folder of version 1 did not record it
]


class Student(Struct, frozen=True):
    """A person or a group that gets one result."""

    id: str
    name: str = ""
    late: bool = False
    moodle_prefix: str = ""  # how Moodle wants this student's feedback named
    source: IdSource = "files"
    other_ids: tuple[str, ...] = ()  # Gradescope's email, what else a Canvas file name could mean, or a row's id
    flags_lateness: bool = False  # whether the LMS says who is late, so that `late` means something when false
    submitted: datetime | None = None  # only where the LMS gives it
    team: str = ""  # the same for those who get a result each, for one piece of work
    real_name: str = ""  # as the sheet has it
    members: tuple[str, ...] = ()  # of a group: the names in the rows that get its mark


class HandIn(Struct):
    """Every file, folder and zip that one student handed in."""

    student: Student
    items: list[tuple[str, Item]]  # each under the student's own name for it: "" for their whole folder
    attachments: dict[str, str] = {}  # Canvas's id for each, by that name


class Owner(NamedTuple):
    """Whose a file or folder of the download is, and what they called it."""

    student: Student
    own_name: str  # "" for a folder that holds all their work
    attachment: str = ""  # Canvas's id for the file


# By the name of a file or folder in the download. A group's folder has several owners.
Owners = dict[str, list[Owner]]


def folded(name: str) -> str:
    """A name in a form that is the same however its capitals and accents were typed."""
    composed = unicodedata.normalize("NFC", name)
    return composed.casefold().strip()


def students_called(who: str, students: Iterable[Student]) -> list[Student]:
    """The student with exactly this id or, failing that, those with this id or name in any capitals."""
    exact_id = label(who)
    folded_who = folded(who)
    exact = []
    alike = []
    for student in students:
        if student.id == exact_id:
            exact.append(student)
        elif folded_who in (folded(student.id), folded(student.name), folded(student.real_name)):
            alike.append(student)
    return exact or alike


def student_called(who: str, students: Iterable[Student], where: str = "the submissions") -> Student:
    """The one student with this id or name. No near miss is offered: it would be someone else."""
    matches = students_called(who, students)
    if len(matches) > 1:
        ids = ", ".join(student.id for student in matches[:10])
        raise InputError(f"Several students are called {who}.", f"Use one of their ids: {ids}.")
    if not matches:
        raise InputError(f"There is no student {who} in {where}.", "Write the id or name as grades.csv has it.")
    return matches[0]
