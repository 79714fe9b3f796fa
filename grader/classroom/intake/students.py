"""A folder or an LMS download -> who handed in what. Only the top level is read here."""

import os
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from gdlab.errors import InputError
from grader.classroom.intake.canvas import canvas_claims
from grader.classroom.intake.lms import Claim, Student, gradescope_claims, moodle_claims
from grader.submission.items import Item, label, on_disk
from grader.submission.paths import COPY_MARK

STATE_FILE = "gdlab-state.db"  # marks a folder of gdlab's own results
MAX_WRAPPERS = 3  # folders or zips that hold nothing but the class

CODE = re.compile(r"(?P<stem>.+?)(?P<suffix>\.py|\.ipynb)(\.txt|\.json)?", re.IGNORECASE)
PAPERWORK = re.compile(r".*\.(csv|tsv|xlsx?|json|ya?ml|toml|md|log)|(readme|index|requirements)\b.*", re.I)


class HandIn(Struct):
    student: Student
    items: list[tuple[str, Item]]  # each under the student's own name for it: "" for their whole folder


class Intake(Struct):
    hand_ins: list[HandIn]
    skipped: list[str]  # what belongs to nobody


def find_students(submissions: Path, file: str, pattern: str | None = None, out: Path | None = None) -> Intake:
    """Sort the top level of `submissions` by student. `file` is the name they were asked to use."""
    if not submissions.exists():
        raise InputError(f"There is no {submissions}.", "Give a folder of submissions, or the LMS's zip.")
    root = on_disk(submissions.resolve())
    items = root.children() if root.has_children else [root]
    items = [item for item in items if not (out and is_results(item, out.resolve()))]
    earlier_results = [item.name for item in items if holds_results(item)]
    items = [item for item in items if item.name not in earlier_results]
    inside = class_inside(items, Path(file).stem, root.is_zip)
    items = inside or download_among_strays(items) or items
    claims = pattern_claims(items, pattern) if pattern else usual_claims(items)

    hand_ins: dict[str, HandIn] = {}
    for item in items:
        for student, name in claims.get(item.name, []):
            hand_ins.setdefault(student.id, HandIn(student, [])).items.append((name, item))
    if not hand_ins:
        raise InputError(
            f"{submissions} holds no submissions.", "It should hold a file, folder or zip for each student."
        )
    skipped = [item.name for item in items if item.name not in claims]
    return Intake([hand_ins[student] for student in sorted(hand_ins)], earlier_results + skipped)


def is_results(item: Item, out: Path) -> bool:
    """Whether this is the folder for the results, or one that was made only to hold it."""
    if item.path in out.parents:
        return all(is_results(child, out) for child in item.children())
    if item.path != out or not item.listing:
        return False
    if not holds_results(item) and any(CODE.fullmatch(child.name) for child in item.children()):
        raise InputError(f"{out} looks like a student's folder.", "Give --out a folder of its own.")
    return True


def holds_results(item: Item) -> bool:
    return bool(item.path and os.path.exists(item.path / STATE_FILE))


def class_inside(items: list[Item], stem: str, zipped: bool, depth: int = 0) -> list[Item] | None:
    """The students inside a lone folder or zip, unless that is itself the only student.

    A zip given as the submissions is more surely a class than a folder is, so it needs less evidence.
    """
    lone = [item for item in items if not is_paperwork(item)]
    if len(lone) != 1 or not lone[0].has_children or depth == MAX_WRAPPERS or lms_claims(items):
        return None
    try:
        inside = lone[0].children()
        if lms_claims(inside):
            return inside
        stems = [own_stem(found["stem"]) for item in inside if (found := CODE.fullmatch(item.name))]
        if stem.casefold() in stems:
            return None
        folders = sum(holds_answer(item, "" if zipped else stem) for item in inside)
    except InputError:
        return None
    if folders > 1 or len(set(stems)) > (1 if zipped else 2):
        return inside
    return class_inside(inside, stem, zipped, depth + 1)


def download_among_strays(items: list[Item]) -> list[Item] | None:
    """Open the only folder or zip if it is an LMS's download of a class, and keep the loose files beside it."""
    containers = [item for item in items if item.has_children]
    if len(containers) != 1 or lms_claims(items):
        return None
    try:
        inside = containers[0].children()
        owners = {student.id for claims in lms_claims(inside).values() for student, _ in claims}
    except InputError:
        return None
    if len(owners) < 2:
        return None
    return inside + [item for item in items if not item.has_children]


