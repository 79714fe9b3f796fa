"""Read the instructor's own Canvas gradebook or Moodle worksheet, and find the column to fill."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from gdlab.errors import InputError
from gdlab.text import decode, listed

MAX_SHEET_BYTES = 30 * 2**20
MOST_CHOICES = 30  # headers to list in an error
ASSIGNMENT = re.compile(r"(?P<title>.*) \((?P<id>\d+)\)")  # a Canvas column: Lab 2 (5511)
PARTICIPANT = re.compile(r"(?P<word>\D+)(?P<number>\d+)")  # Moodle's Participant 3107, in any language
LOCAL_NUMBER = re.compile(r"(?P<whole>\d+|\d{1,3}(?:[.,\s']\d{3})+)(?:(?P<mark>[.,])(?P<decimals>\d\d?))?")
EXCUSED = "EX"
NO_MARK = ("", "-", "N/A", EXCUSED)
GET_A_SHEET = "Use Canvas's Grades > Export, or Moodle's Download grading worksheet."

Cells = list[str]  # one row of a CSV file


class Gradebook(Struct, frozen=True):
    """The part of an LMS's sheet that goes back in the upload. A `row` is a position in `rows`."""

    system: Literal["canvas", "moodle"]
    head: list[Cells]  # the headers, and Canvas's Points Possible
    rows: list[Cells]  # one for each student
    delimiter: str
    grade_column: int  # the column to fill; those before it say who the student is
    maximum: float
    decimal_mark: str
    id_column: int = 0  # of the system's own ids
    named_id_column: int | None = None  # where --id-column says that the submissions' ids are

    @property
    def headers(self) -> Cells:
        return stripped(self.head[0])

    @property
    def grade_header(self) -> str:
        return self.headers[self.grade_column]

    def grade_cell(self, row: int) -> str:
        return self.rows[row][self.grade_column]

    def id_cell(self, row: int) -> str:
        return self.rows[row][self.id_column].strip()

    def id_in(self, row: int) -> str:
        """The id as a download has it: without Moodle's word for a participant."""
        cell = self.id_cell(row)
        if self.system == "moodle":
            return PARTICIPANT.sub(r"\g<number>", cell)
        return cell

    def name_in(self, row: int) -> str:
        """The student's name. Under Moodle's blind marking there is none."""
        cells = self.rows[row]
        if self.system == "canvas":
            name_cells = stripped(cells[: self.id_column])
            return ", ".join(name_cells)
        has_names = self.grade_column > 1 and self.head[0][1] != "Status"
        return cells[1].strip() if has_names else ""

    def label(self, row: int) -> str:
        """The row as a message names it: Quill, Nora (4102)."""
        return f"{self.name_in(row)} ({self.id_cell(row)})".strip()


def read_sheet(path: Path, column: str | None, titles: Sequence[str], id_column: str | None = None) -> Gradebook:
    """Read a sheet of either system. `column` and `id_column` are staff's options, and `titles` the exercise's."""
    rows, delimiter = read_csv(path)
    if is_from_canvas(rows):
        sheet = canvas_sheet(path, rows, delimiter, column, titles)
    elif is_from_moodle(rows):
        sheet = moodle_sheet(path, rows, delimiter, column)
    else:
        raise InputError(
            f"{path} is neither a Canvas gradebook, whose first row has the headers ID and Section, "
            "nor a Moodle worksheet, whose later rows all start with a participant's number.",
            GET_A_SHEET,
        )
    if id_column is None:
        return sheet
    return replace(sheet, named_id_column=find_id_column(path, sheet, id_column))


def read_csv(path: Path) -> tuple[list[Cells], str]:
    """The rows that are not empty, and the delimiter."""
    if path.stat().st_size > MAX_SHEET_BYTES:
        raise InputError(f"{path} is larger than {MAX_SHEET_BYTES >> 20} MB.", GET_A_SHEET)
    text = decode(path.read_bytes())
    first_line, _, _ = text.lstrip().partition("\n")
    delimiter = max(",;\t", key=first_line.count)
    csv.field_size_limit(MAX_SHEET_BYTES)  # Moodle puts a student's whole online text in a cell
    file = io.StringIO(text, newline="")
    try:
        reader = csv.reader(file, delimiter=delimiter, strict=True)
        rows = [cells for cells in reader if has_text(cells)]
    except csv.Error as error:
        raise InputError(f"{path} cannot be read as CSV: {error}.", GET_A_SHEET) from None
    lengths = {len(cells) for cells in rows}
    if len(lengths) > 1:
        raise InputError(f"The rows of {path} are not all as long as its first.", GET_A_SHEET)
    return rows, delimiter


def stripped(cells: Cells) -> Cells:
    return [cell.strip() for cell in cells]


def has_text(cells: Cells) -> bool:
    return any(stripped(cells))


def is_from_canvas(rows: list[Cells]) -> bool:
    if len(rows) < 2:
        return False
    headers = stripped(rows[0])
    return "ID" in headers and "Section" in headers


