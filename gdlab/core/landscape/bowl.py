"""The landscape of least squares and ridge, which is a bowl: a quadratic in theta."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdlab.core.collinearity import column_lengths, triangular
from gdlab.core.landscape.base import Landscape, is_full_rank
from gdlab.core.objective import Array, Objective
from gdlab.core.rule import Momentum, PlainDescent, Rule
from gdlab.core.scales import factor

ROWS_AT_A_TIME = 8192


@dataclass(frozen=True)
class Bowl(Landscape):
    """J(θ) = best_cost + scale · ‖R(θ − best_theta)‖².

    R is a small triangle with RᵀR = XᵀX, plus the penalty's part, so no method needs the data.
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
        return is_full_rank(self.R)

    def limit_for(self, rule: Rule) -> float | None:
        if isinstance(rule, Momentum):
            limit = (1 + rule.beta) * self.alpha_limit()
            return limit / (1 - rule.beta) if rule.averages else limit
        return self.alpha_limit() if isinstance(rule, PlainDescent) else None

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


def bowl_of(objective: Objective, X: Array, y: Array) -> Bowl:
    """Solve least squares by QR, which keeps twice the digits that forming XᵀX would."""
    data_R, rotated_y = reduced_problem(X, y)
    R = data_R
    if objective.l2:
        R, rotated_y = with_penalty(objective, len(y), R, rotated_y)
    best_theta = solve_least_squares(R, rotated_y)
    _, singular_values, axes = np.linalg.svd(R)
    scale = factor(objective.gradient_scale, len(y))
    always_the_mean = np.full(len(y), y.mean())
    spreads = [column.std() for column in X.T]
    return Bowl(
        objective=objective,
        best_theta=best_theta,
        best_cost=cost_without_rounding(objective, X, y, best_theta),
        baseline_cost=float(objective.data_cost(always_the_mean, y)),
        curvatures=scale * singular_values**2,
        axes=axes,
        rows=len(y),
        variance=float(y.var()),
        spreads=np.array(spreads),
        data_R=data_R,
        separation=None,
        R=R,
    )


def with_penalty(objective: Objective, n: int, R: Array, rotated_y: Array) -> tuple[Array, Array]:
    """Ridge is least squares with a made-up row for each penalised parameter, whose target is 0."""
    weight = np.sqrt(objective.l2 / factor(objective.cost_scale, n))
    made_up = weight * np.eye(len(R))[objective.free :]
    return reduced_problem(np.vstack([R, made_up]), np.concatenate([rotated_y, np.zeros(len(made_up))]))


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
    if objective.l2 or error @ error > 1e-29 * (y @ y):
        return float(objective.cost_at(X, y, theta))
    return 0.0
