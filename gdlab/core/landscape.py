"""The cost as a function of theta: where descent ends, how fast it may go, and why it is slow.

`Landscape` is what the rest of gdlab may ask about any objective. `Bowl` answers for least squares.
A new loss adds its own subclass, and a line to `landscape_of`.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdlab.core.collinearity import NEARLY_NOTHING, ROUNDING_ONLY, column_lengths, dependent_columns, triangular
from gdlab.core.objective import Array, LeastSquares, Objective
from gdlab.core.rule import PlainDescent, Rule
from gdlab.core.scales import factor

COST_TOLERANCE = 1e-6  # "converged": the cost is within this fraction of the best possible
PERFECT_FIT = 1e-12  # ... or, where the best is 0, within this fraction of the baseline cost
SLOPE_TOLERANCE = 1e-3  # ... and each slope is this near its best; see `slopes_are_right`
ROUNDING = 1e-13  # of theta's length: what many steps of rounding can add up to
ROWS_AT_A_TIME = 8192


@dataclass(frozen=True)
class Landscape(ABC):
    """One objective on one set of data. Wherever a method takes `thetas`, give one theta, or one per row.

    Along each axis, a step multiplies the distance to the optimum by 1 − α·curvature.
    So the steepest axis limits alpha, and the flattest one decides how long the run takes.
    """

    objective: Objective
    best_theta: Array  # the optimum
    best_cost: float
    baseline_cost: float  # of always guessing the mean of y
    curvatures: Array  # how fast the gradient changes along each axis, steepest first
    axes: Array  # their directions, one per row
    rows: int
    variance: float  # of y
    spreads: Array  # the deviation of each column of X

    @abstractmethod
    def excess(self, thetas: Array) -> Array:
        """How far the cost is above the best."""

    @abstractmethod
    def excess_along(self, parameters: Sequence[int], offsets: Array) -> Array:
        """The excess when only these parameters leave their best, by `offsets`. This is what contours show."""

    @abstractmethod
    def gradient(self, thetas: Array) -> Array:
        """The objective's gradient on all the rows."""

    @abstractmethod
    def curvature(self, parameters: Sequence[int]) -> Array:
        """A matrix: how the gradient for each of these parameters changes with each of them, at the optimum."""

    @property
    @abstractmethod
    def has_one_minimum(self) -> bool:
        """False if many thetas fit equally well. `fit` refuses such data, but a script may have it."""

    @abstractmethod
    def near_duplicates(self, has_bias: bool) -> Iterator[tuple[int, list[int]]]:
        """Each feature that says almost nothing new, and the features that it repeats. The bias is not counted."""

    @abstractmethod
    def condition_if_scaled(self, has_bias: bool) -> float:
        """What `condition` would be with standardized features. Infinity if they cannot be standardized."""

    def thetas_after(self, counts: Array, theta: Array, rule: Rule) -> Array | None:
        """Where descent from theta will be after each count of steps. None if only running it can tell."""
        return None

    def cost(self, thetas: Array) -> Array:
        return self.best_cost + self.excess(thetas)

    def converged(self, thetas: Array) -> Array:
        """Whether the cost is at its lowest and the slopes are right.

        A low cost is not enough: along the floor of a flat valley, very different slopes cost the same.
        """
        is_lowest = self.cost_is_lowest(thetas)
        if not self.has_one_minimum:
            return is_lowest
        return is_lowest & self.slopes_are_right(thetas)

    def cost_is_lowest(self, thetas: Array) -> Array:
        allowed = COST_TOLERANCE * self.best_cost
        allowed += PERFECT_FIT * self.baseline_cost
        return self.excess(thetas) <= allowed

    def slopes_are_right(self, thetas: Array) -> Array:
        """Whether each slope is near its best, beside its own size or a slope that would account for all of y."""
        gaps = np.abs(thetas - self.best_theta) * self.spreads
        effects = np.abs(self.best_theta) * self.spreads
        spread_of_y = np.sqrt(self.variance)
        allowed = SLOPE_TOLERANCE * np.maximum(effects, spread_of_y)
        return np.all(gaps <= allowed, axis=-1)

    def noise(self, in_data_units: Callable[[Array], Array]) -> Array:
        """For each coefficient, the size below which it is only rounding, with no digits to get right."""
        unit_thetas = np.eye(len(self.best_theta))
        effects = np.abs(in_data_units(unit_thetas))
        rounding = ROUNDING * np.linalg.norm(self.best_theta)
        return rounding * effects.sum(axis=0)

    @property
    def condition(self) -> float:
        """How many times steeper the steepest axis is than the flattest."""
        steepest = self.curvatures[0]
        flattest = self.curvatures[-1]
        if flattest == 0:
            return math.inf
        return float(steepest / flattest)

    def alpha_limit(self) -> float:
        """The rate above which each step overshoots the steepest axis by more than it gained."""
        steepest = float(self.curvatures[0])
        if steepest == 0:
            return math.inf
        return 2 / steepest

    def good_alpha(self) -> float:
        """Nine tenths of the fastest fixed rate, to two digits. The fastest itself lies too near the limit."""
        fastest = self.alpha_limit() / (1 + 1 / self.condition)
        return float(f"{0.9 * fastest:.2g}")


