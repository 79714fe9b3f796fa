"""y is flat, and tx has a row for each y. Each function returns the last w, and the loss at that w with no penalty."""

import numpy as np


def half_mse(y, tx, w):
    return np.mean((y - tx @ w) ** 2) / 2


def log_loss(y, tx, w):
    scores = tx @ w
    return np.mean(np.logaddexp(0, scores) - y * scores)


def mean_squared_error_gd(y, tx, initial_w, max_iters, gamma):
    """Take max_iters steps of gradient descent on half_mse."""
    # BEGIN SOLUTION: step on all the rows
    w = initial_w
    for _ in range(max_iters):
        w = w - gamma * tx.T @ (tx @ w - y) / len(y)
    return w, half_mse(y, tx, w)
    # END SOLUTION


def mean_squared_error_sgd(y, tx, initial_w, max_iters, gamma):
    """Take max_iters steps, each on one random row. The loss is on all the rows."""
    # BEGIN SOLUTION: draw a row, and step on it
    w = initial_w
    for _ in range(max_iters):
        row = np.random.randint(len(y))
        w = w - gamma * (tx[row] @ w - y[row]) * tx[row]
    return w, half_mse(y, tx, w)
    # END SOLUTION


def least_squares(y, tx):
    """Solve the normal equations."""
    # BEGIN SOLUTION: set the gradient to zero
    w = np.linalg.solve(tx.T @ tx, tx.T @ y)
    return w, half_mse(y, tx, w)
    # END SOLUTION


def ridge_regression(y, tx, lambda_):
    """Minimise half_mse plus lambda_ times the sum of the squares of w."""
    # BEGIN SOLUTION: add the penalty to the normal equations
    rows, columns = tx.shape
    w = np.linalg.solve(tx.T @ tx + 2 * rows * lambda_ * np.eye(columns), tx.T @ y)
    return w, half_mse(y, tx, w)
    # END SOLUTION


def logistic_regression(y, tx, initial_w, max_iters, gamma):
    """Take max_iters steps of gradient descent on log_loss. Each y is 0 or 1."""
    # BEGIN SOLUTION: put the scores through the sigmoid
    w = initial_w
    for _ in range(max_iters):
        w = w - gamma * tx.T @ (1 / (1 + np.exp(-tx @ w)) - y) / len(y)
    return w, log_loss(y, tx, w)
    # END SOLUTION


def reg_logistic_regression(y, tx, lambda_, initial_w, max_iters, gamma):
    """The same, on log_loss plus lambda_ times the sum of the squares of w."""
    # BEGIN SOLUTION: add the penalty's gradient
    w = initial_w
    for _ in range(max_iters):
        gradient = tx.T @ (1 / (1 + np.exp(-tx @ w)) - y) / len(y)
        w = w - gamma * (gradient + 2 * lambda_ * w)
    return w, log_loss(y, tx, w)
    # END SOLUTION
