"""What the sheet adds to the submissions: real names, who handed in nothing, and whom Moodle calls late."""

import re
from collections.abc import Collection

from msgspec.structs import replace

from grader.classroom.gradebook.matching import RowFinder, RowMatch, is_own_canvas_name
from grader.classroom.gradebook.sheet import Gradebook
from grader.classroom.intake.student import Student

CANVAS_TEST_STUDENT = "Student, Test"
MOODLE_LATE = re.compile(r"\d+ \w+ late\b")  # "Submitted for grading - 2 hours 5 mins late"


def enrolled(students: dict[str, Student], sheet: Gradebook) -> tuple[dict[str, Student], set[str]]:
    """The students with what the sheet says of them, and one more for each row with no work. Also the latter's ids."""
    with_work = [student for student in students.values() if student.source != "gradebook"]
    finder = RowFinder(sheet, with_work)
    everyone = dict(students)
    taken_rows = set()
    for student in with_work:
        match = finder.match(student)
        everyone[student.id] = with_details(student, match, sheet)
        taken_rows.update(match.rows)
    if not taken_rows:  # the download is anonymous, say, and any row may be any student's
        return everyone, set()

    known = {student.other_ids[0]: student for student in students.values() if student.source == "gradebook"}
    absent = set()
    for row in range(len(sheet.rows)):
        if row not in taken_rows and sheet.name_in(row) != CANVAS_TEST_STUDENT:
            student = known.get(sheet.id_in(row)) or student_in_row(finder, row, everyone)
            everyone[student.id] = student
            absent.add(student.id)
    return everyone, absent


def with_details(student: Student, match: RowMatch, sheet: Gradebook) -> Student:
    student = replace(student, real_name="", members=())
    if not match.rows:
        return student
    row = match.rows[0]
    if match.is_group:
        student = replace(student, members=tuple(sheet.name_in(member) for member in match.rows))
    elif student.source != "canvas" or is_own_canvas_name(student, sheet, row):
        student = replace(student, real_name=sheet.name_in(row))
    else:  # a group's work, under one member's id
        student = replace(student, members=(sheet.name_in(row),))

    if student.source == sheet.system == "moodle" and "Status" in sheet.headers:
        status = sheet.rows[row][sheet.headers.index("Status")].strip()
        if status.startswith(("Submitted", "Draft")):  # in another language, nothing is assumed
            student = replace(student, late=bool(MOODLE_LATE.search(status)), flags_lateness=True)
    return student


def student_in_row(finder: RowFinder, row: int, taken_ids: Collection[str]) -> Student:
    """A student for a row that has no work, with the id that their work would have."""
    sheet = finder.sheet
    lms_id = sheet.id_in(row)
    student_id = lms_id
    if finder.has_groups:  # Moodle's bare number would pass for a group's
        student_id = sheet.id_cell(row)
    if student_id in taken_ids or not student_id:
        student_id = sheet.label(row)
    return Student(student_id, sheet.name_in(row), source="gradebook", other_ids=(lms_id,))
