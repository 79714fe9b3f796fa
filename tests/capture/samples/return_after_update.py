import numpy as np


def descend(X, y):
    theta = np.zeros(2)
    while True:
        old = theta
        theta = old - 0.05 * X.T @ (X @ old - y) / len(y)  # step: theta
        if np.abs(theta - old).max() < 1e-4:
            return theta


x = np.array([1.0, 2.0, 3.0, 4.0, 5.0])
y = np.array([3.1, 4.9, 7.2, 8.8, 11.3])
descend(np.c_[np.ones(5), x], y)
