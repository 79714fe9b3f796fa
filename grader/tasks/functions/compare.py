"""Whether a learner's value is the same as the solution's."""

from typing import Any

import numpy as np

from gdlab.core.difference import close
from gdlab.core.objective import Array
from grader.exercise.spec import LooseTolerance, Tolerance
from grader.records.outcome import Outcome, Value
from grader.records.structures import Table
from grader.tasks.functions.structures import first_difference

EXACT = Tolerance(relative=1e-12, absolute=0)


def same(actual: Value, expected: Value, tolerance: Tolerance) -> bool:
    """Whether two values agree: numbers within the tolerance, and anything else exactly."""
    if is_structured(actual, expected):
        return structural_difference(actual, expected, tolerance) is None
    if not (actual.numeric and expected.numeric):
        return actual.kind == expected.kind and actual.data == expected.data
    array = conformed(actual, expected, tolerance)
    if array.shape != expected.data.shape:
        return False
    if array.tobytes() == expected.data.tobytes():  # the usual case, and far quicker
        return True
    are_close = close(array, expected.data, tolerance.relative, tolerance.absolute)
    if expected.is_whole:  # a count of 1,000,001 is not one of 1,000,000
        are_close &= np.abs(array - expected.data) < max(0.5, tolerance.absolute)
    return bool(are_close.all())


def is_structured(actual: Value, expected: Value) -> bool:
    """Whether two values must be compared part by part, since they are more than numbers or short texts."""
    if "other" in (actual.kind, expected.kind):
        return False
    if "structure" in (actual.kind, expected.kind):
        return True
    table = expected.as_python(as_pandas=False) if expected.original else None
    if not isinstance(table, Table):
        return False
    has_names = not table.is_series and table.names != list(range(len(table.names)))
    return table.has_labels or has_names


def structural_difference(actual: Value, expected: Value, tolerance: Tolerance, name: str = "result") -> str | None:
    return first_difference(plain_form(actual), plain_form(expected), tolerance, name)


def plain_form(value: Value) -> Any:
    if value.is_whole and not value.original:
        return value.data.astype(np.int64)
    return value.as_python(as_pandas=False)


def conformed(actual: Value, expected: Value, tolerance: Tolerance) -> Array:
    """The learner's numbers, in the expected shape if theirs differs only by harmless axes of length 1."""
    array = actual.data
    shape = expected.data.shape
    if array.shape == shape:
        return array
    if array.squeeze().shape != expected.data.squeeze().shape:
        return array
    if isinstance(tolerance, LooseTolerance):
        return array.reshape(shape)
    if not shape:  # an array that holds one number cannot be formatted or stored as one
        return array
    # A column in place of a flat array broadcasts, and so does the reverse.
    is_one_row = array.shape == (1, *shape)
    if actual.kind == "loose" or array.size == 1 or is_one_row:
        return array.reshape(shape)
    return array


def same_part(outcome: Outcome, other: Outcome, part: int, tolerance: Tolerance) -> bool:
    """Whether an outcome has the same value as the other in this place. After a failure it has none."""
    if outcome.failure:
        return False
    return same(outcome.parts[part], other.parts[part], tolerance)


def identical(one: Outcome, other: Outcome) -> bool:
    """Whether two calls came to the very same end, right or wrong."""
    if one.failure != other.failure or one.changed != other.changed:
        return False
    pairs = zip(one.parts, other.parts)
    return all(same(first, second, EXACT) for first, second in pairs)
