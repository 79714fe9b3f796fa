"""Check that a later batch's ids mean the same as those in the results, so that no one is merged or doubled."""

from collections import Counter, defaultdict
from pathlib import Path

from gdlab.errors import InputError
from grader.classroom.gradebook.matching import RowFinder
from grader.classroom.gradebook.sheet import Gradebook
from grader.classroom.intake.student import IdSource, Student, folded
from grader.classroom.records import Concern

NAMED_BY: dict[IdSource, str] = {
    "files": "the names of their files",
    "pattern": "--pattern",
    "canvas": "Canvas's ids",
    "anonymous": "Canvas's anonymous ids",
    "moodle": "Moodle's numbers",
    "gradescope": "Gradescope's ids",
    "gradebook": "the gradebook's ids",
    "unknown": "ids that are neither Canvas's nor Moodle's",
}
HOW_TO_NAME: dict[IdSource, str] = {
    "files": "Name each file or folder by the student's id in grades.csv",
    "unknown": "Name each file or folder by the student's id in grades.csv",
    "pattern": "Give --pattern again",
    "canvas": "Name each file as Canvas does, NAME_ID_0_FILE with the student's Canvas ID",
    "moodle": "Put each student's files in a folder named as Moodle does, NAME_NUMBER_assignsubmission_file",
}


def share_ids(earlier: IdSource, later: IdSource) -> bool:
    """Whether an id means the same in both."""
    is_from_lms = later in ("canvas", "moodle")
    if earlier == "gradebook":
        return is_from_lms
    if earlier == "unknown":
        return not is_from_lms
    return earlier == later


def require_one_kind_of_id(earlier: list[Student], batch: list[Student], sheet: Gradebook | None, out: Path) -> None:
    """Refuse a batch that names its students in another way, unless the sheet shows that they are all new.

    `earlier` are the students whose work is in the results.
    """
    if not earlier:
        return
    sources = Counter(student.source for student in earlier)
    [(usual, _)] = sources.most_common(1)
    if any(share_ids(usual, student.source) for student in batch):
        return
    known = {(student.id, student.source) for student in earlier}
    newcomers = [student for student in batch if (student.id, student.source) not in known]
    if not newcomers:
        return
    if sheet and have_separate_rows(sheet, earlier, newcomers):
        return
    rename = HOW_TO_NAME.get(usual, "Download the whole class in that way again")
    raise InputError(
        f"The students in {out} go by {NAMED_BY[usual]}, and these by {NAMED_BY[newcomers[0].source]}. "
        "gdlab cannot tell which are the same people.",
        f"{rename}, or give this batch its own --out. If it is the whole class, add --remove-absent.",
    )


def have_separate_rows(sheet: Gradebook, earlier: list[Student], newcomers: list[Student]) -> bool:
    """Whether the sheet shows for certain that no two of these students are one person."""
    finder = RowFinder(sheet, earlier + newcomers)
    rows = []
    for student in earlier:
        match = finder.match(student)
        # An LMS's student with no row has left the course. Anyone else with none might be one of the newcomers.
        has_left = student.source == sheet.system and not match.doubt
        if not match.rows and not has_left:
            return False
        rows += match.rows
    for student in newcomers:
        match = finder.match(student)
        if not match.rows:
            return False
        rows += match.rows
    return len(rows) == len(set(rows))


def namesakes(kept: list[Student], newcomers: list[Student]) -> list[Concern]:
    """A concern for each new student who has the name of a kept one, and so may be the same person.

    Moodle gives one person another number in another assignment, and Canvas may give a group another member's.
    """
    kept_by_name = defaultdict(list)
    for student in kept:
        kept_by_name[folded(student.name)].append(student.id)
    concerns = []
    for student in newcomers:
        ids = kept_by_name[folded(student.name)]
        if student.name and len(ids) == 1:  # under blind marking, everyone has one name
            why = f"{ids[0]}, of an earlier batch, has the same name. If they are one, add --remove {ids[0]}."
            concern = Concern(student.id, student.name, "namesake", why)
            concerns.append(concern)
    return concerns
