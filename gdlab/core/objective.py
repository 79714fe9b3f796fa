"""The objective: what a model predicts, what its errors cost, and the slope of that cost.

X has one row per example and a first column of ones, so theta[0] is the bias. y and theta are flat.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray

from gdlab.core.scales import Scale, factor
from gdlab.errors import InputError

Array = NDArray[Any]
Model = Literal["linear", "logistic"]

NEARLY_CERTAIN = 1 - 1e-6  # past this, a probability has too few digits left to take the logarithm of the rest


@dataclass(frozen=True)
class Objective(ABC):
    """What descent minimises: J = scale · Σ loss + l2 · Σθⱼ². A subclass says how to predict, and what a row costs.

    Both models here have the gradient scale · Xᵀ(ŷ − y), plus the penalty's part.

    The two scales are kept apart because courses mix them. Only some pairs make the gradient the cost's
    derivative. The others point the same way, and so amount to another learning rate.
    """

    cost_scale: Scale = "1/n"
    gradient_scale: Scale = "2/n"
    l2: float = 0.0  # the penalty on large parameters. With it, linear regression is called ridge
    free: int = 1  # how many parameters at the front of theta have no penalty: usually just the bias

    model: ClassVar[Model]
    loss_slope: ClassVar[float]  # a row's loss changes with its score Xθ at this many times its error

    @abstractmethod
    def predict(self, X: Array, theta: Array) -> Array:
        """ŷ, for each row."""

    @abstractmethod
    def losses(self, prediction: Array, y: Array) -> Array:
        """What each row costs."""

    def cost_at(self, X: Array, y: Array, theta: Array) -> Any:
        """J."""
        return self.data_cost_at(X, y, theta) + self.penalty(theta)

    def data_cost_at(self, X: Array, y: Array, theta: Array) -> Any:
        return self.data_cost(self.predict(X, theta), y)

    def data_cost(self, prediction: Array, y: Array) -> Any:
        """J without the penalty: the sum of the losses, scaled. For a stack of predictions, one cost for each."""
        total = self.losses(prediction, y).sum(axis=-1)
        return factor(self.cost_scale, len(y)) * total

    def penalty(self, thetas: Array) -> Any:
        """l2 · Σθⱼ², for one theta or for one per row."""
        if not self.l2:
            return 0.0
        penalised = thetas[..., self.free :]
        return self.l2 * (penalised * penalised).sum(axis=-1)

    def gradient(self, X: Array, error: Array, theta: Array) -> Array:
        """g = scale · Xᵀe + 2·l2·θ. The second part pulls each penalised parameter towards 0."""
        gradient = self.data_gradient(X, error)
        if self.l2:
            gradient[..., self.free :] += self.decay(len(X)) * theta[..., self.free :]
        return gradient

    def data_gradient(self, X: Array, error: Array) -> Array:
        """scale · Xᵀe: each error, weighted by the feature that a parameter multiplies."""
        return factor(self.gradient_scale, len(X)) * error.dot(X)

    def decay(self, n: Any) -> Any:
        """What multiplies θⱼ in the gradient on n rows: 2·l2, where the gradient is the cost's very derivative."""
        return 2 * self.l2 * self.gradient_per_derivative(n)

    def gradient_per_derivative(self, n: Any) -> Any:
        """How many times the cost's derivative the gradient is.

        >>> LeastSquares().gradient_per_derivative(5), LeastSquares(gradient_scale="1/n").gradient_per_derivative(5)
        (1.0, 0.5)
        """
        return factor(self.gradient_scale, n) / (self.loss_slope * factor(self.cost_scale, n))

    def gradient_at(self, X: Array, y: Array, theta: Array) -> Array:
        error = self.predict(X, theta) - y
        return self.gradient(X, error, theta)

    @abstractmethod
    def costs_of_steps(self, X: Array, y: Array, thetas: Array, errors: Array) -> Array:
        """The cost of each of many steps, one per row. It is far faster than `cost_at`, since the errors are known."""

    def data_gradients_of_batches(self, batches: Array, errors: Array, sizes: Array) -> Array:
        """`data_gradient` for many steps at once, each on its own rows. A short batch is padded with rows of zeros."""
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

    model = "linear"
    loss_slope = 2.0

    def predict(self, X: Array, theta: Array) -> Array:
        """ŷ = Xθ"""
        return X @ theta

    def losses(self, prediction: Array, y: Array) -> Array:
        """e², where e = ŷ − y."""
        error = prediction - y
        return error * error

    def costs_of_steps(self, X: Array, y: Array, thetas: Array, errors: Array) -> Array:
        totals = np.einsum("ki,ki->k", errors, errors)  # Σe² is the dot product of a step's errors with themselves
        return factor(self.cost_scale, len(y)) * totals + self.penalty(thetas)


