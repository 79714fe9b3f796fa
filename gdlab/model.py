"""Linear regression in a few definitions.

X has one row per example and a first column of ones, so theta[0] is the bias. y and theta are flat.
"""

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# What multiplies Xᵀe in a step. Only 2/n is the derivative of the cost below. The others, all
# common in courses and scripts, point the same way and so amount to another learning rate.
Convention = Literal["2/n", "1/n", "2", "1"]


def gradient_scale(convention: Convention, n: int) -> float:
    return {"2/n": 2 / n, "1/n": 1 / n, "2": 2.0, "1": 1.0}[convention]


def standardize(X: Array) -> tuple[Array, Array, Array]:
    """Give each column mean 0 and deviation 1. The deviation divides by n, not n − 1.

    >>> standardize(np.array([[10.0], [30.0]]))[0].ravel()
    array([-1.,  1.])
    """
    mean, std = X.mean(axis=0), X.std(axis=0)
    return (X - mean) / std, mean, std


def add_bias(X: Array) -> Array:
    """Put a column of ones first. Column-major order makes both Xθ and Xᵀe read memory in sequence."""
    design = np.ones((len(X), X.shape[1] + 1), order="F")
    design[:, 1:] = X
    return design


def predict(X: Array, theta: Array) -> Array:
    """ŷ = Xθ"""
    return X @ theta


def cost(X: Array, y: Array, theta: Array) -> float:
    """J = (1/n) Σ error², with no factor of ½.

    >>> float(cost(np.array([[1.0], [1.0]]), np.array([0.0, 4.0]), np.array([1.0])))
    5.0
    """
    error = predict(X, theta) - y
    return error @ error / len(y)


def gradient(X: Array, y: Array, theta: Array, convention: Convention = "2/n") -> Array:
    """∇J = (2/n) Xᵀ(Xθ − y): each error, weighted by the feature that its parameter multiplies."""
    error = predict(X, theta) - y
    return gradient_scale(convention, len(y)) * (X.T @ error)


def r2_score(y: Array, prediction: Array) -> float:
    """R² = 1 − SS_res / SS_tot: 1 for a perfect fit, 0 for always guessing the mean."""
    ss_res = np.sum((y - prediction) ** 2)
    ss_tot = np.sum((y - y.mean()) ** 2)
    return float(1 - ss_res / ss_tot) if ss_tot else float("nan")


def unscale(theta: Array, mean: Array, std: Array) -> Array:
    """The same model in the data's own units. Takes one theta, or one per row.

    >>> unscale(np.array([5.0, 20.0]), mean=np.array([1.0]), std=np.array([10.0]))
    array([3., 2.])
    """
    slopes = theta[..., 1:] / std
    intercept = theta[..., :1] - (slopes @ mean)[..., None]
    return np.concatenate([intercept, slopes], axis=-1)
