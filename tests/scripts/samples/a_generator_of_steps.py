from itertools import islice

import matplotlib.pyplot as plt
import numpy as np


def descent(X, y, rate):
    theta = np.zeros(X.shape[1])
    while True:
        theta = theta - rate * 2 * (X @ theta - y) @ X / len(y)
        yield theta


X = np.array([[1000, 2], [1500, 3], [1800, 3], [2400, 4], [3000, 4]])
y = np.array([200, 300, 350, 450, 500])
X = np.hstack([np.ones((5, 1)), (X - X.mean(0)) / X.std(0)])
path = np.array(list(islice(descent(X, y, 0.1), 1000)))
costs = ((path @ X.T - y) ** 2).mean(axis=1)
print(f"θ={path[-1]}, MSE={costs[-1]:.4g}, R²={1 - costs[-1] / y.var():.2%}")
plt.loglog(np.arange(1, 1001), costs)
plt.xlabel("t")
plt.ylabel("MSE")
