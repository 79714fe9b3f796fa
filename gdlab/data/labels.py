"""Match tables that carry labels: their columns by name and their rows by index, never by position alone."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gdlab.errors import InputError


@dataclass(frozen=True)
class NamedColumns:
    """As much of a DataFrame as gdlab needs, for those who have no pandas."""

    columns: list[Any]
    cells: np.ndarray

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.cells, dtype) if copy else np.asarray(self.cells, dtype)


def as_table(values: Any) -> Any:
    """Something with `columns`, for every way to write named columns. Anything else is returned as it is."""
    if is_read_from_file(values):
        return NamedColumns(values.features, values.X)
    if not isinstance(values, Mapping) and not has_named_rows(values):
        return values
    if is_one_named_row(values):
        values = [values]
    try:
        if isinstance(values, Mapping) and any(map(is_series, values.values())):
            return sys.modules["pandas"].DataFrame(values)  # which pairs their rows by index
        columns = columns_by_name(values)
        return NamedColumns(list(columns), side_by_side(list(columns.values())))
    except (TypeError, ValueError, AttributeError) as error:
        raise InputError(f"The named columns make no table ({error}).", "Give each as many values.") from None


def columns_by_name(values: Any) -> Mapping[Any, Any]:
    if isinstance(values, np.ndarray):
        return {name: values[name] for name in values.dtype.names or ()}
    if isinstance(values, Mapping) and not all(isinstance(column, Mapping) for column in values.values()):
        return values
    if isinstance(values, Mapping):  # {column: {row: value}}, as DataFrame.to_dict writes it
        rows = dict.fromkeys(row for column in values.values() for row in column)
        return {name: [column.get(row, np.nan) for row in rows] for name, column in values.items()}
    records = [row._asdict() if hasattr(row, "_fields") else dict(row) for row in values]
    names = dict.fromkeys(name for record in records for name in record)
    return {name: [record.get(name, np.nan) for record in records] for name in names}


def side_by_side(columns: list[Any]) -> np.ndarray:
    """A single value fills its column. Beside text, numbers stay numbers."""
    arrays = [np.asanyarray(column) for column in columns]
    if len({array.shape for array in arrays} - {()}) != 1 or any(array.ndim > 1 for array in arrays):
        raise ValueError("they must be flat, and of the same length")
    arrays = [with_gaps_for_masks(array) for array in arrays]
    if any(array.dtype.kind in "cmM" for array in arrays):
        raise TypeError("one holds dates or complex numbers")
    if any(array.dtype.kind not in "biuf" for array in arrays):
        arrays = [np.asarray(column, object) for column in columns]
    return np.column_stack(np.broadcast_arrays(*arrays))


def with_gaps_for_masks(array: Any) -> np.ndarray:
    return array.astype(float).filled(np.nan) if hasattr(array, "mask") else array


def columns_at(table: Any, places: list[int]) -> Any:
    """These columns of a table, as a table of its kind."""
    if isinstance(table, NamedColumns):
        return NamedColumns([table.columns[j] for j in places], table.cells[:, places])
    return table.iloc[:, places]


def is_read_from_file(values: Any) -> bool:
    """Whether this is what `read_table` returns."""
    return hasattr(values, "features") and hasattr(values, "X") and not hasattr(values, "columns")


def is_one_named_row(values: Any) -> bool:
    """Whether this is a dict of single values, and not of columns."""
    if not isinstance(values, Mapping):
        return False
    return all(np.isscalar(value) for value in values.values())


def has_named_rows(values: Any) -> bool:
    """Whether this is a list of dicts, Series or named tuples, or a NumPy array with named fields."""
    if isinstance(values, np.ndarray):
        return values.dtype.names is not None
    if not isinstance(values, list | tuple) or not values:
        return False
    first_row = values[0]
    return hasattr(first_row, "keys") or hasattr(first_row, "_fields")


def is_series(values: Any) -> bool:
    return hasattr(values, "iloc") and values.ndim == 1


def column_names(table: Any) -> list[str] | None:
    """The names of a DataFrame's columns, or the name of a Series. None for a list or an array."""
    if hasattr(table, "columns"):
        return [str(name) for name in table.columns]
    name = getattr(table, "name", None)
    return [name] if isinstance(name, str) else None


