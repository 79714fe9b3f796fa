import numpy as np

x = np.array([1.0, 2.0, 3.0, 4.0, 5.0])
y = np.array([3.1, 4.9, 7.2, 8.8, 11.3])
X, path = np.c_[np.ones(5), x], np.zeros((41, 2))
for k in range(40):
    if k == 30:
        break
    path[k + 1] = path[k] - 0.01 * X.T @ (X @ path[k] - y)  # step: path[k + 1]
