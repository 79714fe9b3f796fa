"""A file's table as named columns, before any is chosen."""

from collections.abc import Sequence
from dataclasses import dataclass

from gdlab.core.objective import Array
from gdlab.data.tables.body import data_rows
from gdlab.data.tables.columns import Column, default_name
from gdlab.data.tables.layout import find_layout
from gdlab.data.tables.rows import Row
from gdlab.data.tables.summaries.removal import columns_without_summaries
from gdlab.errors import InputError


@dataclass
class Sheet:
    """The columns of a table, with only its examples in them."""

    names: list[str]  # "" where the header gives none
    columns: Sequence[Column | Array]  # an array is a column that NumPy has read already
    lines: Sequence[int]  # of each row in the file; none if NumPy has read it
    delimiter: str
    notes: list[str]
    default_target: str | None = None  # if the file itself says which column it is


def sheet_from_rows(rows: list[Row], delimiter: str, notes: list[str]) -> Sheet:
    """Find the table among a file's rows."""
    layout = find_layout(rows, delimiter.isspace(), notes)
    rows = data_rows(rows, layout, notes)
    if not rows:
        raise InputError("The table has a header but no rows.", "Is it the right file?")
    names = layout.names or _names_without_header(rows, layout.shape.width)
    columns = columns_without_summaries(names, rows, notes)
    return Sheet(names, columns, columns[0].lines, delimiter, notes)


def _names_without_header(rows: list[Row], width: int) -> list[str]:
    """A name for each column that holds something, and "" for the others."""
    names = []
    for j in range(width):
        is_filled = any(row.cells[j] for row in rows)
        names.append(default_name(j) if is_filled else "")
    return names
