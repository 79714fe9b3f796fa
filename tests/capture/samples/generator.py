from itertools import islice

import numpy as np


def descend(X, y, theta):
    while True:
        theta = theta - 0.01 * X.T @ (X @ theta - y)  # step: theta
        yield theta


rng = np.random.default_rng(1)
X = rng.normal(size=(23, 3))
y = X @ [2.0, -1.0, 0.5] + 4 + rng.normal(size=23)
for theta in islice(descend(X, y, np.zeros(3)), 25):
    print(theta)
