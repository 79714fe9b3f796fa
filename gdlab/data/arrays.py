"""Turn lists, arrays and DataFrames into the X and y that descent needs, or refuse them with a reason."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gdlab.core.collinearity import ROUNDING_ONLY, dependent_columns
from gdlab.core.objective import Array
from gdlab.data.labels import as_table, column_names, entry_names, positions_by_name
from gdlab.errors import InputError

MAX_FEATURES = 5_000
LARGEST = 1e100  # the square of a larger number, summed and amplified, overflows

IF_FEATURE_IS_CONSTANT = "The bias does a constant's job, and gdlab adds it for you: leave this column out."
IF_TARGET_IS_CONSTANT = "There is nothing to predict: choose another target."


def numbers(values: Any, name: str) -> Array:
    """The values as an array of floats. `name` is for the error message."""
    try:
        array = np.asanyarray(values)
        if array.dtype.kind in "cmM":  # NumPy would drop an imaginary part, and count a missing date as −2⁶³
            raise TypeError(f"it holds {array.dtype}")
        if hasattr(array, "mask"):
            array = np.ma.filled(array.astype(float), np.nan)
        return np.asarray(array, dtype=float)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(
            f"{name} is not a table of real numbers ({error}).",
            "Give rows of equal length, and encode or drop any text. `gdlab.read_table` does that for a file.",
        ) from None


def in_standard_shapes(X: Array, y: Array) -> tuple[Array, Array]:
    """X as rows by features, and y flat."""
    if X.ndim == 1:
        X = X[:, None]
    if y.ndim == 2 and y.shape[1] == 1:
        y = y[:, 0]  # a flat array minus a column would broadcast to n×n

    has_right_axes = X.ndim == 2 and y.ndim == 1
    if not has_right_axes or len(X) != len(y) or X.size == 0:
        cause = f"X has shape {X.shape} and y has shape {y.shape}."
        raise InputError(cause, "Give one row of X and one value of y per example.")
    if X.shape[1] > MAX_FEATURES:
        cause = f"X has {X.shape[1]:,} features; the limit is {MAX_FEATURES:,}."
        raise InputError(cause, "Choose fewer.")
    return X, y


def feature_names(given: Sequence[str] | None, own_names: list[str], count: int) -> list[str]:
    """The names that were given, or else the table's own, or else x1, x2, …"""
    names = own_names or placeholder_names(count)
    if given is not None:
        names = [str(name) for name in given]
    if len(names) != count:
        raise InputError(f"There are {len(names)} names for {count} features.", "Give one name per column.")
    return names


def placeholder_names(count: int) -> list[str]:
    return [f"x{j + 1}" for j in range(count)]


def rows_to_predict(X: Any, features: list[str], own_names: list[str], *, may_rename: bool) -> Array:
    """New rows, with their columns in the model's order. `own_names` is `TrainingData.column_names`."""
    table = as_table(X)
    order = column_order(table, features, own_names, may_rename)
    rows = numbers(table, "X")
    width = len(features)
    if not holds_rows_of(rows, width):
        raise InputError(f"X has shape {rows.shape}.", f"Give one row per case: {', '.join(features)}.")
    return rows.reshape(-1, width)[:, order]


def holds_rows_of(rows: Array, width: int) -> bool:
    """Whether an array can be read as rows of this width. For one feature, a number or a flat array will do."""
    if rows.ndim > 2:
        return False
    if width == 1 and rows.ndim < 2:
        return True
    return rows.shape[-1:] == (width,)


def column_order(table: Any, features: list[str], own_names: list[str], may_rename: bool) -> list[int]:
    """Where each of the model's features is among the table's columns."""
    given = given_names(table, features)
    if given is None:
        return list(range(len(features)))
    wanted = features
    if own_names and set(given) != set(features):
        wanted = own_names
    shares_no_name = set(given).isdisjoint(wanted)
    return positions_by_name(given, wanted, "X", may_rename=may_rename and shares_no_name)


def given_names(table: Any, features: list[str]) -> list[str] | None:
    """The names that new rows give their features. A Series may be one row, as df.iloc[0] is, or one column."""
    if hasattr(table, "columns"):
        return column_names(table)
    if len(features) > 1 or entry_names(table) == features:
        return entry_names(table)
    return column_names(table)


def require_finite(columns: Array, names: list[str]) -> tuple[Array, Array]:
    """Refuse a column that holds NaN, infinity or a huge number. Return the least and the most of each."""
    low = columns.min(axis=0)
    high = columns.max(axis=0)
    is_moderate = np.maximum(-low, high) < LARGEST  # False for NaN too
    if not is_moderate.all():
        j = is_moderate.argmin()
        row = np.argmin(np.abs(columns[:, j]) < LARGEST)
        raise InputError(
            f"{names[j]!r} is {columns[row, j]} at row index {row}.",
            f"Drop or fill in that row. Numbers must be finite, and below {LARGEST:g} in size.",
        )
    return low, high


def require_usable(columns: Array, names: list[str], if_constant: str) -> None:
    """Refuse a column that is constant, or not finite."""
    low, high = require_finite(columns, names)
    size = np.maximum(-low, high)
    rounding = np.maximum(1e-14 * size, 1 / LARGEST)
    is_constant = high - low <= rounding
    if is_constant.any():
        j = is_constant.argmax()
        raise InputError(f"{names[j]!r} is constant: it is {low[j]:g} in every row.", if_constant)


def require_independent(standardized: Array, names: list[str]) -> None:
    """Refuse a feature that can be made from others. Then many thetas fit equally well, and none is the answer."""
    n, d = standardized.shape
    if n <= d:
        raise InputError(
            f"{n} rows cannot settle {d + 1} parameters.", "Use more rows, fewer features or a penalty (l2)."
        )
    for column, sources in dependent_columns(standardized, ROUNDING_ONLY):
        others = ", ".join(repr(names[j]) for j in sources)
        raise InputError(
            f"{names[column]!r} is collinear: it can be computed from {others}.",
            "Leave one of them out (--drop does that for a file), or add a penalty (l2).",
        )
