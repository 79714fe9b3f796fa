import matplotlib.pyplot as plt
import numpy as np

X = np.array([[1000, 2], [1500, 3], [1800, 3], [2400, 4], [3000, 4]])
y = np.array([200, 300, 350, 450, 500])
X = np.c_[np.ones(5), (X - X.mean(0)) / X.std(0)]
theta = np.zeros(3)
for i in range(1000):
    theta -= 0.1 * 2 / 5 * X.T @ (X @ theta - y)
mse = np.mean((X @ theta - y) ** 2)
print("theta", theta, "\nMSE", mse, "\nR2", 1 - mse / y.var())
t, costs = np.zeros(3), []
for i in range(1000):
    costs.append(np.mean((X @ t - y) ** 2))
    t -= 0.04 * X.T @ (X @ t - y)
plt.plot(costs); plt.xlabel("Iteration"); plt.ylabel("Cost")
