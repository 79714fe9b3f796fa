"""A column of cells -> numbers, or text. Whether 1,234 is about one or about a thousand is settled here."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NoReturn

import numpy as np

from gdlab.core.objective import Array
from gdlab.data.tables.cells import NO_NUMBER, Number, number, quoted
from gdlab.errors import InputError

MARKS = ".,"
GAPS = {"NaN", *NO_NUMBER, *map(str.upper, NO_NUMBER)}
PLAIN = {mark: re.compile(rf"[-+0-9eE{mark}\n]*") for mark in MARKS}
# A mark that cannot be separating thousands: 0.123, 1234.567, 1.5 or 1.2345.
DECIMAL = {
    mark: re.compile(rf"^[-+]?(?:(?:0?|\d{{4,}})[{mark}]\d*|\d+[{mark}](?:\d{{0,2}}|\d{{4,}}))$", re.MULTILINE)
    for mark in MARKS
}


@dataclass
class Column:
    """One column of the file, still as text."""

    name: str
    cells: Sequence[str]
    lines: Sequence[int]

    @cached_property
    def plain(self) -> tuple[Array, set[str]] | None:
        """The values and decimal mark of a column that needs no closer look. Most are such."""
        gaps = GAPS.intersection(self.cells)
        filled = [cell for cell in self.cells if cell not in gaps] if gaps else self.cells
        text = "\n".join(filled)
        mark = "," if "," in text else "."
        if not filled or not PLAIN[mark].fullmatch(text):
            return None
        marks = {mark} if mark in text and DECIMAL[mark].search(text) else set()
        if not marks and re.search(rf"[{mark}]\d{{3}}$", text, re.MULTILINE):
            return None
        values = np.full(len(self.cells), np.nan)
        try:
            where = [cell not in gaps for cell in self.cells] if gaps else slice(None)
            values[where] = np.fromiter(
                map(float, filled if mark == "." else text.replace(",", ".").split("\n")), float
            )
        except ValueError:
            return None
        return values, marks

    @cached_property
    def readings(self) -> dict[str, Number | None]:
        """Each distinct cell that is not a gap, in the file's order."""
        return {cell: number(cell) for cell in dict.fromkeys(self.cells) if cell.lower() not in NO_NUMBER}

    @cached_property
    def is_numeric(self) -> bool:
        """A few words do not turn numbers into categories: they are mistakes, to be reported."""
        if self.plain:
            return True
        found = [self.readings[cell] for cell in self.cells if cell in self.readings]
        distinct = sum(map(bool, self.readings.values()))
        return bool(found) and (2 * sum(map(bool, found)) >= len(found) or 2 * distinct > len(self.readings))

    @cached_property
    def marks(self) -> set[str]:
        """The decimal marks that some cell proves."""
        if self.plain:
            return self.plain[1]
        if not self.is_numeric:
            return set()
        return set(self._proofs()) or self._marks_of_round_amounts()

    @cached_property
    def doubtful(self) -> list[str]:
        """The distinct cells, such as 1.350, that are one number with a decimal point and another with a comma."""
        if self.plain:
            return []
        return [cell for cell, reading in self.readings.items() if reading and _is_ambiguous(reading)]

    def numbers(self, habits: "Habits", notes: list[str]) -> Array:
        """The values, with NaN for gaps."""
        values = self.plain[0] if self.plain else self._read_closely(habits, notes)
        for row in np.flatnonzero(np.isinf(values)).tolist():
            self.refuse(self.cells[row], "which is too large a number", "Correct it.")
        return values

    def rough_numbers(self, mark_if_in_doubt: str) -> Array:
        """The values, with NaN for words too. Nothing is refused: the column may never be used."""
        if self.plain:
            return self.plain[0]
        return self._values(max(self.marks, default=mark_if_in_doubt))

    def refuse(self, cell: str, why: str, remedy: str) -> NoReturn:
        line = self.lines[self.cells.index(cell)]
        raise InputError(f"Line {line} has {quoted(cell)} in the column {quoted(self.name)}, {why}.", remedy)

    def _read_closely(self, habits: "Habits", notes: list[str]) -> Array:
        found = {cell: reading or self._refuse_word(cell) for cell, reading in self.readings.items()}
        self._check_units(found, notes)
        mark = self._decimal_mark(found, habits)
        values = self._values(mark)
        for cell in self.doubtful[:1]:
            if "," in cell or mark == "," or not habits.marks:
                value = values[self.cells.index(cell)]
                notes.append(f"In {quoted(self.name)}, {quoted(cell)} is read as {value:.12g}.")
        return values

    def _values(self, mark: str) -> Array:
        values = {
            cell: reading.with_point if mark == "." else reading.with_comma
            for cell, reading in self.readings.items()
            if reading
        }
        return np.array([values.get(cell) for cell in self.cells], dtype=float)

    def _refuse_word(self, cell: str) -> NoReturn:
        remedy = "Correct it, empty the cell to skip its row, or leave the column out with --features."
        self.refuse(cell, "which otherwise holds numbers", remedy)

    def _check_units(self, found: dict[str, Number], notes: list[str]) -> None:
        examples = {reading.unit: cell for cell, reading in reversed(found.items())}
        if "%" not in examples:
            examples.pop("", None)  # people write the currency on some amounts only
        if len(examples) > 1:
            first, second = sorted(examples.values(), key=self.cells.index)[:2]
            self.refuse(second, f"which also has {quoted(first)}", "Write the whole column in one unit.")
        for unit in examples:
            how = "as fractions: 5% is 0.05" if unit == "%" else f"without its {unit}"
            notes.append(f"{quoted(self.name)} is read {how}.")

    def _proofs(self) -> dict[str, str]:
        """For each decimal mark, the first cell that makes sense with no other."""
        return {
            "." if reading.with_comma is None else ",": cell
            for cell, reading in reversed(self.readings.items())
            if reading and None in reading
        }

    def _marks_of_round_amounts(self) -> set[str]:
        """Nobody prices everything to a thousandth and never uses the last two places: 200.000 € is thousands."""
        units = {reading.unit for reading in self.readings.values() if reading}
        written = _marks_in(self.doubtful)
        is_money = bool(units - {"", "%"})
        if is_money and len(written) == 1 and all(_digits(cell).endswith("00") for cell in self.doubtful):
            return set(MARKS) - written
        return set()

    def _decimal_mark(self, found: dict[str, Number], habits: "Habits") -> str:
        """Ask the column's own cells, then the other columns, then the delimiter."""
        proofs = self._proofs()
        if len(proofs) > 1:
            first, second = sorted(proofs.values(), key=self.cells.index)
            self.refuse(second, f"which also has {quoted(first)}", "Use one decimal mark in the whole column.")
        if proofs or not self.doubtful:
            return next(iter(proofs), ".")
        written = _marks_in(self.doubtful)
        mark = habits.decimal_mark(written)
        if mark is None or (mark in written and self._looks_like_thousands(found, habits)):
            point, comma, _ = found[self.doubtful[0]]
            self.refuse(
                self.doubtful[0],
                f"which may mean {point:.12g} or {comma:.12g}",
                "Save the numbers without thousands separators; if these are decimals, add a 0 to this one.",
            )
        return mark

    def _looks_like_thousands(self, found: dict[str, Number], habits: "Habits") -> bool:
        """Whether the column makes poor sense if its doubtful cells are decimals."""
        decimals = [min(abs(found[cell].with_point or 0), abs(found[cell].with_comma or 0)) for cell in self.doubtful]
        whole = [reading.with_point or 0 for cell, reading in found.items() if not _marks_in([cell])]
        if any(value >= 100 and value > 10 * min(decimals) for value in whole):  # 850 beside 1.352
            return True
        currencies = {reading.unit for reading in found.values()} - {"", "%"}
        is_unit_price = max(decimals) < 10 and (currencies <= {"$", "£"} or bool(habits.marks))  # $3.459 a gallon
        if currencies and not is_unit_price:
            return True
        if habits.marks:
            return False
        padded = [cell for cell in self.doubtful if _digits(cell).endswith("0")]
        if whole and padded:  # whoever writes 3 with no decimals would not write one and a half as 1.500
            return True
        return len(padded) == len(self.doubtful) and not habits.pads_to_three_places


