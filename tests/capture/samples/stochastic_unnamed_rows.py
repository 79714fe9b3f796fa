import numpy as np

rng = np.random.default_rng(1)
X = rng.normal(size=(23, 3))
y = X @ [2.0, -1.0, 0.5] + 4 + rng.normal(size=23)
w, b = np.zeros(3), 0.0
for _ in range(300):
    i = rng.integers(len(y))
    error = X[i] @ w + b - y[i]
    w -= 0.01 * error * X[i]
    b -= 0.01 * error  # step: b, w
