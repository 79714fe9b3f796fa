import numpy as np

x = np.array([1.0, 2.0, 3.0, 4.0, 5.0])
y = np.array([3.1, 4.9, 7.2, 8.8, 11.3])
X, y = np.matrix(np.c_[np.ones(5), x]), np.matrix(y).T
theta = np.matrix([0, 0])
temp = np.matrix(np.zeros(theta.shape))
for _ in range(100):
    error = X * theta.T - y
    for j in range(2):
        temp[0, j] = theta[0, j] - 0.01 / 5 * np.sum(np.multiply(error, X[:, j]))
    theta = temp  # step: theta
