import numpy as np

rng = np.random.default_rng(1)
X = rng.normal(size=(23, 3))
y = X @ [2.0, -1.0, 0.5] + 4 + rng.normal(size=23)
theta, velocity = np.zeros(3), np.zeros(3)
for _ in range(30):
    error = X @ theta - y
    velocity = 0.9 * velocity + 2 / 23 * X.T @ error
    theta = theta - 0.01 * velocity  # step: theta
