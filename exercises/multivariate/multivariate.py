"""Predict house prices from size and bedrooms.

X has one row per house. y and theta are flat. Any of them may hold integers.
No function may change the arrays that it is given.
"""

import numpy as np


def standardize(X):
    """Return X_scaled, mean, std. Each column of X_scaled has mean 0 and deviation 1 (dividing by n)."""
    # TODO: find each column's mean and deviation, and scale it by them
    raise NotImplementedError


def add_bias(X):
    """Return X with a new first column of ones."""
    # TODO: put a column of ones before the others
    raise NotImplementedError


def predict(X, theta):
    """Return a flat array with one prediction per row. X already has its column of ones."""
    # TODO: weight each column by its theta, and add up along each row
    raise NotImplementedError


def cost(X, y, theta):
    """Return the mean squared error, J = (1/n) Σ error²."""
    # TODO: square the errors and average them
    raise NotImplementedError


def gradient(X, y, theta):
    """Return the derivative of the cost by each theta, as a flat array."""
    # TODO: turn the gradient's formula into NumPy
    raise NotImplementedError


def gradient_descent(X, y, theta, alpha, iterations):
    """Return theta after `iterations` updates, and a list of the cost before each update."""
    # TODO: repeat: record the cost, then step against the gradient
    raise NotImplementedError


def r2_score(y, y_pred):
    """Return R² = 1 − SS_res / SS_tot."""
    # TODO: compare the squared errors with those of always guessing y's mean
    raise NotImplementedError


def fit_and_evaluate(X, y, alpha, iterations):
    """Return theta, mse, r2, from the raw X and a start of zeros. theta is for the scaled features."""
    # TODO: scale, add the bias, descend, and score the result
    raise NotImplementedError


def plot_cost(cost_history):
    """Optional: plot the cost against the iteration, with axes labelled "Iterations" and "Cost"."""
    import matplotlib.pyplot as plt

    # TODO: draw the curve and label both axes
    raise NotImplementedError


if __name__ == "__main__":
    X = np.array([[1000, 2], [1500, 3], [1800, 3], [2400, 4], [3000, 4]])
    y = np.array([200, 300, 350, 450, 500])
    theta, mse, r2 = fit_and_evaluate(X, y, alpha=0.1, iterations=1000)
    print("Theta Values:", theta)
    print("MSE:", mse)
    print("R2:", r2)
