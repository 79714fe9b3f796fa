"""Read a numeric column's values. Whether 1,234 is about one or about a thousand is settled here, or refused."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdlab.core.objective import Array
from gdlab.data.tables.cells import WrittenNumber, quoted
from gdlab.data.tables.columns import Column, bare_digits, marks_in


@dataclass
class FileNumberStyle:
    """How the file as a whole writes its numbers."""

    columns: list[Column]
    delimiter: str

    @cached_property
    def proven_marks(self) -> set[str]:
        """The decimal marks that some cell of the file proves."""
        marks: set[str] = set()
        for column in self.columns:
            marks |= column.proven_marks
        return marks

    @cached_property
    def pads_to_three_places(self) -> bool:
        """Whether every number has three places and some need them all, as with the format %.3f."""
        cells = []
        for column in self.columns:
            if not column.is_numeric:
                continue
            if column.plain or len(column.ambiguous_cells) != len(column.distinct_cells):
                return False
            cells += column.ambiguous_cells
        return not all(_ends_in_zero(cell) for cell in cells)

    def expected_mark(self, written_marks: set[str]) -> str | None:
        """The decimal mark to expect in a column that proves none, and whose ambiguous cells have these marks."""
        if len(written_marks) > 1 or len(self.proven_marks) > 1:
            return None
        if self.proven_marks:
            (mark,) = self.proven_marks
            return mark
        if self.delimiter == ";":
            return "," if written_marks == {","} else None
        if self.delimiter == "," or written_marks == {"."}:
            return "."
        return None


def checked_values(column: Column, style: FileNumberStyle, notes: list[str]) -> Array:
    """The column's values, with NaN for gaps. Any cell that is in doubt is refused."""
    values = column.plain.values if column.plain else _read_closely(column, style, notes)
    infinite_rows = np.flatnonzero(np.isinf(values))
    if len(infinite_rows):
        cell = column.cells[int(infinite_rows[0])]
        column.refuse(cell, "which is too large a number", "Correct it.")
    return values


def _read_closely(column: Column, style: FileNumberStyle, notes: list[str]) -> Array:
    refuse_words(column, "Correct it, empty the cell to skip its row, or leave the column out with --drop.")
    _check_units(column, notes)
    mark = _decimal_mark(column, style)
    values = column.values_with_mark(mark)
    if column.ambiguous_cells:
        cell = column.ambiguous_cells[0]
        may_surprise = "," in cell or mark == "," or not style.proven_marks
        if may_surprise:
            value = values[column.cells.index(cell)]
            notes.append(f"In {quoted(column.name)}, {quoted(cell)} is read as {value:.12g}.")
    return values


def refuse_words(column: Column, remedy: str) -> None:
    if column.plain:
        return
    for cell in column.distinct_cells:
        if cell not in column.distinct_numbers:
            column.refuse(cell, "which otherwise holds numbers", remedy)


def _check_units(column: Column, notes: list[str]) -> None:
    """Refuse a column with two units, and note the one that a column has."""
    first_cells: dict[str, str] = {}  # for each unit
    for cell, number in column.distinct_numbers.items():
        first_cells.setdefault(number.unit, cell)
    if "%" not in first_cells:
        first_cells.pop("", None)  # people write the currency on some amounts only
    _refuse_if_several(column, first_cells.values(), "Write the whole column in one unit.")
    for unit in first_cells:
        how = "as fractions: 5% is 0.05" if unit == "%" else f"without its {unit}"
        notes.append(f"{quoted(column.name)} is read {how}.")


def _refuse_if_several(column: Column, cells: Iterable[str], remedy: str) -> None:
    """Refuse the second of some cells that contradict each other. They are in the file's order."""
    match list(cells):
        case [first, second, *_]:
            column.refuse(second, f"which also has {quoted(first)}", remedy)


def _decimal_mark(column: Column, style: FileNumberStyle) -> str:
    """The decimal mark that the column's own cells show, or else the other columns, or else the delimiter."""
    _refuse_if_several(column, column.proving_cells.values(), "Use one decimal mark in the whole column.")
    if column.proving_cells:
        (proven_mark,) = column.proving_cells
        return proven_mark
    if not column.ambiguous_cells:
        return "."

    written_marks = marks_in(column.ambiguous_cells)
    mark = style.expected_mark(written_marks)
    reads_as_decimals = mark in written_marks
    if mark is None or (reads_as_decimals and _looks_like_thousands(column, style)):
        cell = column.ambiguous_cells[0]
        number = column.distinct_numbers[cell]
        column.refuse(
            cell,
            f"which may mean {number.with_point:.12g} or {number.with_comma:.12g}",
            "Save the numbers without thousands separators; if these are decimals, add a 0 to this one.",
        )
    return mark


def _looks_like_thousands(column: Column, style: FileNumberStyle) -> bool:
    """Whether the column makes poor sense if its ambiguous cells are decimals."""
    numbers = column.distinct_numbers
    decimals = [_size_as_decimal(numbers[cell]) for cell in column.ambiguous_cells]
    whole_numbers = []
    for cell, number in numbers.items():
        if not marks_in([cell]):
            whole_numbers.append(number.with_point or 0)

    largest_whole = max(whole_numbers, default=0)
    if largest_whole >= 100 and largest_whole > 10 * min(decimals):  # 850 beside 1.352
        return True
    if column.currencies and not _may_be_unit_prices(column, max(decimals), style):
        return True
    if style.proven_marks:
        return False
    padded = [cell for cell in column.ambiguous_cells if _ends_in_zero(cell)]
    if whole_numbers and padded:  # whoever writes 3 with no decimals would not write one and a half as 1.500
        return True
    return padded == column.ambiguous_cells and not style.pads_to_three_places


def _may_be_unit_prices(column: Column, largest: float, style: FileNumberStyle) -> bool:
    """Whether amounts of money may really have three decimals, as $3.459 a gallon has."""
    if largest >= 10:
        return False
    return column.currencies <= {"$", "£"} or bool(style.proven_marks)


def _size_as_decimal(number: WrittenNumber) -> float:
    """The smaller size of an ambiguous number: 1.35 for 1.350."""
    with_point = abs(number.with_point or 0)
    with_comma = abs(number.with_comma or 0)
    return min(with_point, with_comma)


def _ends_in_zero(cell: str) -> bool:
    return bare_digits(cell).endswith("0")
