"""Look for a witness to a layout: a variable that holds the error, cost, gradient or rate that the layout would give.

Where the moves are not descent, or prove too little, this is what ties theta to the data.
"""

from collections.abc import Callable

import numpy as np

from gdlab.capture.search.gradients import STEPS, LayoutGradients
from gdlab.capture.search.rates import Mask
from gdlab.capture.sink import Array


def error_in_sight(tested: LayoutGradients) -> Mask:
    """The layouts whose error some variable holds."""
    probe = tested.probe
    rows = list(tested.pool.rows)
    if tested.pool.is_fixed:
        rows *= probe.passes
    candidates = [errors for _, errors in probe.of_sizes(rows)]
    # An error that was broadcast to a square still has the right one on its diagonal.
    square_sizes = [n * n for n in rows]
    for _, squares in probe.of_sizes(square_sizes):
        diagonals = []
        for square, n in zip(squares, rows):
            diagonals.append(square[:: n + 1])
        candidates.append(diagonals)

    totals = []
    for errors in candidates:
        if not is_theta(tested, errors):
            sums = [error @ error for error in errors]
            totals.append(np.array(sums))
    return with_total(tested, tested.sum_of_squares, totals)


def cost_in_sight(tested: LayoutGradients) -> Mask:
    """The layouts whose cost some variable holds, in any usual form."""
    rows = tested.rows[:, 0]
    totals = []
    for values in tested.probe.scalars.values():
        costs = values[: tested.steps]
        changes = np.ptp(values) > 0
        if changes and not is_theta(tested, costs):
            totals += possible_totals(costs if tested.model == "linear" else np.abs(costs), rows)
    if tested.pool.is_fixed:  # the squared errors may be kept and never summed
        for _, squares in tested.probe.of_size(rows[0]):
            totals.append(np.sum(squares, axis=1))
    return with_total(tested, tested.sum_of_losses, totals)


def possible_totals(cost: Array, rows: Array | int) -> list[Array]:
    """What Σ loss would be, for each thing that a script may mean by its cost."""
    return [
        cost * rows,  # the mean, as gdlab has it
        2 * cost * rows,  # half the mean
        cost,  # the sum
        2 * cost,  # half the sum
        cost**2 * rows,  # the root of the mean
    ]


def with_total(tested: LayoutGradients, total_at: Callable[[Array], Array], totals: list[Array]) -> Mask:
    """The layouts whose total over the rows, before each step or after each, is one of these series."""
    passed = tested.no_layouts()
    if not totals:
        return passed
    allowed = tested.rounding * tested.error_bound**2
    for theta in (tested.theta, tested.next_theta):
        expected = total_at(theta)
        change = np.ptp(expected, axis=STEPS)
        changes_enough = change > 100 * allowed.min(axis=STEPS)
        for total in totals:
            gap = np.abs(expected - total[: tested.steps])
            is_near = gap <= allowed
            passed |= changes_enough & is_near.all(axis=STEPS)
    return passed


def gradient_in_sight(tested: LayoutGradients) -> Mask:
    """The layouts whose whole gradient the script works out, whatever it then does with it: Adam, say."""
    entries = tested.entries
    shape = len(tested.layouts), entries
    is_held = np.zeros(shape, bool)
    without_bias = max(1, entries - 1)
    for size in {1, without_bias, entries}:
        for place, arrays in tested.probe.of_size(size):
            values = np.array(arrays)[: tested.steps]
            all_change = np.ptp(values, axis=0).all()
            if not all_change or not tested.probe.mentions(place):
                continue
            if is_theta(tested, arrays):
                continue
            for part in possible_parts(size, entries):
                padded = np.zeros_like(tested.move)
                padded[:, part] = values
                tolerance = tested.rounding * np.abs(padded)
                is_held |= tested.entries_proportional(padded, tolerance, tested.gradient)
    return is_held.all(axis=1)


def possible_parts(size: int, entries: int) -> list[slice]:
    """Which entries of the gradient a variable of this size may hold. A single number is tried for each."""
    if size in (1, entries):
        return [slice(None)]
    all_but_first = slice(1, None)
    all_but_last = slice(-1)
    return [all_but_first, all_but_last]


def rate_in_sight(tested: LayoutGradients, gradient: Array) -> Mask:
    """The layouts in which some variable holds each step's rate, when the step starts or when it ends."""
    passed = tested.no_layouts()
    for place, at_ends in tested.probe.scalars.items():
        candidates = [at_ends]
        first = tested.probe.before[0].get(place)
        if first and first.array.size == 1:
            first_rate = first.array.item()
            at_starts = np.array([first_rate, *at_ends])
            candidates.append(at_starts)
        for values in candidates:
            rates = values[: tested.steps, None]
            least = rates.min()
            changes_enough = np.ptp(rates) > 100 * tested.rounding * least
            if least > 0 and changes_enough:
                passed |= tested.at_one_rate(rates * gradient, rates * tested.noise)
    return passed


def is_theta(tested: LayoutGradients, series: list[Array] | Array) -> bool:
    """Whether this is an entry of theta, which is no witness. A running sum of errors would pass for both."""
    values = np.hstack([*series[: tested.steps]])
    if len(values) != tested.steps:
        return False
    is_equal = values == tested.next_theta.T
    return bool(is_equal.all(axis=1).any())
