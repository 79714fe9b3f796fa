"""y, pred and theta are flat. Matrices have one row per example. Only X has a first column of ones."""

import numpy as np


def minmax_scale(train, test):
    """Return train and test, less train's column minima, over train's column ranges. A range of 0 counts as 1."""
    # TODO: find the minima and ranges, and apply them to both
    raise NotImplementedError


def pinball_loss(y, pred, tau):
    """Return the mean pinball loss."""
    # TODO: weight each residual by its side
    raise NotImplementedError


def pinball_gradient(X, y, theta, tau):
    """Return the derivative of pinball_loss(y, X @ theta, tau) by each theta."""
    # TODO: find each row's slope, then use the chain rule
    raise NotImplementedError


def clip_gradient(grad, max_norm):
    """Return grad, shrunk to Euclidean length max_norm if it is longer."""
    # TODO: keep the direction
    raise NotImplementedError


def fit_quantile(train, y, test, tau, lr, max_norm, steps):
    """Fit as the README says. Return theta, the steps + 1 losses, and the predictions for test."""
    # TODO: put the four functions together
    raise NotImplementedError


def interval_report(y, lower, upper, alpha):
    """Return the coverage, the mean width and the score of the intervals."""
    # TODO: three numbers
    raise NotImplementedError
