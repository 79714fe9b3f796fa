"""Turn whatever a learner's code returns or raises into plain data."""

import sys
import traceback
from itertools import islice
from typing import Any

import numpy as np

from grader.execute.executor import OutOfTime
from grader.execute.runner.forbid import Forbidden
from grader.records.structures import MAX_NUMBERS, NotOrdinary, is_lazy, is_pandas, listed, packed

Plain = dict[str, Any]

LARGEST_EXACT = 2**53  # of the integers that a float holds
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


def plain_value(value: Any, in_full: bool = False) -> Plain:
    """A value's kind and data. `in_full` keeps its very types too, as a check needs."""
    try:
        value = listed(value) if is_lazy(value) else value
        plain = simple_value(value) or {"kind": "structure", "data": described(value)}
        if in_full or plain["kind"] == "structure" or is_pandas(value):
            plain["original"] = [packed(value)]
    except NotOrdinary as error:
        plain = (None if is_lazy(value) else simple_value(value)) or {"kind": "other", "data": why_other(value, error)}
    return plain


def simple_value(value: Any) -> Plain | None:
    """For a short text, or numbers. Those become floats: "loose" if they came as a list, an np.matrix or the like."""
    if isinstance(value, str):
        return {"kind": "text", "data": value} if len(value) <= MAX_TEXT else None
    try:
        array = np.asarray(value)
        if array.size > MAX_NUMBERS:
            return None
        is_whole = array.dtype.kind in "iu"
        if array.dtype.kind == "O" and not any(isinstance(item, str | bytes) for item in array.flat):
            is_whole = all(isinstance(item, int) for item in array.flat)
            array = np.array([float(item) for item in array.flat]).reshape(array.shape)
        if array.dtype.kind == "c":
            array = np.real_if_close(array)  # as a general eigenvalue routine returns a real number
    except (TypeError, ValueError, OverflowError):
        return None
    if array.dtype.kind not in "biuf" or (is_whole and np.abs(array).max(initial=0) >= LARGEST_EXACT):
        return None
    is_array = type(value) is np.ndarray or is_boxed_numbers(value, array)
    return {"kind": "array" if is_array else "loose", "data": array.astype(float), "is_whole": is_whole}


def why_other(value: Any, error: NotOrdinary) -> str:
    if isinstance(value, complex) or (isinstance(value, np.ndarray) and value.dtype.kind == "c"):
        return "a value with an imaginary part"
    words = described(value)
    return words if words == str(error) or value is ... else f"{words}, with {error}"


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
    if isinstance(value, tuple | list | dict | set):
        return f"a {type_name[:MAX_TYPE_NAME]} of {len(value)} thing{'s' * (len(value) != 1)}"
    if isinstance(value, str):
        return "text"
    if is_pandas(value):
        return f"a {type_name[:MAX_TYPE_NAME]} of shape {value.shape}"
    if isinstance(value, np.ndarray):
        return f"one array of shape {value.shape}"
    if isinstance(value, int) and value.bit_length() > sys.float_info.max_exp:
        return "a whole number too large for a float"
    if isinstance(value, float | int | np.number):
        return "one number"
    return f"an object of type {type_name[:MAX_TYPE_NAME]}"


def plain_parts(value: Any, count: int, in_full: bool = False) -> Plain:
    """The outcome of a call that should return `count` values."""
    if count == 1 and value is not None:
        return {"parts": [plain_value(value, in_full)]}
    if is_lazy(value):
        value = tuple(islice(value, MAX_RETURNED + count))
    if has_length(value, count):
        return {"parts": [plain_value(part, in_full) for part in value]}
    failure = {"kind": "returns", "text": described(value)}
    items = value[:MAX_RETURNED] if isinstance(value, tuple) else [value]
    return {"failure": failure, "returned": [plain_value(item) for item in items]}


def has_length(value: Any, count: int) -> bool:
    if isinstance(value, tuple | list):
        return len(value) == count
    shape = np.shape(value)
    is_frame = is_pandas(value) and len(shape) == 2
    return shape[:1] == (count,) and len(value) == count and not is_frame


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
