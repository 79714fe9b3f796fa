"""What a row's words and its place say about whether it is a summary, apart from its numbers."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from gdlab.core.objective import Array
from gdlab.data.tables.cells import EXTREME_LABEL, MISSING, SUMMARY_LABEL, is_word
from gdlab.data.tables.columns import Column

MOST_LABELLED_ROWS = 12
SUMMARY_WORD = re.compile(
    rf"({SUMMARY_LABEL.pattern}|{EXTREME_LABEL.pattern}|overall|highest|lowest|largest|smallest|variance"
    r"|st(d|andard)?\.? ?dev(iation)?)( \(.*\))?",
    re.IGNORECASE,
)

# The chance that a real example has ...
WITH_SUMMARY_WORD = 1e-3  # a label such as "Overall"
WITH_STRAY_WORD = 0.01  # a word where the others have a number
SET_APART = 0.05  # the table's only blank line beside it
WITH_USUAL_LABEL = 10.0  # a category that other rows have too: more likely than for a summary


class RowLabels:
    """The evidence in a table's words and blank lines."""

    def __init__(self, text_columns: list[Column], lines: Sequence[int] | Array) -> None:
        self.columns = text_columns
        self.lines = lines

    @cached_property
    def unique_cell_counts(self) -> list[int]:
        """For each column, how many of its cells are like no other."""
        return [int(np.sum(column.tally.counts == 1)) for column in self.columns]

    @cached_property
    def rows_beside_blank_lines(self) -> set[int]:
        has_blank_below = np.diff(self.lines) > 1
        rows = set()
        for row in np.flatnonzero(has_blank_below).tolist():
            rows.update([row, row + 1])
        return rows

    def chance(self, row: int) -> float:
        """How likely a real example is to have this row's labels and place, where 1 says nothing."""
        cell_chances = [self._cell_chance(j, row) for j in range(len(self.columns))]
        chance = min(cell_chances, default=1.0)
        has_one_blank_line = len(self.rows_beside_blank_lines) == 2
        if has_one_blank_line and row in self.rows_beside_blank_lines:
            chance *= SET_APART
        return chance

    def rows_with_summary_words(self) -> list[int]:
        """The rows whose first label is a word such as "Overall", which no other row has."""
        if not self.columns:
            return []
        column = self.columns[0]
        labels = [cell for cell in filter(SUMMARY_WORD.fullmatch, column.tally.numbers) if column.count_of([cell]) == 1]
        return [column.cells.index(label) for label in labels[:MOST_LABELLED_ROWS]]

    def _cell_chance(self, j: int, row: int) -> float:
        column = self.columns[j]
        cell = column.cells[row]
        count = column.count_of([cell])
        row_count = len(self.lines)
        if column.is_numeric:
            return WITH_STRAY_WORD if is_word(cell) else WITH_USUAL_LABEL
        if cell.lower() in MISSING:
            return (count / row_count) ** 2
        if count > 1:
            return WITH_USUAL_LABEL
        if SUMMARY_WORD.fullmatch(cell.rstrip(":.")):
            return WITH_SUMMARY_WORD
        return (self.unique_cell_counts[j] / row_count) ** 2  # a new name is no surprise, but a new category is
