"""In place on a copy, with costs from a product of matrices and a start that no seed reaches."""

import numpy as np


def gradient_descent(X, y, theta, alpha, iterations):
    m = X.shape[0]
    theta = theta.copy()
    costs = []
    for _ in range(iterations):
        errors = X.dot(theta) - y
        theta -= alpha * (1 / m) * X.T.dot(errors)
        costs.append(errors.T.dot(errors).item() / m)
    return theta, costs


if __name__ == "__main__":
    sizes = np.array([1000, 1500, 2000])
    prices = np.array([300, 450, 600]).reshape(-1, 1)
    X_b = np.c_[np.ones(3), (sizes - np.mean(sizes)) / np.std(sizes)]
    start = np.random.default_rng().random((2, 1))
    theta_real_estate, cost_history = gradient_descent(X_b, prices, start, 0.01, 500)
