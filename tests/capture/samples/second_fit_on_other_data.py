import numpy as np


def fit(x, y, theta):
    for _ in range(30):
        error = theta[0] + theta[1] * x - y
        theta -= 0.01 * np.array([error.sum(), error @ x])  # step: theta


x = np.array([1.0, 2.0, 3.0, 4.0, 5.0])
y = np.array([3.1, 4.9, 7.2, 8.8, 11.3])
theta = np.zeros(2)
for targets in (y, y**2):
    fit(x, targets, theta)
