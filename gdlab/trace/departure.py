"""The one search for where a run first leaves the right path.

What is right depends on who asks: another run, an exercise's solution, or the formulas themselves. Each caller says
what it expects, and how near counts. This finds the first step, and the first quantity in it, that is not so near.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gdlab.core.objective import Array


@dataclass(frozen=True)
class Comparison:
    """One quantity of a run beside what it should be. Each array has one row, or one number, for each step."""

    quantity: str
    actual: Array
    expected: Array
    allowed: Array | float  # the largest gap that still counts as right. Infinity: this entry is not judged

    @property
    def wrong(self) -> Array:
        """For each step and entry, whether the gap is too large."""
        with np.errstate(all="ignore"):
            is_near = np.abs(self.actual - self.expected) <= self.allowed
        if is_near.all():  # as nearly always
            return ~is_near
        is_equal = self.actual == self.expected  # such as two infinities
        both_nan = np.isnan(self.actual) & np.isnan(self.expected)
        is_right = is_near | is_equal | both_nan | np.isposinf(self.allowed)
        return ~is_right

    @property
    def wrong_steps(self) -> Array:
        """For each step, whether any of its entries is wrong."""
        wrong = self.wrong
        entry_axes = tuple(range(1, wrong.ndim))
        return np.asarray(wrong.any(axis=entry_axes))


@dataclass(frozen=True)
class WrongValue:
    """A quantity at the first step where it is wrong."""

    step: int
    quantity: str
    actual: Array
    expected: Array
    wrong: Array  # entry by entry


def first_wrong_value(comparisons: Sequence[Comparison], first_step: int = 0) -> WrongValue | None:
    """The earliest wrong value, or None. Give the comparisons in the order that a step computes them.

    `first_step` is the number of the step in the arrays' first row.

    >>> costs = Comparison("cost", np.array([9.0, 4.0, 3.0]), np.array([9.0, 4.0, 1.0]), allowed=0.1)
    >>> wrong = first_wrong_value([costs])
    >>> wrong.step, wrong.quantity
    (2, 'cost')
    """
    earliest = None
    for comparison in comparisons:
        wrong_rows = np.flatnonzero(comparison.wrong_steps)
        if len(wrong_rows) == 0:
            continue
        row = int(wrong_rows[0])
        step = first_step + row
        if earliest is None or step < earliest.step:
            actual = comparison.actual[row]
            expected = comparison.expected[row]
            earliest = WrongValue(step, comparison.quantity, actual, expected, comparison.wrong[row])
    return earliest
