"""Recognise the rows of a table, in whatever order a script has them."""

import numpy as np

from gdlab.capture.sink import Array

SCRAMBLER = np.uint64(0x9E3779B97F4A7C15)  # multiplying by this odd number spreads each bit over the higher ones


def as_table(array: Array, transposed: bool) -> Array:
    """The array with one row per example. A flat array is a column or, transposed, a single example."""
    if array.ndim < 2:
        array = array.reshape(-1, 1)
    return array.T if transposed else array


def fingerprints(table: Array) -> Array:
    """One integer per row, the same for rows with the same numbers."""
    floats = np.asarray(table, float) + 0.0  # adding zero turns -0.0 into 0.0
    words = floats.view(np.uint64)
    total = np.zeros(len(words), np.uint64)
    for column in words.T:
        total = (total ^ column) * SCRAMBLER
        total ^= total >> np.uint64(32)
    return total


def same_rows(one: Array, other: Array) -> bool:
    """Whether two tables have the same rows, in any order."""
    if one.shape != other.shape:
        return False
    first = np.sort(fingerprints(one))
    second = np.sort(fingerprints(other))
    return np.array_equal(first, second)
