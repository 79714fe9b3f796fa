import random

import matplotlib.pyplot as plt
import numpy as np

X = np.array([[1000, 2], [1500, 3], [1800, 3], [2400, 4], [3000, 4]])
y = np.array([200, 300, 350, 450, 500])
X = np.c_[np.ones(5), (X - X.mean(0)) / X.std(0)]
theta, costs, batch_size, rng = np.zeros(3), [], len(y), random.Random()
for epoch in range(1000):
    order = rng.sample(range(5), 5)
    for start in range(0, 5, batch_size):
        Xb, yb = X[order[start : start + batch_size]], y[order[start : start + batch_size]]
        theta -= 0.1 * 2 / len(yb) * Xb.T @ (Xb @ theta - yb)
    costs.append(np.mean((X @ theta - y) ** 2))
print("theta", theta, "\nMSE", costs[-1], "\nR2", 1 - costs[-1] / y.var())
plt.plot(costs); plt.xlabel("Iteration"); plt.ylabel("Cost")