@dataclass
class Habits:
    """How the file as a whole writes its numbers."""

    columns: list[Column]
    delimiter: str

    @cached_property
    def marks(self) -> set[str]:
        """The decimal marks that some cell of the file proves."""
        return {mark for column in self.columns for mark in column.marks}

    @cached_property
    def pads_to_three_places(self) -> bool:
        """As the format %.3f does: every number has three places, and some need them all."""
        numeric = [column for column in self.columns if column.is_numeric]
        if not all(len(column.doubtful) == len(column.readings) for column in numeric):
            return False
        return any(not _digits(cell).endswith("0") for column in numeric for cell in column.doubtful)

    def decimal_mark(self, written: set[str]) -> str | None:
        """The mark to expect in a column that proves none, and whose doubtful cells have the `written` ones."""
        if len(written) > 1 or len(self.marks) > 1:
            return None
        if self.marks:
            return next(iter(self.marks))
        if self.delimiter == ";":
            return "," if written == {","} else None
        return "." if self.delimiter == "," or written == {"."} else None


def _marks_in(cells: list[str]) -> set[str]:
    return {mark for cell in cells for mark in MARKS if mark in _digits(cell)}


def _digits(cell: str) -> str:
    """The number itself, without its sign or unit."""
    return re.sub(r"^\D+|\D+$", "", cell)


def _is_ambiguous(reading: Number) -> bool:
    return None not in reading and reading.with_point != reading.with_comma
