"""Which rows each step of descent looks at: all of them, or a few at a time."""

from collections.abc import Iterator
from itertools import repeat
from typing import NamedTuple

import numpy as np

from gdlab.core.objective import Array


class Batch(NamedTuple):
    """Some rows of the data."""

    rows: Array | None  # their numbers; None means all
    X: Array
    y: Array


def full_batches(X: Array, y: Array) -> Iterator[Batch]:
    """All the rows, at every step, without end."""
    return repeat(Batch(None, X, y))


def mini_batches(X: Array, y: Array, size: int, rng: "np.random.Generator") -> Iterator[Batch]:
    """Shuffled rows, `size` at a time, without end. A few rows give a cheap, noisy guess at the gradient.

    One pass over the data is an epoch, and its last batch may be short.
    """
    while True:
        order = rng.permutation(len(y))
        for first in range(0, len(y), size):
            rows = order[first : first + size]
            yield Batch(rows, X[rows], y[rows])