def holds_answer(item: Item, stem: str) -> bool:
    if not item.listing:
        return item.is_zip
    return any(
        child.has_children or (CODE.fullmatch(child.name) and stem.casefold() in child.name.casefold())
        for child in item.children()
    )


def own_stem(stem: str) -> str:
    """
    >>> own_stem("Multivariate (1)-2")
    'multivariate'
    """
    return COPY_MARK.sub("", stem).casefold()


def is_paperwork(item: Item) -> bool:
    return not item.has_children and not CODE.fullmatch(item.name) and bool(PAPERWORK.fullmatch(item.name))


def usual_claims(items: list[Item]) -> dict[str, list[Claim]]:
    """What an LMS named goes by its ids. A stray file beside it never joins one of its students."""
    from_lms = lms_claims(items)
    lms_ids = {student.id for claims in from_lms.values() for student, _ in claims}
    strays = [item for item in items if item.name not in from_lms]
    plain = plain_claims(strays)
    numbered = [claims for claims in plain.values() if claims[0][0].id.isdecimal()]
    numbers_are_strays = len(numbered) <= len(lms_ids)  # or else the class is named by numbers
    for item in strays:
        for student, name in plain.get(item.name, []):
            if student.id in lms_ids or (student.id.isdecimal() and numbers_are_strays):
                whole_name = f"{item.name}/" if item.name == student.id else item.name
                plain[item.name] = [(replace(student, id=whole_name), name)]
    return plain | from_lms


def lms_claims(items: list[Item]) -> dict[str, list[Claim]]:
    """The owners of each item that an LMS named, by the item's name."""
    claims = moodle_claims(items) | gradescope_claims(items)
    return claims | canvas_claims([item for item in items if item.name not in claims])


def plain_claims(items: list[Item]) -> dict[str, list[Claim]]:
    """A folder is named after its student, and so is a file. ada.pdf is a student whose code is missing."""
    claims = {}
    for item in items:
        if item.listing:
            claims[item.name] = [(Student(item.name), "")]
        elif not is_paperwork(item):
            code = CODE.fullmatch(item.name)
            stem = code["stem"] if code else Path(item.name).stem.removesuffix(".tar")
            claims[item.name] = [(Student(stem), "" if item.is_zip else item.name)]
    return claims


def pattern_claims(items: list[Item], pattern: str) -> dict[str, list[Claim]]:
    example = "For lab2_ada_answer.py, use 'lab2_(?P<student>[^_]+)_(?P<file>.+)'."
    try:
        regex = re.compile(pattern)
    except re.error as error:
        raise InputError(f"--pattern is not a regular expression: {error}.", example) from None
    if "student" not in regex.groupindex:
        raise InputError("--pattern has no group named student.", example)
    claims = {}
    for item in items:
        if (found := regex.search(item.name)) and found["student"]:
            groups = found.groupdict("")
            name = item.name if item.listing else groups.get("file") or item.name
            student = Student(groups["student"], groups.get("name", ""), source="pattern")
            claims[item.name] = [(student, name)]
    if items and not claims:
        raise InputError(f"--pattern matches none of the names, such as {items[0].name}.", example)
    return claims


def students_called(wanted: str, students: Iterable[Student]) -> list[Student]:
    """The student with this id or, failing that, those with this name."""
    students = list(students)
    same_id = [student for student in students if student.id == label(wanted)]
    return same_id or [each for each in students if folded(wanted) in (folded(each.id), folded(each.name))]


def student_called(wanted: str, students: Iterable[Student], where: str = "the submissions") -> Student:
    """The one student with this id or name. No near miss is offered: it would be someone else."""
    matches = students_called(wanted, students)
    if len(matches) > 1:
        ids = ", ".join(student.id for student in matches[:10])
        raise InputError(f"Several students are called {wanted}.", f"Use one of their ids: {ids}.")
    if not matches:
        raise InputError(f"There is no student {wanted} in {where}.", "Write the id or name as grades.csv has it.")
    return matches[0]


def folded(name: str) -> str:
    """A name, however its capitals and accents were typed."""
    return unicodedata.normalize("NFC", name).casefold().strip()
