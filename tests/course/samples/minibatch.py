"""rng.shuffle for rng.permutation, and shuffled copies of the data for row numbers."""

import numpy as np


def batch_gradient(X, y, theta, rows):
    return np.mean([2 * (X[i] @ theta - y[i]) * X[i] for i in rows], axis=0)


def stochastic_epoch(X, y, theta, alpha, rng):
    order = list(range(len(X)))
    rng.shuffle(order)
    theta = theta.copy()
    for i in order:
        theta -= alpha * 2 * (X[i] @ theta - y[i]) * X[i]
    return theta


def minibatch_epoch(X, y, theta, alpha, batch_size, rng):
    indices = np.arange(len(X))
    rng.shuffle(indices)
    X, y = X[indices], y[indices]
    while len(y) > 0:
        X_batch, y_batch = X[:batch_size], y[:batch_size]
        theta = theta - alpha * 2 * X_batch.T @ (X_batch @ theta - y_batch) / len(y_batch)
        X, y = X[batch_size:], y[batch_size:]
    return theta


def train(X, y, theta, alpha, batch_size, epochs, rng):
    costs = np.empty(epochs)
    for epoch in range(epochs):
        theta = minibatch_epoch(X, y, theta, alpha, batch_size, rng)
        costs[epoch] = np.square(X @ theta - y).mean()
    return theta, costs
