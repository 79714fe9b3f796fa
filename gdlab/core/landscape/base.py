"""What the rest of gdlab may ask about the cost of any objective, as a function of theta."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from gdlab.core.collinearity import NEARLY_NOTHING, ROUNDING_ONLY, column_lengths, dependent_columns
from gdlab.core.objective import Array, Objective
from gdlab.core.rule import Rule

COST_TOLERANCE = 1e-6  # "converged": the cost is within this fraction of the best possible
PERFECT_FIT = 1e-12  # ... or, where the best is 0, within this fraction of the baseline cost
SLOPE_TOLERANCE = 1e-3  # ... and each slope is this near its best; see `slopes_are_right`
ROUNDING = 1e-13  # of theta's length: what many steps of rounding can add up to

# A boundary has all of one class on one side and all of the other beyond it; or some rows lie on the boundary itself.
Separation = Literal["complete", "partial"]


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
    data_R: Array  # a small triangle with RᵀR = XᵀX
    separation: Separation | None  # then there is no optimum, and `best_theta` is only a point on the way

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
        """False if many thetas fit equally well, which `fit` refuses but a script may have, or if none is the best."""

    @abstractmethod
    def limit_for(self, rule: Rule) -> float | None:
        """The rate below which this rule is sure to converge, on all the rows. None if no such rate is known."""

    @cached_property
    def has_independent_columns(self) -> bool:
        return is_full_rank(self.data_R)

    def near_duplicates(self, has_bias: bool) -> Iterator[tuple[int, list[int]]]:
        """Each feature that says almost nothing new, and the features that it repeats. The bias is not counted."""
        features = self._centred_features(has_bias)
        if features.size and self.has_independent_columns:
            yield from dependent_columns(features, NEARLY_NOTHING)

    @property
    def condition_of_data(self) -> float:
        """What `condition` would be for plain least squares, with no penalty and no sigmoid."""
        return float(np.linalg.cond(self.data_R) ** 2)

    def condition_if_scaled(self, has_bias: bool) -> float:
        """About what `condition` would be with standardized features. Infinity if they cannot be standardized."""
        features = self._centred_features(has_bias)
        lengths = column_lengths(features)
        if lengths.size == 0 or not lengths.all():
            return math.inf
        return float(np.linalg.cond(features / lengths) ** 2)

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
        """For plain descent: the rate above which each step overshoots the steepest axis by more than it gained."""
        steepest = float(self.curvatures[0])
        if steepest == 0:
            return math.inf
        return 2 / steepest

    def good_alpha(self) -> float:
        """Nine tenths of the fastest fixed rate, to two digits. The fastest itself lies too near the limit."""
        fastest = self.alpha_limit() / (1 + 1 / self.condition)
        return float(f"{0.9 * fastest:.2g}")

    def _centred_features(self, has_bias: bool) -> Array:
        """`data_R` without the bias. Its first row holds the features' means, and the rest their spreads."""
        if has_bias:
            return self.data_R[1:, 1:]
        return self.data_R


def is_full_rank(R: Array) -> bool:
    """Whether no column of a triangle can be made from those before it."""
    unexplained = np.abs(R.diagonal())
    rounding = ROUNDING_ONLY * column_lengths(R)
    return bool(np.all(unexplained > rounding))
