"""The first difference between two ordinary values, such as dicts or DataFrames, in words."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from gdlab.core.difference import close
from gdlab.text import counted
from grader.exercise.spec import LooseTolerance, Tolerance
from grader.records.structures import Table
from grader.tasks.showing import written

SORTS: dict[Any, str] = {
    Table: "a DataFrame",
    bool | int | float: "a number",
    str: "text",
    bytes: "bytes",
    list | tuple | np.ndarray: "a list",
    dict: "a dict",
    set | frozenset: "a set",
}


def first_difference(actual: Any, expected: Any, tolerance: Tolerance, name: str = "result") -> str | None:
    """None if they agree: numbers within the tolerance, and the rest exactly. A list and a tuple pass for each other.

    >>> first_difference({"a": [1, 2.5]}, {"a": (1, 2)}, Tolerance())
    "result['a'][1] is 2.5, and should be 2."
    """
    return next(differences(actual, expected, tolerance, name), None)


def differences(actual: Any, expected: Any, tolerance: Tolerance, name: str) -> Iterator[str]:
    actual, expected = comparable(actual, expected, tolerance)
    sort = sort_of(expected)
    if sort_of(actual) != sort:
        yield f"{name} is {sort_of(actual)}, and should be {sort}."
    elif isinstance(expected, Table):
        yield from table_differences(actual, expected, tolerance, name)
    elif sort == "a list":
        yield from list_differences(actual, expected, tolerance, name)
    elif sort in ("a dict", "a set"):
        yield from member_differences(actual, expected, name, "key" if sort == "a dict" else "item")
        for key in expected if sort == "a dict" else []:
            yield from differences(actual[key], expected[key], tolerance, f"{name}[{written(key)}]")
    elif not are_equal(actual, expected, tolerance):
        yield f"{name} is {written(actual, digits=10)}, and should be {written(expected, digits=10)}."


def comparable(actual: Any, expected: Any, tolerance: Tolerance) -> tuple[Any, Any]:
    """The two, without the differences of form that do not count."""
    if sort_of(actual) == "a Series" and sort_of(expected) == "a list":
        actual = actual.columns[0]
    if sort_of(expected) == "a Series" and sort_of(actual) == "a list" and not expected.has_labels:
        expected = expected.columns[0]
    if isinstance(tolerance, LooseTolerance) and isinstance(actual, np.ndarray):
        shape = expected.shape if isinstance(expected, np.ndarray) else ()
        if actual.squeeze().shape == tuple(size for size in shape if size != 1):
            actual = actual.reshape(shape)
    first, second = (value.item() if getattr(value, "shape", None) == () else value for value in (actual, expected))
    return first, second


def sort_of(value: Any) -> str:
    if isinstance(value, Table) and value.is_series:
        return "a Series"
    if isinstance(value, np.ndarray) and value.ndim == 0:
        return sort_of(value.item())
    return next((sort for types, sort in SORTS.items() if isinstance(value, types)), "None")


def are_equal(actual: Any, expected: Any, tolerance: Tolerance) -> bool:
    """For two values of one sort that have no parts. An integer is right only if it is the very one."""
    if actual == expected or not isinstance(actual, float) and not isinstance(expected, float):
        return bool(actual == expected)
    try:
        is_close = close(np.array(float(actual)), np.array(float(expected)), tolerance.relative, tolerance.absolute)
    except OverflowError:
        return False
    return bool(is_close) and (isinstance(expected, float) or abs(actual - expected) < 0.5)


def list_differences(actual: Any, expected: Any, tolerance: Tolerance, name: str) -> Iterator[str]:
    if len(actual) != len(expected):
        yield f"{name} has {counted(len(actual), 'item')}, and should have {len(expected):,}."
        return
    for position in doubtful_positions(actual, expected, tolerance):
        yield from differences(actual[position], expected[position], tolerance, f"{name}[{position}]")


def doubtful_positions(actual: Any, expected: Any, tolerance: Tolerance) -> list[int] | range:
    """Of two lists of one length. Arrays of floats are compared at once, and by the rule for arrays."""
    are_arrays = all(isinstance(value, np.ndarray) and value.dtype.kind in "biuf" for value in (actual, expected))
    if not are_arrays or actual.shape != expected.shape or not expected.size:
        return range(len(expected))
    is_right = actual == expected
    if expected.dtype.kind == "f":
        is_right = close(actual.astype(float), expected, tolerance.relative, tolerance.absolute)
    return np.flatnonzero(~is_right.reshape(len(expected), -1).all(axis=1)).tolist()


def member_differences(actual: Any, expected: Any, name: str, member: str) -> Iterator[str]:
    for missing in sorted((key for key in expected if key not in actual), key=repr):
        yield f"{name} lacks the {member} {written(missing)}."
    for spare in sorted((key for key in actual if key not in expected), key=repr):
        yield f"{name} has the {member} {written(spare)}, and should not."


def table_differences(actual: Table, expected: Table, tolerance: Tolerance, name: str) -> Iterator[str]:
    """Columns go by their names, in any order. Rows go in order, and their index counts only if it has labels."""
    if not expected.is_series:
        yield from member_differences(actual.names, expected.names, name, "column")
        if len(actual.names) != len(expected.names):
            yield f"{name} has {counted(len(actual.names), 'column')}, and should have {len(expected.names):,}."
    if len(actual.index) != len(expected.index):
        yield f"{name} has {counted(len(actual.index), 'row')}, and should have {len(expected.index):,}."
    if expected.has_labels:
        yield from differences(actual.index, expected.index, tolerance, f"{name}.index")
    same_order = expected.is_series or actual.names == expected.names
    for position, (label, cells) in enumerate(zip(expected.names, expected.columns)):
        own_cells = actual.columns[position if same_order else actual.names.index(label)]
        column = name if expected.is_series else f"{name}[{written(label)}]"
        yield from list_differences(
            with_gaps(own_cells, cells), with_gaps(cells, own_cells), tolerance, f"{column}.iloc"
        )


def with_gaps(cells: Any, others: Any) -> Any:
    """A column with None for NaN, unless both are arrays. pandas has several ways to leave a gap."""
    if isinstance(cells, np.ndarray) and not isinstance(others, np.ndarray):
        return [None if cell != cell else cell for cell in cells.tolist()]
    return cells
