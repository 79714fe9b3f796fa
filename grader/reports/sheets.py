"""The instructor's own Canvas gradebook or Moodle worksheet, filled in, and Moodle's feedback zip."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec import Struct

from gdlab.errors import InputError
from gdlab.text import decode
from grader.reports.record import Record
from grader.reports.tables import write_csv
from grader.reports.wording import listed

MAX_SHEET_BYTES = 30 * 2**20
ASSIGNMENT = re.compile(r"(?P<title>.*) \((?P<id>\d+)\)")  # a Canvas column: Lab 2 (5511)
PARTICIPANT = re.compile(r"\D+(\d+)")  # Moodle's Participant 3107, in any language
GET_A_SHEET = "Use Canvas's Grades > Export, or Moodle's Download grading worksheet."

Row = list[str]


class Mark(Struct, frozen=True):
    student: str
    name: str
    fraction: float | None  # of full marks; None unless graded


class Sheet(Struct, frozen=True):
    system: str  # "canvas" or "moodle"
    head: list[Row]  # the headers, and Canvas's Points Possible
    rows: list[Row]
    delimiter: str
    grade: int  # the column to fill
    maximum: float
    decimal: str


def read_sheet(path: Path, column: str | None, titles: Sequence[str]) -> Sheet:
    """Read before grading starts, so that a wrong file is known at once."""
    if path.stat().st_size > MAX_SHEET_BYTES:
        raise InputError(f"{path} is larger than {MAX_SHEET_BYTES >> 20} MB.", GET_A_SHEET)
    text = decode(path.read_bytes())
    delimiter = max(",;\t", key=text.lstrip().partition("\n")[0].count)
    csv.field_size_limit(MAX_SHEET_BYTES)  # Moodle puts a student's whole online text in a cell
    try:
        lines = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
        rows = [row for row in lines if "".join(row).strip()]
    except csv.Error as error:
        raise InputError(f"{path} cannot be read as CSV: {error}.", GET_A_SHEET) from None
    if len(rows) > 1:
        headers = [header.strip() for header in rows[0]]
        if any(len(row) != len(headers) for row in rows):
            raise InputError(f"The rows of {path} are not all as long as its first.", GET_A_SHEET)
        if "ID" in headers and "Section" in headers:
            return canvas_sheet(path, [headers, *rows[1:]], delimiter, column, titles)
        if all(PARTICIPANT.fullmatch(row[0].strip()) for row in rows[1:]):
            return moodle_sheet(path, [headers, *rows[1:]], delimiter, column)
    raise InputError(
        f"{path} is neither a Canvas gradebook, whose first row has the headers ID and Section, "
        "nor a Moodle worksheet, whose later rows all start with a participant's number.",
        GET_A_SHEET,
    )


def canvas_sheet(path: Path, rows: list[Row], delimiter: str, column: str | None, titles: Sequence[str]) -> Sheet:
    """Keep only this assignment's column: the others could undo grades given since the export."""
    headers = rows[0]
    assignments = {at: found for at, header in enumerate(headers) if (found := ASSIGNMENT.fullmatch(header))}
    wanted = {title.strip().casefold() for title in ([column] if column else titles)}
    matches = [at for at, found in assignments.items() if wanted & set(map(str.casefold, found.group(0, 1, 2)))]
    if not column and len(assignments) == 1:
        matches = list(assignments)
    if len(matches) != 1:
        choices = listed([headers[at] for at in assignments], 30)
        raise InputError(f"Which column of {path} is this exercise?", f"Name it with --column: {choices}.")
    identity = headers.index("Section") + 1
    rows = [[*row[:identity], row[matches[0]]] for row in rows]
    possible = next((row for row in rows if row[0].strip() == "Points Possible"), None)
    if not possible:
        raise InputError(f"{path} has no Points Possible row, so scores cannot be scaled.", GET_A_SHEET)
    students = [row for row in rows[1:] if row is not possible and "".join(row[:identity]).strip()]
    return Sheet("canvas", [rows[0], possible], students, delimiter, identity, *maximum_in(path, possible[-1]))


