"""From what was given to `fit` to the numbers that it descends on: labels, dropped columns, powers and a test set."""

import math
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np

from gdlab.core.objective import Array
from gdlab.data.arrays import (
    IF_FEATURE_IS_CONSTANT,
    IF_TARGET_IS_CONSTANT,
    feature_names,
    in_standard_shapes,
    numbers,
    require_finite,
    require_usable,
)
from gdlab.data.classes import class_numbers, classes_in
from gdlab.data.encoding import Encoding, Input
from gdlab.data.labels import (
    aligned_target,
    as_table,
    column_names,
    columns_at,
    is_read_from_file,
    positions_by_name,
    quoted_names,
)
from gdlab.data.new_rows import plain_rows
from gdlab.errors import InputError
from gdlab.text import counted


@dataclass
class TrainingData:
    """Checked data, still in its own units."""

    X: Array  # one row per example, one column per feature
    y: Array  # flat
    features: list[str]
    target: str
    column_names: list[str] = field(default_factory=list)  # the table's own for the features, if they were renamed
    classes: list[str] = field(default_factory=list)  # the labels that became 0 and 1
    encoding: Encoding | None = None
    test: tuple[Array, Array] | None = None
    notes: list[str] = field(default_factory=list)


def training_data(
    X: Any, y: Any, features: Sequence[str] | None, *, model: str, degree: int, drop: Any, test: Any, seed: int
) -> TrainingData:
    """Check what was given to `fit`, whose docs say what each option means."""
    dropped = [drop] if isinstance(drop, str) else list(drop or ())
    if is_read_from_file(X) and y is None and features is None:
        data = from_file(X, model, dropped)
    else:
        data = from_arrays(X, y, features, model, dropped)
    if test is not None:
        require_finite(np.column_stack([data.X, data.y]), [*data.features, "y"])
        hold_out(data, test, seed)
    if degree > 1 or dropped:
        data.encoding = data.encoding or Encoding([Input(name) for name in data.features])
    if degree > 1:
        add_powers(data, degree)
    data.X = np.asfortranarray(data.X)
    require_usable(data.X, data.features, IF_FEATURE_IS_CONSTANT)
    require_usable(data.y[:, None], ["y"], IF_TARGET_IS_CONSTANT)
    return data


def from_file(table: Any, model: str, dropped: list[str]) -> TrainingData:
    """From what `read_table` gave."""
    X, y = in_standard_shapes(table.X, table.y)
    data = TrainingData(X, y, table.features, table.target, encoding=table.encoding, notes=list(table.notes))
    if table.classes and model != "logistic":
        raise InputError(f"{table.target!r} holds labels.", "Give model='logistic'.")
    if model == "logistic":
        labels = np.array(table.classes)[y.astype(int)] if table.classes else y
        take_labels(data, labels)
    if dropped:
        inputs = table.encoding.inputs
        kept = [inputs[j] for j in kept_places([column.name for column in inputs], dropped)]
        data.encoding = Encoding(kept, unnamed_columns=table.encoding.unnamed_columns)
        data.features = data.encoding.plain_names
        data.X = X[:, [table.features.index(name) for name in data.features]]
    return data


def from_arrays(X: Any, y: Any, features: Sequence[str] | None, model: str, dropped: list[str]) -> TrainingData:
    """`features` renames the columns of X, or puts them in another order."""
    if y is None:
        raise InputError("There is no y.", "Give X and y, or give just what `gdlab.read_table` returns.")
    table = as_table(X)
    if dropped and features is None and hasattr(table, "columns"):  # first, since a dropped column may hold text
        table = columns_at(table, kept_places(column_names(table) or [], dropped))
        dropped = []
    target = str(getattr(y, "name", None) or "y")
    y = aligned_target(table, y)
    classes = classes_in(y, target) if model == "logistic" else []
    y = class_numbers(y, classes, target) if classes else numbers(y, "y")
    X, y = in_standard_shapes(numbers(table, "X"), y)

    own_names = column_names(table) or []
    names = feature_names(features, own_names, X.shape[1])
    if own_names and own_names != names:
        order = positions_by_name(own_names, names, "X", may_rename=True)
        X = X[:, order]
        own_names = [own_names[j] for j in order]
    if own_names == names:
        own_names = []
    if dropped:
        kept = kept_places(names, dropped)
        X = X[:, kept]
        names = [names[j] for j in kept]
        own_names = [own_names[j] for j in kept if own_names]
    return TrainingData(X, y, names, target, own_names, classes, notes=note_on_classes(classes))


