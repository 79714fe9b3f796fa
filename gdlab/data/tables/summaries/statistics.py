"""The statistics that people write under a table, for each of its columns. NaN marks a gap throughout."""

from dataclasses import dataclass

import numpy as np

from gdlab.core.objective import Array

SAMPLE_ROWS = 2_000  # enough for quartiles, and to see how a column's values lie


@dataclass(frozen=True)
class ColumnTotals:
    """What can be added up piece by piece, so that a large table is gone through only once."""

    count: Array
    sum: Array
    squares: Array  # of the distances from the mean
    lowest: Array
    highest: Array

    @property
    def mean(self) -> Array:
        return self.sum / np.maximum(self.count, 1)

    @property
    def variance(self) -> Array:
        return self.squares / (self.count - 1)

    def __add__(self, other: "ColumnTotals") -> "ColumnTotals":
        """The totals of both sets of rows together."""
        count = self.count + other.count
        # Each set's squares are about its own mean, so the distance between the two means adds some.
        distance = self.mean - other.mean
        added_squares = distance**2 * self.count * other.count
        added_squares /= np.maximum(count, 1)
        return ColumnTotals(
            count=count,
            sum=self.sum + other.sum,
            squares=self.squares + other.squares + added_squares,
            lowest=np.fmin(self.lowest, other.lowest),
            highest=np.fmax(self.highest, other.highest),
        )


def count_values(rows: Array, axis: int = 0) -> Array:
    """How many values each column has, not counting gaps. With `axis=-1`, each row."""
    is_filled = ~np.isnan(rows)
    return is_filled.sum(axis=axis)


def totals_of(rows: Array) -> ColumnTotals:
    if len(rows) > 10 * SAMPLE_ROWS:  # in halves, so that no copy of a large table is made
        middle = len(rows) // 2
        return totals_of(rows[:middle]) + totals_of(rows[middle:])
    rows = np.asfortranarray(rows)
    count = count_values(rows)
    total = np.nansum(rows, axis=0)
    mean = total / count
    squares = np.nansum((rows - mean) ** 2, axis=0)
    lowest = np.fmin.reduce(rows, initial=np.nan)
    highest = np.fmax.reduce(rows, initial=np.nan)
    return ColumnTotals(count, total, squares, lowest, highest)


def sample_of(rows: Array) -> Array:
    """At most SAMPLE_ROWS of the rows, evenly spaced."""
    stride = 1 + len(rows) // SAMPLE_ROWS
    return rows[::stride]


def statistics_of(totals: ColumnTotals, sample: Array) -> dict[str, Array]:
    """Each statistic by name, with its value for each column.

    >>> rows = np.array([[1.0], [2.0], [9.0], [np.nan]])
    >>> statistics = statistics_of(totals_of(rows), rows)
    >>> [statistics[name].item() for name in ("sum", "mean", "median", "variance", "count")]
    [12.0, 4.0, 2.0, 19.0, 3]
    """
    variance = totals.variance
    population_variance = totals.squares / totals.count
    lower, median, upper = _quantiles(sample, [0.25, 0.5, 0.75])
    return {
        "sum": totals.sum,
        "mean": totals.mean,
        "median": median,
        "count": totals.count,
        "minimum": totals.lowest,
        "maximum": totals.highest,
        "range": totals.highest - totals.lowest,
        "standard deviation": np.sqrt(variance),
        "population standard deviation": np.sqrt(population_variance),
        "variance": variance,
        "population variance": population_variance,
        "standard error": np.sqrt(variance / totals.count),
        "lower quartile": lower,
        "upper quartile": upper,
    }


def _quantiles(rows: Array, shares: list[float]) -> Array:
    """What np.nanquantile gives. That takes many times longer, and warns of an empty column."""
    ordered = np.sort(rows, axis=0)  # the gaps go last
    last_place = np.maximum(count_values(rows) - 1, 0)
    places = np.outer(shares, last_place)
    places_below = np.floor(places).astype(int)
    places_above = np.ceil(places).astype(int)
    below = np.take_along_axis(ordered, places_below, axis=0)
    above = np.take_along_axis(ordered, places_above, axis=0)
    share_of_step = places % 1
    return np.asarray(below + (above - below) * share_of_step)
