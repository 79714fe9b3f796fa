import numpy as np

rng = np.random.default_rng(1)
X = rng.normal(size=(23, 3))
y = X @ [2.0, -1.0, 0.5] + 4 + rng.normal(size=23)
X_b, y = np.c_[np.ones(23), X], y.reshape(-1, 1)
theta = rng.normal(size=(4, 1))
for epoch in range(10):
    for i in range(23):
        k = rng.integers(23)
        xi, yi = X_b[k : k + 1], y[k : k + 1]
        gradients = 2 * xi.T.dot(xi.dot(theta) - yi)
        eta = 5 / (epoch * 23 + i + 50)
        theta = theta - eta * gradients  # step: theta
