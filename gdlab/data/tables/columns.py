"""One column of the file, still as text, and what its own cells show about it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import NamedTuple, NoReturn

import numpy as np

from gdlab.core.objective import Array
from gdlab.data.tables.cells import NO_NUMBER, WrittenNumber, quoted, read_number, read_numbers
from gdlab.data.tables.rows import Row
from gdlab.errors import InputError

MARKS = ".,"  # each is the decimal mark in some countries, and groups thousands in others
COMMON_GAPS = {"NaN", *NO_NUMBER, *map(str.upper, NO_NUMBER)}
ONLY_DIGITS = {mark: re.compile(rf"[-+0-9eE{mark}\n]*") for mark in MARKS}
# A mark that cannot be separating thousands: 0.123, 1234.567, 1.5 or 1.2345.
SURE_DECIMAL = {
    mark: re.compile(rf"^[-+]?(?:(?:0?|\d{{4,}})[{mark}]\d*|\d+[{mark}](?:\d{{0,2}}|\d{{4,}}))$", re.MULTILINE)
    for mark in MARKS
}


class PlainNumbers(NamedTuple):
    """A column that needed no closer look."""

    values: Array  # NaN marks a gap
    proven_marks: set[str]


class Tally(NamedTuple):
    """A column's distinct cells, numbered in the file's order."""

    numbers: dict[str, int]
    codes: Array  # for each row, the number of its cell
    counts: Array  # for each number, how many rows have it


@dataclass
class Column:
    """One column of the file, still as text."""

    name: str
    cells: Sequence[str]
    lines: Sequence[int] | Array

    @cached_property
    def plain(self) -> PlainNumbers | None:
        """The column's numbers, if they can be read all at once. Those of most columns can."""
        return _read_plain(self.cells)

    @cached_property
    def tally(self) -> Tally:
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(numbers.__getitem__, self.cells), np.int32, len(self.cells))
        numbers.default_factory = None
        return Tally(numbers, codes, np.bincount(codes))

    @cached_property
    def distinct_cells(self) -> list[str]:
        """Each distinct cell that is not a gap, in the file's order."""
        return [cell for cell in self.tally.numbers if cell.lower() not in NO_NUMBER]

    @cached_property
    def distinct_numbers(self) -> dict[str, WrittenNumber]:
        """Those of the distinct cells that hold a number."""
        return read_numbers(self.distinct_cells)

    @cached_property
    def is_numeric(self) -> bool:
        """Whether it holds mostly numbers. A few words do not turn them into categories, but are mistakes."""
        if self.plain:
            return True
        if not self.distinct_numbers:
            return False
        if 2 * len(self.distinct_numbers) > len(self.distinct_cells):
            return True
        return 2 * self.count_of(self.distinct_numbers) >= self.count_of(self.distinct_cells)

    @cached_property
    def ambiguous_cells(self) -> list[str]:
        """The distinct cells, such as 1.350, that are one number with a decimal point and another with a comma."""
        if self.plain:
            return []
        numbers = self.distinct_numbers
        return [cell for cell in numbers if numbers[cell].is_ambiguous]

    @cached_property
    def proving_cells(self) -> dict[str, str]:
        """For each decimal mark, the first cell that makes sense with no other."""
        cells: dict[str, str] = {}
        for cell, number in self.distinct_numbers.items():
            mark = number.proven_mark
            if mark:
                cells.setdefault(mark, cell)
        return cells

    @cached_property
    def proven_marks(self) -> set[str]:
        """The decimal marks that some cell proves."""
        if self.plain:
            return self.plain.proven_marks
        if not self.is_numeric:
            return set()
        return set(self.proving_cells) or self._marks_proven_by_round_amounts()

    @cached_property
    def currencies(self) -> set[str]:
        units = {number.unit for number in self.distinct_numbers.values()}
        return units - {"", "%"}

    def count_of(self, cells: Iterable[str]) -> int:
        """How many rows have one of these distinct cells."""
        return int(self.tally.counts[[self.tally.numbers[cell] for cell in cells]].sum())

    def rows_with(self, cells: set[str]) -> Array:
        """For each row, whether it has one of these cells."""
        numbers = self.tally.numbers
        return np.isin(self.tally.codes, [numbers[cell] for cell in cells if cell in numbers])

    def mapped(self, value_of_cell: Mapping[str, float | None]) -> Array:
        """Each row's value, with NaN for a cell that has none."""
        return np.array(list(map(value_of_cell.get, self.tally.numbers)), float)[self.tally.codes]

    def without(self, rows: list[int]) -> "Column":
        cells = list(self.cells)
        for row in sorted(rows, reverse=True):
            del cells[row]
        return Column(self.name, cells, np.delete(self.lines, rows))

    def values_with_mark(self, mark: str) -> Array:
        """The values if this is the decimal mark, with NaN for gaps and words."""
        return self.mapped({cell: number.value(mark) for cell, number in self.distinct_numbers.items()})

    def unchecked_values(self, mark_if_in_doubt: str) -> Array:
        """The values, with NaN for gaps and words. Nothing is refused: the column may never be used."""
        if self.plain:
            return self.plain.values
        mark = max(self.proven_marks, default=mark_if_in_doubt)
        return self.values_with_mark(mark)

    def refuse(self, cell: str, why: str, remedy: str) -> NoReturn:
        """Raise an error that names the first line with this cell."""
        line = self.lines[self.cells.index(cell)]
        raise InputError(f"Line {line} has {quoted(cell)} in the column {quoted(self.name)}, {why}.", remedy)

    def _marks_proven_by_round_amounts(self) -> set[str]:
        """The decimal mark that 200.000 € proves. Nobody prices to a thousandth and never uses the last two places."""
        written_marks = marks_in(self.ambiguous_cells)
        are_round = all(bare_digits(cell).endswith("00") for cell in self.ambiguous_cells)
        if self.currencies and len(written_marks) == 1 and are_round:
            return set(MARKS) - written_marks
        return set()


