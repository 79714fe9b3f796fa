"""The gradient that each layout would give along theta's path, and simple tests of the moves against it.

Arrays have the axes (layout, step, entry of theta), so one test tries thousands of layouts. None touches the rows:
Xᵀ(Xθ − y) is XᵀXθ − Xᵀy, and the pool has those products ready. The scale is left out, since it is not yet known.
"""

from collections.abc import Iterator

import numpy as np

from gdlab.capture.search.columns import ONES, ColumnPool
from gdlab.capture.search.models import Model
from gdlab.capture.search.probe import Probe
from gdlab.capture.search.rates import (
    GRADIENT_SCALES,
    MOST_RATE_ERROR,
    Mask,
    common_rate,
    move_tolerance,
    rounding_of_sums,
    times,
)
from gdlab.capture.sink import Array
from gdlab.core.scales import factor

STEPS = 1
ENTRIES = 2
STEPS_AND_ENTRIES = (STEPS, ENTRIES)


class LayoutGradients:
    """Some layouts of one pool, beside the path that theta took."""

    model: Model = "linear"

    def __init__(self, probe: Probe, pool: ColumnPool, layouts: Array, path: Array, precision: float) -> None:
        self.probe = probe
        self.pool = pool
        self.layouts = layouts
        self.rounding = rounding_of_sums(precision)

        # What theta did. These are the same for every layout.
        self.steps = int(before_overflow(path, precision).sum())
        self.entries = path.shape[1]
        self.theta = path[: self.steps]
        self.next_theta = path[1 : self.steps + 1]
        self.move = self.next_theta - self.theta
        self.tolerance = move_tolerance(self.theta, self.next_theta, precision)
        rows = pool.rows[: self.steps]
        self.rows = np.array(rows)[:, None]

        # The products of each layout's own columns, among which the target comes last.
        all_products = pool.products[: self.steps]
        down = layouts[:, :, None]
        across = layouts[:, None, :]
        picked = all_products[:, down, across]
        products = picked.swapaxes(0, 1)
        self.XtX = products[..., :-1, :-1]
        self.Xty = products[..., :-1, -1]
        self.yty = products[..., -1, -1]

        all_sums = all_products[:, ONES]
        sums = all_sums[:, layouts].swapaxes(0, 1)
        self.x_sums = sums[..., :-1]
        self.y_sum = sums[..., -1]

        squared_lengths = np.einsum("...ii->...i", products)
        lengths = np.sqrt(squared_lengths)
        self.x_lengths = lengths[..., :-1]
        self.y_length = lengths[..., -1]

        Xt_prediction = times(self.XtX, self.theta)
        self.gradient = Xt_prediction - self.Xty
        self.prediction_sum = (self.x_sums * self.theta).sum(axis=-1)
        theta_size = np.abs(self.theta)
        self.noise = self.noise_for(self.error_bound_at(theta_size))
        larger_size = np.maximum(theta_size, np.abs(self.next_theta))
        self.error_bound = self.error_bound_at(larger_size)  # at either end of the step

    def error_bound_at(self, theta_size: Array) -> Array:
        """How long Xθ − y would be if nothing cancelled. Rounding goes with this."""
        prediction_bound = (self.x_lengths * theta_size).sum(axis=-1)
        return prediction_bound + self.y_length

    def noise_for(self, error_bound: Array) -> Array:
        return self.rounding * self.x_lengths * error_bound[..., None]

    def sum_of_squares(self, theta: Array) -> Array:
        """Σ error² for each layout and step, which is θ·(XᵀXθ − 2Xᵀy) + yᵀy."""
        Xt_prediction = times(self.XtX, theta)
        terms = theta * (Xt_prediction - 2 * self.Xty)
        return terms.sum(axis=-1) + self.yty

    def sum_of_losses(self, theta: Array) -> Array:
        return self.sum_of_squares(theta)

    def late_gradients(self) -> Iterator[Array]:
        """The gradient if each entry's has seen the moves of the entries before it, and if of those after it."""
        for products in (np.tril(self.XtX, -1), np.triu(self.XtX, 1)):
            yield self.gradient + times(products, self.move)

    def gradients_with_a_late_part(self) -> Iterator[Array]:
        """The gradient if the bias's has seen the weights move, and if the weights' has seen the bias move."""
        if self.entries <= 2 or self.probe.only_least_squares:
            return
        is_bias = self.layouts[:, None, :-1] == ONES
        for is_late in (is_bias, ~is_bias):
            yield np.where(is_late, self.gradient_after(self.move * ~is_late), self.gradient)

    def gradient_after(self, shift: Array) -> Array:
        """The gradient at each step's theta plus a shift."""
        return self.gradient + times(self.XtX, shift)

    def no_layouts(self) -> Mask:
        return np.zeros(len(self.layouts), bool)

    def rate_of_all_moves(self, gradient: Array, noise: Array) -> tuple[Array, Mask]:
        """For each layout, the one rate that its steps show, and which of their entries agree with it."""
        return common_rate(self.move, gradient, noise, self.tolerance, STEPS_AND_ENTRIES)

    def at_one_rate(self, gradient: Array, noise: Array) -> Mask:
        """The layouts in which every move is this gradient times one rate. A pass may skip its update."""
        _, agrees = self.rate_of_all_moves(gradient, noise)
        return self.in_every_update(agrees)

    def in_every_update(self, holds: Mask) -> Mask:
        """The layouts in which something holds for every entry, in every pass that moved theta."""
        has_moved = self.move.any(axis=1, keepdims=True)
        return (holds | ~has_moved).all(axis=STEPS_AND_ENTRIES)

    def at_a_written_rate(self, gradient: Array) -> Mask:
        """The layouts in which every move is this gradient times a constant of the script's, at a usual scale."""
        rates, agrees = self.rate_of_all_moves(gradient, self.noise)
        n = self.rows.max()
        scales = [factor(scale, n) for scale in GRADIENT_SCALES]
        constants = self.probe.constants
        written = np.outer(constants, scales).ravel()
        is_written = np.isclose(rates[:, 0], written, rtol=1e-6, atol=0)
        has_one_rate = agrees.all(axis=STEPS_AND_ENTRIES)
        return has_one_rate & is_written.any(axis=1)

    def entries_following(self, gradient: Array) -> Mask:
        """For each layout, which entries of theta follow this gradient, each at a steady rate of its own."""
        return self.entries_proportional(self.move, self.tolerance, gradient)

    def all_following(self, gradient: Array) -> Mask:
        """The layouts in which all of them do."""
        return self.entries_following(gradient).all(axis=1)

    def entries_proportional(self, values: Array, tolerance: Array, gradient: Array) -> Mask:
        """For each layout, which entries of `values` stay in proportion to the gradient's."""
        noise = self.noise_for(self.error_bound)
        _, agrees = common_rate(values, gradient, noise, tolerance, STEPS)
        # If the gradient hardly changes, anything that drifts steadily would seem to follow it.
        uncertainty = noise + np.abs(gradient * tolerance / values)
        change = np.ptp(gradient, axis=STEPS)
        changes_enough = change > 100 * uncertainty.min(axis=STEPS)
        return agrees.all(axis=STEPS) & changes_enough

    def nearly_following(self, gradient: Array) -> Mask:
        """The layouts that descend but for a small part of how much the gradient changes: finite differences, say."""
        moving_entries = np.count_nonzero(self.move[0])
        has_enough_numbers = self.steps > 4 and moving_entries > 1
        if not (self.pool.is_fixed and has_enough_numbers):
            return self.no_layouts()
        change = np.ptp(gradient, axis=STEPS, keepdims=True)
        size = np.abs(gradient)
        largest = size.max(axis=STEPS, keepdims=True)
        noise = np.minimum(change / 100, largest * MOST_RATE_ERROR / 2)
        _, agrees = self.rate_of_all_moves(gradient, noise)
        return agrees.all(axis=STEPS_AND_ENTRIES)


