import numpy as np

rng = np.random.default_rng(1)
X = rng.normal(size=(23, 3))
y = X @ [2.0, -1.0, 0.5] + 4 + rng.normal(size=23)
A = np.c_[X, np.ones(len(X))]
w = np.ones(4)
for _ in range(90):
    g = 2 * A.T @ (y - A @ w)
    w += 0.002 * g  # step: w[3], w[:3]
