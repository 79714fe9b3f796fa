import numpy as np

rng = np.random.default_rng(1)
X = rng.normal(size=(23, 3))
y = X @ [2.0, -1.0, 0.5] + 4 + rng.normal(size=23)
X = np.c_[np.ones(23), X]
theta = np.zeros(4)
for _ in range(20):
    order = rng.permutation(23)
    X, y = X[order], y[order]
    for first in range(0, 23, 5):
        Xb, yb = X[first : first + 5], y[first : first + 5]
        error = Xb @ theta - yb
        theta -= 0.05 * 2 / len(yb) * Xb.T @ error  # step: theta
