"""What the data alone says about descent: where it ends, how fast it may go, and why it is slow.

The cost is a bowl. Along each of its axes a step multiplies the distance left by 1 − α·curvature.
So the steepest axis limits alpha, and the flattest one decides how long the run takes.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdlab.core.objective import Array, Objective, factor

COST_TOLERANCE = 1e-6  # "converged": the cost is within this fraction of the best possible
PERFECT_FIT = 1e-12  # ... or, where the best is 0, within this fraction of y's variance
SLOPE_TOLERANCE = 1e-3  # ... and each slope is this near its best; see `slopes_are_right`
ROUNDING = 1e-13  # of theta's length: what many steps of rounding can add up to
ROWS_AT_A_TIME = 8192

# How much of a column, as a share of its length, the other columns cannot explain.
ROUNDING_ONLY = 1e-10  # it adds nothing, so many thetas fit equally well
NEARLY_NOTHING = 0.03  # they explain 99.9% of its variance


@dataclass(frozen=True)
class Landscape:
    """The cost as a function of theta: J(θ) = best_cost + ‖R(θ − best_theta)‖² / n."""

    objective: Objective
    best_theta: Array  # the least-squares answer
    best_cost: float
    R: Array
    curvatures: Array  # the eigenvalues of XᵀX, steepest first
    axes: Array  # their directions, one per row
    rows: int
    variance: float  # of y: the cost of always guessing the mean
    spreads: Array  # the deviation of each column of X

    def excess(self, thetas: Array) -> Array:
        """How far the cost is above the best, for one theta or one per row, without touching the data."""
        return np.sum(((thetas - self.best_theta) @ self.R.T) ** 2, axis=-1) * factor(
            self.objective.cost_scale, self.rows
        )

    def cost(self, thetas: Array) -> Array:
        return self.best_cost + self.excess(thetas)

    def converged(self, thetas: Array) -> Array:
        """A low cost is not enough: along the floor of a flat valley, very different slopes cost the same."""
        if not self.has_one_minimum:
            return self.cost_is_lowest(thetas)
        return self.cost_is_lowest(thetas) & self.slopes_are_right(thetas)

    def cost_is_lowest(self, thetas: Array) -> Array:
        return self.excess(thetas) <= COST_TOLERANCE * self.best_cost + PERFECT_FIT * self.variance

    def slopes_are_right(self, thetas: Array) -> Array:
        """Each slope is near its best, beside its own size or beside a slope that would account for all of y."""
        errors = np.abs(thetas - self.best_theta) * self.spreads
        sizes = np.maximum(np.abs(self.best_theta) * self.spreads, np.sqrt(self.variance))
        return np.all(errors <= SLOPE_TOLERANCE * sizes, axis=-1)

    @cached_property
    def has_one_minimum(self) -> bool:
        """False if a column adds nothing to those before it. `fit` refuses such data, but a script may have it."""
        unexplained = np.abs(np.diag(self.R))
        return bool(np.all(unexplained > ROUNDING_ONLY * np.linalg.norm(self.R, axis=0)))

    def thetas_after(self, counts: Array, theta: Array, alpha: float) -> Array:
        """Where descent from theta will be after each count of steps.

        Each axis of the bowl shrinks by its own fixed factor, so we can look ahead without running.
        """
        shrink = 1 - alpha * factor(self.objective.gradient_scale, self.rows) * self.curvatures
        along_axes = self.axes @ (theta - self.best_theta)
        return self.best_theta + (shrink ** counts[:, None] * along_axes) @ self.axes

    def noise(self, in_data_units: Callable[[Array], Array]) -> Array:
        """For each coefficient, the size below which it is only rounding, with no digits to get right."""
        amplification = np.abs(in_data_units(np.eye(len(self.best_theta)))).sum(axis=0)
        return ROUNDING * np.linalg.norm(self.best_theta) * amplification

    @property
    def condition(self) -> float:
        """How many times steeper the steepest axis is than the flattest."""
        return float(self.curvatures[0] / self.curvatures[-1]) if self.curvatures[-1] else float("inf")

    def alpha_limit(self) -> float:
        """Above this rate each step overshoots the steepest axis by more than it gained."""
        steepest = factor(self.objective.gradient_scale, self.rows) * float(self.curvatures[0])
        return 2 / steepest if steepest else float("inf")

    def good_alpha(self) -> float:
        """Nine tenths of the fastest fixed rate, which lies too near the limit for comfort, to two digits."""
        fastest = self.alpha_limit() / (1 + 1 / self.condition)
        return float(f"{0.9 * fastest:.2g}")


def landscape_of(objective: Objective, X: Array, y: Array) -> Landscape:
    """Solve least squares by QR, which keeps twice the digits that forming XᵀX would."""
    n, d = X.shape
    triangle: Array = np.zeros((d + 1, d + 1))
    for first in range(0, n, ROWS_AT_A_TIME):
        rows = slice(first, first + ROWS_AT_A_TIME)
        triangle = triangular(np.vstack([triangle, np.column_stack([X[rows], y[rows]])]))
    R, rotated_y = triangle[:d, :d], triangle[:d, d]

    # Columns of equal length, so that lstsq does not take a small unit for a missing direction.
    lengths = np.linalg.norm(R, axis=0)
    lengths[lengths == 0] = 1
    best_theta = np.linalg.lstsq(R / lengths, rotated_y, rcond=None)[0] / lengths
    error = X @ best_theta - y
    best_cost = (
        float(objective.cost_at(X, y, best_theta)) if error @ error > 1e-29 * (y @ y) else 0.0
    )  # less is only rounding
    _, singular_values, axes = np.linalg.svd(R)
    spreads = np.array([column.std() for column in X.T])
    return Landscape(objective, best_theta, best_cost, R, singular_values**2, axes, n, float(y.var()), spreads)


def triangular(matrix: Array) -> Array:
    """The R of QR: a small triangle whose columns have the same lengths and angles as the matrix's."""
    return np.asarray(np.linalg.qr(matrix, mode="r"))


def dependent_columns(X: Array, tolerance: float) -> Iterator[tuple[int, list[int]]]:
    """Each column that adds less than `tolerance` to those before it, and the ones that it can be made from.

    X needs at least as many rows as columns, and no column of zeros.
    """
    unit = X / np.linalg.norm(X, axis=0)
    if np.linalg.eigvalsh(unit.T @ unit)[0] > max(1e-9, tolerance**2):  # clearly independent: spare the slower QR
        return
    kept = list(range(X.shape[1]))
    R = triangular(unit)
    while (small := np.flatnonzero(np.abs(np.diag(R)) < tolerance)).size:
        j = int(small[0])
        weights = np.abs(np.linalg.solve(R[:j, :j], R[:j, j]))
        chance = min(abs(R[j, j]), weights.max() / 2)  # what is left unexplained gives any column a little weight
        sources = np.flatnonzero(weights > max(chance, 1e-6 * weights.max()))
        yield kept[j], [kept[source] for source in sources]
        del kept[j]
        R = triangular(np.delete(R, j, axis=1))
