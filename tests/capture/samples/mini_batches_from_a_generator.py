import numpy as np


def batches(X, y):
    table = np.c_[X, y]
    rng.shuffle(table)
    for first in range(0, len(table), 16):
        yield table[first : first + 16, :-1], table[first : first + 16, -1]


def epoch(theta):
    for Xb, yb in batches(X, y):
        theta = theta - 0.01 * Xb.T @ (Xb @ theta - yb)  # step: theta
    return theta


rng = np.random.default_rng(1)
X = rng.normal(size=(23, 3))
y = X @ [2.0, -1.0, 0.5] + 4 + rng.normal(size=23)
theta = np.zeros(3)
for _ in range(25):
    theta = epoch(theta)