@dataclass(frozen=True)
class Bowl(Landscape):
    """The landscape of least squares: J(θ) = best_cost + scale · ‖R(θ − best_theta)‖².

    R is a small triangle with RᵀR = XᵀX, so no method needs the data.
    """

    R: Array

    def excess(self, thetas: Array) -> Array:
        offsets = thetas - self.best_theta
        return self._scaled_squares(offsets @ self.R.T)

    def excess_along(self, parameters: Sequence[int], offsets: Array) -> Array:
        columns = self.R[:, list(parameters)]
        return self._scaled_squares(offsets @ columns.T)

    def gradient(self, thetas: Array) -> Array:
        offsets = thetas - self.best_theta
        scale = factor(self.objective.gradient_scale, self.rows)
        return scale * (offsets @ self.R.T @ self.R)

    def curvature(self, parameters: Sequence[int]) -> Array:
        columns = self.R[:, list(parameters)]
        scale = factor(self.objective.gradient_scale, self.rows)
        return scale * (columns.T @ columns)

    @cached_property
    def has_one_minimum(self) -> bool:
        unexplained = np.abs(self.R.diagonal())
        rounding = ROUNDING_ONLY * column_lengths(self.R)
        return bool(np.all(unexplained > rounding))

    def near_duplicates(self, has_bias: bool) -> Iterator[tuple[int, list[int]]]:
        features = self._centred_features(has_bias)
        if features.size and self.has_one_minimum:
            yield from dependent_columns(features, NEARLY_NOTHING)

    def condition_if_scaled(self, has_bias: bool) -> float:
        features = self._centred_features(has_bias)
        lengths = column_lengths(features)
        if lengths.size == 0 or not lengths.all():
            return math.inf
        return float(np.linalg.cond(features / lengths) ** 2)

    def thetas_after(self, counts: Array, theta: Array, rule: Rule) -> Array | None:
        """Plain descent shrinks each axis of a bowl by its own fixed factor, so we can look ahead."""
        if not isinstance(rule, PlainDescent):
            return None
        shrink_per_step = 1 - rule.alpha * self.curvatures
        shrink = shrink_per_step ** counts[:, None]
        along_axes = self.axes @ (theta - self.best_theta)
        return self.best_theta + (shrink * along_axes) @ self.axes

    def _scaled_squares(self, vectors: Array) -> Array:
        scale = factor(self.objective.cost_scale, self.rows)
        return scale * np.sum(vectors**2, axis=-1)

    def _centred_features(self, has_bias: bool) -> Array:
        """R without the bias. Its first row holds the features' means, and the rest their spreads."""
        if has_bias:
            return self.R[1:, 1:]
        return self.R


def landscape_of(objective: Objective, X: Array, y: Array) -> Landscape:
    """The landscape of an objective on this data."""
    if isinstance(objective, LeastSquares):
        return bowl_of(objective, X, y)
    raise NotImplementedError(f"{objective} has no landscape")


def bowl_of(objective: LeastSquares, X: Array, y: Array) -> Bowl:
    """Solve least squares by QR, which keeps twice the digits that forming XᵀX would."""
    R, rotated_y = reduced_problem(X, y)
    best_theta = solve_least_squares(R, rotated_y)
    _, singular_values, axes = np.linalg.svd(R)
    scale = factor(objective.gradient_scale, len(y))
    always_the_mean = np.full(len(y), y.mean())
    spreads = [column.std() for column in X.T]
    return Bowl(
        objective=objective,
        best_theta=best_theta,
        best_cost=cost_without_rounding(objective, X, y, best_theta),
        baseline_cost=float(objective.cost(always_the_mean, y)),
        curvatures=scale * singular_values**2,
        axes=axes,
        rows=len(y),
        variance=float(y.var()),
        spreads=np.array(spreads),
        R=R,
    )


def reduced_problem(X: Array, y: Array) -> tuple[Array, Array]:
    """A square X and a short y with the same least-squares answer. It reads a few rows at a time, to save memory."""
    n, d = X.shape
    triangle: Array = np.zeros((d + 1, d + 1))
    for first in range(0, n, ROWS_AT_A_TIME):
        rows = slice(first, first + ROWS_AT_A_TIME)
        new_rows = np.column_stack([X[rows], y[rows]])
        stacked = np.vstack([triangle, new_rows])
        triangle = triangular(stacked)
    return triangle[:d, :d], triangle[:d, d]


def solve_least_squares(X: Array, y: Array) -> Array:
    # Columns of equal length, so that lstsq does not take a small unit for a missing direction.
    lengths = column_lengths(X)
    lengths[lengths == 0] = 1
    solution, *_ = np.linalg.lstsq(X / lengths, y, rcond=None)
    return solution / lengths


def cost_without_rounding(objective: Objective, X: Array, y: Array, theta: Array) -> float:
    """The cost at theta, or exactly 0 if its errors are only rounding."""
    prediction = objective.predict(X, theta)
    error = prediction - y
    if error @ error > 1e-29 * (y @ y):
        return float(objective.cost(prediction, y))
    return 0.0
