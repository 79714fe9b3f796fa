"""How likely is it that a real example agrees with a statistic of the others by coincidence?

In 1, 2, 4, 5, 3 the last value is the mean, and that says nothing: it had only a few values to choose from.
In 200, 310, 345, 455, 327.5 it says a lot. The chances here are rough, and lean towards keeping a row.
"""

import numpy as np

from gdlab.core.objective import Array
from gdlab.data.tables.statistics import Totals

MISMATCH = 30.0  # a cell that agrees with nothing multiplies its row's chance by this
NEAR = 0.03  # of a statistic: a figure worked out by hand, or before the last edit, may be this far off
NEAR_CHANCE = 0.3  # the most that such a cell can prove
BELL_WIDTH = 2.5  # √(2π): near the middle of a bell curve, values are as dense as if spread over this many deviations
FAR_OUT = 2  # deviations beyond the other values
FARTHEST = 20  # past this, lying still farther out proves no more
MOST_DECIMALS = 9


def last_digit_units(values: Array) -> Array:
    """What the last digit of each value is worth: it may have been rounded or cut by less than that.

    >>> last_digit_units(np.array([1975, 3.25])).tolist()
    [1.0, 0.01]
    """
    units = np.full(values.shape, 10.0**-MOST_DECIMALS)
    for decimals in reversed(range(MOST_DECIMALS)):
        units[np.round(values, decimals) == values] = 10.0**-decimals
    return np.maximum(units, 1e-12 * np.abs(values))


def agrees(values: Array, units: Array, statistic: Array, *, roughly: Array | bool = False) -> Array:
    """For each value, whether it is the statistic as somebody might have written it down."""
    miss = np.abs(values - statistic)
    return (miss < 0.99 * units) | (roughly & (miss < NEAR * np.abs(statistic)))


def chance_of_agreeing(row: Array, statistic: Array, agreed: Array, others: Array, widest: Array | float) -> float:
    """The chance that an example like `others` has the statistic in the `agreed` columns, weighed by its mismatches.

    `widest` caps the span of values that each cell could have had.
    """
    units = last_digit_units(row)
    miss = np.abs(row - statistic)
    steps = np.array([grid_step(np.append(column, value)) for column, value in zip(others.T, row)])
    windows = np.maximum.reduce([units, steps, 2 * miss])
    spans = np.minimum(BELL_WIDTH * unexplained_deviations(others, windows, agreed), widest)
    spans = np.fmin(spans, spans_by_neighbours(row, others))
    chances = np.fmin(windows / spans, 1)
    chances = np.where(miss < units, chances, np.maximum(chances, NEAR_CHANCE))

    # A value that other rows have too is no surprise, however well it agrees.
    repeats = np.sum(others == row, axis=0)
    chances = np.where(repeats > 1, 1, np.maximum(chances, repeats / len(others)))
    if np.all(others[:, agreed] == row[agreed], axis=1).any():
        chances[:] = 1

    # A mean often has more decimals than any example. Only one of all the rows can have the most.
    has_most_decimals = np.any(
        agreed & (units < last_digit_units(others).min(axis=0, where=~np.isnan(others), initial=1))
    )
    precision_chance = 1 / len(others) if has_most_decimals else 1

    mismatches = np.sum(~agreed & ~np.isnan(row))
    return float(np.prod(chances[agreed]) * precision_chance * MISMATCH**mismatches)


def chance_of_lying_so_far_out(row: Array, agreed: Array, others: Totals) -> float:
    """Real examples seldom lie as far beyond all the others as a sum does."""
    beyond = np.fmax(row - others.high, others.low - row)
    deviations = np.fmax(np.sqrt(others.squares / (others.count - 1)), last_digit_units(row))
    known = agreed & (others.count > 2)  # two values say too little about their spread
    farthest = np.max(beyond / deviations, where=known, initial=FAR_OUT)
    return float(FAR_OUT / min(farthest, FARTHEST)) ** 4


def spans_by_neighbours(row: Array, others: Array) -> Array:
    """Each column's span if its values lay everywhere as close as around the row's. Skewed data crowds together."""
    distances = np.sort(np.abs(others - row), axis=0)
    return np.asarray(len(others) * distances[1])


def grid_step(column: Array) -> float:
    """The spacing of the values that a column seems to choose from.

    >>> grid_step(np.array([1000, 1250, 1800, 2400.0]))
    50.0
    """
    gaps = np.diff(np.unique(column[~np.isnan(column)]))
    if not len(gaps) or gaps.max() > 1e12:
        return 0.0
    multiples = gaps / gaps.min()
    if np.all(np.abs(multiples - np.round(multiples)) < 0.05):  # even steps of a third, or of π, have no common divisor
        return float(gaps.min())
    millionths = np.round(gaps * 1e6).astype(np.int64)
    return float(np.gcd.reduce(millionths) / 1e6)


def unexplained_deviations(rows: Array, windows: Array, used: Array) -> Array:
    """Each used column's deviation once the coarser ones are known.

    On a straight line, the row with the mean x also has the mean y. That is one coincidence and not two.
    """
    means = np.nansum(rows, axis=0) / np.sum(~np.isnan(rows), axis=0)
    centred = np.nan_to_num(rows - means)
    coarseness = windows / np.linalg.norm(centred, axis=0)
    order = [j for j in np.argsort(-coarseness) if used[j]]
    unexplained = np.abs(np.diag(np.linalg.qr(centred[:, order], mode="r")))
    deviations = np.zeros(rows.shape[1])
    deviations[order[: len(unexplained)]] = unexplained / np.sqrt(len(rows))
    return deviations
