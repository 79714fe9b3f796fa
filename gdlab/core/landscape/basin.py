"""The landscape of logistic regression. No formula gives its lowest point, so Newton's method finds it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdlab.core.collinearity import column_lengths
from gdlab.core.landscape.base import Landscape, Separation
from gdlab.core.landscape.bowl import bowl_of
from gdlab.core.objective import Array, LeastSquares, Logistic, sigmoid
from gdlab.core.rule import PlainDescent, Rule
from gdlab.core.scales import factor

CELLS_AT_A_TIME = 2**18  # rows times thetas
MOST_NEWTON_STEPS = 100
SETTLED = 1e-11  # the most that a step changes any score Xθ, once the optimum is reached
STEEPEST_SIGMOID = 0.25  # its slope at 0
ON_THE_BOUNDARY = 1e-6  # of the largest score


@dataclass(frozen=True)
class Basin(Landscape):
    """Round at the bottom like a bowl, but with straight sides. `curvatures` and `axes` are those at the bottom."""

    objective: Logistic
    X: Array
    y: Array
    steepest_anywhere: float  # the largest curvature, which is at θ = 0

    def cost(self, thetas: Array) -> Array:
        stack = thetas.reshape(-1, thetas.shape[-1])
        totals = np.zeros(len(stack))
        for part in self._parts(len(stack)):
            totals[part] = self.objective.losses_of_scores(stack[part] @ self.X.T, self.y).sum(axis=1)
        costs = factor(self.objective.cost_scale, self.rows) * totals + self.objective.penalty(stack)
        return costs.reshape(thetas.shape[:-1])[()]

    def excess(self, thetas: Array) -> Array:
        return np.maximum(self.cost(thetas) - self.best_cost, 0)

    def excess_along(self, parameters: Sequence[int], offsets: Array) -> Array:
        thetas = np.tile(self.best_theta, (*offsets.shape[:-1], 1))
        thetas[..., list(parameters)] += offsets
        return self.excess(thetas)

    def gradient(self, thetas: Array) -> Array:
        stack = thetas.reshape(-1, thetas.shape[-1])
        gradients = np.zeros_like(stack, dtype=float)
        for part in self._parts(len(stack)):
            errors = sigmoid(stack[part] @ self.X.T) - self.y
            gradients[part] = self.objective.gradient(self.X, errors, stack[part])
        return gradients.reshape(thetas.shape)

    def curvature(self, parameters: Sequence[int]) -> Array:
        whole = self.axes.T * self.curvatures @ self.axes
        return whole[np.ix_(parameters, parameters)]

    @cached_property
    def has_one_minimum(self) -> bool:
        if self.separation:
            return False
        return bool(self.objective.l2) or self.has_independent_columns

    def converged(self, thetas: Array) -> Array:
        if self.separation:
            return np.zeros(thetas.shape[:-1], dtype=bool)
        if not self.has_one_minimum:
            return self.cost_is_lowest(thetas)
        # The slopes come first, since the cost takes a pass through the data.
        is_right = np.array(self.slopes_are_right(thetas))
        is_right[is_right] = self.cost_is_lowest(thetas[is_right])
        return is_right[()]

    def alpha_limit(self) -> float:
        """Below this rate, each step lowers the cost. A larger one may do too, once the steep part is behind it."""
        return 2 / self.steepest_anywhere if self.steepest_anywhere else np.inf

    def limit_for(self, rule: Rule) -> float | None:
        return self.alpha_limit() if isinstance(rule, PlainDescent) else None

    def _parts(self, count: int) -> list[slice]:
        size = max(1, CELLS_AT_A_TIME // self.rows)
        return [slice(first, first + size) for first in range(0, count, size)]


@np.errstate(all="ignore")
def basin_of(objective: Logistic, X: Array, y: Array) -> Basin:
    best_theta, separation = newton(objective, X, y)
    curvatures, axes = np.linalg.eigh(curvature_at(objective, X, best_theta))
    share_of_ones = np.full(len(y), y.mean())
    least_squares = bowl_of(LeastSquares(gradient_scale=objective.gradient_scale), X, y)
    return Basin(
        objective=objective,
        best_theta=best_theta,
        best_cost=0.0 if separation == "complete" else float(objective.cost_at(X, y, best_theta)),
        baseline_cost=float(objective.data_cost(share_of_ones, y)),
        curvatures=np.maximum(curvatures[::-1], 0),
        axes=axes.T[::-1],
        rows=len(y),
        variance=float(y.var()),
        spreads=least_squares.spreads,
        data_R=least_squares.data_R,
        separation=separation,
        X=X,
        y=y,
        steepest_anywhere=float(STEEPEST_SIGMOID * least_squares.curvatures[0] + objective.decay(len(y))),
    )


def curvature_at(objective: Logistic, X: Array, theta: Array) -> Array:
    """How the gradient changes with theta: scale · Xᵀ·diag(ŷ(1 − ŷ))·X, and the penalty's part."""
    scores = X @ theta
    slopes = sigmoid(scores) * sigmoid(-scores)
    curvature = factor(objective.gradient_scale, len(X)) * (X.T * slopes) @ X
    penalised = np.arange(objective.free, len(theta))
    curvature[penalised, penalised] += objective.decay(len(X))
    return curvature


def newton(objective: Logistic, X: Array, y: Array) -> tuple[Array, Separation | None]:
    """The best theta. If there is none, since a boundary separates the classes, a theta far along the way to it."""
    signs = 2 * y - 1
    lengths = column_lengths(X)
    lengths[lengths == 0] = 1
    theta = np.zeros(X.shape[1])
    cost = objective.cost_at(X, y, theta)
    for _ in range(MOST_NEWTON_STEPS):
        # Columns of equal length, so that lstsq does not take a small unit for a missing direction.
        curvature = curvature_at(objective, X, theta) / np.outer(lengths, lengths)
        step, *_ = np.linalg.lstsq(curvature, -objective.gradient_at(X, y, theta) / lengths, rcond=None)
        step /= lengths
        gains = signs * (X @ step)  # for each row, how much further on its own side the step puts it
        if np.abs(gains).max() < SETTLED:
            break
        if (
            not objective.l2
            and gains.min() > -ON_THE_BOUNDARY * gains.max()
            and is_flat_along(gains, signs * (X @ theta))
        ):
            return theta, "partial"
        while objective.cost_at(X, y, theta + step) > cost * (1 + 1e-12):
            step /= 2
        theta = theta + step
        cost = objective.cost_at(X, y, theta)
        if not objective.l2 and (signs * (X @ theta)).min() > 0:
            return theta, "complete"
    return theta, None


def is_flat_along(gains: Array, margins: Array) -> bool:
    """Whether the rows that a step helps cost next to nothing already. It would go on helping them for ever."""
    helped = gains > ON_THE_BOUNDARY * gains.max()
    return bool(margins[helped].min() > 20)
