"""Trace batches back to the data that they are drawn from."""

from dataclasses import replace

import numpy as np

from gdlab.capture.search.columns import ONES, ColumnPool
from gdlab.capture.search.match import MatchedFit, Undecided
from gdlab.capture.search.models import are_labels
from gdlab.capture.sink import Array

SAMPLE_ROWS = 16  # of each batch, to look for

Origin = tuple[ColumnPool, list[int]]  # a fixed pool, and its columns that stand for a batch's


def with_all_rows(fit: MatchedFit, pools: list[ColumnPool]) -> MatchedFit | None:
    """The fit, with the whole data that its steps draw on. None if no pool holds that."""
    if fit.pool.is_fixed:
        return fit
    if not (fit.path % 1).any():  # a count of the rows that a model gets right is no parameter
        return None
    held = fit.pool.held_in(fit.layout)
    steps = range(len(fit.pool.rows))
    batches = [fit.pool.matrix(held, step) for step in steps]
    origin = origin_of(batches, pools)
    if origin is None:
        return None
    distinct_rows = np.unique(np.vstack(batches), axis=0)
    if len(distinct_rows) == 1:
        if fit.is_descent:
            raise Undecided("one-row")
        return None
    data, columns = origin
    if fit.method.model == "logistic":
        if np.ptp(distinct_rows[:, -1]) == 0:  # any constant would pass for such labels
            if fit.is_descent:
                raise Undecided("one-class")
            return None
        if not are_labels(data.values(columns[-1])):
            return None
    if set(columns[:-1]) == {ONES}:  # a number that happens to be 1 is no feature
        return None

    in_data = dict(zip(held, columns))
    in_data[ONES] = ONES
    for number in fit.layout:
        column = fit.pool.columns[number]
        if column.base is not None:
            base = in_data[column.base]
            in_data[number] = data.add_power(base, column.power)
    data_layout = [in_data[number] for number in fit.layout]
    return replace(fit, data=data, data_layout=data_layout)


def origin_of(batches: list[Array], pools: list[ColumnPool]) -> Origin | None:
    """A fixed pool that holds the rows of these batches.

    Of several, the smallest that the loop mentions: the training set, and not the table it was cut from.
    """
    first_rows = [batch[:SAMPLE_ROWS] for batch in batches]
    first_rows += [batch[[batch[:, -1].argmin(), batch[:, -1].argmax()]] for batch in batches]  # of both classes
    sample = np.vstack(first_rows)
    largest_batch = max(map(len, batches))
    origins = []
    for pool in pools:
        if pool.is_fixed and pool.rows[0] > largest_batch:
            columns = columns_holding(sample, pool)
            if columns:
                origins.append((pool, columns))
    return min(origins, key=rank_of_origin, default=None)


def rank_of_origin(origin: Origin) -> tuple[bool, int]:
    pool, _ = origin
    is_unmentioned = pool.mentioned == {ONES}
    return is_unmentioned, pool.rows[0]


def columns_holding(sample: Array, pool: ColumnPool) -> list[int] | None:
    """The pool's columns in which every row of the sample can be found."""
    # The original is usually farther from the loop than its shuffled copy, and has the familiar row numbers.
    targets = sorted(pool.held, key=lambda number: number in pool.lasting)
    first_columns = [table[0] for table in pool.tables]
    for target in reversed(targets):
        # A first column of ones may be the bias, or a yes-or-no feature that has been yes so far.
        for preferred in (first_columns, []):
            columns = columns_with_target(sample, pool, target, preferred)
            if columns:
                return columns
    return None


def columns_with_target(sample: Array, pool: ColumnPool, target: int, preferred: list[int]) -> list[int] | None:
    """Pair the sample's rows with the pool's rows that have the same target. Each feature then narrows the pairs."""
    has_same_target = sample[:, -1:] == pool.values(target)
    sample_rows, pool_rows = np.nonzero(has_same_target)
    features: list[int] = []
    for wanted in sample.T[:-1]:
        if count_distinct(sample_rows) < len(sample):
            return None
        for number in [*preferred, ONES, *pool.held]:
            if number != ONES and number in (*features, target):
                continue
            agrees = pool.values(number)[pool_rows] == wanted[sample_rows]
            if count_distinct(sample_rows[agrees]) == len(sample):
                break
        else:
            return None
        features.append(number)
        sample_rows = sample_rows[agrees]
        pool_rows = pool_rows[agrees]
        preferred = right_neighbours(pool, number)
    return [*features, target]


def right_neighbours(pool: ColumnPool, number: int) -> list[int]:
    """The column that follows this one, in each of the script's tables that has both."""
    neighbours = []
    for table in pool.tables:
        if number in table[:-1]:
            position = table.index(number)
            neighbours.append(table[position + 1])
    return neighbours


def count_distinct(rows: Array) -> int:
    return len(set(rows.tolist()))
