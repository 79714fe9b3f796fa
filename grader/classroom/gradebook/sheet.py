"""Read the instructor's own Canvas gradebook or Moodle worksheet, and find the column to fill."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from gdlab.errors import InputError
from gdlab.text import decode
from grader.records.wording import listed

MAX_SHEET_BYTES = 30 * 2**20
ASSIGNMENT = re.compile(r"(?P<title>.*) \((?P<id>\d+)\)")  # a Canvas column: Lab 2 (5511)
PARTICIPANT = re.compile(r"(\D+)(\d+)")  # Moodle's Participant 3107, in any language
EXCUSED = "EX"
NO_MARK = ("", "-", "N/A", EXCUSED)
GET_A_SHEET = "Use Canvas's Grades > Export, or Moodle's Download grading worksheet."

Row = list[str]


class Gradebook(Struct, frozen=True):
    system: str  # "canvas" or "moodle"
    head: list[Row]  # the headers, and Canvas's Points Possible
    rows: list[Row]
    delimiter: str
    grade: int  # the column to fill
    maximum: float
    decimal: str
    id_column: int = 0  # of the system's own ids
    named_id_column: int | None = None  # where --id-column says that the submissions' ids are

    @property
    def headers(self) -> list[str]:
        return stripped(self.head[0])

    def id_in(self, row: Row) -> str:
        """The id as a download has it: without Moodle's word for a participant."""
        cell = row[self.id_column].strip()
        return PARTICIPANT.sub(r"\2", cell) if self.system == "moodle" else cell

    def name_in(self, row: Row) -> str:
        if self.system == "canvas":
            return ", ".join(stripped(row[: self.id_column]))
        return row[1].strip() if self.grade > 1 and self.head[0][1] != "Status" else ""  # blind marking has none

    def label(self, row: Row) -> str:
        return f"{self.name_in(row)} ({row[self.id_column].strip()})".strip()


def stripped(cells: Row) -> Row:
    return [cell.strip() for cell in cells]


def read_sheet(path: Path, column: str | None, titles: Sequence[str], id_column: str | None = None) -> Gradebook:
    """Read before grading starts, so that a wrong file is known at once."""
    sheet = parse_sheet(path, column, titles)
    if id_column is None:
        return sheet
    headers = sheet.headers[: sheet.grade]
    matches = [at for at, header in enumerate(headers) if header.casefold() == id_column.strip().casefold()]
    if len(matches) != 1:
        raise InputError(f"{path} has no one column of ids called {id_column}.", f"Choose from: {listed(headers, 30)}.")
    return replace(sheet, named_id_column=matches[0])


def parse_sheet(path: Path, column: str | None, titles: Sequence[str]) -> Gradebook:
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
        headers = stripped(rows[0])
        if any(len(row) != len(headers) for row in rows):
            raise InputError(f"The rows of {path} are not all as long as its first.", GET_A_SHEET)
        if "ID" in headers and "Section" in headers:
            return canvas_sheet(path, rows, delimiter, column, titles)
        if all(PARTICIPANT.fullmatch(row[0].strip()) for row in rows[1:]):
            return moodle_sheet(path, rows, delimiter, column)
    raise InputError(
        f"{path} is neither a Canvas gradebook, whose first row has the headers ID and Section, "
        "nor a Moodle worksheet, whose later rows all start with a participant's number.",
        GET_A_SHEET,
    )


def canvas_sheet(path: Path, rows: list[Row], delimiter: str, column: str | None, titles: Sequence[str]) -> Gradebook:
    """Keep only this assignment's column: the others could undo grades given since the export."""
    headers = stripped(rows[0])
    identity = headers.index("Section") + 1
    possible = next((row for row in rows if row[0].strip() == "Points Possible"), None)
    if not possible:
        raise InputError(f"{path} has no Points Possible row, so scores cannot be scaled.", GET_A_SHEET)
    students = [row for row in rows[1:] if row is not possible and "".join(row[:identity]).strip()]
    grade = canvas_column(path, headers, students, column, titles)
    maximum, decimal = maximum_in(path, possible[grade])
    narrowed = [[*row[:identity], row[grade]] for row in (rows[0], possible, *students)]
    return Gradebook("canvas", narrowed[:2], narrowed[2:], delimiter, identity, maximum, decimal, headers.index("ID"))


def canvas_column(path: Path, headers: Row, students: list[Row], column: str | None, titles: Sequence[str]) -> int:
    """The column that was named, or has the exercise's title, or is the only one and holds no mark to lose."""
    assignments = {at: found for at, header in enumerate(headers) if (found := ASSIGNMENT.fullmatch(header))}
    wanted = {title.strip().casefold() for title in ([column] if column else titles)}
    matches = [at for at, found in assignments.items() if wanted & set(map(str.casefold, found.group(0, 1, 2)))]
    if len(matches) == 1:
        return matches[0]
    if column or len(assignments) != 1:
        choices = listed([headers[at] for at in assignments], 30)
        raise InputError(f"Which column of {path} is this exercise?", f"Name it with --column: {choices}.")
    [only] = assignments
    if any(row[only].strip() not in NO_MARK for row in students):
        raise InputError(
            f"The only assignment in {path} is {headers[only]}. It has marks, and its title is not this exercise's.",
            "Export a gradebook that has this exercise. To replace those marks instead, name the column with --column.",
        )
    return only


def moodle_sheet(path: Path, rows: list[Row], delimiter: str, column: str | None) -> Gradebook:
    headers = [header.casefold() for header in stripped(rows[0])]
    if (column or "grade").casefold() not in headers[:-1]:
        raise InputError(
            f"{path} has no column {column or 'Grade'}, followed by the maximum grade.",
            f"Name the column of grades with --column: {listed(rows[0], 30)}.",
        )
    grade = headers.index((column or "grade").casefold())
    maximum = headers.index("maximum grade") if "maximum grade" in headers else grade + 1
    return Gradebook("moodle", rows[:1], rows[1:], delimiter, grade, *maximum_in(path, rows[1][maximum]))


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
