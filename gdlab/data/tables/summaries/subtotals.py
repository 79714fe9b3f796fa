"""Find rows that hold the sum or the mean of the group above them, or of the group below."""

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
from gdlab.data.tables.summaries.statistics import SAMPLE_ROWS, totals_of
from gdlab.data.tables.summaries.suspects import CERTAIN, FEWEST_EXAMPLES, MIXED_PENALTY, LabelChance, SuspectRows

MOST_SUBTOTALS = 20  # looked at; one that is beyond doubt is enough


class PossibleSubtotal(NamedTuple):
    """A row that agrees with the group before it."""

    position: int  # in the order of reading
    chance: float  # that this is a coincidence


@np.errstate(all="ignore")
def find_subtotals(values: Array, label_chance: LabelChance) -> SuspectRows | None:
    """Read the table downwards and then upwards, until some rows are subtotals beyond doubt."""
    if len(values) <= FEWEST_EXAMPLES:
        return None
    downwards = np.arange(len(values))
    upwards = downwards[::-1]
    for order in (downwards, upwards):
        rows = order[:SAMPLE_ROWS]
        search = SubtotalSearch(values[rows], rows, label_chance)
        for start in (0, 1):  # the first row may be the grand total
            suspects = search.suspects_from(start)
            if suspects:
                return suspects
    return None


class SubtotalSearch:
    """Searches rows in one order of reading, in which each group may be followed by its sum or mean."""

    def __init__(self, values: Array, table_rows: Array, label_chance: LabelChance) -> None:
        self.values = values
        self.table_rows = table_rows  # for each position, the row's index in the table
        self.label_chance = label_chance
        self.units = last_digit_units(values)
        occurrences = [_occurrences(column) for column in values.T]
        self.is_rare = np.column_stack(occurrences) <= 2

    def suspects_from(self, start: int) -> SuspectRows | None:
        """Follow group after group from `start`. Small ones prove little alone, so their evidence is gathered."""
        rows = []
        chance = 1.0
        for _ in range(MOST_SUBTOTALS):
            subtotal = self._next_subtotal(start)
            if subtotal is None:
                break
            rows.append(int(self.table_rows[subtotal.position]))
            chance *= subtotal.chance
            if chance < CERTAIN:
                return SuspectRows(sorted(rows), "sum or mean", chance, is_certain=False)
            start = subtotal.position + 1
        return None

    def _next_subtotal(self, start: int) -> PossibleSubtotal | None:
        """The first row that sums up all the rows from `start` to it."""
        rest = self.values[start:]
        candidates = rest[1:]  # candidate k follows a group of k + 1 rows
        expected = _nearest_sums_or_means(rest)
        spans = np.fmax.accumulate(rest) - np.fmin.accumulate(rest)
        agreed = agrees(candidates, self.units[start + 1 :], expected)
        is_rare = self.is_rare[start + 1 :]
        has_rare_value = np.any(agreed & is_rare, axis=1)
        worth_judging = np.flatnonzero(mostly_agrees(agreed, candidates) & has_rare_value)

        for k in worth_judging[:MOST_SUBTOTALS].tolist():
            group_size = k + 1
            position = start + group_size
            row = candidates[k]
            others = np.delete(self.values, position, axis=0)
            group_totals = totals_of(rest[:group_size])
            label_chance = self.label_chance(int(self.table_rows[position]))
            chance = chance_of_agreeing(row, expected[k], agreed[k], others, spans[group_size])
            chance *= chance_of_lying_so_far_out(row, agreed[k], group_totals)
            chance *= group_size * MIXED_PENALTY * label_chance  # so many rows had a try
            if chance < 0.5:
                return PossibleSubtotal(position, chance)
        return None


def _nearest_sums_or_means(rows: Array) -> Array:
    """For each cell below the first row: the sum or the mean of the cells above it, whichever is nearer."""
    above = rows[:-1]
    sums = np.nancumsum(above, axis=0)
    counts = np.cumsum(~np.isnan(above), axis=0)
    return nearest(rows[1:], [sums, sums / counts])


def _occurrences(column: Array) -> Array:
    """For each value, how many times the column has it."""
    _, places, counts = np.unique(column, return_inverse=True, return_counts=True)
    return counts[places]
