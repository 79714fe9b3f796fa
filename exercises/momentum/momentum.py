"""Two update rules that remember earlier gradients.

X is (n, d), with its column of ones. y and theta are flat, and g is the gradient at theta.
Your functions must work for any n and d, and leave their arguments unchanged.
"""

import numpy as np

BETA1 = 0.9  # what Adam keeps of its average of the gradients
BETA2 = 0.999  # and of its average of their squares
EPSILON = 1e-8  # saves it from dividing by zero


def cost(X, y, theta):
    """Return the mean squared error. This one is written for you."""
    return np.mean((X @ theta - y) ** 2)


def gradient(X, y, theta):
    """Return (2/n) Xᵀe. So is this one."""
    return 2 / len(y) * X.T @ (X @ theta - y)


def momentum_step(theta, velocity, g, alpha, beta):
    """Return the new theta, velocity: v ← β·v + g, then θ ← θ − α·v."""
    # TODO: update the velocity first, and step with the new one
    raise NotImplementedError


def momentum_descent(X, y, theta, alpha, beta, iterations):
    """Return theta after `iterations` updates with momentum, and a list of the cost before each update."""
    # TODO: start the velocity at zeros, and carry it from each step to the next
    raise NotImplementedError


def adam_step(theta, average, squares, g, alpha, t):
    """Make Adam's update number t, counting from 1. Return the new theta, average, squares.

    average and squares are the lesson's m and s. Return them as they are before the correction.
    """
    # TODO: update both averages, correct them under new names, and step
    raise NotImplementedError


def adam_descent(X, y, theta, alpha, iterations):
    """Return theta after `iterations` updates with Adam, and a list of the cost before each update."""
    # TODO: start both averages at zeros, and count the updates from 1
    raise NotImplementedError


if __name__ == "__main__":
    features = np.array([[1000, 2], [1500, 3], [1800, 3], [2400, 4], [3000, 4]])
    y = np.array([200, 300, 350, 450, 500])
    X = np.column_stack([np.ones(len(y)), (features - features.mean(axis=0)) / features.std(axis=0)])

    def report(name, theta, costs):
        too_high = np.flatnonzero(np.array(costs) > 60.7)
        settled = f"stays below 60.7 from step {too_high[-1] + 1}" if costs[-1] <= 60.7 else "still above 60.7"
        print(f"{name}: cost {cost(X, y, theta):.2f}, {settled}")

    for beta in (0, 0.5, 0.8, 0.9, 0.99):
        report(f"Momentum, beta {beta}", *momentum_descent(X, y, np.zeros(3), 0.1, beta, 1000))
    for alpha in (0.1, 10):
        report(f"Adam, alpha {alpha}", *adam_descent(X, y, np.zeros(3), alpha, 1000))
