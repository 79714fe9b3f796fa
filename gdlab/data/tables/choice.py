"""Choose the target and the features among a sheet's columns, and read their values."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property

import numpy as np

from gdlab.core.objective import Array
from gdlab.data.tables.cells import MISSING, first_few, quoted
from gdlab.data.tables.columns import Column, default_name
from gdlab.data.tables.sheet import Sheet
from gdlab.data.tables.usefulness import (
    holds_dates,
    identifies_rows,
    is_empty,
    is_mostly_missing,
    spelling_key,
    why_useless,
)
from gdlab.data.tables.values import FileNumberStyle, checked_values
from gdlab.errors import InputError


@dataclass(frozen=True)
class ChosenColumn:
    """The target or a feature, with its values read."""

    name: str
    values: Array  # NaN marks a gap; for a category, the index of its level
    levels: list[str]  # the categories, in alphabetical order; none for numbers

    @cached_property
    def gaps(self) -> Array:
        """For each row, whether it has no value."""
        return np.isnan(self.values)


def choose_columns(
    sheet: Sheet, target: str | None, features: Sequence[str] | None, drop: Sequence[str], labels: bool
) -> tuple[ChosenColumn, list[ChosenColumn]]:
    """The target and the features: by default the last column, and every other one that is of use."""
    reader = ColumnReader(sheet)
    if target is None:
        target = sheet.default_target
    dropped = [reader.find(name) for name in drop]
    target_index = _last_column(sheet, dropped) if target is None else reader.find(target)
    target_name = quoted(reader.names[target_index])
    if target_index in dropped:
        raise InputError(f"{target_name} is both the target and dropped.", "Change --target or --drop.")
    how_chosen = "" if target else ", the last column"
    sheet.notes.append(f"The target is {target_name}{how_chosen}.")
    target_column = reader.read_target(target_index, is_default=target is None, may_be_text=labels)

    if features is None:
        return target_column, _useful_features(reader, [target_index, *dropped])
    indexes = [reader.find(feature) for feature in features]
    if target_index in indexes:
        raise InputError(f"{target_name} is both the target and a feature.", "Change --target or --features.")
    distinct_indexes = dict.fromkeys(j for j in indexes if j not in dropped)
    return target_column, [reader.read(j) for j in distinct_indexes]


class ColumnReader:
    """Finds a sheet's columns, and reads them one at a time: only those that are used have to be free of mistakes."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.names = _unique_names(sheet.names)
        self.style = FileNumberStyle(sheet.columns, sheet.delimiter)

    def find(self, asked: str) -> int:
        """The index of the column with this name, in any case, or with this number."""
        asked = str(asked).strip()
        if asked in self.names:
            return self.names.index(asked)
        matches = self._named_like(asked)
        if len(matches) == 1:
            return matches[0]
        if matches:
            numbers = [str(j + 1) for j in matches[:5]]
            raise InputError(
                f"Columns {' and '.join(numbers)} are all called {quoted(asked)}.",
                "Give the number of the one you mean.",
            )
        is_number = re.fullmatch("[0-9]{1,6}", asked)
        if is_number and 1 <= int(asked) <= len(self.names):
            return int(asked) - 1
        close = get_close_matches(asked, self.names, n=1)
        hint = f"Did you mean {quoted(close[0])}? " if close else ""
        raise InputError(f"There is no column {quoted(asked)}.", f"{hint}The columns are: {_listed(self.names)}.")

    def read(self, j: int) -> ChosenColumn:
        """Read column j as numbers or as categories."""
        name = self.names[j]
        column = self.sheet.columns[j]
        notes = self.sheet.notes
        if column.is_numeric:
            values = checked_values(column, self.style, notes)
            return ChosenColumn(name, values, levels=[])
        if is_empty(column) or holds_dates(self.sheet, j):
            reason = why_useless(self.sheet, j)
            raise InputError(f"{quoted(name)} cannot be a feature: {reason}.", "Turn it into numbers first.")
        return _read_categories(name, column, notes)

    def read_target(self, j: int, is_default: bool, may_be_text: bool) -> ChosenColumn:
        """Read column j, which must hold numbers or labels. Ids can be the target only if they were asked for."""
        column = self.sheet.columns[j]
        is_unasked_id = is_default and identifies_rows(self.sheet, j)
        if column.is_numeric and not is_unasked_id:
            return self.read(j)

        reason = why_useless(self.sheet, j)
        or_logistic = ""
        if reason is None:
            if may_be_text:
                return self.read(j)
            filled = [cell for cell in column.cells if cell]
            reason = f"it holds text, such as {quoted(filled[0])}"
            if len({spelling_key(cell) for cell in column.distinct_cells}) == 2:
                or_logistic = " To predict which of its two labels a row has, give --model logistic."
        subject = quoted(self.names[j])
        if is_default:
            subject = f"The last column, {subject},"
        alternatives = []
        for k, other in enumerate(self.sheet.columns):
            if k != j and other.is_numeric:
                alternatives.append(self.names[k])
        raise InputError(
            f"{subject} cannot be the target: {reason}.",
            f"Choose one with --target: {_listed(alternatives)}.{or_logistic}",
        )

    def _named_like(self, asked: str) -> list[int]:
        """The columns whose name, in the header or made unique, differs from this only in case or spacing."""
        key = spelling_key(asked)
        matches = []
        for j, header_name in enumerate(self.sheet.names):
            if key in (spelling_key(header_name), spelling_key(self.names[j])):
                matches.append(j)
        return matches


