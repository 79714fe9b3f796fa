"""Whatever learner code returns or raises -> plain data."""

import traceback
from typing import Any

import numpy as np

from grader.execute.executor import OutOfTime
from grader.execute.runner.forbid import Forbidden

Plain = dict[str, Any]

MAX_NUMBERS = 250_000
MAX_TEXT = 2_000


def plain_value(value: Any) -> Plain:
    """Numbers become an array of floats, "loose" if they came as a list, an np.matrix or the like."""
    if isinstance(value, str):
        return {"kind": "text", "data": value[:MAX_TEXT]}
    try:
        array = np.asarray(value)
        if array.size > MAX_NUMBERS:
            return {"kind": "other", "data": f"an array of shape {array.shape}"}
        if array.dtype.kind == "O":
            array = np.array([float(item) for item in array.flat]).reshape(array.shape)
        if array.dtype.kind in "biuf":
            is_array = type(value) is np.ndarray or is_boxed_numbers(value, array)
            return {"kind": "array" if is_array else "loose", "data": array.astype(float)}
    except (TypeError, ValueError, OverflowError):
        pass
    return {"kind": "other", "data": described(value)}


def is_boxed_numbers(value: Any, array: np.ndarray) -> bool:
    """A list of arrays that hold one number each is a column, and is no list of numbers."""
    return isinstance(value, list | tuple) and array.ndim > 1 and array.size == len(value) > 1


def described(value: Any) -> str:
    if value is None or value is ...:
        return str(value)
    if isinstance(value, tuple | list):
        return f"a {type(value).__name__} of {len(value)} things"
    if isinstance(value, np.ndarray):
        return f"one array of shape {value.shape}"
    return (
        "one number" if isinstance(value, float | int | np.number) else f"an object of type {type(value).__name__[:60]}"
    )


def plain_parts(value: Any, count: int) -> Plain:
    if count == 1 and value is not None:
        return {"parts": [plain_value(value)]}
    if (isinstance(value, tuple | list) or np.shape(value)[:1] == (count,)) and len(value) == count:
        return {"parts": [plain_value(part) for part in value]}
    return {"failure": {"kind": "returns", "text": described(value)}}


def plain_failure(error: BaseException, file: str) -> Plain:
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == file]
    kinds = {NotImplementedError: "todo", Forbidden: "forbidden", OutOfTime: "cpu", MemoryError: "memory"}
    kind = next((kind for base, kind in kinds.items() if isinstance(error, base)), "exception")
    name = next(base.__name__ for base in type(error).__mro__ if not base.__name__.startswith("_"))
    try:
        text = str(error)[:MAX_TEXT].encode(errors="replace").decode()
    except Exception:  # the learner's own __str__
        text = ""
    return {
        "kind": kind,
        "name": name[:60],
        "text": text,
        "line": lines[-1] if lines else None,
        "callers": lines[:-1][:50],
    }
