"""Turn what a library has read into columns. Numbers whose decimal mark is in doubt are read again, as text."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from gdlab.core.objective import Array
from gdlab.data.tables.bulk.lines import Stretch
from gdlab.data.tables.bulk.readers import ReadNumbers, read_cells, read_stretch
from gdlab.data.tables.columns import Column, PlainNumbers, columns_of
from gdlab.data.tables.rows import Row


class UnreadCells(Sequence[str]):
    """The text of a column of numbers. It is seldom wanted, so it is read only then."""

    def __init__(self, stretch: Stretch, j: int) -> None:
        self.stretch = stretch
        self.j = j

    @cached_property
    def cells(self) -> list[str]:
        return read_cells(self.stretch, self.j)

    def __len__(self) -> int:
        return len(self.stretch.lines)

    def __getitem__(self, index: Any) -> Any:
        return self.cells[index]

    def __iter__(self) -> Iterator[str]:
        return iter(self.cells)


def read_columns(stretch: Stretch, sample_rows: list[Row], names: list[str]) -> list[Column] | None:
    """The stretch's columns. Some of its rows show how each is written."""
    samples = columns_of(names, sample_rows)
    proven = _proven_marks(samples)
    mark = "," if proven == {","} and stretch.delimiter != "," else "."
    is_mark_known = proven == {mark} or stretch.delimiter == ","
    is_text = [not _has_bare_numbers(sample, mark) for sample in samples]

    columns = []
    for j, (sample, read) in enumerate(zip(samples, read_stretch(stretch, is_text, mark))):
        column = Column(sample.name, read if isinstance(read, list) else UnreadCells(stretch, j), stretch.lines)
        if isinstance(read, ReadNumbers) and not _may_hide_thousands(read, sample, is_mark_known):
            column.plain = PlainNumbers(read.values, _marks_proven_by(read, sample, mark))
        columns.append(column)
    return columns if len(_proven_marks(columns)) < 2 else None


def _proven_marks(columns: list[Column]) -> set[str]:
    return {mark for column in columns for mark in column.proven_marks}


def _has_bare_numbers(sample: Column, mark: str) -> bool:
    characters = set("".join(sample.distinct_cells))
    return sample.is_numeric and characters <= set(f"-+0123456789eE{mark}")


def _marks_proven_by(read: ReadNumbers, sample: Column, mark: str) -> set[str]:
    if sample.proven_marks or read.has_no_mark:
        return sample.proven_marks
    return {mark} if _has_sure_decimal(read.values) else set()


def _has_sure_decimal(values: Array) -> bool:
    """Whether some number is too small or too large to be thousands with a separator, and is not whole."""
    sizes = np.abs(values)
    return bool(np.any((sizes > np.floor(sizes)) & ((sizes < 1) | (sizes >= 1000))))


def _may_hide_thousands(read: ReadNumbers, sample: Column, is_mark_known: bool) -> bool:
    """Whether the library may have read 1.350 as a decimal in a column where the careful route would doubt it."""
    if read.has_no_mark or sample.proven_marks or _has_sure_decimal(read.values):
        return False
    sizes = np.abs(read.values)
    is_whole = sizes == np.floor(sizes)
    if not sample.ambiguous_cells:
        return not (is_mark_known and is_whole.all())
    if not is_mark_known or all(cell.endswith("0") for cell in sample.ambiguous_cells):
        return True
    # Among true decimals of three places, one value in a thousand is whole.
    return bool(is_whole.mean() > 0.01 or is_whole[np.nanargmax(sizes)])
