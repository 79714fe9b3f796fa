"""Keep the rows of data below the header, without comments, labelled totals or footnotes."""

import re

from gdlab.data.tables.cells import EXTREME_LABEL, SUMMARY_LABEL, count_numbers, count_years, is_word, quoted
from gdlab.data.tables.layout import TableLayout, TableShape, is_comment, starts_with_lone_hash
from gdlab.data.tables.rows import Cells, Row, note_skipped
from gdlab.errors import InputError
from gdlab.text import counted


def data_rows(rows: list[Row], layout: TableLayout, notes: list[str]) -> list[Row]:
    """The rows of data, all of one width."""
    width = layout.shape.width
    body = []
    skipped = []
    for row in rows[layout.start :]:
        if row.cells == layout.header or _is_comment_among_data(row.cells, width):
            skipped.append(row)
        else:
            body.append(row)
    note_skipped(skipped, "of comments or repeated headers", notes)

    end = len(body)
    while end > 1 and _is_footer(body, end - 1, layout.shape):
        end -= 1
    note_skipped(body[end:], "of totals or notes below the table", notes)
    del body[end:]

    for index, row in enumerate(body):
        if len(row.cells) != width:
            body[index] = _with_table_width(row, layout)
    return body


def is_ordinary_row(cells: Cells, layout: TableLayout) -> bool:
    """Whether `data_rows` keeps this row as it is, in the middle of a table."""
    return len(cells) == layout.shape.width and cells != layout.header and not starts_with_lone_hash(cells)


def _is_comment_among_data(cells: Cells, width: int) -> bool:
    """Whether a row is a comment. A full row may also begin with a value such as #12."""
    if not is_comment(cells):
        return False
    return len(cells) != width or starts_with_lone_hash(cells)


def _is_footer(rows: list[Row], index: int, shape: TableShape) -> bool:
    """Whether a row at the bottom is a labelled summary or a note."""
    line, cells = rows[index]
    j = _first_filled_column(cells)
    label = cells[j]
    if _has_summary_label(rows, index, shape):
        # "Average" may also be a category, but then other rows would have it.
        return j in shape.numeric_columns or not _column_has(rows[:index], j, label)
    if not is_word(label):
        return False
    if len(cells) != shape.width:
        return count_numbers(cells) <= count_years(cells)  # a note may have a year in it, but no other number
    is_only_cell = not any(cells[j + 1 :])
    is_below_blank_line = line > rows[index - 1].line + 1
    is_set_apart = is_only_cell or is_below_blank_line
    return is_set_apart and not shape.may_be_data(cells)


def _has_summary_label(rows: list[Row], index: int, shape: TableShape) -> bool:
    cells = rows[index].cells
    if _is_labelled(cells, SUMMARY_LABEL):
        return True
    if not _is_labelled(cells, EXTREME_LABEL):
        return False
    # Max may be a person, unless he stands among numbers or next to Mean.
    if _first_filled_column(cells) in shape.numeric_columns:
        return True
    neighbours = [rows[index - 1]]
    if index + 1 < len(rows):
        neighbours.append(rows[index + 1])
    return any(_is_labelled(row.cells, SUMMARY_LABEL, EXTREME_LABEL) for row in neighbours)


def _is_labelled(cells: Cells, *patterns: re.Pattern[str]) -> bool:
    """Whether the first cell that holds something matches one of the patterns."""
    j = _first_filled_column(cells)
    label = cells[j].rstrip(":.")
    return any(pattern.fullmatch(label) for pattern in patterns)


def _first_filled_column(cells: Cells) -> int:
    filled = [j for j, cell in enumerate(cells) if cell]
    return filled[0]


def _column_has(rows: list[Row], j: int, cell: str) -> bool:
    long_enough = (row for row in rows if j < len(row.cells))
    return any(row.cells[j] == cell for row in long_enough)


def _with_table_width(row: Row, layout: TableLayout) -> Row:
    """The row with empty cells added or cut at its end. Any other difference shifts values, and is refused."""
    width = layout.shape.width
    needed = layout.needed_width
    if len(row.cells) < needed or any(row.cells[needed:]):
        raise InputError(
            f"Line {row.line} has {counted(len(row.cells), 'cell')} where the others have {width}: "
            f"{quoted(' | '.join(row.cells))}.",
            "Mark a missing value with ?, and put quotation marks round a cell that holds the delimiter.",
        )
    padded = row.cells + ("",) * width
    return Row(row.line, padded[:width])
