"""np.vander, a copy of theta with its bias zeroed, an inverse, and a running best."""

import numpy as np


def powers(x, degree):
    return np.vander(x, degree + 1, increasing=True)[:, 1:]


def cost(X, y, theta, l2):
    m = len(y)
    residuals = y - X.dot(theta)
    w = theta[1:]
    return residuals.dot(residuals) / m + l2 * w.dot(w)


def gradient(X, y, theta, l2):
    weights = theta.copy()
    weights[0] = 0
    return 2 * (X.T.dot(X.dot(theta) - y) / len(y) + l2 * weights)


def gradient_descent(X, y, theta, l2, alpha, iterations):
    history = np.zeros(iterations)
    for i in range(iterations):
        history[i] = cost(X, y, theta, l2)
        step = alpha * gradient(X, y, theta, l2)
        theta = theta - step
    return theta, history


def solve(X, y, l2):
    n, d = X.shape
    D = np.diag([0] + [1] * (d - 1))
    return np.linalg.inv(X.T @ X / n + l2 * D) @ X.T @ y / n


def choose_l2(X, y, X_held, y_held, choices):
    best, scores = None, []
    for candidate in choices:
        score = cost(X_held, y_held, solve(X, y, candidate), 0)
        if not scores or score < min(scores):
            best = candidate
        scores.append(score)
    return best, scores
