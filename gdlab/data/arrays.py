"""Lists, arrays and DataFrames -> the X and y that descent needs, or a clear refusal."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gdlab.core.collinearity import ROUNDING_ONLY, dependent_columns
from gdlab.core.objective import Array
from gdlab.data.labels import aligned_target, as_table, column_names, entry_names, positions_by_name
from gdlab.errors import InputError

MAX_FEATURES = 5_000
LARGEST = 1e100  # the square of a larger number, summed and amplified, overflows


def numbers(values: Any, name: str) -> Array:
    try:
        array = np.asanyarray(values)
        if array.dtype.kind in "cmM":  # NumPy would drop an imaginary part, and count a missing date as −2⁶³
            raise TypeError(f"it holds {array.dtype}")
        if hasattr(array, "mask"):
            return np.asarray(np.ma.filled(array.astype(float), np.nan))
        return np.asarray(array, dtype=float)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(
            f"{name} is not a table of real numbers ({error}).",
            "Give rows of equal length, and encode or drop any text. `gdlab.read_table` does that for a file.",
        ) from None


def training_data(X: Any, y: Any, features: Sequence[str] | None) -> tuple[Array, Array, list[str], list[str]]:
    """X as rows by features, y flat, a name for each feature, and X's own names for them if those are others."""
    X = as_table(X)
    own_names = column_names(X)
    X, y = numbers(X, "X"), numbers(aligned_target(X, y), "y")
    X = X[:, None] if X.ndim == 1 else X
    y = y[:, 0] if y.ndim == 2 and y.shape[1] == 1 else y  # a column minus a flat array would broadcast to n×n
    if X.ndim != 2 or y.ndim != 1 or len(X) != len(y) or not X.size:
        raise InputError(
            f"X has shape {X.shape} and y has shape {y.shape}.", "Give one row of X and one value of y per example."
        )
    if X.shape[1] > MAX_FEATURES:
        raise InputError(f"X has {X.shape[1]:,} features; the limit is {MAX_FEATURES:,}.", "Choose fewer.")
    names = own_names or placeholder_names(X.shape[1])
    if features is not None:
        names = [str(name) for name in features]
    if len(names) != X.shape[1]:
        raise InputError(f"There are {len(names)} names for {X.shape[1]} features.", "Give one name per column.")
    if own_names and own_names != names:
        order = positions_by_name(own_names, names, "X", may_rename=True)
        X, own_names = X[:, order], [own_names[j] for j in order]

    X = np.asfortranarray(X)
    require_usable(X, names, "The bias does a constant's job, and gdlab adds it for you: leave this column out.")
    require_usable(y[:, None], ["y"], "There is nothing to predict: choose another target.")
    return X, y, names, own_names if own_names and own_names != names else []


def placeholder_names(count: int) -> list[str]:
    return [f"x{j + 1}" for j in range(count)]


def rows_to_predict(X: Any, features: list[str], own_names: list[str], *, may_rename: bool) -> Array:
    """New rows, with their columns in the model's order. `own_names` is what `training_data` returned."""
    X = as_table(X)
    width = len(features)
    given = column_names(X)
    if not hasattr(X, "columns") and (width > 1 or entry_names(X) == features):
        given = entry_names(X)  # a Series is one row here, as df.iloc[0] gives it
    order = list(range(width))
    if given is not None:
        wanted = own_names if own_names and set(given) != set(features) else features
        shares_no_name = set(given).isdisjoint(wanted)
        order = positions_by_name(given, wanted, "X", may_rename=may_rename and shares_no_name)

    rows = numbers(X, "X")
    if rows.ndim > 2 or (rows.shape[-1:] != (width,) and (width > 1 or rows.ndim == 2)):
        raise InputError(f"X has shape {rows.shape}.", f"Give one row per case: {', '.join(features)}.")
    return rows.reshape(-1, width)[:, order]


def require_usable(columns: Array, names: list[str], if_constant: str) -> None:
    low, high = columns.min(axis=0), columns.max(axis=0)
    size = np.maximum(-low, high)
    for j in np.flatnonzero(~(size < LARGEST)):
        row = np.flatnonzero(~(np.abs(columns[:, j]) < LARGEST))[0]
        raise InputError(
            f"{names[j]!r} is {columns[row, j]} at row index {row}.",
            f"Drop or fill in that row. Numbers must be finite, and below {LARGEST:g} in size.",
        )
    for j in np.flatnonzero(high - low <= np.maximum(1e-14 * size, 1 / LARGEST)):
        raise InputError(f"{names[j]!r} is constant: it is {low[j]:g} in every row.", if_constant)


def require_independent(standardized: Array, names: list[str]) -> None:
    """If one feature can be made from others, many thetas fit equally well and none is the answer."""
    n, d = standardized.shape
    if n <= d:
        raise InputError(f"{n} rows cannot settle {d + 1} parameters.", "Use more rows or fewer features.")
    for column, sources in dependent_columns(standardized, ROUNDING_ONLY):
        raise InputError(
            f"{names[column]!r} is collinear: it can be computed from {', '.join(repr(names[j]) for j in sources)}.",
            "Leave one of them out (--features chooses the columns of a file).",
        )
