"""Text or a workbook -> rows of cells, each with its line number. Blank rows are left out."""

import csv
import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial, reduce
from itertools import islice, tee
from pathlib import Path
from typing import Any, NamedTuple

from gdlab.data.tables.cells import is_word, number
from gdlab.errors import InputError

MAX_BYTES = 1_000_000_000  # of a file, or of a workbook once unpacked
MAX_CELLS = 200_000_000  # of X
MAX_SHEET = 50_000_000  # cells, from A1 to the farthest one
SAMPLE = 200  # rows that decide the layout
SAMPLE_CELLS = 5_000  # and fewer of them if they are long

BLANKS, WIDE_BLANKS = " ", "  "  # runs of blanks; runs of two or more, so that names may hold one
DELIMITERS = ["\t", ";", "|", ",", BLANKS, WIDE_BLANKS]
BETWEEN_BLANKS = {
    BLANKS: re.compile(r'"([^"]*)"|([^ \t]+)'),
    WIDE_BLANKS: re.compile(r'"([^"]*)"|([^ \t]+(?: [^ \t]+)*)'),
}
RULE = re.compile(r":?[-=]{3}[-=+: ]*")  # the line under a header drawn in text
RUN_TOGETHER = re.compile(r"(?=.*\d)(?=.*[,;|\s])[-+\d.,;|\s]+")


class Row(NamedTuple):
    line: int
    cells: tuple[str, ...]


def text_rows(text: str, delimiter: str) -> Iterator[Row]:
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8")  # a quarter the size of a StringIO
    for line, cells in _split_on_blanks(lines, delimiter) if " " in delimiter else _split_csv(lines, delimiter):
        stripped = tuple(map(str.strip, cells))
        first = next(filter(None, stripped), "")
        if first and not (RULE.fullmatch(first) and all(map(RULE.fullmatch, filter(None, stripped)))):
            yield Row(line, stripped)


def _split_on_blanks(lines: Iterator[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    for line, text in enumerate(lines, 1):
        yield line, [inside or bare for inside, bare in BETWEEN_BLANKS[delimiter].findall(text.rstrip())]


def _split_csv(lines: Iterator[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    split = partial(csv.reader, delimiter=delimiter, skipinitialspace=True)
    lines, again = tee(lines)
    reader, line = split(lines), 1
    try:
        for cells in reader:
            if reader.line_num == line:
                next(again)
            else:  # a cell with line breaks, or an open quotation that swallows rows?
                list(split(islice(again, reader.line_num - line + 1), strict=True))
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"Line {line} has a quotation mark that is never closed, or a cell of over 128 kB.",
            "Close the quotation or remove the mark.",
        ) from None


def sample(rows: Iterator[Row]) -> list[Row]:
    taken: list[Row] = []
    cells = 0
    for row in islice(rows, SAMPLE):
        taken.append(row)
        cells += len(row.cells)
        if cells > SAMPLE_CELLS and len(taken) > 10:
            break
    return taken


def usual_width(rows: list[Row]) -> int:
    """How many cells the rows with numbers in them have. A tie goes to the wider: the other was cut short."""
    widths = Counter(len(row.cells) for row in rows if any(map(number, row.cells)))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def find_delimiter(head: str) -> str:
    """The one that makes the most convincing table of the file's first lines."""
    return max(DELIMITERS, key=lambda delimiter: _merit(head, delimiter))


def _merit(head: str, delimiter: str) -> tuple[bool, bool, bool]:
    rows: list[Row] = []
    with suppress(InputError):  # the head may end inside a quotation
        for row in islice(text_rows(head, delimiter) if delimiter in head or " " in delimiter else (), SAMPLE):
            rows.append(row)
    rows = sample(iter(rows))
    width = usual_width(rows)
    table = [row.cells for row in rows if len(row.cells) == width]
    data = [cells for cells in table if any(map(number, cells))]
    # A wrong delimiter leaves numbers run together: 1,5;2,5 split at commas has the cell 5;2.
    clean = [cells for cells in data if not any(RUN_TOGETHER.fullmatch(cell) and is_word(cell) for cell in cells)]
    with_digits = sum(any(map(str.isdigit, "".join(row.cells))) for row in rows[-20:])
    covers = width > 1 and 2 * len(data) >= with_digits
    return covers, covers and 2 * len(clean) > len(data), covers and len(table) > len(data)


def workbook_rows(path: Path, notes: list[str]) -> list[Row]:
    """The first visible sheet with a table of numbers on it."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        _check_unpacked_size(path)
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        for name in names:
            values = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
            rows = [Row(line, tuple(map(_as_text, row))) for line, row in enumerate(values, 1)]
            rows = [row for row in rows if any(row.cells)]
            if sum(sum(map(bool, map(number, row.cells))) > 0 for row in sample(iter(rows))) > 2 or name == names[-1]:
                notes += [f"Read the sheet {name!r}, one of {len(names)}."] * (len(names) > 1)
                return rows
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"This is not a workbook that can be opened ({error}).", "Save it as .xlsx or CSV.") from None
    return []


def _check_unpacked_size(path: Path) -> None:
    """The reader sets memory aside for every cell up to the farthest one, even if all between are empty."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
            raise InputError(f"The workbook unpacks to more than {MAX_BYTES // 10**9} GB.", "Save it as CSV.")
        for name in archive.namelist():
            with archive.open(name) as member:
                corner = re.search(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"', member.read(4096))
            if corner and reduce(lambda n, letter: 26 * n + letter - 64, corner[1], 0) * int(corner[2]) > MAX_SHEET:
                raise InputError(
                    f"A sheet reaches to {(corner[1] + corner[2]).decode()}: more than {MAX_SHEET:,} cells.",
                    "Delete the stray rows and columns, or save the table as CSV.",
                )


def _as_text(value: Any) -> str:
    """A stored 1.234 is written 1.234e0, which no reading takes for a thousand."""
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        return f"{text}e0" if "." in text and "e" not in text else text
    return str(value).strip()
