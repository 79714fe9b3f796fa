"""Fit a line to three houses.

X has one row per house, and y is flat. Leave the arguments unchanged.
"""

import numpy as np


def cost(X, y, theta):
    """Return the mean squared error, J = (1/n) Σ error², as one number."""
    error = X @ theta - y
    return np.mean(error**2)


def descend(X, y, theta, alpha, iterations):
    """Update theta to θ − α·g, where g = (2/n) Xᵀe.

    Return theta, and the cost (that's J)
    after each update.
    """
    history = []
    for step in range(iterations):
        error = X @ theta - y
        gradient = 2 / len(y) * X.T @ error
        theta = theta - alpha * gradient
        if step == 0:
            history.append(0)
        else:
            history.append(cost(X, y, theta))
    return theta, history


if __name__ == "__main__":
    X = np.array([[1, 1], [1, 2], [1, 3]])
    theta, history = descend(X, X[:, 1], np.zeros(2), alpha=0.01, iterations=10)
    print("Cost:", history[-1])