def is_from_moodle(rows: list[Cells]) -> bool:
    if len(rows) < 2:
        return False
    first_cells = [cells[0].strip() for cells in rows[1:]]
    return all(PARTICIPANT.fullmatch(cell) for cell in first_cells)


def find_id_column(path: Path, sheet: Gradebook, title: str) -> int:
    headers = sheet.headers[: sheet.grade_column]
    folded_headers = [header.casefold() for header in headers]
    folded_title = title.strip().casefold()
    if folded_headers.count(folded_title) != 1:
        choices = listed(headers, MOST_CHOICES)
        raise InputError(f"{path} has no one column of ids called {title}.", f"Choose from: {choices}.")
    return folded_headers.index(folded_title)


def canvas_sheet(path: Path, rows: list[Cells], delimiter: str, column: str | None, titles: Sequence[str]) -> Gradebook:
    """Keep only who each student is, and this assignment's column. The others could undo grades given since."""
    headers = stripped(rows[0])
    identity_width = headers.index("Section") + 1
    points_possible = find_points_possible(path, rows)
    students = []
    for cells in rows[1:]:
        if cells is not points_possible and has_text(cells[:identity_width]):
            students.append(cells)
    assignment = canvas_column(path, headers, students, column, titles)
    maximum, decimal_mark = read_maximum(path, points_possible[assignment])

    def narrowed(cells: Cells) -> Cells:
        return [*cells[:identity_width], cells[assignment]]

    return Gradebook(
        system="canvas",
        head=[narrowed(rows[0]), narrowed(points_possible)],
        rows=[narrowed(cells) for cells in students],
        delimiter=delimiter,
        grade_column=identity_width,
        maximum=maximum,
        decimal_mark=decimal_mark,
        id_column=headers.index("ID"),
    )


def find_points_possible(path: Path, rows: list[Cells]) -> Cells:
    for cells in rows:
        if cells[0].strip() == "Points Possible":
            return cells
    raise InputError(f"{path} has no Points Possible row, so scores cannot be scaled.", GET_A_SHEET)


def canvas_column(path: Path, headers: Cells, students: list[Cells], column: str | None, titles: Sequence[str]) -> int:
    """The column that was named, or has the exercise's title, or is the only one and holds no mark to lose."""
    if column:
        titles = [column]
    wanted = {title.strip().casefold() for title in titles}
    assignments = []
    matches = []
    for position, header in enumerate(headers):
        assignment = ASSIGNMENT.fullmatch(header)
        if not assignment:
            continue
        assignments.append(position)
        names = [header, assignment["title"], assignment["id"]]
        if any(name.casefold() in wanted for name in names):
            matches.append(position)

    if len(matches) == 1:
        return matches[0]
    if column or len(assignments) != 1:
        choices = listed([headers[position] for position in assignments], MOST_CHOICES)
        raise InputError(f"Which column of {path} is this exercise?", f"Name it with --column: {choices}.")
    [only] = assignments
    marks = [cells[only].strip() for cells in students]
    if any(mark not in NO_MARK for mark in marks):
        raise InputError(
            f"The only assignment in {path} is {headers[only]}. It has marks, and its title is not this exercise's.",
            "Export a gradebook that has this exercise. To replace those marks instead, name the column with --column.",
        )
    return only


def moodle_sheet(path: Path, rows: list[Cells], delimiter: str, column: str | None) -> Gradebook:
    """Keep the whole worksheet, since Moodle wants every column back."""
    header_row, *students = rows
    headers = [header.casefold() for header in stripped(header_row)]
    title = column or "Grade"
    if title.casefold() not in headers[:-1]:
        raise InputError(
            f"{path} has no column {title}, followed by the maximum grade.",
            f"Name the column of grades with --column: {listed(header_row, MOST_CHOICES)}.",
        )
    grade_column = headers.index(title.casefold())
    maximum_column = grade_column + 1
    if "maximum grade" in headers:
        maximum_column = headers.index("maximum grade")
    maximum, decimal_mark = read_maximum(path, students[0][maximum_column])
    return Gradebook("moodle", [header_row], students, delimiter, grade_column, maximum, decimal_mark)


def read_maximum(path: Path, cell: str) -> tuple[float, str]:
    """The maximum grade and its decimal mark. Both systems write two decimals, in the user's locale.

    >>> read_maximum(Path(), "1.000,50")
    (1000.5, ',')
    """
    number = LOCAL_NUMBER.fullmatch(cell.strip())
    if number:
        whole = re.sub(r"[^0-9]", "", number["whole"])
        decimals = number["decimals"] or "0"
        maximum = float(f"{whole}.{decimals}")
        if maximum > 0:
            return maximum, number["mark"] or "."
    raise InputError(f"The maximum grade in {path} is {cell!r}.", "Set the assignment to be marked in points, above 0.")
