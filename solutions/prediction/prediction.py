"""Price houses that the model has never seen, and measure how well it does.

In your functions X is raw: one row per house, unscaled, with no column of ones. y and theta are flat.
Any array may hold integers. No function may change the arrays that it is given.
"""

import math

import numpy as np


def gradient_descent(design, y, alpha, iterations):
    """Return theta after `iterations` updates from zeros, on a prepared matrix. This one is written for you."""
    theta = np.zeros(design.shape[1])
    for _ in range(iterations):
        error = design @ theta - y
        theta = theta - alpha * 2 / len(y) * design.T @ error
    return theta


def split(X, y, fraction, rng):
    """Return X_train, X_test, y_train, y_test.

    Call rng.permutation(n) once. Its first fraction·n rows, rounded up, are for testing, and the rest for training.
    Both parts keep that shuffled order.
    """
    # BEGIN SOLUTION: shuffle the row numbers, cut them in two, and pick the same rows of X and y
    order = rng.permutation(len(y))
    count = math.ceil(fraction * len(y))
    test_rows, train_rows = order[:count], order[count:]
    return X[train_rows], X[test_rows], y[train_rows], y[test_rows]
    # END SOLUTION


def prepare(X, mean, std):
    """Return X scaled by the given mean and std, with a new first column of ones."""
    # BEGIN SOLUTION: scale with the numbers that you are given, then add the ones
    scaled = (X - mean) / std
    return np.column_stack([np.ones(len(X)), scaled])
    # END SOLUTION


def train(X, y, alpha, iterations):
    """Learn from all these rows. Return theta, mean, std: everything that a prediction needs."""
    # BEGIN SOLUTION: find each column's mean and deviation, prepare X, and descend
    mean, std = X.mean(axis=0), X.std(axis=0)
    theta = gradient_descent(prepare(X, mean, std), y, alpha, iterations)
    return theta, mean, std
    # END SOLUTION


def predict(X, theta, mean, std):
    """Return a flat array with one price for each row of the raw X. There may be just one row."""
    # BEGIN SOLUTION: treat the rows as the training rows were treated, then apply theta
    return prepare(X, mean, std) @ theta
    # END SOLUTION


def evaluate(X, y, fraction, alpha, iterations, rng):
    """Split once, and learn from the training rows alone. Return train_mse, test_mse."""
    # BEGIN SOLUTION: split, train on one part, and score that one model on both
    X_train, X_test, y_train, y_test = split(X, y, fraction, rng)
    theta, mean, std = train(X_train, y_train, alpha, iterations)
    train_error = predict(X_train, theta, mean, std) - y_train
    test_error = predict(X_test, theta, mean, std) - y_test
    return np.mean(train_error**2), np.mean(test_error**2)
    # END SOLUTION


if __name__ == "__main__":
    houses = np.loadtxt("houses.csv", delimiter=",", skiprows=1)
    X, y = houses[:, :2], houses[:, 2]

    for seed in (0, 1, 2):
        train_mse, test_mse = evaluate(X, y, 0.25, alpha=0.1, iterations=200, rng=np.random.default_rng(seed))
        print(f"Seed {seed}: training MSE {train_mse:.2f}, test MSE {test_mse:.2f}")

    X_train, X_test, y_train, y_test = split(X, y, 0.25, np.random.default_rng(0))
    theta, mean, std = train(X_train, y_train, alpha=0.1, iterations=200)
    for_sale = np.loadtxt("for_sale.csv", delimiter=",", skiprows=1)
    for (size, age), price in zip(for_sale, predict(for_sale, theta, mean, std)):
        print(f"Size {size:.0f}, age {age:.0f}: price {price:.2f}")
