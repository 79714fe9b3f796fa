import numpy as np

rng = np.random.default_rng(1)
X = rng.normal(size=(23, 3))
y = X @ [2.0, -1.0, 0.5] + 4 + rng.normal(size=23)
w = np.zeros(4)
for _ in range(50):
    errors = y - (X @ w[1:] + w[0])
    w[1:] += 0.01 * X.T @ errors
    w[0] += 0.01 * errors.sum()  # step: w
