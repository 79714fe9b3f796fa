"""Read an Excel workbook into rows of cells, as if it were text. Blank rows are left out."""

import re
import zipfile
import zlib
from pathlib import Path
from typing import Any

from gdlab.data.tables.cells import has_number
from gdlab.data.tables.rows import MAX_BYTES, Row, first_rows
from gdlab.errors import InputError

MAX_SHEET_CELLS = 50_000_000  # from A1 to the farthest one
FARTHEST_CELL = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')


def workbook_rows(path: Path, notes: list[str]) -> list[Row]:
    """The rows of the first visible sheet that has a table of numbers on it, or else of the last."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        _check_unpacked_size(path)
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        sheets = book.sheets_metadata
        names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        for name in names:
            rows = _sheet_rows(book.get_sheet_by_name(name))
            if _has_table(rows) or name == names[-1]:
                if len(names) > 1:
                    notes.append(f"Read the sheet {name!r}, one of {len(names)}.")
                return rows
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"This is not a workbook that can be opened ({error}).", "Save it as .xlsx or CSV.") from None
    return []


def _sheet_rows(sheet: Any) -> list[Row]:
    grid = sheet.to_python(skip_empty_area=False)
    rows = []
    for line, values in enumerate(grid, 1):
        cells = tuple(map(_as_text, values))
        if any(cells):
            rows.append(Row(line, cells))
    return rows


def _has_table(rows: list[Row]) -> bool:
    rows_with_numbers = [row for row in first_rows(rows) if has_number(row.cells)]
    return len(rows_with_numbers) > 2


def _as_text(value: Any) -> str:
    """A cell's value as text. A stored 1.234 is written 1.234e0, which no reading takes for a thousand."""
    if not isinstance(value, float):
        return str(value).strip()
    text = repr(value).removesuffix(".0")
    if "." in text and "e" not in text:
        return f"{text}e0"
    return text


def _check_unpacked_size(path: Path) -> None:
    """Refuse a workbook that would take too much memory, before it is opened."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        size = sum(member.file_size for member in archive.infolist())
        if size > MAX_BYTES:
            raise InputError(f"The workbook unpacks to more than {MAX_BYTES // 10**9} GB.", "Save it as CSV.")
        for name in archive.namelist():
            with archive.open(name) as member:
                _check_sheet_size(member.read(4096))


def _check_sheet_size(sheet_head: bytes) -> None:
    """Refuse a vast sheet. The reader sets memory aside for every cell up to the farthest, even the empty ones."""
    farthest = FARTHEST_CELL.search(sheet_head)
    if not farthest:
        return
    letters = farthest[1].decode()
    digits = farthest[2].decode()
    if _column_number(letters) * int(digits) > MAX_SHEET_CELLS:
        raise InputError(
            f"A sheet reaches to {letters}{digits}: more than {MAX_SHEET_CELLS:,} cells.",
            "Delete the stray rows and columns, or save the table as CSV.",
        )


def _column_number(letters: str) -> int:
    """A spreadsheet column's number.

    >>> _column_number("A"), _column_number("AB")
    (1, 28)
    """
    number = 0
    for letter in letters:
        place_in_alphabet = ord(letter) - ord("A") + 1
        number = 26 * number + place_in_alphabet
    return number
