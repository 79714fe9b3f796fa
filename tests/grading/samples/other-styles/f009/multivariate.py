import functools
import numpy as np


def float_arrays(fn):
    """Turn every list or array argument into a float array."""
    @functools.wraps(fn)
    def inner(*args, **kwargs):
        fix = lambda a: np.asarray(a, dtype=float) if isinstance(a, (list, np.ndarray)) else a
        return fn(*map(fix, args), **{k: fix(v) for k, v in kwargs.items()})
    return inner


@float_arrays
def standardize(X):
    avg = np.mean(X)
    centred = X - avg
    sd = np.linalg.norm(centred, axis=0) / np.sqrt(len(X))
    return centred / sd, avg, sd


@float_arrays
def add_bias(X):
    return np.concatenate((np.ones_like(X[:, :1]), X), axis=1)


@float_arrays
def predict(X, theta):
    return np.inner(X, theta)


@float_arrays
def cost(X, y, theta):
    return np.linalg.norm(predict(X, theta) - y) ** 2 / len(y)


@float_arrays
def gradient(X, y, theta):
    shortfall = y - predict(X, theta)
    return -2 / len(y) * np.dot(np.transpose(X), shortfall)


@float_arrays
def gradient_descent(X, y, theta, alpha, iterations):
    trace = []
    for _ in range(iterations):
        trace.append(cost(X, y, theta))
        theta = theta - alpha * gradient(X, y, theta)
    return theta, trace


@float_arrays
def r2_score(y, y_pred):
    ratio = np.linalg.norm(y - y_pred) / np.linalg.norm(y - y.mean())
    return 1 - ratio ** 2


@float_arrays
def fit_and_evaluate(X, y, alpha, iterations):
    Z, avg, sd = standardize(X)
    Z = add_bias(Z)
    best, trace = gradient_descent(Z, y, np.zeros_like(Z[0]), alpha, iterations)
    return best, cost(Z, y, best), r2_score(y, predict(Z, best))
