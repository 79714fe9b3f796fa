"""y, pred and theta are flat. Matrices have one row per example. Only X has a first column of ones."""

import numpy as np


def minmax_scale(train, test):
    """Return train and test, less train's column minima, over train's column ranges. A range of 0 counts as 1."""
    # BEGIN SOLUTION: find the minima and ranges, and apply them to both
    low = train.min(axis=0)
    span = train.max(axis=0) - low
    span = np.where(span == 0, 1.0, span)
    return (train - low) / span, (test - low) / span
    # END SOLUTION


def pinball_loss(y, pred, tau):
    """Return the mean pinball loss."""
    # BEGIN SOLUTION: weight each residual by its side
    r = y - pred
    return np.mean(np.where(r >= 0, tau * r, (tau - 1) * r))
    # END SOLUTION


def pinball_gradient(X, y, theta, tau):
    """Return the derivative of pinball_loss(y, X @ theta, tau) by each theta."""
    # BEGIN SOLUTION: find each row's slope, then use the chain rule
    r = y - X @ theta
    slope = np.where(r >= 0, -tau, 1 - tau)
    return X.T @ slope / len(y)
    # END SOLUTION


def clip_gradient(grad, max_norm):
    """Return grad, shrunk to Euclidean length max_norm if it is longer."""
    # BEGIN SOLUTION: keep the direction
    norm = np.linalg.norm(grad)
    if norm > max_norm:
        return grad * max_norm / norm
    return grad
    # END SOLUTION


def fit_quantile(train, y, test, tau, lr, max_norm, steps):
    """Fit as the README says. Return theta, the steps + 1 losses, and the predictions for test."""
    # BEGIN SOLUTION: put the four functions together
    train, test = minmax_scale(train, test)
    X = np.column_stack([np.ones(len(y)), train])
    theta = np.zeros(X.shape[1])
    theta[0] = y.mean()
    history = [pinball_loss(y, X @ theta, tau)]
    for t in range(1, steps + 1):
        grad = clip_gradient(pinball_gradient(X, y, theta, tau), max_norm)
        theta = theta - lr / np.sqrt(t) * grad
        history.append(pinball_loss(y, X @ theta, tau))
    return theta, np.array(history), theta[0] + test @ theta[1:]
    # END SOLUTION


def interval_report(y, lower, upper, alpha):
    """Return the coverage, the mean width and the score of the intervals."""
    # BEGIN SOLUTION: three numbers
    coverage = np.mean((lower <= y) & (y <= upper))
    width = np.mean(upper - lower)
    score = pinball_loss(y, lower, alpha / 2) + pinball_loss(y, upper, 1 - alpha / 2)
    return coverage, width, score
    # END SOLUTION
