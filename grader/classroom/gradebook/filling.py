"""Decide which mark each row of the gradebook gets. Where there is any doubt the cell is left alone."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable

from msgspec import Struct
from msgspec.structs import replace

from gdlab.text import listed
from grader.classroom.gradebook.matching import RowFinder, is_own_canvas_name
from grader.classroom.gradebook.sheet import EXCUSED, NO_MARK, Gradebook
from grader.classroom.intake.student import Student
from grader.classroom.records import Concern, StudentRecord

NUMBER = re.compile(r"\d+(?:[.,](?P<decimals>\d+))?")

# By a row's id: each mark that gdlab has put in its cell, or replaced there.
MarkHistory = dict[str, list[str]]


class StudentMark(Struct, frozen=True):
    """A student's result, and the rows that it is for."""

    student: Student
    fraction: float | None  # of full marks; None if nothing may be uploaded
    is_missing: bool
    batch: str
    rows: list[int] = []
    is_group: bool = False

    @property
    def is_only_a_row(self) -> bool:
        """Whether it is for someone who has neither work nor a mark."""
        return self.is_missing and self.student.source == "gradebook"


class Upload(Struct):
    """The cells to fill, and what staff should know about those that are not filled."""

    cells: dict[int, str] = {}  # the new mark of each row that gets one
    concerns: list[Concern] = []
    notes: list[str] = []
    history: MarkHistory = {}

    def leave_out(self, mark: StudentMark, why: str) -> None:
        """Say why a mark is not uploaded, if there is a mark."""
        if mark.fraction is not None:
            name = mark.student.real_name or mark.student.name
            concern = Concern(mark.student.id, name, "not uploaded", why)
            self.concerns.append(concern)

    def note_list(self, heading: str, entries: list[str]) -> None:
        """Add a note that lists these entries, if there are any."""
        if entries:
            self.notes.append(f"{heading}: {'; '.join(entries)}.")


def plan_upload(
    sheet: Gradebook,
    records: Iterable[StudentRecord],
    kept: Collection[str],
    history: MarkHistory,
) -> Upload:
    """Decide each cell. `kept` are the students whose results come from an earlier batch."""
    upload = Upload(history=dict(history))
    marks = marks_with_rows(sheet, records, upload)
    if sheet.system == "canvas":
        marks = without_superseded_groups(sheet, marks, kept, upload)

    marks_by_row = defaultdict(list)
    for mark in marks:
        for row in mark.rows:
            marks_by_row[row].append(mark)
    for row in sorted(marks_by_row):
        chosen = choose_mark(sheet.label(row), marks_by_row[row], upload)
        if chosen:
            fill_cell(sheet, row, chosen, upload)

    note_replaced_marks(sheet, upload)
    all_rows = range(len(sheet.rows))
    unmatched = [sheet.label(row) for row in all_rows if all(mark.is_only_a_row for mark in marks_by_row[row])]
    upload.note_list("Rows of the sheet that no submission was matched to, left as they were", unmatched)
    return upload


def mark_of(record: StudentRecord) -> StudentMark:
    fraction = None
    if record.score is not None and not record.outdated:
        fraction = record.score / (record.max_score or 1)
    is_missing = record.status == "missing"
    return StudentMark(record.owner, fraction, is_missing, record.batch)


def marks_with_rows(sheet: Gradebook, records: Iterable[StudentRecord], upload: Upload) -> list[StudentMark]:
    """The mark of each student whose rows are certain. The others are noted in the upload."""
    marks = [mark_of(record) for record in records]
    finder = RowFinder(sheet, [mark.student for mark in marks])
    matched = []
    rowless = []
    for mark in marks:
        match = finder.match(mark.student)
        if match.rows:
            with_rows = replace(mark, rows=match.rows, is_group=match.is_group)
            matched.append(with_rows)
        elif match.doubt:
            upload.leave_out(mark, match.doubt)
        else:
            rowless.append(mark)

    # One student with no row has probably left the course. A whole class or a group has not.
    for mark in rowless:
        is_group = finder.has_groups and mark.student.source == "moodle"
        if is_group or not matched:
            upload.leave_out(mark, "The sheet has no row for this id or name. Is it this class's, and up to date?")
    rowless_ids = [mark.student.id for mark in rowless]
    upload.note_list("Submissions with no row in the sheet", rowless_ids)
    return matched


