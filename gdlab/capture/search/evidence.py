"""Do the numbers bear a layout out? Every test here is an equality, up to rounding, on all the steps seen.

Arrays have the axes (layout, step, entry of theta), so one test tries thousands of layouts.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from gdlab.capture.search.columns import ONES, Pool
from gdlab.capture.search.probe import Probe
from gdlab.capture.sink import Array, Evidence

Mask = Any  # an array of yes or no

# Names that suggest a loop draws batches.
DRAWING = re.compile(r"^(rand|shuffle|sample$|choice|permutation|integers)|batch_?size", re.IGNORECASE)
SLACK = 2000  # roundings that a long sum may gather in float64
SINGLE_SLACK = 30  # float32 has too few digits to be as generous
FINE = 1e-10  # float64 rounds less than this, and float32 more
SURE = 1e-3  # a rate known less well than this proves nothing


def rounding(precision: float) -> float:
    return precision * (SLACK if precision < FINE else SINGLE_SLACK)


def common_rate(
    move: Array, gradient: Array, noise: Array, grain: Array, axis: int | tuple[int, ...]
) -> tuple[Array, Array]:
    """The c in move = −c·gradient along an axis, from the clearest entry, and which entries agree with it.

    `noise` is the gradient's rounding error and `grain` the move's. c is NaN if no entry is clear.
    """
    doubt = np.nan_to_num(noise / np.abs(gradient) + grain / np.abs(move), nan=np.inf, posinf=np.inf)
    least = doubt.min(axis, keepdims=True)
    rate = np.where((doubt == least) & (least < SURE), -move / gradient, -np.inf).max(axis, keepdims=True)
    rate[np.isinf(rate)] = np.nan
    return rate, agrees(move, rate, gradient, noise + least * np.abs(gradient), grain)


def agrees(move: Array, rate: Array | float, gradient: Array, noise: Array, grain: Array) -> Array:
    return np.abs(move + rate * gradient) <= np.abs(rate) * noise + grain


def maybe_parallel(pool: Pool, layouts: Array, path: Array, precision: float) -> Mask:
    """A quick first sieve: in any descent, two entries of one move are in the ratio of their gradients."""
    moves = np.diff(path, axis=0)
    sizes = np.maximum(np.abs(path[:-1]), np.abs(path[1:]))
    clear = (np.abs(moves) * SURE > 4 * precision * sizes) & sane(path, precision)[:, None]
    steps = np.flatnonzero(clear.sum(axis=1) > 1)
    if not len(steps):
        return np.full(len(layouts), clear.any())  # a move that is mere rounding shows no rate
    k = steps[-1]  # the first may start from zeros, which fit any columns
    pair, weights = np.flatnonzero(clear[k])[[0, -1]], np.append(path[k], -1)
    products = pool.products[0 if pool.fixed else k]
    lengths = np.sqrt(products.diagonal())[layouts]
    gradient = products[layouts[:, pair, None], layouts[:, None]] @ weights
    noise = rounding(precision) * lengths[:, pair] * (lengths @ np.abs(weights))[:, None]
    other, blur = moves[k, pair[::-1]], 2 * noise + 4 * SURE * np.abs(gradient)
    return ~(np.abs(gradient @ (other * [1, -1])) > blur @ np.abs(other))


def sane(path: Array, precision: float) -> Mask:
    """The steps before any overflow. Later ones say nothing."""
    return np.logical_and.accumulate((np.abs(path[1:]) < precision**-8).all(axis=1))


class Trial:
    """Layouts of one pool, held against the path that theta took."""

    def __init__(self, probe: Probe, pool: Pool, layouts: Array, path: Array, precision: float) -> None:
        self.probe, self.pool, self.layouts = probe, pool, layouts
        self.steps = int(sane(path, precision).sum())
        self.theta, self.next_theta = path[: self.steps], path[1 : self.steps + 1]
        self.move = self.next_theta - self.theta
        self.grain = 4 * precision * np.maximum(np.abs(self.theta), np.abs(self.next_theta))
        self.rounding = rounding(precision)

        products = pool.products[: self.steps]
        self.rows = np.array(pool.rows[: self.steps])[:, None]
        picked = products[:, layouts[:, :, None], layouts[:, None, :]].swapaxes(0, 1)
        self.XtX, self.Xty, self.yty = picked[..., :-1, :-1], picked[..., :-1, -1], picked[..., -1, -1]
        self.sums = products[:, ONES][:, layouts].swapaxes(0, 1)
        self.lengths = np.sqrt(np.einsum("...ii->...i", picked))
        self.reach = self.size_of_error(np.maximum(np.abs(self.theta), np.abs(self.next_theta)))
        self.noise = self.rounding * self.lengths[..., :-1] * self.size_of_error(np.abs(self.theta))[..., None]
        self.gradient = times(self.XtX, self.theta) - self.Xty  # Xᵀ(Xθ − y)

    def size_of_error(self, theta: Array) -> Array:
        """How long Xθ − y would be if nothing cancelled. Rounding goes with this."""
        return (self.lengths[..., :-1] * theta).sum(axis=-1) + self.lengths[..., -1]

    def sound(self) -> Iterator[tuple[Evidence, Mask]]:
        """The layouts in which the steps are gradient descent, up or down."""
        resting = np.logical_not(self.move.any(axis=1, keepdims=True))  # a pass may skip the update
        if np.count_nonzero(self.move) < 2:
            return
        if self.pool.rows == (1,):  # so few numbers may agree by chance, unless the rate is there too
            yield "descent", self.at_a_written_rate(self.gradient) & (self.steps > 1)
            return
        for rows in [1, self.rows][: len({*self.rows.flat})]:  # a short last batch may be averaged
            _, agree = common_rate(self.move, self.gradient / rows, self.noise / rows, self.grain, (1, 2))
            yield "descent", (agree | resting).all(axis=(1, 2)) & ~self.maybe_logistic()
        if (np.count_nonzero(self.move, axis=1) > 1).sum() > 2:
            rates, agree = common_rate(self.move, self.gradient, self.noise, self.grain, 2)
            parallel = ((agree & (rates > 0)) | resting).all(axis=(1, 2))
            # On one row, the step of any model at all is along that row. And float32 blurs directions.
            if parallel.any() and (self.rows.min() == 1 or self.rounding > FINE):
                parallel &= self.witnessed(self.squared_errors) | self.rate_in_sight(resting)
            yield "changing-rate", parallel

    def at_a_written_rate(self, gradient: Array) -> Mask:
        """The layouts in which every move is this gradient times a constant of the script's, in some convention."""
        rates, agree = common_rate(self.move, gradient, self.noise, self.grain, (1, 2))
        written = np.outer(self.probe.constants, [1, 2, 1 / self.rows.max(), 2 / self.rows.max()]).ravel()
        return agree.all(axis=(1, 2)) & np.isclose(rates[:, 0], written, rtol=1e-6, atol=0).any(axis=1)

    def stale(self) -> Iterator[tuple[Evidence, Mask]]:
        """The layouts in which the first step is descent, and the others only repeat it."""
        yield "stale", self.at_a_written_rate(self.gradient[:, :1])

    def maybe_logistic(self) -> Mask:
        """Near zero, logistic regression steps as we do. Only the change in the gradient tells them apart."""
        unchanged = (np.ptp(self.gradient, axis=1) < 100 * self.noise.max(axis=1)).all(axis=1)
        return unchanged & (self.sums[:, 0, -1] == self.yty[:, 0])  # Σy = Σy², as for zeros and ones

    def rate_in_sight(self, resting: Array) -> Array:
        """The layouts in which some variable holds each step's rate, when the step starts or ends."""
        found = np.zeros(len(self.layouts), bool)
        for place, after in self.probe.scalars.items():
            before = [
                shot[place].array.item()
                for shot in self.probe.before[:1]
                if place in shot and shot[place].array.size == 1
            ]
            for values in [after, *([np.array([*before, *after])] if before else [])]:
                rate = values[: self.steps, None]
                if rate.min() > 0 and np.ptp(rate) > 100 * self.rounding * rate.min():
                    _, agree = common_rate(self.move, rate * self.gradient, rate * self.noise, self.grain, (1, 2))
                    found |= (agree | resting).all(axis=(1, 2))
        return found

    def faulty(self) -> Iterator[tuple[Evidence, Mask]]:
        """The layouts in which the steps are a known slip, or the script itself works out Xθ − y or its cost."""
        truncated = self.pool.fixed and not (self.next_theta % 1).any()  # an array of integers soon stalls
        if self.steps < 3 or not self.move[: 1 if truncated else 3].any(axis=1).all() or self.pool.rows == (1,):
            return
        still = ~self.move.any(axis=0)
        follows = self.follows(self.gradient)
        yield "own-rates", (follows | still).all(axis=1)
        nearly = self.nearly(self.gradient)
        yield "nearly", nearly
        for earlier in (np.tril(self.XtX, -1), np.triu(self.XtX, 1)):
            late = self.gradient + times(earlier, self.move)  # each entry sees the moves of those before it
            yield "one-by-one", (self.follows(late) | still).all(axis=1) | (self.nearly(late) & ~nearly)
        # An error on all the rows proves little if the steps may be on batches that could not be made out.
        plain = not (self.pool.fixed and any(map(DRAWING.search, self.probe.spoken)))
        if plain:
            yield "error", self.witnessed(self.squared_errors)
        mean_y = self.sums[..., -1:] / self.rows
        yield "broadcast", self.follows(self.gradient + self.Xty - self.sums[..., :-1] * mean_y).all(axis=1)
        yield "added-y", self.follows(self.gradient + 2 * self.Xty).all(axis=1)
        twice = self.gradient + self.sums[..., :-1] * self.theta[:, :1]
        yield "bias-twice", self.follows(twice).all(axis=1) & (self.layouts[:, 0] == ONES) & (len(self.move.T) > 1)
        if plain and self.move.any(axis=1).all():
            has_cost = self.witnessed(self.costs)
            # Such steps never touch y, so only the script's cost can show which column that is.
            yield "subtracted-x", has_cost & self.aims_at_a_feature()
            yield "cost", has_cost
        if self.steps > 4 and self.rounding < FINE:
            yield "gradient", self.gradient_in_sight()
            yield "partly", follows.any(axis=1)

    def aims_at_a_feature(self) -> Mask:
        """The layouts in which the steps are descent with one of the features in place of y."""
        found = np.zeros(len(self.layouts), bool)
        for j in range(self.theta.shape[1]):
            gradient = self.gradient + self.Xty - self.XtX[..., j]
            found |= self.follows(gradient).all(axis=1) & (self.layouts[:, j] != ONES)
        return found

    def gradient_in_sight(self) -> Mask:
        """The layouts whose whole gradient the script works out, whatever it then does with it: Adam, say."""
        d = self.theta.shape[1]
        held = np.zeros((len(self.layouts), d), bool)
        for size in {1, max(1, d - 1), d}:
            for place, values in self.probe.of_size([size] * len(self.probe)):
                seen = np.array(values)[: self.steps]
                if not (self.probe.mentions(place) and np.ptp(seen, axis=0).all()) or self.is_theta(values):
                    continue
                for part in [slice(None)] if size in (1, d) else [slice(1, None), slice(-1)]:
                    padded = np.zeros_like(self.move)
                    padded[:, part] = seen
                    held |= self.proportional(padded, self.rounding * np.abs(padded), self.gradient)
        return held.all(axis=1)

    def follows(self, gradient: Array) -> Array:
        """Which entries of theta follow this gradient, each at a steady rate of its own."""
        return self.proportional(self.move, self.grain, gradient)

    def proportional(self, seen: Array, grain: Array, gradient: Array) -> Array:
        noise = self.rounding * self.lengths[..., :-1] * self.reach[..., None]
        _, agree = common_rate(seen, gradient, noise, grain, 1)
        # If the gradient hardly changes, anything that drifts steadily would seem to follow it.
        telling = np.ptp(gradient, axis=1) > 100 * (noise + np.abs(gradient * grain / seen)).min(axis=1)
        return agree.all(axis=1) & telling

    def nearly(self, gradient: Array) -> Mask:
        """Descent but for a small fraction of how much the gradient changes: finite differences, say."""
        change = np.ptp(gradient, axis=1, keepdims=True)
        blur = np.minimum(change / 100, np.abs(gradient).max(axis=1, keepdims=True) * SURE / 2)
        _, agree = common_rate(self.move, gradient, blur, self.grain, (1, 2))
        return agree.all(axis=(1, 2)) & (self.pool.fixed and self.steps > 4 and np.count_nonzero(self.move[0]) > 1)

    def witnessed(self, sums_of_squares: list[Array]) -> Array:
        """The layouts whose Σ error², before or after each step, is one that the script has."""
        found = np.zeros(len(self.layouts), bool)
        allowed = self.rounding * self.reach**2
        for theta in (self.theta, self.next_theta) if sums_of_squares else ():
            total = (theta * (times(self.XtX, theta) - 2 * self.Xty)).sum(axis=-1) + self.yty
            telling = np.ptp(total, axis=1) > 100 * allowed.min(axis=1)
            for seen in sums_of_squares:
                found |= telling & (np.abs(total - seen[: self.steps]) <= allowed).all(axis=1)
        return found

    @cached_property
    def squared_errors(self) -> list[Array]:
        rows = list(self.pool.rows * len(self.probe))[: len(self.probe)]
        errors = [values for _, values in self.probe.of_size(rows)]
        # An error that was broadcast to a square still has the right one on its diagonal.
        for _, squares in self.probe.of_size([n * n for n in rows]):
            errors.append([square[:: n + 1] for square, n in zip(squares, rows)])
        return [np.array([error @ error for error in series]) for series in errors if not self.is_theta(series)]

    @cached_property
    def costs(self) -> list[Array]:
        rows = self.rows[:, 0]
        changing = [values[: self.steps] for values in self.probe.scalars.values() if np.ptp(values) > 0]
        totals = [total for cost in changing if not self.is_theta(cost) for total in sums_of_squares(cost, rows)]
        if self.pool.fixed:  # the squared errors may be kept and never summed
            totals += [np.sum(squares, axis=1) for _, squares in self.probe.of_size([rows[0]] * len(self.probe))]
        return totals

    def is_theta(self, series: list[Array] | Array) -> bool:
        """Theta is no witness for itself: a running sum of errors would pass for a bias and for its error."""
        seen = np.hstack([*series[: self.steps]])
        return len(seen) == self.steps and bool((seen == self.next_theta.T).all(axis=1).any())


def sums_of_squares(cost: Array, rows: Array | int) -> list[Array]:
    """Σ error², if `cost` is its mean, half its mean, itself, half of it, or the root of its mean."""
    return [cost * rows, 2 * cost * rows, cost, 2 * cost, cost**2 * rows]


def times(matrices: Array, vectors: Array) -> Array:
    return (matrices @ vectors[..., None])[..., 0]
