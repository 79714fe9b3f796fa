"""How likely is it that a real example agrees with a statistic of the others by coincidence?

In 1, 2, 4, 5, 3 the last value is the mean, and that says nothing: it had only a few values to choose from.
In 200, 310, 345, 455, 327.5 it says a lot. The chances here are rough, and lean towards keeping a row.
"""

import numpy as np

from gdlab.core.objective import Array
from gdlab.data.tables.summaries.statistics import ColumnTotals, count_values

MISMATCH_PENALTY = 30.0  # a cell that agrees with nothing multiplies its row's chance by this
ROUGH_TOLERANCE = 0.03  # a figure worked out by hand, or before the last edit, may be this share off
ROUGH_CHANCE = 0.3  # the most that such a cell can prove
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
        needs_no_more = np.round(values, decimals) == values
        units[needs_no_more] = 10.0**-decimals
    return np.maximum(units, 1e-12 * np.abs(values))


def agrees(values: Array, units: Array, statistic: Array, *, roughly: Array | bool = False) -> Array:
    """For each value, whether it is the statistic as somebody might have written it down."""
    miss = np.abs(values - statistic)
    is_rounded = miss < 0.99 * units
    is_near = miss < ROUGH_TOLERANCE * np.abs(statistic)
    return is_rounded | (roughly & is_near)


def mostly_agrees(agreed: Array, rows: Array) -> Array:
    """Whether at least half of a row's numbers agree. The others may be ratios, or the row's number."""
    agreed_count = agreed.sum(axis=-1)
    value_count = count_values(rows, axis=-1)
    return (agreed_count > 0) & (2 * agreed_count >= value_count)


def nearest(values: Array, options: list[Array]) -> Array:
    """For each value, the nearest of its options."""
    misses = np.abs(np.array(options) - values)
    misses = np.nan_to_num(misses, nan=np.inf)
    return np.choose(misses.argmin(axis=0), options)


def chance_of_agreeing(row: Array, statistic: Array, agreed: Array, others: Array, widest: Array | float) -> float:
    """The chance that an example like `others` has the statistic in the `agreed` columns, weighed by its mismatches.

    `widest` caps the span of values that each cell could have had.
    """
    units = last_digit_units(row)
    miss = np.abs(row - statistic)

    # A cell's chance is the window of values that would agree, out of the span of those that it could have had.
    steps = _grid_steps(row, others)
    windows = np.maximum.reduce([units, steps, 2 * miss])
    deviations = _unexplained_deviations(others, windows, agreed)
    spans = np.minimum(BELL_WIDTH * deviations, widest)
    spans = np.fmin(spans, _spans_by_neighbours(row, others))
    cell_chances = np.fmin(windows / spans, 1)
    rough_chances = np.maximum(cell_chances, ROUGH_CHANCE)
    cell_chances = np.where(miss < units, cell_chances, rough_chances)
    cell_chances = _allowing_for_repeats(cell_chances, row, agreed, others)

    chance = float(np.prod(cell_chances[agreed]))
    if _has_most_decimals(units, agreed, others):
        chance *= 1 / len(others)  # only one of all the rows can have the most
    is_mismatch = ~agreed & ~np.isnan(row)
    return float(chance * MISMATCH_PENALTY ** is_mismatch.sum())


def chance_of_lying_so_far_out(row: Array, agreed: Array, others: ColumnTotals) -> float:
    """The chance that an example lies this far beyond all the others. A sum does, but real examples seldom do."""
    beyond = np.fmax(row - others.highest, others.lowest - row)
    deviations = np.fmax(np.sqrt(others.variance), last_digit_units(row))
    is_judged = agreed & (others.count > 2)  # two values say too little about their spread
    farthest = np.max(beyond / deviations, where=is_judged, initial=FAR_OUT)
    return float(FAR_OUT / min(farthest, FARTHEST)) ** 4


def _allowing_for_repeats(cell_chances: Array, row: Array, agreed: Array, others: Array) -> Array:
    """Raise the chance of each value that other rows have too. That is no surprise, however well it agrees."""
    is_same = others == row
    repeats_a_row = is_same[:, agreed].all(axis=1).any()
    if repeats_a_row:
        return np.ones_like(cell_chances)
    repeats = is_same.sum(axis=0)
    raised = np.maximum(cell_chances, repeats / len(others))
    return np.where(repeats > 1, 1, raised)


def _has_most_decimals(units: Array, agreed: Array, others: Array) -> bool:
    """Whether a cell that agrees has more decimals than any example, as a mean often does."""
    other_units = last_digit_units(others)
    is_filled = ~np.isnan(others)
    finest = other_units.min(axis=0, where=is_filled, initial=1)
    return bool(np.any(agreed & (units < finest)))


def _spans_by_neighbours(row: Array, others: Array) -> Array:
    """Each column's span if its values lay everywhere as close as around the row's. Skewed data crowds together."""
    distances = np.sort(np.abs(others - row), axis=0)
    second_nearest = distances[1]
    return np.asarray(len(others) * second_nearest)


def _grid_steps(row: Array, others: Array) -> Array:
    all_rows = np.vstack([others, row])
    return np.array([_grid_step(column) for column in all_rows.T])


def _grid_step(column: Array) -> float:
    """The spacing of the values that a column seems to choose from.

    >>> _grid_step(np.array([1000, 1250, 1800, 2400.0]))
    50.0
    """
    values = column[~np.isnan(column)]
    steps = np.diff(np.unique(values))
    if len(steps) == 0 or steps.max() > 1e12:
        return 0.0
    multiples = steps / steps.min()
    remainders = np.abs(multiples - np.round(multiples))
    if np.all(remainders < 0.05):  # even steps of a third, or of π, have no common divisor
        return float(steps.min())
    millionths = np.round(steps * 1e6).astype(np.int64)
    return float(np.gcd.reduce(millionths) / 1e6)


def _unexplained_deviations(rows: Array, windows: Array, is_used: Array) -> Array:
    """Each used column's deviation once the coarser ones are known.

    On a straight line, the row with the mean x also has the mean y. That is one coincidence and not two.
    """
    means = np.nansum(rows, axis=0) / count_values(rows)
    centred = np.nan_to_num(rows - means)
    coarseness = windows / np.linalg.norm(centred, axis=0)
    coarsest_first = np.argsort(-coarseness)
    order = [j for j in coarsest_first if is_used[j]]
    # The diagonal of R holds how much of each column those before it leave unexplained.
    R = np.linalg.qr(centred[:, order], mode="r")
    unexplained = np.abs(np.diag(R))
    measured = order[: len(unexplained)]  # with few rows, the last columns are explained in full
    deviations = np.zeros(rows.shape[1])
    deviations[measured] = unexplained / np.sqrt(len(rows))
    return deviations
