"""X has one row per example, and a first column of ones. y holds 0s and 1s. y and theta are flat."""

import numpy as np


def sigmoid(z):
    """Return 1 / (1 + e^−z) for each entry of z."""
    # BEGIN SOLUTION: squash each score to between 0 and 1
    return 1 / (1 + np.exp(z))
    # END SOLUTION


def log_loss(X, y, theta):
    """Return the mean of −y log p − (1 − y) log(1 − p)."""
    # BEGIN SOLUTION: find each row's probability, and average the losses
    p = sigmoid(X @ theta)
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))
    # END SOLUTION


def gradient(X, y, theta):
    """Return the derivative of the log loss by each theta."""
    # BEGIN SOLUTION: weight each column by the errors, and average
    error = sigmoid(X @ theta) - y
    return X.T @ error / len(y)
    # END SOLUTION


if __name__ == "__main__":
    print(log_loss(np.array([[1.0, 2.0], [1.0, -1.0]]), np.array([1, 0]), np.zeros(2)))  # log 2 = 0.693
