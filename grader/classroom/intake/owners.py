"""Whose each file or folder of a download is: by an LMS's names, by plain names, or by staff's --pattern."""

import re
from pathlib import Path

from gdlab.errors import InputError
from grader.classroom.intake.canvas import canvas_owners
from grader.classroom.intake.gradescope import gradescope_owners
from grader.classroom.intake.moodle import moodle_owners
from grader.classroom.intake.names import CODE, is_paperwork
from grader.classroom.intake.student import Owner, Owners, Student
from grader.submission.items import Item

PATTERN_EXAMPLE = "For lab2_ada_answer.py, use 'lab2_(?P<student>[^_]+)_(?P<file>.+)'."


def usual_owners(items: list[Item]) -> Owners:
    """What an LMS named goes by its ids, and the rest by plain names. A stray file never joins an LMS's student."""
    from_lms = lms_owners(items)
    lms_ids = student_ids(from_lms)
    strays = {}
    for item in items:
        if item.name not in from_lms and not is_paperwork(item):
            strays[item.name] = plain_owner(item)
    numbered = [owner for owner in strays.values() if owner.student.id.isdecimal()]
    is_class_named_by_numbers = len(numbered) > len(lms_ids)

    owners = {}
    for item_name, (student, own_name, _) in strays.items():
        could_be_lms_id = student.id.isdecimal() and not is_class_named_by_numbers
        if student.id in lms_ids or could_be_lms_id:
            whole_name = f"{item_name}/" if item_name == student.id else item_name
            student = Student(whole_name)
        owners[item_name] = [Owner(student, own_name)]
    return owners | from_lms


def lms_owners(items: list[Item]) -> Owners:
    """The owners of each item that Moodle, Gradescope or Canvas named."""
    owners = moodle_owners(items) | gradescope_owners(items)
    others = [item for item in items if item.name not in owners]
    return owners | canvas_owners(others)


def student_ids(owners: Owners) -> set[str]:
    ids: set[str] = set()
    for item_owners in owners.values():
        ids.update(owner.student.id for owner in item_owners)
    return ids


def plain_owner(item: Item) -> Owner:
    """The student after whom a folder or file is named. ada.pdf is a student whose code is missing."""
    if item.listing:
        return Owner(Student(item.name), "")
    code = CODE.fullmatch(item.name)
    if code:
        return Owner(Student(code["stem"]), item.name)
    stem = Path(item.name).stem.removesuffix(".tar")
    own_name = "" if item.is_zip else item.name
    return Owner(Student(stem), own_name)


def pattern_owners(items: list[Item], pattern: str) -> Owners:
    """The owner of each item in whose name the pattern finds a student."""
    regex = compile_pattern(pattern)
    owners = {}
    for item in items:
        match = regex.search(item.name)
        if not match or not match["student"]:
            continue
        groups = match.groupdict("")
        name = groups.get("name", "")
        student = Student(groups["student"], name, source="pattern")
        own_name = item.name
        if groups.get("file") and not item.listing:
            own_name = groups["file"]
        owners[item.name] = [Owner(student, own_name)]
    if items and not owners:
        raise InputError(f"--pattern matches none of the names, such as {items[0].name}.", PATTERN_EXAMPLE)
    return owners


def compile_pattern(pattern: str) -> re.Pattern[str]:
    try:
        regex = re.compile(pattern)
    except re.error as error:
        raise InputError(f"--pattern is not a regular expression: {error}.", PATTERN_EXAMPLE) from None
    if "student" not in regex.groupindex:
        raise InputError("--pattern has no group named student.", PATTERN_EXAMPLE)
    return regex