def columns_of(names: list[str], rows: list[Row]) -> list[Column]:
    """The columns of rows that all have one width."""
    lines = [row.line for row in rows]
    columns = []
    for j, name in enumerate(names):
        cells = [row.cells[j] for row in rows]
        columns.append(Column(name or default_name(j), cells, lines))
    return columns


def default_name(j: int) -> str:
    """What a column is called if the header does not name it."""
    return f"column{j + 1}"


def marks_in(cells: list[str]) -> set[str]:
    """The points and commas that these numbers are written with."""
    characters: set[str] = set()
    for cell in cells:
        characters.update(bare_digits(cell))
    return characters & set(MARKS)


def bare_digits(cell: str) -> str:
    """The number itself, without its sign or unit."""
    return re.sub(r"^\D+|\D+$", "", cell)


def _read_plain(cells: Sequence[str]) -> PlainNumbers | None:
    """Read a column of bare numbers and gaps. None if it has anything else, or its decimal mark is in doubt."""
    if cells[0] not in COMMON_GAPS and not read_number(cells[0]):
        return None  # as most columns of text show at once
    gaps = COMMON_GAPS.intersection(cells)
    filled = cells
    if gaps:
        filled = [cell for cell in cells if cell not in gaps]
    text = "\n".join(filled)
    mark = "," if "," in text else "."
    if not filled or not ONLY_DIGITS[mark].fullmatch(text):
        return None

    proven_marks = set()
    if mark in text and SURE_DECIMAL[mark].search(text):
        proven_marks.add(mark)
    elif re.search(rf"[{mark}]\d{{3}}$", text, re.MULTILINE):
        return None

    if mark == ",":
        filled = text.replace(",", ".").split("\n")
    filled_rows: list[bool] | slice = slice(None)
    if gaps:
        filled_rows = [cell not in gaps for cell in cells]
    values = np.full(len(cells), np.nan)
    try:
        values[filled_rows] = np.fromiter(map(float, filled), float)
    except ValueError:
        return None
    return PlainNumbers(values, proven_marks)
