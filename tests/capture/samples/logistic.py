import numpy as np

rng = np.random.default_rng(1)
X = rng.normal(size=(23, 3))
y = X @ [2.0, -1.0, 0.5] + 4 + rng.normal(size=23)
y = (y > 4) * 1.0
w, b = np.zeros(3), 0.0
for _ in range(50):
    z = X @ w + b
    error = 1 / (1 + np.exp(-z)) - y
    cost = np.mean(error**2)
    w, b = w - 0.001 * X.T @ error / 23, b - 0.001 * error.mean()  # step: b, w
