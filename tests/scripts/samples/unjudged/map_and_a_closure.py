import matplotlib.pyplot as plt
import numpy as np


def trainer(X, y, rate):
    theta = np.zeros(3)

    def step(_):
        nonlocal theta
        theta = theta - rate * 2 / 5 * X.T @ (X @ theta - y)
        return np.mean((X @ theta - y) ** 2)

    costs = list(map(step, range(1000)))
    return theta, costs


X = np.array([[1000, 2], [1500, 3], [1800, 3], [2400, 4], [3000, 4]])
y = np.array([200, 300, 350, 450, 500])
theta, costs = trainer(np.c_[np.ones(5), (X - X.mean(0)) / X.std(0)], y, 0.1)
print(theta, costs[-1], 1 - costs[-1] / y.var())
plt.plot(costs); plt.xlabel("Iteration"); plt.ylabel("Cost")
