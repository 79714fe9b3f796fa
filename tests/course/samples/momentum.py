"""Loops that call no step function, a counter kept by hand, and Adam one parameter at a time."""

import math

import numpy as np


def momentum_step(theta, velocity, g, alpha, beta):
    new_velocity = g + velocity * beta
    new_theta = theta - new_velocity * alpha
    return new_theta, new_velocity


def momentum_descent(X, y, theta, alpha, beta, iterations):
    w, v, losses = theta.copy(), 0, []
    while len(losses) < iterations:
        miss = X.dot(w) - y
        losses.append(miss.dot(miss) / len(y))
        v = beta * v + 2 * miss.dot(X) / len(y)
        w -= alpha * v
    return w, losses


def adam_step(theta, average, squares, g, alpha, t):
    theta, m, s = theta.copy(), average.copy(), squares.copy()
    for j in range(len(theta)):
        m[j] += 0.1 * (g[j] - m[j])
        s[j] += 0.001 * (g[j] * g[j] - s[j])
        m_hat = m[j] / (1 - 0.9**t)
        s_hat = s[j] / (1 - 0.999**t)
        theta[j] -= alpha * m_hat / (math.sqrt(s_hat) + 1e-8)
    return theta, m, s


def adam_descent(X, y, theta, alpha, iterations):
    first, second = np.zeros_like(theta), np.zeros_like(theta)
    costs = np.empty(iterations)
    for i in range(iterations):
        error = X @ theta - y
        costs[i] = np.mean(error**2)
        theta, first, second = adam_step(theta, first, second, 2 * X.T @ error / len(X), alpha, i + 1)
    return theta, costs
