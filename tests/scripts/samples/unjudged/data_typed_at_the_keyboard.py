import matplotlib.pyplot as plt
import numpy as np

n = int(input("How many houses? "))
X, y = [], []
for i in range(n):
    s, b, p = map(float, input().split())
    X.append([s, b])
    y.append(p)
X, y = np.array(X), np.array(y)
X = np.c_[np.ones(n), (X - X.mean(0)) / X.std(0)]
theta, costs = np.zeros(3), []
for _ in range(1000):
    e = X @ theta - y
    theta -= 0.1 * 2 / n * X.T @ e
    costs.append(np.mean(e**2))
print("theta", theta, "MSE", costs[-1], "R2", 1 - costs[-1] / y.var())
plt.plot(costs); plt.xlabel("iter"); plt.ylabel("cost"); plt.show()
