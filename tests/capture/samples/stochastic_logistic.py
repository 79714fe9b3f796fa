import numpy as np

X = np.random.default_rng(0).normal(size=(20, 2))
y = (X[:, 0] > 0) * 1.0
w = np.zeros(2)
for _ in range(4):
    for xi, yi in zip(X, y):
        error = 1 / (1 + np.exp(-xi @ w)) - yi
        w -= 0.01 * error * xi  # step: w
