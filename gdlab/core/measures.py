"""The results that a fit can be asked to report. The grader treats them all alike, so a new one is one more entry.

Reading an exercise needs their ids, and must not wait for NumPy. So that is imported only to work one out.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gdlab.core.objective import Array


@dataclass(frozen=True)
class FitResult:
    """A number, or one for each parameter, that follows from X, y and theta."""

    id: str  # what `measure:` calls it in exercise.yaml
    name: str  # for people
    label: str  # a pattern of the words that a script may call it by, in either case
    formula: Callable[[Array, Array, Array], Array | float]
    abbreviation: str = ""  # a pattern of what may follow a longer label, as in "Mean squared error (MSE)"
    is_per_parameter: bool = False
    is_cost: bool = False  # descent lowers it, so the cost curve ends at it
    may_be_percentage: bool = False  # it is never over 1, so 99.5 can only mean 99.5%
    is_near_one: bool = False  # for any fair fit, so what counts is how far it is from 1
    improvement: Improvement | None = None  # how it follows from another result, if it does

    @property
    def label_pattern(self) -> re.Pattern[str]:
        return re.compile(self.label, re.IGNORECASE)

    def work_out(self, X: Array, y: Array, theta: Array) -> Array:
        """Its value for this theta, as a flat array.

        >>> import numpy as np
        >>> RESULTS["mse"].work_out(np.ones((2, 1)), np.array([0.0, 4.0]), np.array([1.0]))
        array([5.])
        """
        import numpy as np

        value = self.formula(X, y, theta)
        return np.atleast_1d(value)


@dataclass(frozen=True)
class Improvement:
    """A result that is 1 − error / baseline(y): how much of a plain guess's error the fit takes away."""

    error: FitResult
    baseline: Callable[[Array], float]


def mse_at(X: Array, y: Array, theta: Array) -> float:
    from gdlab.core.scores import mean_squared_error

    return mean_squared_error(y, X @ theta)


def r2_at(X: Array, y: Array, theta: Array) -> float:
    from gdlab.core.scores import r2_score

    return r2_score(y, X @ theta)


THETA = FitResult(
    id="theta",
    name="theta",
    label=r"theta|θ|weights|coef|param",
    formula=lambda X, y, theta: theta,
    is_per_parameter=True,
)
MSE = FitResult(
    id="mse",
    name="MSE",
    label=(
        r"(?<![a-z√])(?<!root[ _-])(?<!sqrt\()"  # not its root
        r"(?:mse(?![a-z])|mean[ _-]?squared?[ _-]?err)"
    ),
    formula=mse_at,
    abbreviation=r"mse",
    is_cost=True,
)
R2 = FitResult(
    id="r2",
    name="R²",
    label=r"(?<![a-z])r(?:[ _^-]?2|\^\{2\}|²|[ _-]?sq)|determination",
    formula=r2_at,
    abbreviation=r"r\^?2|r²",
    may_be_percentage=True,
    is_near_one=True,
    improvement=Improvement(MSE, baseline=lambda y: y.var()),  # the MSE of always guessing the mean
)

# By id. Each comes after those that it follows from.
RESULTS = {result.id: result for result in [THETA, MSE, R2]}
