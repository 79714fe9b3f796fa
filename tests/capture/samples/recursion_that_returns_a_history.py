import numpy as np

x = np.array([1.0, 2.0, 3.0, 4.0, 5.0])
y = np.array([3.1, 4.9, 7.2, 8.8, 11.3])

X = np.c_[np.ones(5), x]


def descend(theta, left):
    error = X @ theta - y
    better = theta - 0.01 * X.T @ error / 5  # step: better
    result, costs = (better, []) if left == 1 else descend(better, left - 1)
    return result, [np.mean(error**2), *costs]


print(descend(np.zeros(2), 30))
