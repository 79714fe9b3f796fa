"""Gradient descent: predict, measure the error, find the slope, step downhill. Repeat.

Each loop fills a block of blank log records. `out=` makes NumPy put a result straight into its
record, so keeping every number costs no more than computing it.
"""

from collections.abc import Iterator

import numpy as np

from gdlab.core.objective import Array, Scale, factor


def descend(X: Array, y: Array, theta: Array, alpha: float, convention: Scale, steps: Array) -> None:
    """Take one step per record, on all the rows."""
    # NumPy multiplies two arrays faster than a number and an array.
    scale, rate = np.full_like(theta, factor(convention, len(y))), np.full_like(theta, alpha)

    records = zip(steps["prediction"], steps["error"], steps["gradient"], steps["next_theta"])
    for prediction, error, gradient, next_theta in records:
        X.dot(theta, out=prediction)  #                                  ŷ = Xθ
        np.subtract(prediction, y, out=error)  #                         e = ŷ − y
        np.multiply(scale, error.dot(X), out=gradient)  #                g = (2/n) Xᵀe
        theta = np.subtract(theta, rate * gradient, out=next_theta)  #   θ ← θ − α·g

    # The cost only watches; no update depends on it. So it can wait, and be done for all steps at once.
    steps["cost"] = np.einsum("ki,ki->k", steps["error"], steps["error"]) / len(y)


def descend_in_batches(
    X: Array, y: Array, theta: Array, alpha: float, convention: Scale, steps: Array, batches: Iterator[Array]
) -> None:
    """Take one step per record, each on a few rows only: a cheap, noisy guess at the gradient."""
    for step, rows in zip(steps, batches):
        prediction = X[rows] @ theta
        error = prediction - y[rows]
        gradient = factor(convention, len(rows)) * (error @ X[rows])
        theta = theta - alpha * gradient

        step["batch"][: len(rows)], step["batch"][len(rows) :] = rows, -1
        step["prediction"][: len(rows)], step["error"][: len(rows)] = prediction, error
        step["gradient"], step["next_theta"] = gradient, theta


def shuffled_batches(n: int, size: int, rng: np.random.Generator) -> Iterator[Array]:
    """Deal out the rows, `size` at a time. One pass is an epoch, and its last batch may be short."""
    while True:
        order = rng.permutation(n)
        for first in range(0, n, size):
            yield order[first : first + size]
