"""The run that an exercise asks for."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from gdlab import model
from gdlab.core.difference import close
from gdlab.core.objective import Array
from gdlab.core.scores import r2_score
from grader.exercise.spec import Tolerance
from grader.records.outcome import Outcome, Value
from grader.tasks.scripts.fits import Fit

STILL_TO_GO = 0.04  # of the fall in cost, when a slowed run ends


def value_of(measure: str, X: Array, y: Array, theta: Array) -> Array:
    """Theta, its MSE or its R²."""
    if measure == "theta":
        return theta
    return np.array([model.cost(X, y, theta) if measure == "mse" else r2_score(y, X @ theta)])


@dataclass(frozen=True)
class Lab:
    X: Array
    y: Array
    start: Array
    alpha: float
    convention: Literal["2/n", "1/n"]
    steps: int
    typed: bool  # whether the solution, too, has its features typed in just as it uses them
    tolerance: Tolerance

    @staticmethod
    def outcome_of(fit: Fit, typed: bool, refusal: Exception) -> Outcome:
        """The solution's fit, in the form that key.json stores."""
        alpha, convention = fit.found["alpha"], fit.found["convention"]
        if not alpha or convention not in ("2/n", "1/n") or fit.found["batch_size"]:
            raise refusal
        arrays = fit.X, fit.y, fit.thetas[0], np.array([alpha, fit.steps, typed], dtype=float)
        outcome = Outcome([*(Value("array", array) for array in arrays), Value("text", convention)])
        lab = Lab.of(outcome, Tolerance())
        if not np.isfinite(fit.costs).all() or lab.first_wrong_step(fit) is not None:
            raise refusal
        return outcome

    @staticmethod
    def of(outcome: Outcome, tolerance: Tolerance) -> "Lab":
        X, y, start, (alpha, steps, typed), convention = (part.data for part in outcome.parts)
        return Lab(X, y, start, float(alpha), convention, int(steps), bool(typed), tolerance)

    @cached_property
    def thetas(self) -> Array:
        return self.descend(self.X, self.y, self.start)

    @cached_property
    def costs(self) -> Array:
        return np.array([model.cost(self.X, self.y, theta) for theta in self.thetas])

    @cached_property
    def slowing(self) -> float:
        """The factor on the rate that makes the run end with the cost still falling."""
        costs = self.costs
        enough = int((costs - costs[-1] <= STILL_TO_GO * abs(costs[0] - costs[-1])).argmax())
        return min(max(enough, 1) / self.steps, 0.5)

    def descend(self, X: Array, y: Array, theta: Array) -> Array:
        thetas = [theta]
        for _ in range(self.steps):
            thetas.append(thetas[-1] - self.alpha * model.gradient(X, y, thetas[-1], self.convention))
        return np.array(thetas)

    def right_thetas(self, fit: Fit) -> Array:
        """The lab's descent on the learner's own data, so that a mistake in the data costs only once."""
        if np.array_equal(fit.X, self.X) and np.array_equal(fit.y, self.y):
            return self.thetas
        width = fit.X.shape[1]
        return self.descend(fit.X, fit.y, self.start if width == len(self.start) else np.full(width, self.start[-1]))

    def result(self, measure: str) -> Array:
        return value_of(measure, self.X, self.y, self.thetas[-1])

    def slowed(self, factor: float) -> "Lab":
        return replace(self, alpha=self.alpha * factor)

    def first_wrong_step(self, fit: Fit) -> int | None:
        """-1 if the start is wrong. Steps after an overflow are not judged."""
        right = self.right_thetas(fit)[: len(fit.thetas)]
        size = np.abs(right).max(axis=1)
        gaps = np.abs(fit.thetas[: len(right)] - right).max(axis=1)
        # Each theta is held to the size of the largest, since an entry may be small only by cancellation.
        allowed = self.tolerance.absolute + self.tolerance.relative * size
        wrong = ~(gaps <= allowed) & (size < 1e13)
        return int(wrong.argmax()) - 1 if wrong.any() else None

    def has_data(self, X: Array, y: Array) -> bool:
        return self.same(X, self.X) and self.same(y, self.y)

    def same(self, mine: Array, theirs: Array) -> bool:
        relative, absolute = self.tolerance.relative, self.tolerance.absolute
        return mine.shape == theirs.shape and bool(close(mine, theirs, relative, absolute).all())
