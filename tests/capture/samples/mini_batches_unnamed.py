import numpy as np

rng = np.random.default_rng(1)
X = rng.normal(size=(23, 3))
y = X @ [2.0, -1.0, 0.5] + 4 + rng.normal(size=23)
w, b = np.zeros(3), 0.0
for _ in range(100):
    rows = rng.choice(23, 4)
    error = X[rows] @ w + b - y[rows]
    w, b = w - 0.05 * error @ X[rows] / 4, b - 0.05 * error.mean()  # step: b, w
