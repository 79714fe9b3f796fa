"""Lists for both histories, and one parameter's slope at a time."""

import numpy as np


def cost(X, y, theta):
    return np.sum(np.square(np.dot(X, theta) - y)) / len(y)


def gradient_descent(X, y, theta, learning_rate=0.01, iterations=100):
    m = len(y)
    theta = np.array(theta)
    costs, thetas = [], []
    while len(costs) < iterations:
        residual = np.dot(X, theta) - y
        for j in range(X.shape[1]):
            theta[j] -= learning_rate * np.sum(residual[:, 0] * X[:, j]) / m
        thetas.append(theta.copy())
        costs.append(cost(X, y, theta))
    return theta, costs, thetas
