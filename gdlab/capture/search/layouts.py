"""The ways in which theta might line up with a pool's columns.

A layout is a list of column numbers: one for each entry of theta, and then the target's.
"""

from collections.abc import Iterator
from itertools import permutations
from math import perm

import numpy as np

from gdlab.capture.search.columns import ONES, Pool
from gdlab.capture.sink import Array

MOST_SHUFFLES = 3000
MOST_NUMBERS = 500_000  # in all the layouts of one pool


def layouts(pool: Pool, sizes: list[int], targets: list[int]) -> Array:
    """`sizes` are those of the variables that make up theta. The likeliest layouts come first."""
    d = sum(sizes)
    if d > max(len(pool.columns), *(len(table) + 1 for table in pool.tables)):
        return np.empty((0, d + 1), int)
    # A bias of its own may stand anywhere among the variables; one inside a vector is first or last.
    starts = np.cumsum([0, *sizes])
    bias_places = [0, d - 1] if len(sizes) == 1 else [int(k) for k, size in zip(starts, sizes) if size == 1]
    features = [(*run[:k], ONES, *run[k:]) for run in runs(pool, d - 1) for k in bias_places]
    features = [*runs(pool, d), *features]
    if d <= 4 or max(sizes) == 1:
        features += shuffles(pool, d)
    usable = [f for f in dict.fromkeys(features) if set(f) != {ONES}][: MOST_NUMBERS // (d * len(targets) + 1)]
    table = np.array(usable, int).reshape(-1, d)
    paired = np.column_stack([np.repeat(table, len(targets), axis=0), np.tile(targets, len(table))]).astype(int)
    paired = paired[(paired[:, :-1] != paired[:, -1:]).all(axis=1)]
    return paired[np.argsort(strangers(pool, paired), kind="stable")]


def strangers(pool: Pool, layouts: Array) -> Array:
    """How many columns of each layout the loop never mentions."""
    unknown = [j not in pool.mentioned for j in range(len(pool.columns))]
    return np.array(unknown)[layouts].sum(axis=-1)


def runs(pool: Pool, width: int) -> Iterator[tuple[int, ...]]:
    """Columns in the script's own order: a table, a stretch of one, or one without its target."""
    if not width:
        return
    for table in [*pool.tables, [j for j in pool.plain if j in pool.mentioned]]:
        for first in range(len(table) - width + 1):
            yield tuple(table[first : first + width])
        if len(table) == width + 1:
            yield from ((*table[:k], *table[k + 1 :]) for k in range(1, width))
    for powers in pool.powers.values():
        if len(powers) >= width:
            yield from (tuple(powers[:width]), tuple(powers[:width][::-1]))


def shuffles(pool: Pool, d: int) -> Iterator[tuple[int, ...]]:
    """Separate weights may go with any columns, in any order. Take as many of the likeliest as time allows."""
    columns = [ONES, *pool.plain]
    while perm(len(columns), d) > MOST_SHUFFLES:
        columns.pop()
    yield from permutations(columns, d)
    for powers in pool.powers.values() if d <= 5 else ():
        yield from permutations([ONES, *powers[: max(2, d - 1)]], d)
