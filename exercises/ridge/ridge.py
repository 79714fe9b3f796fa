"""Fit a curve too well, then hold it back with a penalty.

X is (n, d), and already has its column of ones. y and theta are flat. theta[0], the bias, has no penalty.
Your functions must work for any n and d, and leave their arguments unchanged.
"""

import numpy as np


def mse(X, y, theta):
    """Return the mean squared error, with no penalty. This one is written for you."""
    return np.mean((X @ theta - y) ** 2)


def powers(x, degree):
    """Return a matrix whose columns are x, x², … up to x to the power `degree`. x is flat. Add no ones."""
    # TODO: make one column for each power, and put them side by side
    raise NotImplementedError


def cost(X, y, theta, l2):
    """Return J = (1/n) Σ error² + l2 · Σ θⱼ², where j starts at 1."""
    # TODO: add the penalty on the weights to the mean squared error
    raise NotImplementedError


def gradient(X, y, theta, l2):
    """Return the derivative of J by each theta, as a flat array."""
    # TODO: begin with the usual gradient, and add the penalty's slope to every entry but the first
    raise NotImplementedError


def gradient_descent(X, y, theta, l2, alpha, iterations):
    """Return theta after `iterations` updates, and a list of J, penalty included, before each update."""
    # TODO: the loop that you know, with l2 passed on
    raise NotImplementedError


def solve(X, y, l2):
    """Return the theta with the lowest J, with no descent: the solution of (XᵀX + n·l2·D) θ = Xᵀy."""
    # TODO: build D, then both sides, and hand them to np.linalg.solve
    raise NotImplementedError


def choose_l2(X, y, X_held, y_held, choices):
    """Solve on X and y with each l2 in `choices`. Return best_l2, errors.

    errors is a list of each choice's plain MSE on the held-out rows. best_l2 is the choice with the lowest.
    """
    # TODO: for each choice, learn from the training rows and score on the held-out rows
    raise NotImplementedError


if __name__ == "__main__":
    km, y = np.loadtxt("road.csv", delimiter=",", skiprows=1, unpack=True)
    km_held, y_held = np.loadtxt("held_out.csv", delimiter=",", skiprows=1, unpack=True)

    def prepare(x, degree):
        """Take the powers of x, scale them as the training rows' powers are scaled, and add the ones."""
        training = np.array(powers(km, degree))
        scaled = (powers(x, degree) - training.mean(axis=0)) / training.std(axis=0)
        return np.column_stack([np.ones(len(x)), scaled])

    for degree, l2 in [(1, 0), (2, 0), (6, 0), (6, 0.001), (6, 0.01), (6, 0.1), (6, 1)]:
        X, X_held = prepare(km, degree), prepare(km_held, degree)
        theta = solve(X, y, l2)
        print(f"Degree {degree}, l2 {l2}: training MSE {mse(X, y, theta):.1f},", end=" ")
        print(f"held-out MSE {mse(X_held, y_held, theta):.1f}")

    best_l2, errors = choose_l2(X, y, X_held, y_held, np.array([0, 0.001, 0.01, 0.1, 1]))
    theta, costs = gradient_descent(X, y, np.zeros(7), best_l2, alpha=0.1, iterations=500)
    print(f"The best l2 is {best_l2}. Descent takes J from {costs[0]:.1f} to {cost(X, y, theta, best_l2):.1f}")