def moodle_sheet(path: Path, rows: list[Row], delimiter: str, column: str | None) -> Sheet:
    headers = [header.casefold() for header in rows[0]]
    if (column or "grade").casefold() not in headers[:-1]:
        raise InputError(
            f"{path} has no column {column or 'Grade'}, followed by the maximum grade.",
            f"Name the column of grades with --column: {listed(rows[0], 30)}.",
        )
    grade = headers.index((column or "grade").casefold())
    maximum = headers.index("maximum grade") if "maximum grade" in headers else grade + 1
    return Sheet("moodle", rows[:1], rows[1:], delimiter, grade, *maximum_in(path, rows[1][maximum]))


def maximum_in(path: Path, cell: str) -> tuple[float, str]:
    """The number and its decimal mark. Both systems write two decimals, in the user's locale.

    >>> maximum_in(Path(), "1.000,50")
    (1000.5, ',')
    """
    found = re.fullmatch(r"(\d+|\d{1,3}(?:[.,\s']\d{3})+)(?:([.,])(\d\d?))?", cell.strip())
    maximum = float(f"{re.sub(r'[^0-9]', '', found[1])}.{found[3] or 0}") if found else 0
    if not found or not maximum:
        raise InputError(
            f"The maximum grade in {path} is {cell!r}.", "Set the assignment to be marked in points, above 0."
        )
    return maximum, found[2] or "."


def write_sheet(path: Path, sheet: Sheet, records: Iterable[Record]) -> list[str]:
    """Fill in every graded student, and say who could not be matched."""
    marks = [
        Mark(each.student, each.name, None if each.score is None else each.score / (each.max_score or 1))
        for each in records
    ]
    matched = best_match(sheet, marks)
    rows = []
    for row, mark in zip(sheet.rows, matched):
        if mark and mark.fraction is not None and row[sheet.grade].strip() != "EX":  # excused
            grade = f"{mark.fraction * sheet.maximum:.2f}".replace(".", sheet.decimal)
            rows.append([*row[: sheet.grade], grade, *row[sheet.grade + 1 :]])
        elif sheet.system == "moodle":  # Canvas would take an empty cell to mean: erase the grade
            rows.append(row)
    write_csv(path, sheet.head + rows, sheet.delimiter)

    found = {mark.student for mark in matched if mark}
    unmatched = {
        "Rows of the sheet with no submission, left as they were": [
            " ".join(row[:2]) for row, mark in zip(sheet.rows, matched) if not mark
        ],
        "Submissions with no row in the sheet": [mark.student for mark in marks if mark.student not in found],
    }
    return [f"{what}: {'; '.join(who)}." for what, who in unmatched.items() if who]


def best_match(sheet: Sheet, marks: list[Mark]) -> list[Mark | None]:
    """The mark for each row, through the one column that matches most students.

    Trying column after column for each student could give one student's SIS id another's Canvas id.
    """
    by_id = unique((mark.student, mark) for mark in marks)
    by_name = unique((mark.name or mark.student, mark) for mark in marks)
    choices: list[list[Mark | None]] = []
    for at, header in enumerate(sheet.head[0][: sheet.grade]):
        cells = [row[at].strip().casefold() for row in sheet.rows]
        if sheet.system == "moodle" and header == "Group":  # first, as a group's id may be a participant's too
            choices.insert(0, [by_name.get(cell) for cell in cells])
            continue
        if sheet.system == "moodle" and at == 0:
            cells = [PARTICIPANT.sub(r"\1", cell) for cell in cells]
        counts = Counter(cells)
        choices.append([by_id.get(cell) if counts[cell] == 1 else None for cell in cells])
    return max(choices, key=lambda choice: len({mark.student for mark in choice if mark}))


def unique(pairs: Iterable[tuple[str, Mark]]) -> dict[str, Mark | None]:
    found: dict[str, Mark | None] = {}
    for key, mark in pairs:
        found[key.casefold()] = None if key.casefold() in found else mark
    return found


def write_moodle_feedback(path: Path, feedback: Path, records: Iterable[Record]) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for record in records:
            if record.moodle_prefix and record.status != "error":
                folder = f"{record.moodle_prefix}_assignsubmission_file"
                for name in record.feedback:
                    archive.write(feedback / name, f"{folder}/{'feedback.html' if name.endswith('.html') else name}")
