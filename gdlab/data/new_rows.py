"""Rows that a fitted model has not seen, as its features: from a file, from raw values, or from numbers as they are."""

import os
from typing import Any

import numpy as np

from gdlab.core.objective import Array
from gdlab.data.arrays import rows_to_predict
from gdlab.data.encoding import Encoding, Input
from gdlab.data.labels import as_table, column_names, columns_at, is_series
from gdlab.errors import InputError


def plain_rows(
    X: Any, features: list[str], own_names: list[str], encoding: Encoding | None, *, may_rename: bool
) -> Array:
    """The features before any power is taken, with NaN for a gap. `own_names` is `TrainingData.column_names`."""
    if isinstance(X, str | os.PathLike):
        from gdlab.data.tables.for_model import read_new_rows

        return read_new_rows(X, encoding or Encoding([Input(name) for name in own_names or features])).plain
    if encoding is None:
        return rows_to_predict(X, features, own_names, may_rename=may_rename)
    table = as_table(X)
    columns = None if own_names else raw_columns(table, encoding)
    if columns is None:
        return rows_to_predict(table, encoding.plain_names, own_names, may_rename=may_rename)
    from gdlab.data.tables.for_model import values_of

    return encoding.plain_features([values_of(cells, column) for cells, column in zip(columns, encoding.inputs)])


def raw_columns(table: Any, encoding: Encoding) -> list[list[Any]] | None:
    """The values of each input, if the table holds those. None if it seems to hold the features themselves."""
    wanted = [column.name for column in encoding.inputs]
    if is_series(table) and len(wanted) > 1:  # one row
        table = table.to_frame().T
    if hasattr(table, "columns"):
        given = column_names(table) or []
        missing = [name for name in wanted if given.count(name) != 1]
        if not missing:
            return [np.asarray(columns_at(table, [given.index(name)]), object).ravel().tolist() for name in wanted]
        has_raw_category = any(column.levels and column.name in given for column in encoding.inputs)
        if has_raw_category:
            raise InputError(f"X has no one column called {missing[0]!r}.", f"Give these: {', '.join(wanted)}.")
        return None

    if isinstance(table, np.ndarray) and table.dtype.kind in "biuf":
        return None
    cells = np.array(table, dtype=object)
    if not any(isinstance(cell, str) for cell in cells.flat):
        return None
    if cells.ndim > 2 or (len(wanted) > 1 and cells.shape[-1:] != (len(wanted),)):
        raise InputError(f"X has shape {cells.shape}.", f"Give one row per case: {', '.join(wanted)}.")
    return cells.reshape(-1, len(wanted)).T.tolist()
