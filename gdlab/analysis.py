"""What the data alone says about descent: where it ends, how fast it may go, and why it is slow.

The cost is a bowl. Along each of its axes a step multiplies the distance left by 1 − α·curvature.
So the steepest axis limits alpha, and the flattest one decides how long the run takes.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gdlab.model import Array, Convention, gradient_scale

COST_TOLERANCE = 1e-6  # "converged": the cost is within this fraction of the best possible
PERFECT_FIT = 1e-12  # ... or, where the best is 0, within this fraction of y's variance
ROUNDING = 1e-13  # of theta's length: what many steps of rounding can add up to
ROWS_AT_A_TIME = 8192


@dataclass(frozen=True)
class Bowl:
    """The cost as a function of theta: J(θ) = best_cost + ‖R(θ − best_theta)‖² / n."""

    best_theta: Array  # the least-squares answer
    best_cost: float
    R: Array
    curvatures: Array  # the eigenvalues of XᵀX, steepest first
    axes: Array  # their directions, one per row
    rows: int
    variance: float  # of y: the cost of always guessing the mean

    def excess(self, thetas: Array) -> Array:
        """How far the cost is above the best, for one theta or one per row, without touching the data."""
        return np.sum(((thetas - self.best_theta) @ self.R.T) ** 2, axis=-1) / self.rows

    def cost(self, thetas: Array) -> Array:
        return self.best_cost + self.excess(thetas)

    def converged(self, thetas: Array) -> Array:
        return self.excess(thetas) <= COST_TOLERANCE * self.best_cost + PERFECT_FIT * self.variance

    def noise(self, in_data_units: Callable[[Array], Array]) -> Array:
        """For each coefficient, the size below which it is only rounding, with no digits to get right."""
        amplification = np.abs(in_data_units(np.eye(len(self.best_theta)))).sum(axis=0)
        return ROUNDING * np.linalg.norm(self.best_theta) * amplification

    @property
    def condition(self) -> float:
        """How many times steeper the steepest axis is than the flattest."""
        return float(self.curvatures[0] / self.curvatures[-1]) if self.curvatures[-1] else float("inf")

    def alpha_limit(self, convention: Convention) -> float:
        """Above this rate each step overshoots the steepest axis by more than it gained."""
        steepest = gradient_scale(convention, self.rows) * float(self.curvatures[0])
        return 2 / steepest if steepest else float("inf")

    def good_alpha(self, convention: Convention) -> float:
        """Nine tenths of the fastest fixed rate, which lies too near the limit for comfort, to two digits."""
        fastest = self.alpha_limit(convention) / (1 + 1 / self.condition)
        return float(f"{0.9 * fastest:.2g}")


def bowl_of(X: Array, y: Array) -> Bowl:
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
    best_cost = float(error @ error / n) if error @ error > 1e-29 * (y @ y) else 0.0  # less is only rounding
    _, singular_values, axes = np.linalg.svd(R)
    return Bowl(best_theta, best_cost, R, singular_values**2, axes, n, float(y.var()))


def triangular(matrix: Array) -> Array:
    """The R of QR: a small triangle whose columns have the same lengths and angles as the matrix's."""
    return np.asarray(np.linalg.qr(matrix, mode="r"))


def redundant_column(X: Array) -> tuple[int, list[int]] | None:
    """The first column that adds nothing, and the earlier ones it can be made from."""
    unit = X / np.linalg.norm(X, axis=0)
    if np.linalg.eigvalsh(unit.T @ unit)[0] > 1e-9:  # clearly independent: spare the slower QR
        return None
    R = triangular(unit)
    for column in range(1, X.shape[1]):
        if column >= len(R) or abs(R[column, column]) < 1e-10:
            weights = np.abs(np.linalg.solve(R[:column, :column], R[:column, column]))
            return column, np.flatnonzero(weights > 1e-6 * weights.max()).tolist()
    return None
