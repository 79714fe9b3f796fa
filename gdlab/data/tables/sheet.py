"""A file -> named columns. A large file of nothing but numbers goes straight to NumPy."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np

from gdlab.core.objective import Array
from gdlab.data.tables.columns import DECIMAL, Column
from gdlab.data.tables.examples import example_columns, may_have_summaries
from gdlab.data.tables.layout import data_rows, find_layout
from gdlab.data.tables.rows import (
    BLANKS,
    MAX_BYTES,
    WIDE_BLANKS,
    Row,
    find_delimiter,
    sample,
    text_rows,
    workbook_rows,
)
from gdlab.errors import InputError
from gdlab.text import decode

HEAD = 256_000  # bytes that decide the delimiter
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
NIST_HEADER = re.compile(r"^Data:(?=[ \t]+y[ \t]+x)", re.MULTILINE)


@dataclass
class Sheet:
    names: list[str]  # "" where the header gives none
    columns: Sequence[Column | Array]  # an array is a column that NumPy has read already
    lines: Sequence[int]
    delimiter: str
    notes: list[str]
    response: str | None = None  # the target, if the file itself says which it is


def read_sheet(path: Path) -> Sheet:
    size = path.stat().st_size
    if size > MAX_BYTES:
        raise InputError(f"The file is larger than {MAX_BYTES // 10**9} GB.", "Use a sample of its rows.")
    with path.open("rb") as file:
        head = file.read(HEAD)
    if head.startswith(WORKBOOKS):
        notes: list[str] = []
        return _from_rows(workbook_rows(path, notes), "", notes)
    return (size > HEAD and _only_numbers(path, head)) or _from_text(decode(path.read_bytes()))


def _from_text(text: str) -> Sheet:
    text = text.rstrip("\x1a\0")
    if not text.strip() or "\0" in text:
        raise InputError("The file is empty, or is not text.", "Save the table as CSV (UTF-8) or .xlsx.")
    # NIST's reference files begin with a page of prose and certified values, and put the response first.
    if nist := NIST_HEADER.search(text, 0, HEAD):
        skipped = text.count("\n", 0, nist.start())
        rows = list(text_rows("\n" * skipped + text[nist.end() :], BLANKS))
        sheet = _from_rows(rows, BLANKS, [f"Skipped the {skipped} lines before 'Data:'."])
        sheet.response = "y"
        return sheet
    delimiter = find_delimiter(text[:HEAD])
    return _from_rows(list(text_rows(text, delimiter)), delimiter, [])


def _from_rows(rows: list[Row], delimiter: str, notes: list[str]) -> Sheet:
    layout = find_layout(rows, delimiter.isspace(), notes)
    rows = data_rows(rows, layout, notes)
    if not rows:
        raise InputError("The table has a header but no rows.", "Is it the right file?")
    # Without a header, only a column that holds something gets a name.
    names = layout.names or [f"column{j + 1}" * any(row.cells[j] for row in rows) for j in range(layout.width)]
    columns = example_columns(names, rows, notes)
    return Sheet(names, columns, columns[0].lines, delimiter, notes)


def _only_numbers(path: Path, head: bytes) -> Sheet | None:
    """None unless NumPy reads the file just as the careful route would."""
    text = "" if b"\0" in head else decode(head[: head.rfind(b"\n") + 1])
    delimiter = find_delimiter(text)
    notes: list[str] = []
    if delimiter == WIDE_BLANKS or NIST_HEADER.search(text):
        return None
    try:
        rows = sample(text_rows(text, delimiter))
        layout = find_layout(rows, delimiter.isspace(), notes)
        first = rows[layout.start].line
        cells = "\n".join(chain.from_iterable(row.cells for row in rows[layout.start :]))
        if delimiter != "," and not DECIMAL["."].search(cells) and _may_group_thousands(path):
            return None
        values = np.loadtxt(
            path,
            delimiter=None if delimiter == BLANKS else delimiter,
            skiprows=first - 1,
            comments=None,
            quotechar='"',
            encoding="latin-1" if first > 1 else "utf-8-sig",
            ndmin=2,
        )
    except (ValueError, IndexError):
        return None
    if values.shape[1] != layout.width or not np.isfinite(values).all():
        return None
    first_cells = zip(*(row.cells for row in rows[layout.start :]))
    if any(map(_may_hide_thousands, first_cells, values.T)) or may_have_summaries(values):
        return None
    names = layout.names or [f"column{j + 1}" for j in range(layout.width)]
    return Sheet(names, list(values.T), [], delimiter, notes)


def _may_hide_thousands(first_cells: Sequence[str], values: Array) -> bool:
    """Whether NumPy may have read 1.350 as a decimal in a column where the careful route would doubt it."""
    text = "\n".join(first_cells)
    if DECIMAL["."].search(text):
        return False
    is_whole = values == np.floor(values)
    if "." not in text:
        return not is_whole.all()
    only_zeros_last = all(cell.endswith("0") for cell in first_cells)
    # Among true decimals of three places, one value in a thousand is whole.
    return bool(only_zeros_last or is_whole.mean() > 0.01 or is_whole[np.abs(values).argmax()])


def _may_group_thousands(path: Path) -> bool:
    return re.search(rb"\.\d{3}(?![\deE])", path.read_bytes()) is not None
