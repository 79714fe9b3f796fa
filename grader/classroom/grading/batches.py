"""How a later batch joins the results that are there. It adds; it never merges two people, or doubles one."""

from collections import Counter, defaultdict
from pathlib import Path

from gdlab.errors import InputError
from grader.classroom.gradebook.matching import RowFinder, words
from grader.classroom.gradebook.sheet import Gradebook
from grader.classroom.grading.student import GradingRequest
from grader.classroom.intake.lms import IdSource, Student
from grader.classroom.intake.students import folded
from grader.classroom.records import Concern, StudentRecord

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
    if earlier == "gradebook":
        return later in ("canvas", "moodle")
    if earlier == "unknown":
        return later not in ("canvas", "moodle")
    return earlier == later


def require_one_kind_of_id(earlier: list[Student], batch: list[Student], sheet: Gradebook | None, out: Path) -> None:
    """Refuse a batch that names its students in another way, unless the sheet shows that they are all new."""
    earlier = [student for student in earlier if student.source != "gradebook"]
    if not earlier:
        return
    [(usual, _)] = Counter(student.source for student in earlier).most_common(1)
    if any(share_ids(usual, student.source) for student in batch):
        return
    known = {(student.id, student.source) for student in earlier}
    newcomers = [student for student in batch if (student.id, student.source) not in known]
    if not newcomers or (sheet and have_separate_rows(sheet, earlier, newcomers)):
        return
    rename = HOW_TO_NAME.get(usual, "Download the whole class in that way again")
    raise InputError(
        f"The students in {out} go by {NAMED_BY[usual]}, and these by {NAMED_BY[newcomers[0].source]}. "
        "gdlab cannot tell which are the same people.",
        f"{rename}, or give this batch its own --out. If it is the whole class, add --remove-absent.",
    )


def have_separate_rows(sheet: Gradebook, earlier: list[Student], newcomers: list[Student]) -> bool:
    finder = RowFinder(sheet, earlier + newcomers)
    matches = [finder.match(student) for student in earlier + newcomers]
    if any(match.doubt for match in matches) or not all(match.rows for match in matches[len(earlier) :]):
        return False
    # An LMS's student with no row has left the course. Anyone else with none might be one of the newcomers.
    if any(not match.rows and student.source != sheet.system for student, match in zip(earlier, matches)):
        return False
    rows = [row for match in matches for row in match.rows]
    return len(rows) == len(set(rows))


def namesakes(kept: list[Student], newcomers: list[Student]) -> list[Concern]:
    """Moodle gives one person another number in another assignment, and Canvas may give a group another member's."""
    kept_by_name = defaultdict(list)
    for student in kept:
        kept_by_name[folded(student.name)].append(student.id)
    concerns = []
    for student in newcomers:
        ids = kept_by_name[folded(student.name)]
        if student.name and len(ids) == 1:  # under blind marking, everyone has one name
            why = f"{ids[0]}, of an earlier batch, has the same name. If they are one, add --remove {ids[0]}."
            concerns.append(Concern(student.id, student.name, "namesake", why))
    return concerns


def why_not_taken(work: GradingRequest, earlier: StudentRecord, may_replace: bool) -> str:
    """Why this hand-in must not replace the result under its id, or "" if it may."""
    remedy = f"To replace that result with this hand-in, add --remove {earlier.student}."
    if may_be_someone_else(work, earlier):
        cause = f"The result under this id is that of {earlier.name or 'a student'}, who may be someone else."
        if earlier.reason:
            return f"{cause} If not, delete their override for one run. {remedy}"
        return "" if may_replace else f"{cause} {remedy}"
    if may_replace or work.batch == earlier.batch or work.sha256 == earlier.work_sha256:
        return ""
    if work.sha256 in earlier.replaced_work:
        return f"This is work that a later hand-in, in {earlier.batch}, has replaced. The later one stands. {remedy}"
    if work.answer.status == "missing" and earlier.tasks:
        return f"This batch has no code from them, so the result of an earlier batch stands. {remedy}"
    return ""


def may_be_someone_else(work: GradingRequest, earlier: StudentRecord) -> bool:
    student = work.student
    has_same_name = folded(student.name) == folded(earlier.name)
    has_same_file = bool(earlier.sha256) and earlier.sha256 == work.file_sha256
    if has_same_file or (has_same_name and student.name):  # the name may be new: blind marking has ended, say
        return False
    if student.source == "moodle" and earlier.name:  # a group's number may also be a participant's
        return words(student.name) != words(earlier.name)
    return not share_ids(earlier.source, student.source)
