"""Whether a learner's value is the same as the solution's."""

from gdlab.core.difference import close
from gdlab.core.objective import Array
from grader.exercise.spec import Tolerance
from grader.records.outcome import Outcome, Value

EXACT = Tolerance(relative=1e-12, absolute=0)


def same(actual: Value, expected: Value, tolerance: Tolerance) -> bool:
    """Whether two values agree: numbers within the tolerance, and anything else exactly."""
    if not (actual.numeric and expected.numeric):
        return actual.kind == expected.kind and actual.data == expected.data
    array = conformed(actual, expected)
    if array.shape != expected.data.shape:
        return False
    if array.tobytes() == expected.data.tobytes():  # the usual case, and far quicker
        return True
    are_close = close(array, expected.data, tolerance.relative, tolerance.absolute)
    return bool(are_close.all())


def conformed(actual: Value, expected: Value) -> Array:
    """The learner's numbers, in the expected shape if theirs differs only by harmless axes of length 1."""
    array = actual.data
    shape = expected.data.shape
    if array.shape == shape:
        return array
    if array.squeeze().shape != expected.data.squeeze().shape:
        return array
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