def _unique_names(header_names: list[str]) -> list[str]:
    counts = Counter(header_names)
    names = []
    for j, name in enumerate(header_names):
        if not name:
            name = default_name(j)
        elif counts[name] > 1:
            name = f"{name} (column {j + 1})"
        names.append(name)
    return names


def _real_columns(sheet: Sheet) -> list[int]:
    """The columns that have a name or a value. A delimiter at the end of each line makes one with neither."""
    indexes = []
    for j, column in enumerate(sheet.columns):
        if sheet.names[j] or not is_empty(column):
            indexes.append(j)
    return indexes


def _last_column(sheet: Sheet, dropped: list[int]) -> int:
    """The last column that is not dropped, nor an unnamed one with a few remarks in it."""
    indexes = [j for j in _real_columns(sheet) if j not in dropped] or _real_columns(sheet)
    for j in reversed(indexes):
        if sheet.names[j] or not is_mostly_missing(sheet.columns[j]):
            return j
    return indexes[-1]


def _useful_features(reader: ColumnReader, left_out: list[int]) -> list[ChosenColumn]:
    sheet = reader.sheet
    features = []
    for j in _real_columns(sheet):
        if j in left_out:
            continue
        reason = why_useless(sheet, j)
        if reason:
            sheet.notes.append(f"Dropped {quoted(reader.names[j])}: {reason}.")
        else:
            features.append(reader.read(j))
    return features


def _read_categories(name: str, column: Column, notes: list[str]) -> ChosenColumn:
    """Number a column's categories in alphabetical order. Each keeps its first spelling."""
    keys = {}  # for each distinct cell
    first_spellings: dict[str, str] = {}  # for each key
    for cell in column.tally.numbers:
        if cell.lower() not in MISSING:
            keys[cell] = spelling_key(cell)
            first_spellings.setdefault(keys[cell], cell)
    for cell, key in keys.items():
        if cell != first_spellings[key]:
            notes.append(f"In {quoted(name)}, {quoted(cell)} counts as {quoted(first_spellings[key])}.")
            break  # one example is enough

    sorted_keys = sorted(first_spellings)
    level_of_key = {key: level for level, key in enumerate(sorted_keys)}
    level_of_cell = {cell: level_of_key[key] for cell, key in keys.items()}
    levels = [first_spellings[key] for key in sorted_keys]
    return ChosenColumn(name, column.mapped(level_of_cell), levels)


def _listed(names: list[str]) -> str:
    return first_few([quoted(name) for name in names], 30)
