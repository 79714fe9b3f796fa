"""What goes back to Canvas or Moodle: the sheet with its marks filled in, and Moodle's feedback zip."""

import csv
import re
import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from gdlab.text import counted
from grader.classroom.gradebook.matching import RowFinder, is_own_canvas_name
from grader.classroom.gradebook.sheet import EXCUSED, NO_MARK, Gradebook, Row
from grader.classroom.intake.lms import Student
from grader.classroom.records import Concern, StudentRecord
from grader.records.wording import listed

# By a row's id: each mark that gdlab has put in its cell, or replaced there.
History = dict[str, list[str]]


class Mark(Struct, frozen=True):
    """A student's result, and the rows that it is for."""

    student: Student
    fraction: float | None  # of full marks; None if nothing may be uploaded
    is_missing: bool
    batch: str
    rows: list[int] = []
    is_group: bool = False


class Upload(Struct):
    cells: dict[int, str] = {}  # the new mark of each row that gets one
    concerns: list[Concern] = []
    notes: list[str] = []
    history: History = {}

    def leave_out(self, mark: Mark, why: str) -> None:
        if mark.fraction is not None:
            self.concerns.append(Concern(mark.student.id, mark.student.name, "not uploaded", why))


def plan_upload(sheet: Gradebook, records: Iterable[StudentRecord], kept: Collection[str], history: History) -> Upload:
    """Decide each cell. Where there is any doubt the cell is left alone, and the cause is named."""
    upload = Upload(history=dict(history))
    marks = find_rows(sheet, records, upload)
    if sheet.system == "canvas":
        marks = without_superseded_groups(sheet, marks, kept, upload)
    claims: dict[int, list[Mark]] = defaultdict(list)
    for mark in marks:
        for row in mark.rows:
            claims[row].append(mark)
    for row in sorted(claims):
        if owner := sole_owner(sheet.label(sheet.rows[row]), claims[row], upload):
            fill_cell(sheet, row, owner, upload)

    replaced = [
        f"{sheet.label(sheet.rows[row])} {sheet.rows[row][sheet.grade]} -> {cell}"
        for row, cell in upload.cells.items()
        if is_other_mark(sheet.rows[row][sheet.grade], [cell])
    ]
    unclaimed = [sheet.label(row) for number, row in enumerate(sheet.rows) if number not in claims]
    upload.notes += note("The upload replaces marks that are in the sheet", replaced)
    upload.notes += note("Rows of the sheet that no submission was matched to, left as they were", unclaimed)
    return upload


def note(what: str, who: list[str]) -> list[str]:
    return [f"{what}: {'; '.join(who)}."] if who else []


def find_rows(sheet: Gradebook, records: Iterable[StudentRecord], upload: Upload) -> list[Mark]:
    unmatched = [Mark(each.owner, uploadable_fraction(each), each.status == "missing", each.batch) for each in records]
    finder = RowFinder(sheet, [mark.student for mark in unmatched])
    marks, rowless = [], []
    for mark in unmatched:
        match = finder.match(mark.student)
        if match.rows:
            marks.append(replace(mark, rows=match.rows, is_group=match.is_group))
        elif match.doubt:
            upload.leave_out(mark, match.doubt)
        else:
            rowless.append(mark)
    for mark in rowless:
        if not marks or (finder.has_groups and mark.student.source == "moodle"):
            upload.leave_out(mark, "The sheet has no row for this id or name. Is it this class's, and up to date?")
    upload.notes += note("Submissions with no row in the sheet", [mark.student.id for mark in rowless])
    return marks


def uploadable_fraction(record: StudentRecord) -> float | None:
    if record.score is None or record.outdated:
        return None
    return record.score / (record.max_score or 1)


def without_superseded_groups(sheet: Gradebook, marks: list[Mark], kept: Collection[str], upload: Upload) -> list[Mark]:
    """Canvas gives a group's work one member's id, and a later download may give it another's."""
    from_canvas = [mark for mark in marks if mark.student.source == "canvas"]
    groups = [mark for mark in from_canvas if not is_own_canvas_name(mark.student, sheet, mark.rows[0])]
    batches = defaultdict(set)
    for mark in groups:
        batches[mark.student.name].add(mark.batch)
    superseded = set()
    for mark in groups:
        if len(batches[mark.student.name]) > 1 and mark.student.id in kept:
            superseded.add(mark.student.id)
            why = "Another batch has work under this group's name, with another member's id."
            upload.leave_out(mark, f"{why} Take the older result out with --remove.")
    upload.notes += note(
        "Some files do not carry their student's name. For a group, only the member whose id they carry gets the mark",
        [f"{mark.student.name} is {sheet.label(sheet.rows[mark.rows[0]])}" for mark in groups],
    )
    return [mark for mark in marks if mark.student.id not in superseded]


