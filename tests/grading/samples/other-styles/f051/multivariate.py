from itertools import islice
import numpy as np

def standardize(X):
    stats = ((c.mean(), c.std()) for c in X)
    mu, sd = map(np.array, zip(*stats))
    return np.vstack([(row - mu) / sd for row in X]), mu, sd

def add_bias(X):
    return np.array([(1, *row) for row in X], dtype=float)

def predict(X, theta):
    return np.fromiter((row @ theta for row in X), dtype=float)

def cost(X, y, theta):
    return sum((p - t) ** 2 for p, t in zip(predict(X, theta), y)) / len(y)

def gradient(X, y, theta):
    pulls = (2 * (p - t) * np.ones(len(row)) for row, p, t in zip(X, predict(X, theta), y))
    return sum(pulls) / len(X)

def _walk(X, y, w, rate):
    """Endless stream of (new weights, cost of the old ones)."""
    while True:
        before = cost(X, y, w)
        w = w - rate * gradient(X, y, w)
        yield w, before

def gradient_descent(X, y, theta, alpha, iterations):
    last, seen = theta.astype(float), []
    for last, c in islice(_walk(X, y, last, alpha), iterations):
        seen.append(c)
    return last, seen

def r2_score(y, y_pred):
    bar = np.mean(y)
    return 1 - sum((a - b) ** 2 for a, b in zip(y, y_pred)) / sum((a - bar) ** 2 for a in y)

def fit_and_evaluate(X, y, alpha, iterations):
    scaled, *_ = standardize(X)
    full = add_bias(scaled)
    w, _ = gradient_descent(full, y, np.zeros(full.shape[1]), alpha, iterations)
    return w, cost(full, y, w), r2_score(y, predict(full, w))
