"""Python's ordinary values as plain data, and back: lists, tuples, dicts, sets, DataFrames and Series.

A number, a text, None or an array of numbers stands for itself. Anything else is a list that begins with a tag.
A learner's code can forge what it sends, so `unpacked` only ever builds these types, and runs nothing.

>>> packed({"a": (1, {2})})
['dict', ['a'], [['tuple', 1, ['set', 2]]]]
>>> unpacked(_)
{'a': (1, {2})}
"""

import sys
from collections.abc import Iterable, Iterator, Mapping, MappingView, Set
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

MAX_ITEMS = 50_000  # in one value, with an array of numbers counting as one
MAX_NUMBERS = 250_000  # in its arrays
MAX_CHARACTERS = 1_000_000  # in its texts
MAX_DEPTH = 20

CONTAINERS: dict[str, Any] = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset}
ATOMS: tuple[Any, ...] = (bool, int, float, str, bytes)


class NotOrdinary(ValueError):
    """A value is of another type, or is past a limit."""


class Table(NamedTuple):
    """A DataFrame or a Series, in a form that needs no pandas."""

    is_series: bool
    names: list[Any]  # of its columns. A Series has one
    types: list[str]  # pandas' name for each column's type
    columns: list[Any]  # an array of numbers, or else a list
    index: Any  # likewise
    index_names: list[Any]

    @property
    def has_labels(self) -> bool:
        """Whether its index says more than where a row once stood."""
        are_numbers = isinstance(self.index, np.ndarray) and self.index.dtype.kind in "iu"
        return len(self.index) > 0 and (not are_numbers or self.index_names != [None])

    def as_pandas(self) -> Any:
        import pandas as pd

        index = pd.Index(self.index)
        index.names = self.index_names if index.nlevels == len(self.index_names) else index.names
        if np.array_equal(index, range(len(index))) and not self.has_labels:
            index = pd.RangeIndex(len(index))
        columns = [pd.Series(column, index=index) for column in self.columns]
        for position, name in enumerate(self.types):
            if name == "category" or name.startswith("datetime64"):
                columns[position] = columns[position].astype(name)
        if self.is_series:
            return columns[0].rename(self.names[0])
        frame = pd.DataFrame(dict(enumerate(columns)), index=index)
        return frame.set_axis(pd.Index(self.names), axis="columns")


def is_pandas(value: Any) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame | pandas.Series)


def is_lazy(value: Any) -> bool:
    """Whether it stands for a list that has not been made yet, as a generator or a dict's keys do."""
    return isinstance(value, Iterator | MappingView)


def listed(items: Iterable[Any]) -> list[Any]:
    """Raises NotOrdinary for a generator that has no end."""
    first_items = list(islice(items, MAX_ITEMS + 1))
    if len(first_items) > MAX_ITEMS:
        raise NotOrdinary(f"more than {MAX_ITEMS:,} items")
    return first_items


def packed(value: Any) -> Any:
    """Raises NotOrdinary."""
    return Packer().packed(value, MAX_DEPTH)


class Packer:
    """Packs one value, and counts what it holds."""

    def __init__(self) -> None:
        self.left = {"items": MAX_ITEMS, "numbers": MAX_NUMBERS, "characters": MAX_CHARACTERS}

    def spend(self, what: str, count: int) -> None:
        self.left[what] -= count
        if self.left[what] < 0:
            raise NotOrdinary(f"too many {what}")

    def packed(self, value: Any, depth: int) -> Any:
        self.spend("items", 1)
        if depth == 0:
            raise NotOrdinary(f"values nested more than {MAX_DEPTH} deep")
        if isinstance(value, np.bool_ | np.integer | np.floating):
            return float(value) if isinstance(value, np.floating) else value.item()
        if isinstance(value, str | bytes):
            self.spend("characters", len(value))
        if value is None or isinstance(value, ATOMS):
            return next((atom(value) for atom in ATOMS if isinstance(value, atom)), None)  # and not a subclass
        if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
            self.spend("numbers", value.size)
            return np.array(value)
        tag, parts = parts_of(value)
        if tag in ("dict", "table"):  # their parts are lists that need no tag
            return [tag, *([self.packed(item, depth - 1) for item in part] for part in parts)]
        return [tag, *(self.packed(part, depth - 1) for part in parts)]


