"""The statistics that people write under a table, for each of its columns. NaN marks a gap throughout."""

from dataclasses import dataclass

import numpy as np

from gdlab.core.objective import Array

SAMPLE_ROWS = 2_000  # enough for quartiles, and to see how a column's values lie


@dataclass(frozen=True)
class Totals:
    """What can be added up piece by piece, so that a large table is gone through only once."""

    count: Array
    sum: Array
    squares: Array  # of the distances from the mean
    low: Array
    high: Array

    @property
    def mean(self) -> Array:
        return self.sum / np.maximum(self.count, 1)

    def __add__(self, other: "Totals") -> "Totals":
        count = self.count + other.count
        between = (self.mean - other.mean) ** 2 * self.count * other.count / np.maximum(count, 1)
        squares = self.squares + other.squares + between
        return Totals(
            count, self.sum + other.sum, squares, np.fmin(self.low, other.low), np.fmax(self.high, other.high)
        )


def totals_of(rows: Array) -> Totals:
    if len(rows) > 10 * SAMPLE_ROWS:  # in halves, so that no copy of a large table is made
        middle = len(rows) // 2
        return totals_of(rows[:middle]) + totals_of(rows[middle:])
    rows = np.asfortranarray(rows)
    count = np.sum(~np.isnan(rows), axis=0)
    total = np.nansum(rows, axis=0)
    squares = np.nansum((rows - total / count) ** 2, axis=0)
    return Totals(count, total, squares, np.fmin.reduce(rows, initial=np.nan), np.fmax.reduce(rows, initial=np.nan))


def sample_of(rows: Array) -> Array:
    return rows[:: 1 + len(rows) // SAMPLE_ROWS]


def statistics(totals: Totals, sample: Array) -> dict[str, Array]:
    """
    >>> rows = np.array([[1.0], [2.0], [9.0], [np.nan]])
    >>> found = statistics(totals_of(rows), rows)
    >>> [found[name].item() for name in ("sum", "mean", "median", "variance", "count")]
    [12.0, 4.0, 2.0, 19.0, 3]
    """
    variance = totals.squares / (totals.count - 1)
    population_variance = totals.squares / totals.count
    lower, median, upper = quantiles(sample, [0.25, 0.5, 0.75])
    return {
        "sum": totals.sum,
        "mean": totals.mean,
        "median": median,
        "count": totals.count,
        "minimum": totals.low,
        "maximum": totals.high,
        "range": totals.high - totals.low,
        "standard deviation": np.sqrt(variance),
        "population standard deviation": np.sqrt(population_variance),
        "variance": variance,
        "population variance": population_variance,
        "standard error": np.sqrt(variance / totals.count),
        "lower quartile": lower,
        "upper quartile": upper,
    }


def quantiles(rows: Array, shares: list[float]) -> Array:
    """As np.nanquantile, which takes many times longer and warns of an empty column."""
    ordered = np.sort(rows, axis=0)  # the gaps go last
    last = np.maximum(np.sum(~np.isnan(rows), axis=0) - 1, 0)
    places = np.outer(shares, last)
    below = np.take_along_axis(ordered, np.floor(places).astype(int), axis=0)
    above = np.take_along_axis(ordered, np.ceil(places).astype(int), axis=0)
    return np.asarray(below + (above - below) * (places % 1))