def sole_owner(label: str, claims: list[Mark], upload: Upload) -> Mark | None:
    """Whose mark a row gets. An override for one member of a group comes before the group's mark."""
    claims = [mark for mark in claims if not mark.is_missing]
    own = [mark for mark in claims if not mark.is_group]
    if len(claims) > 1 and len(own) == 1 and own[0].student.source == "gradebook":
        upload.notes.append(f"{label} gets the mark in their own override, and not their group's.")
        return own[0]
    if len(claims) > 1:
        ids = listed([mark.student.id for mark in claims])
        for mark in claims:
            upload.leave_out(mark, f"{label} has several results: {ids}. Keep one; --remove takes a result out.")
        return None
    return claims[0] if claims else None


def fill_cell(sheet: Gradebook, number: int, mark: Mark, upload: Upload) -> None:
    row = sheet.rows[number]
    old = row[sheet.grade].strip()
    if mark.fraction is None or old == EXCUSED:
        return
    new = f"{mark.fraction * sheet.maximum:.2f}".replace(".", sheet.decimal)
    known = upload.history.get(sheet.id_in(row), [])
    if known and is_other_mark(old, [*known, new]):
        why = f"The sheet has {old} for {sheet.label(row)}, set since gdlab last filled it in, so it stays."
        upload.leave_out(mark, f"{why} To upload {new} instead, empty that cell and grade again.")
        return
    upload.cells[number] = new
    seen = {*known, new} if not is_other_mark(old, [new]) else {*known, new, old}
    upload.history[sheet.id_in(row)] = sorted(seen)


def is_other_mark(cell: str, marks: list[str]) -> bool:
    """Whether a cell holds a mark that is none of these, to as many decimals as it shows.

    >>> is_other_mark("16,7", ["16.67"]), is_other_mark("17.00", ["16.67"]), is_other_mark("", ["16.67"])
    (False, True, False)
    """
    cell = cell.strip()
    if cell in NO_MARK or cell in marks:
        return False
    number = re.compile(r"\d+(?:[.,](\d+))?")
    shown = number.fullmatch(cell)
    if not shown:
        return True
    value = float(cell.replace(",", "."))
    rounding = 0.501 * 10 ** -len(shown[1] or "")
    values = [float(mark.replace(",", ".")) for mark in marks if number.fullmatch(mark)]
    return all(abs(value - other) > rounding for other in values)


def write_upload(path: Path, sheet: Gradebook, upload: Upload) -> None:
    """Every cell but the marks goes back as it came, even one that looks like a formula: the LMS reads this file."""
    rows: list[Row] = list(sheet.head)
    for number, row in enumerate(sheet.rows):
        if number in upload.cells:
            rows.append([*row[: sheet.grade], upload.cells[number], *row[sheet.grade + 1 :]])
        elif sheet.system == "moodle":  # Canvas would take an empty cell to mean: erase the grade
            rows.append(row)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=sheet.delimiter).writerows(rows)


def write_moodle_feedback(path: Path, feedback: Path, records: Iterable[StudentRecord]) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for record in records:
            if not record.moodle_prefix or record.outdated or record.status in ("error", "unjudged"):
                continue
            folder = f"{record.moodle_prefix}_assignsubmission_file"
            for name in record.feedback:
                archive.write(feedback / name, f"{folder}/{'feedback.html' if name.endswith('.html') else name}")


def upload_steps(sheet: Gradebook | None, marks: int, has_feedback_zip: bool) -> list[str]:
    """What to upload, in order. Moodle skips a row that changed after its worksheet was downloaded."""
    steps = []
    count = counted(marks, "mark")
    if sheet and not marks:
        steps.append(f"{sheet.system}-upload.csv holds no new mark, so there is no need to upload it.")
    elif sheet and sheet.system == "canvas":
        steps.append(f"Import canvas-upload.csv in Canvas. It has {count} for {sheet.headers[sheet.grade]}.")
    elif sheet:
        steps.append(f'First upload moodle-upload.csv, with "Upload grading worksheet". It has {count}.')
    if has_feedback_zip:
        steps.append('After the marks, upload moodle-feedback.zip, with "Upload multiple feedback files in a zip".')
    if has_feedback_zip or (sheet and sheet.system == "moodle"):
        steps.append(
            "Moodle skips a row whose mark or feedback is newer than the worksheet. Once anything is uploaded, "
            "download the worksheet again for each regrade or late batch, and give that one to --sheet."
        )
    return steps
