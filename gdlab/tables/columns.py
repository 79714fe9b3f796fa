"""A column of cells -> numbers, or text. Whether 1,234 is about one or about a thousand is settled here."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NoReturn

import numpy as np

from gdlab.errors import InputError
from gdlab.model import Array
from gdlab.tables.cells import NO_NUMBER, Number, number, quoted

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
        return set(self._proofs()) if self.is_numeric else set()

    def numbers(self, others: set[str], delimiter: str, notes: list[str]) -> Array:
        """The values, with NaN for gaps. `others` holds the decimal marks that the whole file proves."""
        values = self.plain[0] if self.plain else self._read_closely(others, delimiter, notes)
        for row in np.flatnonzero(np.isinf(values)).tolist():
            self.refuse(self.cells[row], "which is too large a number", "Correct it.")
        return values

    def refuse(self, cell: str, why: str, remedy: str) -> NoReturn:
        line = self.lines[self.cells.index(cell)]
        raise InputError(f"Line {line} has {quoted(cell)} in the column {quoted(self.name)}, {why}.", remedy)

    def _read_closely(self, others: set[str], delimiter: str, notes: list[str]) -> Array:
        found = {cell: reading or self._refuse_word(cell) for cell, reading in self.readings.items()}
        self._check_units(found, notes)
        mark = self._decimal_mark(found, others, delimiter)
        values = {cell: reading.with_point if mark == "." else reading.with_comma for cell, reading in found.items()}
        if cell := next((cell for cell in found if _is_ambiguous(found[cell]) and ("," in cell or mark == ",")), None):
            notes.append(f"In {quoted(self.name)}, {quoted(cell)} is read as {values[cell]:.12g}.")
        return np.array([values.get(cell, np.nan) for cell in self.cells], dtype=float)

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

    def _decimal_mark(self, found: dict[str, Number], others: set[str], delimiter: str) -> str:
        """Ask the column's own cells, then the other columns, then the delimiter."""
        proofs = self._proofs()
        if len(proofs) > 1:
            first, second = sorted(proofs.values(), key=self.cells.index)
            self.refuse(second, f"which also has {quoted(first)}", "Use one decimal mark in the whole column.")
        doubtful = [cell for cell in found if _is_ambiguous(found[cell])]
        if proofs or not doubtful:
            return next(iter(proofs), ".")
        written = {mark for cell in doubtful for mark in MARKS if mark in cell}
        # Whoever writes 850 with no decimals would not write one and a half as 1.500.
        grouped = any(cell.isdigit() for cell in found) and any(cell.endswith("0") for cell in doubtful)
        if len(written) == 1 and len(others) == 1:
            return next(iter(others))
        if len(written) == 1 and not others:
            if delimiter == "," or (written == {"."} and delimiter != ";" and not grouped):
                return "."
            if delimiter == ";" and written == {","} and not grouped:
                return ","
        point, comma, _ = found[doubtful[0]]
        self.refuse(
            doubtful[0],
            f"which may mean {point:.12g} or {comma:.12g}",
            "Save the numbers without thousands separators; if these are decimals, add a 0 to this one.",
        )


def _is_ambiguous(reading: Number) -> bool:
    return None not in reading and reading.with_point != reading.with_comma
