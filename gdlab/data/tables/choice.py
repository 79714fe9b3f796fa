"""Which column is the target, which are features, and which are of no use to a regression."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from difflib import get_close_matches
from typing import NamedTuple

import numpy as np

from gdlab.core.objective import Array
from gdlab.data.tables.cells import DATE, MISSING, quoted
from gdlab.data.tables.columns import Column, Habits
from gdlab.data.tables.sheet import Sheet
from gdlab.errors import InputError

MAX_LEVELS = 60  # more distinct texts than this are free text, unless the column is asked for by name

DATE_NAME = re.compile(r"(?<![a-z])date(?![a-z])|Date|DATE")
IDENTIFIER = re.compile(r"(.*[ _.-])?(id|Id|ID)|.*[a-z](Id|ID)|[Ii][Dd][ _].*|Unnamed: \d+")
ROW_NUMBER = re.compile(r"#|index|idx|row( ?(names?|number))?|obs|(s|sl|sr|serial)?\.? ?(no|nr)\.?", re.IGNORECASE)


class Variable(NamedTuple):
    name: str
    values: Array  # NaN marks a gap; for a category, the index of its level
    levels: list[str]  # in alphabetical order; none for numbers


def choose(sheet: Sheet, target: str | None, features: Sequence[str] | None) -> tuple[Variable, list[Variable]]:
    reader = Reader(sheet)
    present = [j for j, name in enumerate(sheet.names) if name or not reader.is_empty(j)]
    asked = sheet.response if target is None else target
    if asked is None:
        named = [j for j in present if sheet.names[j] or not reader.is_sparse(j)]
        y = (named or present)[-1]
    else:
        y = reader.find(asked)
    sheet.notes.append(f"The target is {quoted(reader.names[y])}{'' if asked else ', the last column'}.")
    outcome = reader.target(y, by_default=asked is None)

    if features is not None:
        chosen = list(dict.fromkeys(map(reader.find, features)))
        if y in chosen:
            raise InputError(
                f"{quoted(reader.names[y])} is both the target and a feature.",
                "Change --target or --features.",
            )
        return outcome, [reader.feature(j) for j in chosen]
    kept = []
    for j in present:
        if j != y and (reason := reader.useless(j)):
            sheet.notes.append(f"Dropped {quoted(reader.names[j])}: {reason}.")
        elif j != y:
            kept.append(reader.feature(j))
    return outcome, kept


class Reader:
    """A sheet's columns by number. Only those that are used have to be free of mistakes."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.text = {j: column for j, column in enumerate(sheet.columns) if isinstance(column, Column)}
        self.habits = Habits(list(self.text.values()), sheet.delimiter)
        count = Counter(sheet.names)
        self.names = [
            f"column{j + 1}" if not name else name if count[name] == 1 else f"{name} (column {j + 1})"
            for j, name in enumerate(sheet.names)
        ]

    def find(self, asked: str) -> int:
        asked = str(asked).strip()
        if asked in self.names:
            return self.names.index(asked)
        matches = [j for j, pair in enumerate(zip(self.sheet.names, self.names)) if _key(asked) in map(_key, pair)]
        if len(matches) == 1:
            return matches[0]
        if matches:
            numbers = " and ".join(str(j + 1) for j in matches[:5])
            raise InputError(
                f"Columns {numbers} are all called {quoted(asked)}.", "Give the number of the one you mean."
            )
        if re.fullmatch("[0-9]{1,6}", asked) and 1 <= int(asked) <= len(self.names):
            return int(asked) - 1
        close = get_close_matches(asked, self.names, n=1)
        hint = f"Did you mean {quoted(close[0])}? " if close else ""
        raise InputError(f"There is no column {quoted(asked)}.", f"{hint}The columns are: {_listed(self.names)}.")

    def target(self, j: int, by_default: bool) -> Variable:
        if self._is_numeric(j) and not (by_default and self._is_label(j)):
            return self.feature(j)
        reason = self.useless(j) or f"it holds text, such as {quoted(next(filter(None, self.text[j].cells)))}"
        numeric = [name for k, name in enumerate(self.names) if k != j and self._is_numeric(k)]
        which = f"The last column, {quoted(self.names[j])}," if by_default else quoted(self.names[j])
        raise InputError(
            f"{which} cannot be the target: {reason}.",
            f"Choose one with --target: {_listed(numeric)}.",
        )

    def feature(self, j: int) -> Variable:
        name, column = self.names[j], self.sheet.columns[j]
        if not isinstance(column, Column):
            return Variable(name, column, [])
        if column.is_numeric:
            return Variable(name, column.numbers(self.habits, self.sheet.notes), [])
        if self.is_empty(j) or _holds_dates(name, column):
            raise InputError(f"{quoted(name)} cannot be a feature: {self.useless(j)}.", "Turn it into numbers first.")
        return _categories(name, column, self.sheet.notes)

    def useless(self, j: int) -> str | None:
        """Why a column that nobody asked for is left out."""
        column = self.text.get(j)
        if self.is_empty(j):
            return "it is empty"
        if _holds_dates(self.names[j], self.sheet.columns[j]):
            return "it holds dates or times"
        if self._is_label(j):
            return "it numbers or identifies the rows"
        if self.is_sparse(j):
            return "most of its values are missing"
        if column and not column.is_numeric:
            count = len({_key(cell) for cell in column.readings})
            if count > min(MAX_LEVELS, max(2, len(column.cells) / 2)):
                return f"it is free text, with {count:,} different values"
        return None

    def is_empty(self, j: int) -> bool:
        return j in self.text and not self.text[j].plain and not self.text[j].readings

    def is_sparse(self, j: int) -> bool:
        column = self.text.get(j)
        if not column:
            return False
        gaps = (
            np.isnan(column.plain[0]).sum() if column.plain else sum(cell.lower() in MISSING for cell in column.cells)
        )
        return bool(2 * gaps > len(column.cells))

    def _is_numeric(self, j: int) -> bool:
        return j not in self.text or self.text[j].is_numeric

    def _is_label(self, j: int) -> bool:
        """An id is written in digits, but is no quantity."""
        name, column = self.sheet.names[j], self.sheet.columns[j]
        unnamed_first = not any(self.sheet.names[: j + 1])
        if not (unnamed_first or IDENTIFIER.fullmatch(name) or ROW_NUMBER.fullmatch(name)):
            return False
        if isinstance(column, Column):
            if not column.plain:
                return bool(IDENTIFIER.fullmatch(name)) and column.is_numeric
            column = column.plain[0][~np.isnan(column.plain[0])]
        whole = bool((column == np.floor(column)).all())
        return whole and (not ROW_NUMBER.fullmatch(name) or bool((np.diff(np.sort(column)) == 1).all()))


