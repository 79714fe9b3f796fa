"""Turn a script's numbers into arrays, however it keeps them, and without running any of its code."""

import sys
from collections import deque
from functools import cached_property
from itertools import islice
from numbers import Number
from types import ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from gdlab.capture import HOOKS
from gdlab.capture.sink import Array

SMALL = 2048  # numbers: up to here a value is copied at every look, and so may be theta
MOST_ITEMS = 64  # looked at in one dict or object
LONGEST_RANGE = 10**6  # a longer one counts passes, and would fill the memory as an array
SEQUENCES = (list, tuple, deque, range)


class ScriptValue:
    """One of the script's objects that may hold numbers. A large one is converted only if it is ever needed."""

    def __init__(self, raw: Any, size: int) -> None:
        self.raw = raw
        self.size = size
        is_slow_to_copy = size > MOST_ITEMS and is_pandas(raw, "DataFrame")
        self.is_small = size <= SMALL and not is_slow_to_copy
        if self.is_small:
            self.array = self.array.copy()

    @cached_property
    def array(self) -> Array:
        try:
            return as_array(self.raw)
        except (TypeError, ValueError, OverflowError, LookupError):
            return np.empty(0)

    def flat_floats(self) -> Array:
        return self.array.astype(float).ravel()

    @property
    def labels(self) -> list[str] | None:
        """The names of the columns, for a DataFrame or a list of records."""
        if is_pandas(self.raw, "DataFrame"):
            return [str(label) for label in self.raw.columns]
        if not isinstance(self.raw, list) or not self.raw:
            return None
        record = members(self.raw[0])
        if record is None:
            return None
        return [str(key) for key in record]


def is_pandas(raw: Any, *class_names: str) -> bool:
    """Whether it is of one of these pandas classes. pandas is never imported just to ask."""
    pandas = sys.modules.get("pandas")
    if pandas is None:
        return False
    classes = [getattr(pandas, name, ()) for name in class_names]
    return isinstance(raw, tuple(classes))


def is_number(raw: Any) -> bool:
    if isinstance(raw, complex):
        return False
    return isinstance(raw, int | float | Number)


def is_variable_name(name: Any) -> bool:
    if not isinstance(name, str):
        return False
    return name.isidentifier() and not name.startswith("__")


def is_vector(array: Array) -> bool:
    """Whether it is a number, a flat array, a single row or a single column."""
    return array.size == max(array.shape, default=1)


def precision_of(array: Array) -> float:
    """The relative error of one rounding in this array's type."""
    kind = np.float32 if array.dtype == np.float32 else float
    return float(np.finfo(kind).eps)


def as_array(raw: Any) -> Array:
    """A number, array, table or list of records as an array of at most two dimensions. Text becomes NaN."""
    if is_mixed_frame(raw):
        columns = [frame_column(column) for _, column in raw.items()]
        return np.array(columns).T
    rows = as_rows(raw)
    try:
        array = np.asarray(rows)
    except ValueError:  # rows such as (features, target)
        flat_rows = [np.hstack(row) for row in rows]
        array = np.array(flat_rows)
    if array.dtype.kind not in "fiub":
        cells = [as_float(cell) for cell in array.flat]
        array = np.array(cells).reshape(array.shape)
    if array.ndim > 2:
        return array.squeeze()
    return array


def is_mixed_frame(raw: Any) -> bool:
    """Whether it is a DataFrame with a column that does not hold floats."""
    if not is_pandas(raw, "DataFrame"):
        return False
    return any(dtype.kind != "f" for dtype in raw.dtypes)


def frame_column(column: Any) -> Array:
    if len(column) and isinstance(column.iloc[0], str):
        return np.full(len(column), np.nan)
    return as_array(column)


def as_rows(raw: Any) -> Any:
    """A dict, a set or a list of records as a list that NumPy can read. Anything else is left as it is."""
    if isinstance(raw, dict):
        return list(raw.items())
    if isinstance(raw, set):
        return list(raw)
    if not isinstance(raw, SEQUENCES) or not raw:
        return raw
    if members(raw[0]) is None:
        return raw
    records = [members(row) or {} for row in raw]
    return [list(record.values()) for record in records]


def as_float(cell: Any) -> float:
    if not is_number(cell) and not isinstance(cell, str):
        return np.nan
    try:
        return float(cell)
    except ValueError:
        return np.nan


def size_of(raw: Any) -> int:
    """About how many numbers this holds; 0 if it is not an array of some kind."""
    if isinstance(raw, np.ndarray):
        return 0 if raw.dtype.kind == "c" else raw.size
    if is_number(raw):
        return 1
    if isinstance(raw, range):
        return len(raw) if len(raw) <= LONGEST_RANGE else 0
    if isinstance(raw, SEQUENCES) and raw:
        return len(raw) * size_of_row(raw[0])
    if isinstance(raw, set) and raw:
        member = next(iter(raw))
        return len(raw) * size_of(member)
    if isinstance(raw, dict):  # {x: y, ...} is a table of two columns
        first_key = next(iter(raw), None)
        return 2 * len(raw) if is_number(first_key) else 0
    if is_pandas(raw, "DataFrame", "Series", "Index"):
        return raw.size
    return 0


def size_of_row(row: Any) -> int:
    """About how many numbers one item of a list holds."""
    if isinstance(row, SEQUENCES):
        size = len(row)
        for item in islice(row, 4):
            if isinstance(item, np.ndarray):
                size += item.size
        return size
    if isinstance(row, str):
        return 0 if np.isnan(as_float(row)) else 1
    record = members(row)
    if record:
        return len(record)
    return size_of(row)


def members(raw: Any) -> dict[Any, Any] | None:
    """The items of a dict, or the attributes of one of the script's own objects. No property is run."""
    if isinstance(raw, dict):
        return raw
    if isinstance(raw, (*SEQUENCES, ModuleType)):
        return None
    owner = raw if isinstance(raw, type) else type(raw)
    if owner is not SimpleNamespace and not is_scripts_class(owner):
        return None

    attributes = {}
    for name, default in vars(owner).items():
        if is_variable_name(name) and size_of(default):
            attributes[name] = default
    for name in vars(owner).get("__slots__", ()):
        attributes[name] = getattr(raw, name, None)
    attributes.update(getattr(raw, "__dict__", {}))
    return attributes


def is_scripts_class(owner: type) -> bool:
    if owner.__module__ == "__main__":
        return True
    module = sys.modules.get(owner.__module__)
    return HOOKS in getattr(module, "__dict__", ())
