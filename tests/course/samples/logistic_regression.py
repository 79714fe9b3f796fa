"""A sigmoid from tanh, an epsilon in the logarithms, and loops over the rows."""

import numpy as np


def sigmoid(z):
    return (1 + np.tanh(z / 2)) / 2


def probability(X, theta):
    return sigmoid(np.dot(X, theta))


def log_loss(X, y, theta):
    h = probability(X, theta)
    return (-y.dot(np.log(h + 1e-9)) - (1 - y).dot(np.log(1 - h + 1e-9))) / len(y)


def gradient(X, y, theta):
    total = np.zeros(len(theta))
    for row, label in zip(X, y):
        total += (sigmoid(row @ theta) - label) * row
    return total / len(X)


def gradient_descent(X, y, theta, alpha, iterations):
    w = np.array(theta, dtype=float)
    losses = []
    for _ in range(iterations):
        losses += [log_loss(X, y, w)]
        w -= alpha * gradient(X, y, w)
    return w, np.array(losses)


def classify(X, theta, threshold):
    return [0 if p < threshold else 1 for p in probability(X, theta)]


def accuracy(y, y_pred):
    right = sum(1 for truth, guess in zip(y, y_pred) if truth == guess)
    return right / len(y)
