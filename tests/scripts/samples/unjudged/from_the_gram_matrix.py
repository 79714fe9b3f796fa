import matplotlib.pyplot as plt
import numpy as np


def prepare():
    X = np.array([[1000, 2], [1500, 3], [1800, 3], [2400, 4], [3000, 4]])
    y = np.array([200, 300, 350, 450, 500])
    X = np.c_[np.ones(5), (X - X.mean(0)) / X.std(0)]
    return X.T @ X / 5, X.T @ y / 5, y @ y / 5, y.var()


A, b, c, spread = prepare()
theta, costs = np.zeros(3), []
for _ in range(1000):
    theta = theta - 0.1 * 2 * (A @ theta - b)
    costs.append(theta @ A @ theta - 2 * b @ theta + c)
print("theta", theta, "MSE", costs[-1], "R2", 1 - costs[-1] / spread)
plt.plot(costs); plt.xlabel("iter"); plt.ylabel("cost")
