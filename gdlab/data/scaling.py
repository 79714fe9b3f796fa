"""Prepare the features for descent, and turn what it finds back into the data's own units."""

import numpy as np

from gdlab.core.objective import Array


def standardize(X: Array) -> tuple[Array, Array, Array]:
    """Give each column mean 0 and deviation 1. The deviation divides by n, not n − 1.

    >>> standardize(np.array([[10.0], [30.0]]))[0].ravel()
    array([-1.,  1.])
    """
    mean = X.mean(axis=0)
    std = X.std(axis=0)
    return (X - mean) / std, mean, std


def add_bias(X: Array) -> Array:
    """Put a column of ones first. Column-major order makes both Xθ and Xᵀe read memory in sequence."""
    n, d = X.shape
    design = np.ones((n, d + 1), order="F")
    design[:, 1:] = X
    return design


def unscale(theta: Array, mean: Array, std: Array) -> Array:
    """The same model in the data's own units. Takes one theta, or one per row.

    >>> unscale(np.array([5.0, 20.0]), mean=np.array([1.0]), std=np.array([10.0]))
    array([3., 2.])
    """
    slopes = theta[..., 1:] / std
    intercept = theta[..., 0] - slopes @ mean
    return np.concatenate([intercept[..., None], slopes], axis=-1)
