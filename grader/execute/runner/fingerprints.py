"""A short text that stands for a value, so that two programs' values can be matched without sending either.

Equal numbers have one fingerprint, whether they are in a list or an array, and whatever their last few digits.
"""

from functools import cache
from types import ModuleType
from typing import Any
from zlib import crc32

import numpy as np

OPAQUE = ""  # the fingerprint of a value that cannot be compared, such as a figure
COMMONPLACE = "?"  # ends the fingerprint of a value that shows little
EMPTY = "empty"  # ends that of an array with no entries
MAX_NUMBERS = 250_000
MAX_ITEMS = 50  # of a list or dict that holds more than numbers
MAX_DEPTH = 4
MAX_SPREAD = 100  # entries of an array, for each of them to get a fingerprint too
OFFSET = 0.002718281828  # so that a 1e-17 which should be 0 counts as 0

KINDS: dict[Any, str] = {
    bool: "bool",
    np.bool_: "bool",
    int: "int",
    np.integer: "int",
    float: "float",
    np.floating: "float",
    np.ndarray: "array",
    list: "list",
    tuple: "tuple",
    dict: "dict",
    str: "text",
    type(None): "none",
    ModuleType: "module",
}


def fingerprint(value: Any, depth: int = MAX_DEPTH) -> str:
    """The value's shape, a colon, and a checksum of its numbers.

    >>> fingerprint([1, 2]) == fingerprint(np.array([1.0, 2.0 + 1e-13])) != fingerprint([2, 1])
    True
    """
    numbers = numbers_in(value)
    if isinstance(value, np.ndarray) and value.size == 0:  # unlike a new list, it is seldom meant
        return f"{value.shape}:{EMPTY}"
    if numbers is not None:
        total = format(weighted_sum(numbers) + OFFSET, ".9g")
        mark = COMMONPLACE if are_commonplace(numbers) or is_count(value) else ""
        return f"{numbers.shape}:{checksum(total)}{mark}"
    if value is None or isinstance(value, str):
        return f"text:{checksum(repr(value))}{COMMONPLACE}"
    if isinstance(value, ModuleType):
        return f"module:{value.__name__}"
    if isinstance(value, dict):
        value = list(value.items())
    if isinstance(value, list | tuple) and len(value) <= MAX_ITEMS and depth:
        items = [fingerprint(item, depth - 1) for item in value]
        if OPAQUE not in items:
            mark = COMMONPLACE if all(map(is_commonplace, items)) else ""
            return f"items:{checksum(' '.join(items))}{mark}"
    return OPAQUE


def are_commonplace(numbers: np.ndarray) -> bool:
    """Whether two programs could both have these by chance: a count, a half, or an array of zeros."""
    if numbers.size == 0:
        return True
    first = numbers.item(0)
    if numbers.size > 1:
        return first == numbers.item(-1) and bool((numbers == first).all())
    return not abs(first) <= 1e300 or (abs(first) <= 64 and first * 2 % 1 == 0)


def is_count(value: Any) -> bool:
    """Whether it is a range or a shape."""
    return isinstance(value, range) or (isinstance(value, tuple) and all(type(item) is int for item in value))


def is_commonplace(fingerprint: str) -> bool:
    return fingerprint.endswith(COMMONPLACE) or fingerprint == OPAQUE


def shape_in(fingerprint: str) -> str:
    return fingerprint.partition(":")[0]


def checksum(text: str) -> str:
    return format(crc32(text.encode(errors="replace")), "x")


def numbers_in(value: Any) -> np.ndarray | None:
    """The value as an array of numbers. None if it is anything else, or too large."""
    try:
        if isinstance(value, range | list | tuple):
            if len(value) > MAX_NUMBERS:
                return None
        elif not isinstance(value, int | float) and not hasattr(value, "shape"):
            return None
        array = np.asarray(value)
    except Exception:  # a ragged list, or an object of the learner's own
        return None
    if array.dtype.kind in "biuf" and array.size <= MAX_NUMBERS:
        return array
    return None


def weighted_sum(numbers: np.ndarray) -> float:
    """One number that changes when any entry does, or their order. Each weight is between 1 and 2."""
    if numbers.size == 1:
        return float(numbers.item())
    return float(numbers.ravel().dot(weights(numbers.size)))


@cache
def weights(count: int) -> np.ndarray:
    return 1 + np.sin(np.arange(count) ** 1.5) ** 2


def piece_fingerprints(value: Any) -> set[str]:
    """Those of a small array's entries, rows and columns, which code with loops works out one at a time."""
    numbers = numbers_in(value)
    if numbers is None or not 1 < numbers.size <= MAX_SPREAD:
        return set()
    pieces = list(numbers.flat)
    if numbers.ndim == 2:
        pieces += [*numbers, *numbers.T]
    return {fingerprint(piece) for piece in pieces}


def form_of(value: Any) -> list[Any]:
    """The value's kind, its shape or length, and its fingerprint."""
    shape: list[int] = []
    kind = kind_of(value)
    if kind == "array":
        shape = list(value.shape)
    elif kind in ("list", "tuple"):
        shape = [len(value)]
    return [kind, shape, fingerprint(value)]


def kind_of(value: Any) -> str:
    for base in type(value).__mro__:
        if base in KINDS:
            return KINDS[base]
    return "function" if callable(value) else "other"
