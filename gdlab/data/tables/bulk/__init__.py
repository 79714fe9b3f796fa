"""Let a library read the cells of a large file. The careful route, cell by cell, is over ten times slower.

Titles, totals and notes stand at a table's two ends, so those are still judged row by row. The lines between go to
the library. If it may have read any of them otherwise than the careful route would, the careful route takes over.
"""

import re
from collections.abc import Sequence

import numpy as np

from gdlab.data.tables.body import data_rows, is_ordinary_row
from gdlab.data.tables.bulk.columns import read_columns
from gdlab.data.tables.bulk.lines import Lines
from gdlab.data.tables.cells import read_number
from gdlab.data.tables.columns import Column
from gdlab.data.tables.delimited import UNDERLINE, WIDE_BLANKS
from gdlab.data.tables.layout import TableLayout
from gdlab.data.tables.rows import FIRST_ROWS, Row
from gdlab.errors import InputError

FEWEST_BYTES = 256_000  # below this, the careful route takes no time to speak of
COMMENT_MARK = re.compile("#( .*)?")


def columns_in_bulk(
    utf8: bytes, delimiter: str, head: list[Row], layout: TableLayout, notes: list[str]
) -> list[Column] | None:
    """The columns of the table whose first rows are `head`. None leaves the file to the careful route."""
    if len(utf8) < FEWEST_BYTES or delimiter == WIDE_BLANKS:
        return None
    lines = Lines(utf8, delimiter)
    own_notes: list[str] = []
    try:
        columns = _columns_between_the_ends(lines, head, layout, own_notes)
    except (InputError, ValueError):  # the careful route names the line at fault
        return None
    if columns:
        notes += own_notes
    return columns


def _columns_between_the_ends(
    lines: Lines, head: list[Row], layout: TableLayout, notes: list[str]
) -> list[Column] | None:
    tail = lines.rows([line for line in lines.filled[-FIRST_ROWS:] if line > head[-1].line])
    ends = data_rows(head + tail, layout, notes)
    if len(ends) < 2 or ends[-2].line <= head[-1].line:
        return None  # the notes below the table may begin above its tail
    columns = read_columns(lines.between(ends[0].line, ends[-1].line), ends, layout.column_names)
    if columns is None:
        return None

    footers = [row for row in tail if row.line > ends[-1].line]
    if any(_shares_a_category(footer, columns) for footer in footers):
        return None
    doubtful_lines = _doubtful_lines(columns, layout)
    ordinary = [row for row in lines.rows(doubtful_lines) if is_ordinary_row(row.cells, layout)]
    return columns if len(ordinary) == len(doubtful_lines) else None


def _shares_a_category(footer: Row, columns: list[Column]) -> bool:
    """Whether a row that its neighbours made out to be a footer, such as "Average", may be data after all."""
    return any(
        cell and not column.plain and cell in column.tally.numbers for cell, column in zip(footer.cells, columns)
    )


def _doubtful_lines(columns: list[Column], layout: TableLayout) -> Sequence[int]:
    """The lines that may be no rows of data. A library pads a short row with gaps, and takes a comment for cells."""
    j = layout.needed_width - 1
    first, last = columns[0], columns[j]
    name = layout.header[j] if j < len(layout.header) else ""
    if last.plain:
        is_doubtful = np.isnan(last.plain.values)
        if year := read_number(name):
            is_doubtful |= last.plain.values == year.with_point
    else:
        is_doubtful = last.rows_with({"", name, *filter(UNDERLINE.fullmatch, last.tally.numbers)})
    if not first.plain:
        is_doubtful |= first.rows_with(set(filter(COMMENT_MARK.fullmatch, first.tally.numbers)))
    return np.asarray(first.lines)[is_doubtful].tolist()
