"""Rows that sum up other rows, known by their values. A label can add to the evidence, but is not needed."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from gdlab.core.objective import Array
from gdlab.data.tables.coincidence import agrees, chance_of_agreeing, chance_of_lying_so_far_out, last_digit_units
from gdlab.data.tables.statistics import SAMPLE_ROWS, Totals, sample_of, statistics, totals_of

CERTAIN = 1e-4  # rows that are less likely than this to be real examples are summaries
DOUBTFUL = 2e-3  # up to here, a person must decide
LONGEST_BLOCK = 12  # summary rows in a row
FEWEST_EXAMPLES = 2
MOST_SUBTOTALS = 20  # looked at; one that is beyond doubt is enough

MIXED = ("sum", "mean", "median", "count")  # a row of totals often has one of these for each column
MIXED_PENALTY = 3.0  # since each cell had several statistics to agree with
WORKED_OUT = ("sum", "mean", "standard deviation", "population standard deviation", "variance")  # may be rough
COPIED = ("minimum", "maximum")  # from another row, so never rounded
UNUSUAL = ("range", "variance", "population variance", "standard error", "lower quartile", "upper quartile")
UNUSUAL_PENALTY = 10.0
ONE_NUMBER_CHANCE = 0.02  # that an example has one number in every column, as a count does, if no other has
SPLIT_PENALTY = 100.0  # for summaries both above and below the table
UNEXPLAINED_PENALTY = 30.0  # for each row of a block that is no known statistic
MOST_UNEXPLAINED = 2
LONGER_PENALTY = 3.0  # for each further row of a block, so that weak agreements do not add up

# For a row's index: how likely its labels are in a real example, where 1 says nothing.
LabelChance = Callable[[int], float]


class Suspects(NamedTuple):
    rows: list[int]
    statistic: str  # what the first of them holds
    chance: float  # that they are real examples
    is_certain: bool  # enough to skip them unasked


@np.errstate(all="ignore")
def summary_of_the_table(values: Array, label_chance: LabelChance, labelled: list[int]) -> Suspects | None:
    """The rows most likely to sum up all the others: at the top, at the bottom, or one that was sorted in."""
    blocks = (judged(values, *split, label_chance) for split in possible_splits(values, labelled))
    return likeliest(blocks)


def likeliest(found: Iterable[Suspects | None]) -> Suspects | None:
    return min(filter(None, found), key=lambda suspects: suspects.chance, default=None)


def judged(values: Array, rows: list[int], others: Totals, sample: Array, label_chance: LabelChance) -> Suspects | None:
    """Judge some rows together: each should be another statistic of all the others."""
    known = statistics(others, sample)
    explained: dict[str, int] = {}  # statistic -> row
    block_chance = LONGER_PENALTY ** (len(rows) - 1)
    if rows[-1] - rows[0] >= len(rows):
        block_chance *= SPLIT_PENALTY
    for place, row in enumerate(rows):
        if place - len(explained) > MOST_UNEXPLAINED:
            return None
        chances = chances_by_statistic(values[row], known, others, sample)
        chance, name = min(((chances[name], name) for name in chances if name not in explained), default=(0, ""))
        if name and chance * label_chance(row) <= 1:
            explained[name] = row
            block_chance *= chance * label_chance(row)
        else:
            block_chance *= UNEXPLAINED_PENALTY
    block_chance *= UNUSUAL_PENALTY ** sum(name in UNUSUAL for name in explained)

    # A row beside a summary may be a statistic that is unknown here, or an example that was added later.
    is_whole = len(explained) == len(rows)
    if block_chance >= (DOUBTFUL if is_whole else CERTAIN):
        return None
    is_certain = is_whole and block_chance < CERTAIN
    return Suspects(list(explained.values()), next(iter(explained)), block_chance, is_certain)


def possible_splits(values: Array, labelled: list[int]) -> Iterator[tuple[list[int], Totals, Array]]:
    """Rows that may be summaries, each time with the totals and a sample of all the other rows."""
    n = len(values)
    edge = min(LONGEST_BLOCK, n // 2)
    middle = totals_of(values[edge : n - edge])
    sizes = range(1, LONGEST_BLOCK + 1)
    blocks = [(0, size) for size in sizes] + [(size, 0) for size in sizes] + [(1, 1), (1, 2), (2, 1), (2, 2)]
    for top, bottom in blocks:
        end = n - bottom
        if end - top < FEWEST_EXAMPLES:
            continue
        if max(top, bottom) <= edge:
            totals = middle + totals_of(np.vstack([values[top:edge], values[n - edge : end]]))
        else:
            totals = totals_of(values[top:end])
        yield [*range(top), *range(end, n)], totals, sample_of(values[top:end])

    for row in {*labelled[:LONGEST_BLOCK], *rows_with_half_the_sum(values)} - {0, n - 1}:
        totals = totals_of(values[:row]) + totals_of(values[row + 1 :])
        yield [row], totals, np.vstack([sample_of(values[:row]), sample_of(values[row + 1 :])])


def rows_with_half_the_sum(values: Array) -> list[int]:
    """A total is half of its column's sum, wherever it stands."""
    rows = []
    for column in values.T:
        sizes = np.nan_to_num(np.abs(column))
        row = int(sizes.argmax())
        if len(column) > 2 * FEWEST_EXAMPLES and abs(2 * sizes[row] / sizes.sum() - 1) < 0.01:
            rows.append(row)
    return rows


