"""The formula multiplied out, and each nudge made in place and undone."""

import numpy as np

gradient_formula = "(2/n)·(XᵀXθ − Xᵀy)"


def cost(X, y, theta):
    return np.linalg.norm(y - X.dot(theta)) ** 2 / y.size


def finite_differences(X, y, theta, h):
    before = cost(X, y, theta)
    slopes = []
    for j in range(theta.size):
        theta[j] += h
        slopes.append((cost(X, y, theta) - before) / h)
        theta[j] -= h
    return slopes


def largest_gap(X, y, theta, claimed, h):
    return max(abs(a - b) for a, b in zip(finite_differences(X, y, theta, h), claimed))
