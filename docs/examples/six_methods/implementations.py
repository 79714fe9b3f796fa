"""y is flat, and tx has a row for each y. Each function returns the last w, and the loss at that w with no penalty."""

import numpy as np


def half_mse(y, tx, w):
    return np.mean((y - tx @ w) ** 2) / 2


def log_loss(y, tx, w):
    scores = tx @ w
    return np.mean(np.logaddexp(0, scores) - y * scores)


def mean_squared_error_gd(y, tx, initial_w, max_iters, gamma):
    """Take max_iters steps of gradient descent on half_mse."""
    # TODO: step on all the rows
    raise NotImplementedError


def mean_squared_error_sgd(y, tx, initial_w, max_iters, gamma):
    """Take max_iters steps, each on one random row. The loss is on all the rows."""
    # TODO: draw a row, and step on it
    raise NotImplementedError


def least_squares(y, tx):
    """Solve the normal equations."""
    # TODO: set the gradient to zero
    raise NotImplementedError


def ridge_regression(y, tx, lambda_):
    """Minimise half_mse plus lambda_ times the sum of the squares of w."""
    # TODO: add the penalty to the normal equations
    raise NotImplementedError


def logistic_regression(y, tx, initial_w, max_iters, gamma):
    """Take max_iters steps of gradient descent on log_loss. Each y is 0 or 1."""
    # TODO: put the scores through the sigmoid
    raise NotImplementedError


def reg_logistic_regression(y, tx, lambda_, initial_w, max_iters, gamma):
    """The same, on log_loss plus lambda_ times the sum of the squares of w."""
    # TODO: add the penalty's gradient
    raise NotImplementedError
