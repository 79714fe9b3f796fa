"""A file's table as named columns, before any is chosen."""

from dataclasses import dataclass

from gdlab.data.tables.body import data_rows
from gdlab.data.tables.bulk import columns_in_bulk
from gdlab.data.tables.columns import Column, columns_of
from gdlab.data.tables.delimited import text_rows
from gdlab.data.tables.layout import TableLayout, find_layout
from gdlab.data.tables.rows import Row, first_rows
from gdlab.data.tables.summaries.removal import columns_without_summaries
from gdlab.errors import InputError


@dataclass
class Sheet:
    """The columns of a table, with only its examples in them."""

    names: list[str]  # "" where the header gives none
    columns: list[Column]
    delimiter: str
    notes: list[str]
    default_target: str | None = None  # if the file itself says which column it is


def sheet_from_text(utf8: bytes, delimiter: str, notes: list[str]) -> Sheet:
    """Find the table in a text file."""
    head = first_rows(text_rows(utf8, delimiter))
    layout = find_layout(head, delimiter.isspace(), notes)
    columns = columns_in_bulk(utf8, delimiter, head, layout, notes)
    columns = columns or careful_columns(list(text_rows(utf8, delimiter)), layout, notes)
    return _sheet(columns, layout, delimiter, notes)


def sheet_from_rows(rows: list[Row], notes: list[str]) -> Sheet:
    """Find the table among a workbook's rows."""
    layout = find_layout(rows, may_have_row_names=False, notes=notes)
    return _sheet(careful_columns(rows, layout, notes), layout, "", notes)


def careful_columns(rows: list[Row], layout: TableLayout, notes: list[str]) -> list[Column]:
    """The table's columns, with every row judged on its own."""
    body = data_rows(rows, layout, notes)
    if not body:
        raise InputError("The table has a header but no rows.", "Is it the right file?")
    return columns_of(layout.column_names, body)


def _sheet(columns: list[Column], layout: TableLayout, delimiter: str, notes: list[str]) -> Sheet:
    names = layout.names or [column.name if column.plain or any(column.cells) else "" for column in columns]
    return Sheet(names, columns_without_summaries(columns, notes), delimiter, notes)
