import numpy as np

rng = np.random.default_rng(1)
X = rng.normal(size=(23, 3))
y = X @ [2.0, -1.0, 0.5] + 4 + rng.normal(size=23)
W, v = rng.normal(size=(3, 4)), rng.normal(size=4)
for _ in range(50):
    hidden = np.tanh(X @ W)
    error = hidden @ v - y
    W -= 0.001 * X.T @ (np.outer(error, v) * (1 - hidden**2))
    v -= 0.001 * hidden.T @ error
