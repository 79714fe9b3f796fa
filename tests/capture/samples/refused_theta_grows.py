import numpy as np

x = np.array([1.0, 2.0, 3.0, 4.0, 5.0])
y = np.array([3.1, 4.9, 7.2, 8.8, 11.3])
X, theta = np.c_[np.ones(5), x], np.zeros((2, 1))
for _ in range(30):
    theta = theta - 0.01 * X.T @ (X @ theta - y)
