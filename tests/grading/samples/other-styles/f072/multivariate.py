from __future__ import annotations

import numpy as np
from numpy.typing import NDArray


def standardize(X: NDArray) -> tuple[NDArray, NDArray, NDArray]:
    n: int = X.shape[0]
    mu = np.einsum("ij->j", X) / n
    dev = X - mu
    sigma = np.sqrt(np.einsum("ij,ij->j", dev, dev) / n)
    return dev / sigma, mu, sigma


def add_bias(X: NDArray) -> NDArray:
    return np.block([np.ones((len(X), 1)), X])


def predict(X: NDArray, theta: NDArray) -> NDArray:
    return np.einsum("ij,j->i", X, theta)


def cost(X: NDArray, y: NDArray, theta: NDArray) -> float:
    e = predict(X, theta).astype(np.float64) - y
    return float(np.einsum("i,i->", e, e) / e.size)


def gradient(X: NDArray, y: NDArray, theta: NDArray) -> NDArray:
    r = predict(X, theta) - y
    return np.einsum("ij,i->j", X, r) * (2.0 / r.size)


def gradient_descent(
    X: NDArray, y: NDArray, theta: NDArray, alpha: float, iterations: int
) -> tuple[NDArray, list[float]]:
    w = theta.astype(np.float64)
    losses: list[float] = []
    for _ in range(iterations):
        loss, grad = cost(X, y, w), gradient(X, y, w)
        w -= alpha * grad
        alpha *= 0.99
        losses.append(loss)
    return w, losses


def r2_score(y: NDArray, y_pred: NDArray) -> float:
    u, v = y - y_pred, y - y.mean()
    return float(1 - np.einsum("i,i", u, u) / np.einsum("i,i", v, v))


def fit_and_evaluate(X: NDArray, y: NDArray, alpha: float, iterations: int) -> tuple[NDArray, float, float]:
    Phi = add_bias(standardize(X)[0])
    w, _ = gradient_descent(Phi, y, np.zeros(Phi.shape[1]), alpha=alpha, iterations=iterations)
    return w, cost(Phi, y, w), r2_score(y, predict(Phi, w))
