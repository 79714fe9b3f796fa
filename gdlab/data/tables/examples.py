"""Which rows of a table are examples: summaries of the whole are skipped, and subtotals are refused."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NoReturn, TypeVar

import numpy as np

from gdlab.core.objective import Array
from gdlab.data.tables.cells import MISSING, is_word, quoted
from gdlab.data.tables.columns import MARKS, Column
from gdlab.data.tables.layout import EXTREME, SUMMARY, TOTAL
from gdlab.data.tables.rows import Row
from gdlab.data.tables.summaries import Suspects, likeliest, subtotals, summary_of_the_table
from gdlab.errors import InputError
from gdlab.text import counted

END_COLUMNS = 12  # of a wide table, this many at each end are evidence enough
SUMMARY_WORD = re.compile(
    rf"({SUMMARY.pattern}|{EXTREME.pattern}|overall|highest|lowest|largest|smallest|variance"
    r"|st(d|andard)?\.? ?dev(iation)?)( \(.*\))?",
    re.IGNORECASE,
)

# The chance that a real example has ...
WITH_SUMMARY_WORD = 1e-3  # a label such as "Overall"
WITH_STRAY_WORD = 0.01  # a word where the others have a number
SET_APART = 0.05  # the table's only blank line beside it
WITH_USUAL_LABEL = 10.0  # a category that other rows have too: more likely than for a summary

Item = TypeVar("Item")


def example_columns(names: list[str], rows: list[Row], notes: list[str]) -> list[Column]:
    """The table's columns, without the rows that sum up the others."""
    while True:  # a summary may have been worked out with an earlier one among its rows
        columns = _columns(names, rows)
        readings = _possible_values(columns)
        labels = Labels(columns)
        labelled = labels.rows_with_summary_words()
        found = likeliest(summary_of_the_table(values, labels.chance, labelled) for values in readings)
        if not found:
            break
        if not found.is_certain:
            _refuse(
                rows, found, "the other rows", "Delete it if it is a summary. If it is data, move it to the middle."
            )
        notes.append(_skipped_note(rows, found))
        rows = [row for index, row in enumerate(rows) if index not in found.rows]

    for column in columns:
        _refuse_labelled_totals(column)
    if found := likeliest(subtotals(values, labels.chance) for values in readings):
        _refuse(
            rows, found, "the rows beside it", "Delete every subtotal. If it is data, put the rows in another order."
        )
    return columns


def may_have_summaries(values: Array) -> bool:
    """For a table of nothing but numbers."""
    values = values[:, _at_the_ends(range(values.shape[1]))] if values.shape[1] > 2 * END_COLUMNS else values
    return bool(summary_of_the_table(values, lambda row: 1, []) or subtotals(values, lambda row: 1))


class Labels:
    """What a row's words and its place say about it, apart from its numbers."""

    def __init__(self, columns: list[Column]) -> None:
        self.lines = columns[0].lines
        self.worded = _at_the_ends([column for column in columns if not column.plain and column.readings])

    @cached_property
    def counts(self) -> list[Counter[str]]:
        return [Counter(column.cells) for column in self.worded]

    @cached_property
    def singles(self) -> list[int]:
        """For each column, how many of its cells are like no other."""
        return [list(counts.values()).count(1) for counts in self.counts]

    @cached_property
    def rows_beside_blank_lines(self) -> set[int]:
        above = np.flatnonzero(np.diff(self.lines) > 1).tolist()
        return {*above, *(row + 1 for row in above)}

    def chance(self, row: int) -> float:
        chance = min((self._cell_chance(j, row) for j in range(len(self.worded))), default=1.0)
        if len(self.rows_beside_blank_lines) == 2 and row in self.rows_beside_blank_lines:
            chance *= SET_APART
        return chance

    def rows_with_summary_words(self) -> list[int]:
        rows = []
        for column, counts in zip(self.worded[:1], self.counts):
            labels = [cell for cell, count in counts.items() if count == 1 and SUMMARY_WORD.fullmatch(cell)]
            rows += [column.cells.index(label) for label in labels[:END_COLUMNS]]
        return rows

    def _cell_chance(self, j: int, row: int) -> float:
        column = self.worded[j]
        cell = column.cells[row]
        count = self.counts[j][cell]
        if column.is_numeric:
            return WITH_STRAY_WORD if is_word(cell) else WITH_USUAL_LABEL
        if cell.lower() in MISSING:
            return (count / len(self.lines)) ** 2
        if count > 1:
            return WITH_USUAL_LABEL
        if SUMMARY_WORD.fullmatch(cell.rstrip(":.")):
            return WITH_SUMMARY_WORD
        return (self.singles[j] / len(self.lines)) ** 2  # a new name is no surprise, but a new category is


def _columns(names: list[str], rows: list[Row]) -> list[Column]:
    lines = [row.line for row in rows]
    return [Column(name or f"column{j + 1}", [row.cells[j] for row in rows], lines) for j, name in enumerate(names)]


def _possible_values(columns: list[Column]) -> list[Array]:
    """The table's numbers under each decimal mark that it may have: a mean of 369.375 is itself in doubt."""
    numeric = _at_the_ends([column for column in columns if column.is_numeric])
    if not numeric:
        return []
    marks = MARKS if any(column.doubtful and not column.marks for column in numeric) else "."
    return [np.array([column.rough_numbers(mark) for column in numeric]).T for mark in marks]


def _at_the_ends(items: Sequence[Item]) -> list[Item]:
    if len(items) <= 2 * END_COLUMNS:
        return list(items)
    return [*items[:END_COLUMNS], *items[-END_COLUMNS:]]


def _skipped_note(rows: list[Row], found: Suspects) -> str:
    first = rows[found.rows[0]]
    return (
        f"Skipped {counted(len(found.rows), 'line')} of summaries, from line {first.line}: {_text(first)} "
        f"is the {found.statistic} of the other rows."
    )


def _refuse(rows: list[Row], found: Suspects, of_what: str, remedy: str) -> NoReturn:
    first, *others = (rows[index] for index in found.rows)
    alike = f" Look at line {', '.join(str(row.line) for row in others)} too." if others else ""
    raise InputError(
        f"Line {first.line}, {_text(first)}, seems to be the {found.statistic} of {of_what}.{alike}", remedy
    )


def _refuse_labelled_totals(column: Column) -> None:
    """A total that is out of date agrees with nothing, so only its label shows it."""
    for cell in [] if column.plain else column.readings:
        if TOTAL.fullmatch(cell.rstrip(":.")):
            column.refuse(cell, "so that row seems to add up others", "Delete it, or reword it if it is data.")


def _text(row: Row) -> str:
    return quoted(" ".join(filter(None, row.cells)))
