import numpy as np


def gradient(theta, X, y):
    design = np.c_[np.ones(len(X)), (X - X.mean(axis=0)) / X.std(axis=0)]
    error = design @ theta - y
    return design.T @ error / len(y)


rng = np.random.default_rng(1)
X = rng.normal(size=(23, 3))
y = X @ [2.0, -1.0, 0.5] + 4 + rng.normal(size=23)
theta = np.zeros(4)
for _ in range(40):
    theta -= 0.1 * gradient(theta, X, y)  # step: theta
