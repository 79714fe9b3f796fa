"""The objective: what a model predicts, what its errors cost, and the slope of that cost.

X has one row per example and a first column of ones, so theta[0] is the bias. y and theta are flat.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gdlab.core.scales import Scale, factor
from gdlab.errors import InputError

Array = NDArray[Any]


@dataclass(frozen=True)
class Objective(ABC):
    """What descent minimises. A new loss is a subclass, which says how to predict and what a row costs.

    It inherits the gradient scale · Xᵀ(ŷ − y). That suits least squares, and logistic loss at the scale 1/n.
    A loss with any other derivative, such as Huber's, also overrides `gradient` and `gradients_of_batches`.

    The two scales are kept apart because courses mix them. Only some pairs make the gradient the cost's
    derivative. The others point the same way, and so amount to another learning rate.
    """

    cost_scale: Scale = "1/n"
    gradient_scale: Scale = "2/n"

    @abstractmethod
    def predict(self, X: Array, theta: Array) -> Array:
        """ŷ, for each row."""

    @abstractmethod
    def losses(self, prediction: Array, y: Array) -> Array:
        """What each row costs."""

    def cost(self, prediction: Array, y: Array) -> Any:
        """J: the sum of the losses, scaled. For a stack of predictions, one cost for each."""
        total = self.losses(prediction, y).sum(axis=-1)
        return factor(self.cost_scale, len(y)) * total

    def gradient(self, X: Array, error: Array) -> Array:
        """g = scale · Xᵀe: each error, weighted by the feature that a parameter multiplies."""
        return factor(self.gradient_scale, len(X)) * error.dot(X)

    def costs_of_steps(self, predictions: Array, errors: Array, y: Array) -> Array:
        """The cost of each of many steps, given their predictions and errors, one step per row."""
        return self.cost(predictions, y)

    def cost_at(self, X: Array, y: Array, theta: Array) -> Any:
        prediction = self.predict(X, theta)
        return self.cost(prediction, y)

    def gradient_at(self, X: Array, y: Array, theta: Array) -> Array:
        error = self.predict(X, theta) - y
        return self.gradient(X, error)

    def gradients_of_batches(self, batches: Array, errors: Array, sizes: Array) -> Array:
        """The gradients of many steps at once, each on its own rows. A short batch is padded with rows of zeros."""
        sums = errors[:, None] @ batches
        scales = factor(self.gradient_scale, sizes[:, None])
        return scales * sums[:, 0]


@dataclass(frozen=True)
class LeastSquares(Objective):
    """Linear regression. By default J = (1/n) Σ e², whose derivative is (2/n) Xᵀe.

    >>> X, y, theta = np.ones((2, 1)), np.array([0.0, 4.0]), np.array([1.0])
    >>> float(LeastSquares().cost_at(X, y, theta))
    5.0
    >>> float(LeastSquares(cost_scale="1/(2n)", gradient_scale="1/n").cost_at(X, y, theta))
    2.5
    """

    def predict(self, X: Array, theta: Array) -> Array:
        """ŷ = Xθ"""
        return X @ theta

    def losses(self, prediction: Array, y: Array) -> Array:
        """e², where e = ŷ − y."""
        error = prediction - y
        return error * error

    def costs_of_steps(self, predictions: Array, errors: Array, y: Array) -> Array:
        """The same as `cost`, many times faster: Σe² is the dot product of a step's errors with themselves."""
        totals = np.einsum("ki,ki->k", errors, errors)
        return factor(self.cost_scale, len(y)) * totals


# What a course means when it names one scale. Most give the gradient's, and report the mean squared error.
# Those that halve the cost give the cost's, and the half cancels the 2 in its derivative.
CONVENTIONS: dict[Scale, Objective] = {
    "2/n": LeastSquares(cost_scale="1/n", gradient_scale="2/n"),
    "1/n": LeastSquares(cost_scale="1/n", gradient_scale="1/n"),
    "2": LeastSquares(cost_scale="1/n", gradient_scale="2"),
    "1": LeastSquares(cost_scale="1/n", gradient_scale="1"),
    "1/(2n)": LeastSquares(cost_scale="1/(2n)", gradient_scale="1/n"),
    "1/2": LeastSquares(cost_scale="1/2", gradient_scale="1"),
}


def objective_for(convention: object) -> Objective:
    """The objective that a `convention=` option names.

    >>> objective_for("1/(2n)")
    LeastSquares(cost_scale='1/(2n)', gradient_scale='1/n')
    """
    for spelling, objective in CONVENTIONS.items():
        if spelling == convention:
            return objective
    raise InputError(f"convention is {convention!r}.", "Use '2/n', '1/n' or '1/(2n)'.")
