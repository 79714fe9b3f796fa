"""Singular values for eigenvalues, a mask for a loop, and a while for a for."""

import numpy as np


def stability_limit(X):
    return len(X) / np.linalg.svd(X, compute_uv=False)[0] ** 2


def healthy_steps(cost_history):
    bad = np.flatnonzero(~(cost_history <= cost_history[0]))
    return bad[0] if bad.size else cost_history.size


def descend_until_flat(X, y, theta, alpha, tolerance, iterations):
    error = X @ theta - y
    costs, drop = [error @ error / len(y)], np.inf
    while abs(drop) >= tolerance and len(costs) <= iterations:
        theta = theta - 2 * alpha * (error @ X) / len(y)
        error = X @ theta - y
        costs.append(error @ error / len(y))
        drop = costs[-2] - costs[-1]
    return theta, np.array(costs)