@dataclass(frozen=True)
class Logistic(Objective):
    """Logistic regression, where y is 0 or 1. By default J is the mean log loss, whose derivative is (1/n) Xᵀe.

    >>> X, y, theta = np.ones((2, 1)), np.array([0.0, 1.0]), np.array([0.0])
    >>> round(float(Logistic().cost_at(X, y, theta)), 4)  # ln 2, for guessing a half
    0.6931
    """

    gradient_scale: Scale = "1/n"

    model = "logistic"
    loss_slope = 1.0

    def predict(self, X: Array, theta: Array) -> Array:
        """ŷ = σ(Xθ): the probability that y is 1."""
        return sigmoid(X @ theta)

    def losses(self, prediction: Array, y: Array) -> Array:
        """−ln of the probability that was given to the true class."""
        of_true_class = np.where(y == 1, prediction, 1 - prediction)
        return -np.log(of_true_class)

    def losses_of_scores(self, scores: Array, y: Array) -> Array:
        """The same from z = Xθ. It stays exact where σ(z) has rounded to 0 or 1."""
        against_true_class = np.where(y == 1, -scores, scores)
        return np.logaddexp(0, against_true_class)

    def data_cost_at(self, X: Array, y: Array, theta: Array) -> Any:
        total = self.losses_of_scores(X @ theta, y).sum()
        return factor(self.cost_scale, len(y)) * total

    def costs_of_steps(self, X: Array, y: Array, thetas: Array, errors: Array) -> Array:
        misses = np.abs(errors)  # the probability that was given to the wrong class
        totals = -np.log1p(-misses).sum(axis=1)
        for k in np.flatnonzero(misses.max(axis=1) > NEARLY_CERTAIN):
            totals[k] = self.losses_of_scores(X @ thetas[k], y).sum()
        return factor(self.cost_scale, len(y)) * totals + self.penalty(thetas)


def sigmoid(z: Array) -> Array:
    """σ(z) = 1 / (1 + e⁻ᶻ), which squeezes any number to between 0 and 1."""
    return 1 / (1 + np.exp(-z))


MODELS: dict[Model, type[Objective]] = {"linear": LeastSquares, "logistic": Logistic}

# What a course means when it names one scale. Most give the gradient's, and report the mean loss.
# Those that halve the squared error give the cost's, and the half cancels the 2 in its derivative.
CONVENTIONS: dict[Model, dict[Scale, Objective]] = {
    "linear": {
        "2/n": LeastSquares(cost_scale="1/n", gradient_scale="2/n"),
        "1/n": LeastSquares(cost_scale="1/n", gradient_scale="1/n"),
        "2": LeastSquares(cost_scale="1/n", gradient_scale="2"),
        "1": LeastSquares(cost_scale="1/n", gradient_scale="1"),
        "1/(2n)": LeastSquares(cost_scale="1/(2n)", gradient_scale="1/n"),
        "1/2": LeastSquares(cost_scale="1/2", gradient_scale="1"),
    },
    "logistic": {
        "1/n": Logistic(cost_scale="1/n", gradient_scale="1/n"),
        "1": Logistic(cost_scale="1/n", gradient_scale="1"),
    },
}


def objective_for(convention: object = None, model: object = "linear", l2: float = 0.0) -> Objective:
    """The objective that these options name. With no convention, the gradient is the derivative of the mean loss.

    >>> objective_for("1/(2n)")
    LeastSquares(cost_scale='1/(2n)', gradient_scale='1/n', l2=0.0, free=1)
    """
    conventions = next((CONVENTIONS[name] for name in CONVENTIONS if name == model), None)
    if conventions is None:
        raise InputError(f"model is {model!r}.", "Use 'linear' or 'logistic'. For ridge, give l2 too.")
    for spelling, objective in conventions.items():
        if convention in (None, spelling):
            return replace(objective, l2=l2)
    if model == "logistic":
        raise InputError(f"convention is {convention!r}.", "Leave it out: the log loss has no 2 to cancel.")
    raise InputError(f"convention is {convention!r}.", "Use '2/n', '1/n' or '1/(2n)'.")