def before_overflow(path: Array, precision: float) -> Mask:
    """For each step, whether theta has not yet grown out of range. Later steps say nothing."""
    is_in_range = np.abs(path[1:]) < precision**-8
    return np.logical_and.accumulate(is_in_range.all(axis=1))


def may_be_descent(pool: ColumnPool, layouts: Array, path: Array, precision: float) -> Mask:
    """A quick first sieve of the layouts: in any descent, two entries of a move are in the ratio of their gradients."""
    moves = np.diff(path, axis=0)
    before = path[:-1]
    after = path[1:]
    tolerance = move_tolerance(before, after, precision)
    is_clear = np.abs(moves) * MOST_RATE_ERROR > tolerance
    is_clear &= before_overflow(path, precision)[:, None]
    steps_with_a_pair = np.flatnonzero(is_clear.sum(axis=1) > 1)
    if len(steps_with_a_pair) == 0:
        return np.full(len(layouts), is_clear.any())  # a move that is mere rounding shows no rate

    step = steps_with_a_pair[-1]  # the first may start from zeros, which fit any columns
    clear_entries = np.flatnonzero(is_clear[step])
    pair = clear_entries[[0, -1]]
    products = pool.products[0 if pool.is_fixed else step]
    weights = np.append(path[step], -1)  # the error is a layout's columns times these
    down = layouts[:, pair, None]
    across = layouts[:, None]
    pair_products = products[down, across]
    gradient = pair_products @ weights

    lengths = np.sqrt(products.diagonal())[layouts]
    error_bound = lengths @ np.abs(weights)
    rounding = rounding_of_sums(precision)
    noise = rounding * lengths[:, pair] * error_bound[:, None]
    uncertainty = 2 * noise + 4 * MOST_RATE_ERROR * np.abs(gradient)

    # The ratios are equal if g₀·m₁ − g₁·m₀ is zero.
    swapped_moves = moves[step, pair[::-1]]
    cross_product = gradient @ (swapped_moves * [1, -1])
    is_ruled_out = np.abs(cross_product) > uncertainty @ np.abs(swapped_moves)
    return ~is_ruled_out
