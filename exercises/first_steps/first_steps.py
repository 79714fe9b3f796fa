"""Fit a line to three houses.

X has one row per house: a 1, and then its features, such as size. y and theta are flat arrays.
Your functions must work for any number of rows and columns, and leave their arguments unchanged.
"""

import numpy as np


def predict(X, theta):
    """Return one prediction per row. This one is written for you."""
    return X @ theta


def cost(X, y, theta):
    """Return the mean squared error, J = (1/n) Σ error², as one number."""
    # TODO: find each row's error, square it, and take the mean
    raise NotImplementedError


def update(X, y, theta, alpha):
    """Return a new theta, one step downhill: θ − α·g, where g = (2/n) Xᵀe."""
    # TODO: find the errors, then the gradient, then step against it
    raise NotImplementedError


def r2_score(y, y_pred):
    """Return R² = 1 − SS_res / SS_tot, for the true values y and the predictions y_pred."""
    # TODO: compare the squared errors with those of always guessing y's mean
    raise NotImplementedError


if __name__ == "__main__":
    X = np.array([[1, 1], [1, 2], [1, 3]])
    y = np.array([300, 550, 760])
    theta = np.array([0.0, 1.0])

    print(f"Cost at the start: {cost(X, y, theta):.2f}")
    for _ in range(10):
        theta = update(X, y, theta, alpha=0.01)
    print(f"Cost after 10 steps: {cost(X, y, theta):.2f}")
    print(f"price = {theta[0]:.2f} + {theta[1]:.2f} * size")
    print(f"R2: {r2_score(y, predict(X, theta)):.4f}")
