"""Predict house prices from size and bedrooms.

X has one row per house. y and theta are flat. Any of them may hold integers.
No function may change the arrays that it is given.
"""

import numpy as np


def standardize(X):
    """Return X_scaled, mean, std. Each column of X_scaled has mean 0 and deviation 1 (dividing by n)."""
    # BEGIN SOLUTION: find each column's mean and deviation, and scale it by them
    mean, std = X.mean(axis=0), X.std(axis=0)
    return (X - mean) / std, mean, std
    # END SOLUTION


def add_bias(X):
    """Return X with a new first column of ones."""
    # BEGIN SOLUTION: put a column of ones before the others
    return np.column_stack([np.ones(len(X)), X])
    # END SOLUTION


def predict(X, theta):
    """Return a flat array with one prediction per row. X already has its column of ones."""
    # BEGIN SOLUTION: weight each column by its theta, and add up along each row
    return X @ theta
    # END SOLUTION


def cost(X, y, theta):
    """Return the mean squared error, J = (1/n) Σ error²."""
    # BEGIN SOLUTION: square the errors and average them
    error = predict(X, theta) - y
    return np.mean(error**2)
    # END SOLUTION


def gradient(X, y, theta):
    """Return the derivative of the cost by each theta, as a flat array."""
    # BEGIN SOLUTION: turn the gradient's formula into NumPy
    error = predict(X, theta) - y
    return 2 / len(y) * X.T @ error
    # END SOLUTION


def gradient_descent(X, y, theta, alpha, iterations):
    """Return theta after `iterations` updates, and a list of the cost before each update."""
    # BEGIN SOLUTION: repeat: record the cost, then step against the gradient
    cost_history = []
    for _ in range(iterations):
        cost_history.append(cost(X, y, theta))
        theta = theta - alpha * gradient(X, y, theta)
    return theta, cost_history
    # END SOLUTION


def r2_score(y, y_pred):
    """Return R² = 1 − SS_res / SS_tot."""
    # BEGIN SOLUTION: compare the squared errors with those of always guessing y's mean
    ss_res = np.sum((y - y_pred) ** 2)
    ss_tot = np.sum((y - np.mean(y)) ** 2)
    return 1 - ss_res / ss_tot
    # END SOLUTION


def fit_and_evaluate(X, y, alpha, iterations):
    """Return theta, mse, r2, from the raw X and a start of zeros. theta is for the scaled features."""
    # BEGIN SOLUTION: scale, add the bias, descend, and score the result
    design = add_bias(standardize(X)[0])
    theta, history = gradient_descent(design, y, np.zeros(design.shape[1]), alpha, iterations)
    return theta, cost(design, y, theta), r2_score(y, predict(design, theta))
    # END SOLUTION


def plot_cost(cost_history):
    """Optional: plot the cost against the iteration, with axes labelled "Iterations" and "Cost"."""
    import matplotlib.pyplot as plt

    # BEGIN SOLUTION: draw the curve and label both axes
    plt.plot(cost_history)
    plt.xlabel("Iterations")
    plt.ylabel("Cost")
    plt.show()
    # END SOLUTION


if __name__ == "__main__":
    X = np.array([[1000, 2], [1500, 3], [1800, 3], [2400, 4], [3000, 4]])
    y = np.array([200, 300, 350, 450, 500])
    theta, mse, r2 = fit_and_evaluate(X, y, alpha=0.1, iterations=1000)
    print("Theta Values:", theta)
    print("MSE:", mse)
    print("R2:", r2)