def take_labels(data: TrainingData, labels: Array) -> None:
    data.classes = classes_in(labels, data.target)
    data.y = class_numbers(labels, data.classes, data.target)
    data.notes += note_on_classes(data.classes)


def note_on_classes(classes: list[str]) -> list[str]:
    if classes in ([], ["0", "1"]):
        return []
    return [f"The model gives the probability of {classes[1]!r}, which is 1. {classes[0]!r} is 0."]


def kept_places(names: list[str], dropped: list[str]) -> list[int]:
    for name in dropped:
        if name not in names:
            raise InputError(f"There is no column {name!r} to drop.", f"The columns are: {quoted_names(names)}.")
    kept = [j for j, name in enumerate(names) if name not in dropped]
    if not kept:
        raise InputError("Every column is dropped.", "Keep one to predict from.")
    return kept


def add_powers(data: TrainingData, degree: int) -> None:
    assert data.encoding
    data.encoding = data.encoding.up_to_degree(degree, data.X)
    data.features = data.encoding.feature_names
    data.X = data.encoding.with_powers(data.X)
    if data.test:
        X_test, y_test = data.test
        data.test = data.encoding.with_powers(X_test), y_test


def hold_out(data: TrainingData, test: Any, seed: int) -> None:
    """Give the data its test rows: a share of its own, a file's, or a pair of X and y."""
    if isinstance(test, Real) and not isinstance(test, bool):
        is_test = drawn_for_test(data, float(test), seed)
        data.test = data.X[is_test], data.y[is_test]
        data.X, data.y = data.X[~is_test], data.y[~is_test]
        data.notes.append(f"Held out {counted(int(is_test.sum()), 'row')} for testing, drawn with seed {seed}.")
        return
    if isinstance(test, str | os.PathLike):
        from gdlab.data.tables.for_model import read_test_rows

        encoding = data.encoding or Encoding([Input(name) for name in data.column_names or data.features])
        X, y, notes = read_test_rows(test, encoding, data.target, data.classes)
        data.notes += notes
    elif isinstance(test, tuple) and len(test) == 2:
        X = plain_rows(test[0], data.features, data.column_names, data.encoding, may_rename=True)
        labels = aligned_target(as_table(test[0]), test[1])
        y = class_numbers(labels, data.classes, "The test y") if data.classes else numbers(labels, "The test y")
    else:
        raise InputError(f"test is {test!r:.60}.", "Give a share such as 0.2, a file's path, or a pair (X, y).")
    X, y = in_standard_shapes(X, y)
    require_finite(np.column_stack([X, y]), [f"test {name}" for name in (*data.features, data.target)])
    data.test = X, y


def drawn_for_test(data: TrainingData, share: float, seed: int) -> Array:
    """Which rows to hold out. One of each category and class stays behind, or the model could not know it."""
    if not 0 < share < 1:
        raise InputError(f"test is {share:g}.", "Give a share between 0 and 1, such as 0.2.")
    count = math.ceil(round(share * len(data.y), 9))
    order = np.random.default_rng(seed).permutation(len(data.y))
    must_stay = np.zeros(len(order), dtype=bool)
    for kinds in kinds_of_rows(data):
        _, last_of_each = np.unique(kinds[order[::-1]], return_index=True)
        must_stay[order[::-1][last_of_each]] = True
    free = order[~must_stay[order]]
    if count > min(len(free), len(order) - 2):
        raise InputError(f"Testing on {share:g} of {len(order)} rows leaves too few to fit.", "Give a smaller share.")
    is_test = np.zeros(len(order), dtype=bool)
    is_test[free[:count]] = True
    return is_test


def kinds_of_rows(data: TrainingData) -> list[Array]:
    """For each category, and each other column of two values, a number for the level that each row has."""
    inputs = data.encoding.inputs if data.encoding else [Input(name) for name in data.features]
    kinds = [data.y] if data.classes else []
    first = 0
    for column in inputs:
        width = len(column.feature_names)
        values = data.X[:, first : first + width] @ np.arange(1, width + 1)
        if column.levels or np.isin(values, (values.min(), values.max())).all():
            kinds.append(values)
        first += width
    return kinds
