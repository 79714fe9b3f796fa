"""Trace batches back to the data that they are drawn from."""

from itertools import product

import numpy as np

from gdlab.capture.search.columns import ONES, Pool
from gdlab.capture.sink import Array


def source_of(batch: Pool, columns: list[int], pools: list[Pool]) -> tuple[Pool, list[int]] | None:
    """A fixed pool that holds every row seen of these columns, and its columns in their place.

    Of several, the smallest that the loop mentions: the training set, and not the table it was cut from.
    """
    sample = np.vstack([batch.matrix(columns, k)[:16] for k in range(len(batch.rows))])
    sources = []
    for pool in (pool for pool in pools if pool.fixed and pool.rows[0] > max(batch.rows)):
        # The original is usually farther from the loop than its shuffled copy, and has the familiar row numbers.
        # A first column of ones may be the bias, or a yes-or-no feature that has been yes so far.
        targets = sorted(pool.plain, key=lambda j: j in pool.lasting)[::-1]
        attempts = product(targets, ([table[0] for table in pool.tables], []))
        if found := next(filter(None, (matching_columns(sample, pool, *attempt) for attempt in attempts)), None):
            sources.append((pool, found))
    return min(sources, key=lambda source: (source[0].mentioned == {ONES}, source[0].rows), default=None)


def matching_columns(sample: Array, pool: Pool, target: int, firsts: list[int]) -> list[int] | None:
    """Start from the rows with the right target, the sample's last column, and narrow them down."""
    wanted, rows = np.nonzero(sample[:, -1:] == pool.values[target][0])
    found: list[int] = []
    for values in sample.T[:-1]:
        if len(set(wanted.tolist())) < len(sample):
            return None
        neighbours = [t[t.index(found[-1]) + 1] for t in pool.tables if found and found[-1] in t[:-1]]
        for j in [*(neighbours if found else firsts), ONES, *pool.plain]:
            agree = pool.values[j][0][rows] == values[wanted]
            if (j == ONES or j not in (*found, target)) and len(set(wanted[agree].tolist())) == len(sample):
                wanted, rows = wanted[agree], rows[agree]
                found.append(j)
                break
        else:
            return None
    return [*found, target]
