"""Find a block of rows that sum up the whole table: at its top, at its bottom, or one row that was sorted in."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gdlab.core.objective import Array
from gdlab.data.tables.summaries.coincidence import (
    agrees,
    chance_of_agreeing,
    chance_of_lying_so_far_out,
    last_digit_units,
    mostly_agrees,
    nearest,
)
from gdlab.data.tables.summaries.statistics import ColumnTotals, sample_of, statistics_of, totals_of
from gdlab.data.tables.summaries.suspects import (
    CERTAIN,
    DOUBTFUL,
    FEWEST_EXAMPLES,
    MIXED_PENALTY,
    LabelChance,
    SuspectRows,
    most_suspect,
)

LONGEST_BLOCK = 12  # summary rows in a row
MOST_UNEXPLAINED = 2  # rows of a block that are no known statistic

MIXED = "sum or mean"  # the name for a row of totals, which often has one of these for each column:
MIXED_PARTS = ("sum", "mean", "median", "count")
WORKED_OUT = ("sum", "mean", "standard deviation", "population standard deviation", "variance")  # may be rough
COPIED = ("minimum", "maximum")  # from another row, so never rounded
UNUSUAL = ("range", "variance", "population variance", "standard error", "lower quartile", "upper quartile")

ONE_NUMBER_CHANCE = 0.02  # that an example has one number in every column, as a count does, if no other has

# A penalty multiplies the chance that a block's rows are real examples.
UNUSUAL_PENALTY = 10.0  # for each of the UNUSUAL statistics
BOTH_ENDS_PENALTY = 100.0  # for summaries both above and below the table
UNEXPLAINED_PENALTY = 30.0  # for each row that is no known statistic
LONGER_PENALTY = 3.0  # for each further row, so that weak agreements do not add up


class CandidateBlock(NamedTuple):
    """Rows that may be summaries, and what is known of all the other rows."""

    rows: list[int]
    totals: ColumnTotals
    sample: Array


@np.errstate(all="ignore")
def find_summary_block(values: Array, label_chance: LabelChance, labelled_rows: list[int]) -> SuspectRows | None:
    """The rows most likely to sum up all the others. In the middle, `labelled_rows` and large values are tried."""
    blocks = [*_blocks_at_the_ends(values), *_blocks_in_the_middle(values, labelled_rows)]
    return most_suspect(_judge(values, block, label_chance) for block in blocks)


def _block_sizes() -> list[tuple[int, int]]:
    """How many rows to try, at the top and at the bottom."""
    sizes = range(1, LONGEST_BLOCK + 1)
    at_the_bottom = [(0, size) for size in sizes]
    at_the_top = [(size, 0) for size in sizes]
    at_both_ends = [(1, 1), (1, 2), (2, 1), (2, 2)]
    return at_the_bottom + at_the_top + at_both_ends


def _blocks_at_the_ends(values: Array) -> Iterator[CandidateBlock]:
    n = len(values)
    edge = min(LONGEST_BLOCK, n // 2)
    middle_totals = totals_of(values[edge : n - edge])  # most of a large table, added up only once
    for top, bottom in _block_sizes():
        end = n - bottom
        if end - top < FEWEST_EXAMPLES:
            continue
        others = values[top:end]
        if max(top, bottom) <= edge:
            above_middle = values[top:edge]
            below_middle = values[n - edge : end]
            totals = middle_totals + totals_of(np.vstack([above_middle, below_middle]))
        else:
            totals = totals_of(others)
        rows = [*range(top), *range(end, n)]
        yield CandidateBlock(rows, totals, sample_of(others))


def _blocks_in_the_middle(values: Array, labelled_rows: list[int]) -> Iterator[CandidateBlock]:
    rows = {*labelled_rows[:LONGEST_BLOCK], *_rows_with_half_the_sum(values)}
    ends = {0, len(values) - 1}
    for row in rows - ends:
        above = values[:row]
        below = values[row + 1 :]
        totals = totals_of(above) + totals_of(below)
        sample = np.vstack([sample_of(above), sample_of(below)])
        yield CandidateBlock([row], totals, sample)


def _rows_with_half_the_sum(values: Array) -> list[int]:
    """The rows that hold half of some column's sum, as a total does wherever it stands."""
    if len(values) <= 2 * FEWEST_EXAMPLES:
        return []
    rows = []
    for column in values.T:
        sizes = np.abs(column)
        sizes[np.isnan(sizes)] = 0
        row = int(sizes.argmax())
        share = sizes[row] / sizes.sum()
        if abs(2 * share - 1) < 0.01:
            rows.append(row)
    return rows


