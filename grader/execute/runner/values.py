"""Turn whatever a learner's code returns or raises into plain data."""

import sys
import traceback
from typing import Any

import numpy as np

from grader.execute.executor import OutOfTime
from grader.execute.runner.forbid import Forbidden

Plain = dict[str, Any]

MAX_NUMBERS = 250_000
MAX_TEXT = 2_000
MAX_TYPE_NAME = 60
MAX_CALLERS = 50
MAX_RETURNED = 8

FAILURE_KINDS = {
    NotImplementedError: "todo",
    Forbidden: "forbidden",
    OutOfTime: "cpu",
    MemoryError: "memory",
}


def plain_value(value: Any) -> Plain:
    """A value's kind and data. Numbers become floats, "loose" if they came as a list, an np.matrix or the like."""
    if isinstance(value, str):
        return {"kind": "text", "data": value[:MAX_TEXT]}
    try:
        array = np.asarray(value)
        if array.size > MAX_NUMBERS:
            return {"kind": "other", "data": f"an array of shape {array.shape}"}
        if array.dtype.kind == "O":
            numbers = [float(item) for item in array.flat]
            array = np.array(numbers).reshape(array.shape)
        if array.dtype.kind == "c":
            array = np.real_if_close(array)  # as a general eigenvalue routine returns a real number
            if array.dtype.kind == "c":
                return {"kind": "other", "data": "a value with an imaginary part"}
        if array.dtype.kind in "biuf":
            is_array = type(value) is np.ndarray or is_boxed_numbers(value, array)
            kind = "array" if is_array else "loose"
            return {"kind": kind, "data": array.astype(float)}
    except (TypeError, ValueError, OverflowError):
        pass
    return {"kind": "other", "data": described(value)}


def is_numeric(plain: Plain) -> bool:
    return plain["kind"] in ("array", "loose")


def is_boxed_numbers(value: Any, array: np.ndarray) -> bool:
    """Whether this is a list of arrays that hold one number each. That is a column, and no list of numbers."""
    if not isinstance(value, list | tuple):
        return False
    return array.ndim > 1 and array.size == len(value) > 1


def described(value: Any) -> str:
    """A few words for a value that is not what was asked for."""
    if value is None or value is ...:
        return str(value)
    type_name = type(value).__name__
    if isinstance(value, tuple | list):
        return f"a {type_name} of {len(value)} things"
    if isinstance(value, np.ndarray):
        return f"one array of shape {value.shape}"
    if isinstance(value, int) and value.bit_length() > sys.float_info.max_exp:
        return "a whole number too large for a float"
    if isinstance(value, float | int | np.number):
        return "one number"
    return f"an object of type {type_name[:MAX_TYPE_NAME]}"


def plain_parts(value: Any, count: int) -> Plain:
    """The outcome of a call that should return `count` values."""
    if count == 1 and value is not None:
        return {"parts": [plain_value(value)]}
    if has_length(value, count):
        return {"parts": [plain_value(part) for part in value]}
    failure = {"kind": "returns", "text": described(value)}
    items = value[:MAX_RETURNED] if isinstance(value, tuple) else [value]
    return {"failure": failure, "returned": [plain_value(item) for item in items]}


def has_length(value: Any, count: int) -> bool:
    if isinstance(value, tuple | list):
        return len(value) == count
    shape = np.shape(value)
    return shape[:1] == (count,) and len(value) == count


def plain_failure(error: BaseException, file: str) -> Plain:
    """What was raised, and on which lines of `file`."""
    lines = []
    for frame, line in traceback.walk_tb(error.__traceback__):
        if frame.f_code.co_filename == file:
            lines.append(line)
    last_line = lines.pop() if lines else None
    return {
        "kind": failure_kind(error),
        "name": public_class_name(error)[:MAX_TYPE_NAME],
        "text": error_text(error),
        "line": last_line,
        "callers": lines[:MAX_CALLERS],
    }


def failure_kind(error: BaseException) -> str:
    for error_class, kind in FAILURE_KINDS.items():
        if isinstance(error, error_class):
            return kind
    return "exception"


def public_class_name(error: BaseException) -> str:
    """The name of the error's class, or of its first base whose name has no underscore in front."""
    names = [base.__name__ for base in type(error).__mro__]
    public_names = [name for name in names if not name.startswith("_")]
    return public_names[0]


def error_text(error: BaseException) -> str:
    try:
        text = str(error)[:MAX_TEXT]
        return text.encode(errors="replace").decode()
    except Exception:  # the learner's own __str__
        return ""
