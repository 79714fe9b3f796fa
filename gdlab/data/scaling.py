"""Prepare the features for descent, and turn what it finds back into the data's own units."""

import numpy as np

from gdlab.core.objective import Array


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


def unscale(theta: Array, mean: Array, std: Array) -> Array:
    """The same model in the data's own units. Takes one theta, or one per row.

    >>> unscale(np.array([5.0, 20.0]), mean=np.array([1.0]), std=np.array([10.0]))
    array([3., 2.])
    """
    slopes = theta[..., 1:] / std
    intercept = theta[..., :1] - (slopes @ mean)[..., None]
    return np.concatenate([intercept, slopes], axis=-1)