def _holds_dates(name: str, column: Column | Array) -> bool:
    if not isinstance(column, Column):
        return _is_numbered_date(name, [f"{value:.12g}" for value in column[:100]])
    cells = list(filter(None, column.cells[:100]))
    if column.is_numeric:
        return _is_numbered_date(column.name, cells)
    return 2 * sum(map(bool, map(DATE.fullmatch, cells))) > len(cells)


def _is_numbered_date(name: str, cells: list[str]) -> bool:
    """20240131, or a spreadsheet's count of days, 45322, in a column that calls itself a date."""
    return DATE_NAME.search(name) is not None and all(re.fullmatch(r"(19|20)\d{6}|[2-5]\d{4}", cell) for cell in cells)


def _categories(name: str, column: Column, notes: list[str]) -> Variable:
    keys = {cell: _key(cell) for cell in dict.fromkeys(column.cells) if cell.lower() not in MISSING}
    spelling = {key: cell for cell, key in reversed(keys.items())}
    if other := next((cell for cell, key in keys.items() if spelling[key] != cell), None):
        notes.append(f"In {quoted(name)}, {quoted(other)} counts as {quoted(spelling[keys[other]])}.")
    index = {key: level for level, key in enumerate(sorted(spelling))}
    codes = np.array([index[keys[cell]] if cell in keys else np.nan for cell in column.cells], dtype=float)
    return Variable(name, codes, [spelling[key] for key in index])


def _key(text: str) -> str:
    """The same for spellings that differ only in case or spacing."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _listed(names: list[str]) -> str:
    return ", ".join(map(quoted, names[:30])) + (", …" if len(names) > 30 else "")