def without_superseded_groups(
    sheet: Gradebook,
    marks: list[StudentMark],
    kept: Collection[str],
    upload: Upload,
) -> list[StudentMark]:
    """Leave out a group's kept mark if another batch has its work too.

    Canvas gives a group's work one member's id, and a later download may give it another's.
    """
    groups = [mark for mark in marks if is_canvas_group(sheet, mark)]
    batches_by_group = defaultdict(set)
    for mark in groups:
        batches_by_group[mark.student.name].add(mark.batch)

    superseded = set()
    for mark in groups:
        group = mark.student
        if len(batches_by_group[group.name]) > 1 and group.id in kept:
            superseded.add(group.id)
            why = "Another batch has work under this group's name, with another member's id."
            upload.leave_out(mark, f"{why} Take the older result out with --remove.")
    upload.note_list(
        "Some files do not carry their student's name. For a group, only the member whose id they carry gets the mark",
        [f"{mark.student.name} is {sheet.label(mark.rows[0])}" for mark in groups],
    )
    return [mark for mark in marks if mark.student.id not in superseded]


def is_canvas_group(sheet: Gradebook, mark: StudentMark) -> bool:
    if mark.student.source != "canvas":
        return False
    return not is_own_canvas_name(mark.student, sheet, mark.rows[0])


def choose_mark(row_label: str, marks: list[StudentMark], upload: Upload) -> StudentMark | None:
    """Which of the marks for one row it gets, if any. An override for a member comes before their group's mark."""
    marks = [mark for mark in marks if not mark.is_missing]
    if not marks:
        return None
    if len(marks) == 1:
        return marks[0]

    own = [mark for mark in marks if not mark.is_group]
    if len(own) == 1 and own[0].student.source == "gradebook":
        upload.notes.append(f"{row_label} gets the mark in their own override, and not their group's.")
        return own[0]
    ids = listed([mark.student.id for mark in marks])
    for mark in marks:
        upload.leave_out(mark, f"{row_label} has several results: {ids}. Keep one; --remove takes a result out.")
    return None


def fill_cell(sheet: Gradebook, row: int, mark: StudentMark, upload: Upload) -> None:
    """Give a row its mark, unless it is excused, or someone has changed it since gdlab last filled it in."""
    old = sheet.grade_cell(row).strip()
    if mark.fraction is None or old == EXCUSED:
        return
    scaled = mark.fraction * sheet.maximum
    if mark.fraction > 1 and sheet.system == "moodle":
        scaled = sheet.maximum
        upload.notes.append(f"{sheet.label(row)} gets the maximum in the upload: Moodle skips a mark above it.")
    new = f"{scaled:.2f}".replace(".", sheet.decimal_mark)

    row_id = sheet.id_in(row)
    earlier = upload.history.get(row_id, [])
    if earlier and is_other_mark(old, [*earlier, new]):
        why = f"The sheet has {old} for {sheet.label(row)}, set since gdlab last filled it in, so it stays."
        upload.leave_out(mark, f"{why} To upload {new} instead, empty that cell and grade again.")
        return
    upload.cells[row] = new
    known = {*earlier, new}
    if is_other_mark(old, [new]):
        known.add(old)
    upload.history[row_id] = sorted(known)


def note_replaced_marks(sheet: Gradebook, upload: Upload) -> None:
    replaced = []
    for row, new in upload.cells.items():
        old = sheet.grade_cell(row)
        if is_other_mark(old, [new]):
            replaced.append(f"{sheet.label(row)} {old} -> {new}")
    upload.note_list("The upload replaces marks that are in the sheet", replaced)


def is_other_mark(cell: str, marks: list[str]) -> bool:
    """Whether a cell holds a mark that is none of these, to as many decimals as it shows.

    >>> is_other_mark("16,7", ["16.67"]), is_other_mark("17.00", ["16.67"]), is_other_mark("", ["16.67"])
    (False, True, False)
    """
    cell = cell.strip()
    if cell in NO_MARK or cell in marks:
        return False
    number = NUMBER.fullmatch(cell)
    if not number:
        return True
    decimals = len(number["decimals"] or "")
    tolerance = 0.501 * 10**-decimals
    shown = as_float(cell)
    values = [as_float(mark) for mark in marks if NUMBER.fullmatch(mark)]
    return all(abs(shown - value) > tolerance for value in values)


def as_float(cell: str) -> float:
    return float(cell.replace(",", "."))
