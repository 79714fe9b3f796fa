import numpy as np


def slope_of_cost():
    X = np.c_[np.ones(5), [1.0, 2.0, 3.0, 4.0, 5.0]]
    y = np.array([3.1, 4.9, 7.2, 8.8, 11.3])
    return lambda theta: 2 / 5 * X.T @ (X @ theta - y)


slope, theta = slope_of_cost(), np.zeros(2)
for _ in range(30):
    theta = theta - 0.01 * slope(theta)  # step: theta