def _judge(values: Array, block: CandidateBlock, label_chance: LabelChance) -> SuspectRows | None:
    """Judge a block's rows together: each should be another statistic of all the other rows."""
    statistics = statistics_of(block.totals, block.sample)
    explained: dict[str, int] = {}  # for each statistic, the row that holds it
    unexplained_count = 0
    block_chance = _shape_penalty(block.rows)
    for row in block.rows:
        if unexplained_count > MOST_UNEXPLAINED:
            return None
        chances = _chances_by_statistic(values[row], statistics, block)
        options = [(chances[name], name) for name in chances if name not in explained]
        if options:
            chance, name = min(options)
            chance *= label_chance(row)
            if chance <= 1:
                explained[name] = row
                block_chance *= chance
                continue
        unexplained_count += 1
        block_chance *= UNEXPLAINED_PENALTY
    unusual = [name for name in explained if name in UNUSUAL]
    block_chance *= UNUSUAL_PENALTY ** len(unusual)

    # A row beside a summary may be a statistic that is unknown here, or an example that was added later.
    is_all_explained = unexplained_count == 0
    threshold = DOUBTFUL if is_all_explained else CERTAIN
    if block_chance >= threshold:
        return None
    is_certain = is_all_explained and block_chance < CERTAIN
    first_statistic = list(explained)[0]
    return SuspectRows(list(explained.values()), first_statistic, block_chance, is_certain)


def _shape_penalty(rows: list[int]) -> float:
    """The penalty for a block's length, and for being in two parts."""
    penalty = LONGER_PENALTY ** (len(rows) - 1)
    is_at_both_ends = rows[-1] - rows[0] >= len(rows)
    if is_at_both_ends:
        penalty *= BOTH_ENDS_PENALTY
    return penalty


def _chances_by_statistic(row: Array, statistics: dict[str, Array], block: CandidateBlock) -> dict[str, float]:
    """For each statistic that the row mostly agrees with, the chance that a real example would."""
    mixed = nearest(row, [statistics[name] for name in MIXED_PARTS])
    statistics = {**statistics, MIXED: mixed}
    names = list(statistics)
    expected = np.array(list(statistics.values()))
    agreed = _agreements(row, names, expected)

    chances = {}
    for k in np.flatnonzero(mostly_agrees(agreed, row)):
        name = names[k]
        chance = chance_of_agreeing(row, expected[k], agreed[k], block.sample, math.inf)
        chance *= chance_of_lying_so_far_out(row, agreed[k], block.totals)
        if name == MIXED:
            chance *= MIXED_PENALTY
        if name == "count" and _is_the_only_one_number_row(row, block.sample):
            chance *= ONE_NUMBER_CHANCE
        chances[name] = chance
    return chances


def _agreements(row: Array, names: list[str], expected: Array) -> Array:
    """For each statistic and column, whether the row's cell agrees. `expected` has a row for each name."""
    may_be_rough = np.array([[name in WORKED_OUT] for name in names])
    agreed = agrees(row, last_digit_units(row), expected, roughly=may_be_rough)
    for name in COPIED:
        k = names.index(name)
        agreed[k] = row == expected[k]

    mixed = names.index(MIXED)
    is_sum = expected[mixed] == expected[names.index("sum")]
    if not np.any(agreed[mixed] & is_sum):
        agreed[mixed] = False  # with no sum in it, it is not a row of totals
    return agreed


def _is_the_only_one_number_row(row: Array, others: Array) -> bool:
    """Whether the row has the same number in every column, and none of the others has."""
    if not np.all(row == row[0]):
        return False
    equals_first_column = others == others[:, :1]
    return not equals_first_column.all(axis=1).any()
