"""Leave only the examples in a table: summaries of the whole are skipped, and subtotals are refused."""

import re
from collections.abc import Sequence
from typing import NoReturn, TypeVar

import numpy as np

from gdlab.core.objective import Array
from gdlab.data.tables.cells import TOTAL_LABEL
from gdlab.data.tables.columns import MARKS, Column
from gdlab.data.tables.rows import Row
from gdlab.data.tables.summaries.blocks import find_summary_block
from gdlab.data.tables.summaries.labels import RowLabels
from gdlab.data.tables.summaries.subtotals import find_subtotals
from gdlab.data.tables.summaries.suspects import SuspectRows, most_suspect
from gdlab.errors import InputError
from gdlab.text import counted

END_COLUMNS = 12  # of a wide table, this many at each end are evidence enough
TOTAL_CELL = re.compile(rf"({TOTAL_LABEL.pattern})[:.]*", re.IGNORECASE)
AVERAGE_WORD = re.compile(r"\b(avg|average|mean|median)\b", re.IGNORECASE)

Item = TypeVar("Item")


def columns_without_summaries(columns: list[Column], notes: list[str]) -> list[Column]:
    """The table's columns, without the rows that sum up the others."""
    while True:  # a summary may have been worked out with an earlier one among its rows
        readings = _possible_readings(columns)
        labels = _labels_of(columns)
        labelled_rows = labels.rows_with_summary_words()
        findings = [find_summary_block(values, labels.chance, labelled_rows) for values in readings]
        summaries = most_suspect(findings)
        if summaries is None:
            break
        columns = _skip_or_refuse(columns, summaries, notes)

    for column in columns:
        _refuse_labelled_totals(column)
        _refuse_last_row_named_an_average(column)
    findings = [find_subtotals(values, labels.chance) for values in readings]
    subtotals = most_suspect(findings)
    if subtotals:
        remedy = "Delete every subtotal. If it is data, put the rows in another order."
        _refuse(columns, subtotals, "the rows beside it", remedy)
    return columns


def _labels_of(columns: list[Column]) -> RowLabels:
    text_columns = [column for column in columns if not column.plain and column.distinct_cells]
    return RowLabels(_at_the_ends(text_columns), columns[0].lines)


def _possible_readings(columns: list[Column]) -> list[Array]:
    """The table's numbers under each decimal mark that it may have: a mean of 369.375 is itself in doubt."""
    numeric = _at_the_ends([column for column in columns if column.is_numeric])
    if not numeric:
        return []
    is_in_doubt = any(column.ambiguous_cells and not column.proven_marks for column in numeric)
    marks = MARKS if is_in_doubt else "."
    readings = []
    for mark in marks:
        values = [column.unchecked_values(mark) for column in numeric]
        readings.append(np.array(values).T)
    return readings


def _at_the_ends(items: Sequence[Item]) -> list[Item]:
    """The first and the last END_COLUMNS of the items."""
    if len(items) <= 2 * END_COLUMNS:
        return list(items)
    return [*items[:END_COLUMNS], *items[-END_COLUMNS:]]


def _skip_or_refuse(columns: list[Column], summaries: SuspectRows, notes: list[str]) -> list[Column]:
    """The columns without the summaries, if those are beyond doubt."""
    if not summaries.is_certain:
        remedy = "Delete it if it is a summary. If it is data, move it to the middle."
        _refuse(columns, summaries, "the other rows", remedy)
    first = _row(columns, summaries.rows[0])
    notes.append(
        f"Skipped {counted(len(summaries.rows), 'line')} of summaries, from line {first.line}: {first.excerpt} "
        f"is the {summaries.statistic} of the other rows."
    )
    return [column.without(summaries.rows) for column in columns]


def _row(columns: list[Column], index: int) -> Row:
    return Row(int(columns[0].lines[index]), tuple(column.cells[index] for column in columns))


def _refuse(columns: list[Column], suspects: SuspectRows, of_what: str, remedy: str) -> NoReturn:
    first, *others = [_row(columns, index) for index in suspects.rows]
    cause = f"Line {first.line}, {first.excerpt}, seems to be the {suspects.statistic} of {of_what}."
    if others:
        lines = ", ".join(str(row.line) for row in others)
        cause += f" Look at line {lines} too."
    raise InputError(cause, remedy)


def _refuse_labelled_totals(column: Column) -> None:
    """Refuse a row that calls itself a total. One that is out of date agrees with nothing, so only this shows it."""
    if column.plain:
        return
    for cell in filter(TOTAL_CELL.fullmatch, column.distinct_cells):
        column.refuse(cell, "so that row seems to add up others", "Delete it, or reword it if it is data.")


def _refuse_last_row_named_an_average(column: Column) -> None:
    """A weighted or trimmed mean is no statistic that we can work out, so only its label and its place show it."""
    if column.plain or not AVERAGE_WORD.search(column.cells[-1]):
        return
    is_the_only_one = not any(AVERAGE_WORD.search(cell) for cell in column.cells[:-1])
    is_label = 2 * len(column.distinct_cells) > len(column.cells) or column.is_numeric  # and no rating
    if is_the_only_one and is_label:
        remedy = "Delete it, or move it to the middle if it is data."
        column.refuse(column.cells[-1], "so that row seems to sum up the others", remedy)
