"""Let NumPy read a large file of nothing but numbers. The careful route, cell by cell, is several times slower."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from gdlab.core.objective import Array
from gdlab.data.tables.columns import SURE_DECIMAL, default_name
from gdlab.data.tables.delimited import BLANKS, WIDE_BLANKS, find_delimiter, text_rows
from gdlab.data.tables.layout import find_layout
from gdlab.data.tables.rows import Row, first_rows
from gdlab.data.tables.sheet import Sheet
from gdlab.data.tables.summaries.removal import may_have_summaries


def read_with_numpy(path: Path, first_lines: str) -> Sheet | None:
    """The file's sheet, or None unless NumPy reads it just as the careful route would."""
    delimiter = find_delimiter(first_lines)
    if delimiter == WIDE_BLANKS:
        return None
    notes: list[str] = []
    try:
        rows = first_rows(text_rows(first_lines, delimiter))
        layout = find_layout(rows, delimiter.isspace(), notes)
        first_data = rows[layout.start :]
        first_line = first_data[0].line
        if delimiter != "," and _points_are_in_doubt(path, first_data):
            return None
        values = _load(path, delimiter, first_line)
    except (ValueError, IndexError):
        return None

    width = layout.shape.width
    if values.shape[1] != width or not np.isfinite(values).all():
        return None
    first_cells_by_column = zip(*[row.cells for row in first_data])
    for first_cells, column in zip(first_cells_by_column, values.T):
        if _may_hide_thousands(first_cells, column):
            return None
    if may_have_summaries(values):
        return None
    names = layout.names or [default_name(j) for j in range(width)]
    return Sheet(names, list(values.T), [], delimiter, notes)


def _load(path: Path, delimiter: str, first_line: int) -> Array:
    # Latin-1 can read any header, in order to skip it. With no header, a byte order mark must be dropped.
    encoding = "latin-1" if first_line > 1 else "utf-8-sig"
    return np.loadtxt(
        path,
        delimiter=None if delimiter == BLANKS else delimiter,
        skiprows=first_line - 1,
        comments=None,
        quotechar='"',
        encoding=encoding,
        ndmin=2,
    )


def _points_are_in_doubt(path: Path, first_data: list[Row]) -> bool:
    """Whether the file has a number such as 1.350, though its first rows prove no decimal point."""
    cells: list[str] = []
    for row in first_data:
        cells += row.cells
    if SURE_DECIMAL["."].search("\n".join(cells)):
        return False
    return re.search(rb"\.\d{3}(?![\deE])", path.read_bytes()) is not None


def _may_hide_thousands(first_cells: Sequence[str], values: Array) -> bool:
    """Whether NumPy may have read 1.350 as a decimal in a column where the careful route would doubt it."""
    text = "\n".join(first_cells)
    if SURE_DECIMAL["."].search(text):
        return False
    is_whole = values == np.floor(values)
    if "." not in text:
        return not is_whole.all()
    if all(cell.endswith("0") for cell in first_cells):
        return True
    # Among true decimals of three places, one value in a thousand is whole.
    largest = np.abs(values).argmax()
    return bool(is_whole.mean() > 0.01 or is_whole[largest])