def entry_names(row: Any) -> list[str] | None:
    """The names in a Series or named tuple that holds one row. None for a list or an array."""
    names = row.index if is_series(row) else getattr(row, "_fields", None)
    if names is None:
        return None
    return [str(name) for name in names]


def positions_by_name(given: list[str], wanted: Sequence[str], what: str, *, may_rename: bool) -> list[int]:
    """Where each wanted name is among the given ones.

    With `may_rename`, other names are taken in order, as long as no wanted name stands in a wrong place.

    >>> positions_by_name(["beds", "size"], ["size", "beds"], "X", may_rename=False)
    [1, 0]
    """
    in_order = list(range(len(given)))
    if given == list(wanted):
        return in_order
    position = {name: j for j, name in enumerate(given)}
    has_no_repeats = len(position) == len(given)
    if has_no_repeats and sorted(given) == sorted(wanted):
        return [position[name] for name in wanted]

    is_only_numbered = given == [str(j) for j in in_order]  # pandas numbers the columns that nobody named
    if (may_rename or is_only_numbered) and can_pair_in_order(given, wanted):
        return in_order
    cause = f"{what} {mismatch(given, wanted)}."
    raise InputError(cause, f"Give exactly these, in any order: {quoted_names(wanted)}.")


def can_pair_in_order(given: list[str], wanted: Sequence[str]) -> bool:
    """Whether there are as many names as wanted, and no wanted name stands in another's place."""
    if len(given) != len(wanted):
        return False
    moved = {name for name, expected in zip(given, wanted) if name != expected}
    return moved.isdisjoint(wanted)


def mismatch(given: list[str], wanted: Sequence[str]) -> str:
    """What is wrong with the given names, as the rest of a sentence."""
    missing = [name for name in wanted if name not in given]
    extra = [name for name in given if name not in wanted]
    faults = []
    if missing:
        faults.append(f"lacks {quoted_names(missing)}")
    if extra:
        faults.append(f"has {quoted_names(extra)}, which the model does not use")
    return ", and ".join(faults) or "repeats a name, so its columns cannot be told apart"


def quoted_names(names: Sequence[str], most: int = 30) -> str:
    """The names in quotes, with commas between them."""
    shown = [repr(name) for name in names[:most]]
    if len(names) > most:
        shown.append("…")
    return ", ".join(shown)


def aligned_target(X: Any, y: Any) -> Any:
    """y with its rows in the order of X's, where pandas has given both an index."""
    if not hasattr(X, "iloc") or not hasattr(y, "iloc"):
        return y
    if len(X) != len(y) or X.index.equals(y.index):
        return y
    labels_are_unique = X.index.is_unique and y.index.is_unique
    same_labels = labels_are_unique and set(X.index) == set(y.index)
    # 0, 1, 2, … may be the rows' own labels, or just what pandas gives to a table that is made from an array.
    may_be_unlabelled = counts_rows(X.index) or counts_rows(y.index)
    if same_labels and not may_be_unlabelled:
        return y.loc[X.index]
    if may_be_unlabelled and not same_labels:
        return y

    if same_labels:
        how = "the same index labels in different orders"
        by_label = "y.loc[X.index]"
    else:
        how = "different index labels"
        by_label = "both from one DataFrame"
    raise InputError(
        f"X and y have {how}, so it is not clear which value of y belongs to which row.",
        f"Pass {by_label} to pair them by label, or y.to_numpy() to pair them by position.",
    )


def counts_rows(index: Any) -> bool:
    """Whether the index is just 0, 1, 2, …"""
    return list(index) == list(range(len(index)))
