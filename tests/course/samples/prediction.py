"""Shuffled copies for row numbers, a loop over the houses, and a descent of its own."""

import numpy as np


def split(X, y, fraction, rng):
    indices = np.arange(X.shape[0])
    rng.shuffle(indices)
    X, y = X[indices], y[indices]
    k = int(np.ceil(len(X) * fraction))
    return X[k:], X[:k], y[k:], y[:k]


def prepare(X, mean, std):
    return np.insert((X - mean) / (std + 1e-8), 0, 1, axis=1)


def train(X, y, alpha, iterations):
    mu = np.mean(X, axis=0)
    sigma = np.std(X, axis=0)
    A = prepare(X, mu, sigma)
    w = np.zeros(A.shape[1])
    for _ in range(iterations):
        w += 2 * alpha * (y - A.dot(w)).dot(A) / len(A)
    return w, mu, sigma


def predict(X, theta, mean, std):
    return [theta[0] + np.dot((house - mean) / std, theta[1:]) for house in X]


def evaluate(X, y, fraction, alpha, iterations, rng):
    X_tr, X_te, y_tr, y_te = split(X, y, fraction, rng)
    model = train(X_tr, y_tr, alpha, iterations)
    scores = []
    for rows, prices in (X_tr, y_tr), (X_te, y_te):
        scores.append(np.square(prices - predict(rows, *model)).mean())
    return tuple(scores)