def parts_of(value: Any) -> tuple[str, list[Any]]:
    """A value's tag, and what it is made of."""
    if isinstance(value, Mapping):
        return "dict", [listed(value.keys()), listed(value.values())]
    if isinstance(value, list | range) or is_lazy(value):
        return "list", listed(value)
    if isinstance(value, tuple):
        return "tuple", listed(value)
    if isinstance(value, Set):
        return "frozenset" if isinstance(value, frozenset) else "set", sorted(listed(value), key=repr)
    if isinstance(value, np.ndarray):
        return "array", [value.shape, listed(value.flat)]
    if is_pandas(value):
        return "table", [list(table_of(value))]
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(value, pandas.Index | pandas.api.extensions.ExtensionArray):
        return "list", listed(cells_of(pandas.Series(value)))
    raise NotOrdinary(f"an object of type {type(value).__name__[:60]}")


def table_of(value: Any) -> Table:
    frame = value.to_frame() if value.ndim == 1 else value
    names = [value.name] if value.ndim == 1 else list(value.columns)
    columns = [frame.iloc[:, position] for position in range(frame.shape[1])]
    types = [str(column.dtype) for column in columns]
    index = cells_of(value.index.to_flat_index().to_series())
    return Table(value.ndim == 1, names, types, list(map(cells_of, columns)), index, list(value.index.names))


def cells_of(column: Any) -> Any:
    """A Series's numbers as an array. Or else a list, with None for a gap, and dates and intervals as text."""
    import pandas as pd

    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf":
        return column.to_numpy()
    cells = []
    for cell, is_gap in zip(listed(column), column.isna()):
        is_written = isinstance(cell, pd.Timestamp | pd.Timedelta | pd.Period | pd.Interval)
        cells.append(None if is_gap else str(cell) if is_written else cell)
    return cells


def unpacked(plain: Any, as_pandas: bool = True) -> Any:
    """A new copy of the value. Without `as_pandas`, a Table stands for each of those. Raises ValueError if forged."""
    if isinstance(plain, np.ndarray):
        return plain.copy()
    if plain is None or isinstance(plain, ATOMS):
        return plain
    try:
        tag, *parts = plain
        if tag in ("dict", "table"):
            lists = [[unpacked(item, as_pandas) for item in part] for part in parts]
            return dict(zip(*lists, strict=True)) if tag == "dict" else table_from(lists[0], as_pandas)
        items = [unpacked(part, as_pandas) for part in parts]
        return array_from(*items) if tag == "array" else CONTAINERS[tag](items)
    except (TypeError, KeyError, IndexError) as error:
        raise ValueError("a value is not what it claims to be") from error


def array_from(shape: tuple[int, ...], items: list[Any]) -> np.ndarray:
    if items and all(isinstance(item, str) for item in items) and max(map(len, items)) * len(items) <= MAX_CHARACTERS:
        return np.array(items).reshape(shape)
    return np.fromiter(items, dtype=object, count=len(items)).reshape(shape)


def table_from(fields: list[Any], as_pandas: bool) -> Any:
    table = Table(*fields)
    lists = [table.names, table.types, table.columns, table.index_names]
    are_lists = all(type(part) is list for part in lists) and all(type(name) is str for name in table.types)
    if not (are_lists and all(map(is_column, [table.index, *table.columns]))):
        raise TypeError
    widths = {len(table.names), len(table.types), len(table.columns), *([1] if table.is_series else [])}
    if len(widths) > 1 or any(len(column) != len(table.index) for column in table.columns):
        raise TypeError
    return table.as_pandas() if as_pandas else table


def is_column(cells: Any) -> bool:
    return type(cells) is list or (isinstance(cells, np.ndarray) and cells.ndim == 1)
