import numpy as np

rng = np.random.default_rng(1)
X = rng.normal(size=(23, 3))
y = X @ [2.0, -1.0, 0.5] + 4 + rng.normal(size=23)
y = np.sign(y - 4)
w = np.zeros(3)
for _ in range(10):
    for xi, yi in zip(X, y):
        w += 0.1 * (yi - np.sign(xi @ w)) * xi