def chances_by_statistic(row: Array, known: dict[str, Array], others: Totals, sample: Array) -> dict[str, float]:
    """For each statistic that the row mostly agrees with, the chance that a real example would."""
    mixed = nearest(row, [known[name] for name in MIXED])
    names = [*known, "sum or mean"]
    table = np.array([*known.values(), mixed])
    may_be_rough = np.array([[name in WORKED_OUT] for name in names])
    agreed = agrees(row, last_digit_units(row), table, roughly=may_be_rough)
    for name in COPIED:
        agreed[names.index(name)] = row == known[name]
    if not np.any(agreed[-1] & (mixed == known["sum"])):
        agreed[-1] = False  # with no sum in it, it is not a row of totals

    chances = {}
    for k in np.flatnonzero(mostly(agreed, row)):
        chance = chance_of_agreeing(row, table[k], agreed[k], sample, math.inf)
        chance *= chance_of_lying_so_far_out(row, agreed[k], others)
        if names[k] not in known:
            chance *= MIXED_PENALTY
        if names[k] == "count" and is_one_number(row) and not is_one_number(sample).any():
            chance *= ONE_NUMBER_CHANCE
        chances[names[k]] = chance
    return chances


def is_one_number(rows: Array) -> Array:
    """Whether a row has the same number in every column."""
    return np.asarray(np.all(rows == rows[..., :1], axis=-1))


def nearest(values: Array, options: list[Array]) -> Array:
    """For each value, the nearest of its options."""
    misses = np.nan_to_num(np.abs(np.array(options) - values), nan=math.inf)
    return np.choose(misses.argmin(axis=0), options)


def mostly(agreed: Array, rows: Array) -> Array:
    """Whether at least half of a row's numbers agree. The others may be ratios, or the row's number."""
    count = agreed.sum(axis=-1)
    return (count > 0) & (2 * count >= np.sum(~np.isnan(rows), axis=-1))


@np.errstate(all="ignore")
def subtotals(values: Array, label_chance: LabelChance) -> Suspects | None:
    """Rows that sum up the group above them, or the group below."""
    if len(values) <= FEWEST_EXAMPLES:
        return None
    downwards = np.arange(len(values))
    for order in (downwards, downwards[::-1]):
        rows = order[:SAMPLE_ROWS]
        groups = Groups(values[rows], rows, label_chance)
        for start in (0, 1):  # the first row may be the grand total
            if found := groups.chain_from(start):
                return found
    return None


class Groups:
    """Rows in the order of reading, in which each group may be followed by its sum or mean."""

    def __init__(self, values: Array, indexes: Array, label_chance: LabelChance) -> None:
        self.values = values
        self.indexes = indexes
        self.label_chance = label_chance
        self.units = last_digit_units(values)
        self.is_rare = np.column_stack([times_in_column(column) <= 2 for column in values.T])

    def chain_from(self, start: int) -> Suspects | None:
        """Small groups prove little one by one, so their evidence is gathered until it is enough."""
        rows: list[int] = []
        chance = 1.0
        while len(rows) < MOST_SUBTOTALS and (found := self.next_subtotal(start)):
            row, own_chance = found
            rows.append(int(self.indexes[row]))
            chance *= own_chance
            if chance < CERTAIN:
                return Suspects(sorted(rows), "sum or mean", chance, is_certain=False)
            start = row + 1
        return None

    def next_subtotal(self, start: int) -> tuple[int, float] | None:
        """The first row that sums up all from `start` to it, and the chance that this is a coincidence."""
        rest = self.values[start:]
        sums = np.nancumsum(rest, axis=0)[:-1]
        means = sums / np.cumsum(~np.isnan(rest), axis=0)[:-1]
        spans = np.fmax.accumulate(rest) - np.fmin.accumulate(rest)
        candidates = rest[1:]
        expected = nearest(candidates, [sums, means])
        agreed = agrees(candidates, self.units[start + 1 :], expected)
        has_rare_value = np.any(agreed & self.is_rare[start + 1 :], axis=1)
        for k in np.flatnonzero(mostly(agreed, candidates) & has_rare_value)[:MOST_SUBTOTALS]:
            row = start + 1 + int(k)
            others = np.delete(self.values, row, axis=0)
            chance = chance_of_agreeing(candidates[k], expected[k], agreed[k], others, spans[k + 1])
            chance *= chance_of_lying_so_far_out(candidates[k], agreed[k], totals_of(rest[: k + 1]))
            chance *= (k + 1) * MIXED_PENALTY * self.label_chance(int(self.indexes[row]))  # k + 1 rows had a try
            if chance < 0.5:
                return row, chance
        return None


def times_in_column(column: Array) -> Array:
    _, places, counts = np.unique(column, return_inverse=True, return_counts=True)
    return counts[places]
