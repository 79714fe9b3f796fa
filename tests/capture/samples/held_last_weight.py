import numpy as np

rng = np.random.default_rng(1)
X = rng.normal(size=(23, 3))
y = X @ [2.0, -1.0, 0.5] + 4 + rng.normal(size=23)
X = np.c_[np.ones(23), X]
theta = np.zeros(4)
for _ in range(30):
    gradient = X.T @ (X @ theta - y) / 23
    for j in range(3):
        theta[j] -= 0.1 * gradient[j]
