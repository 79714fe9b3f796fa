import numpy as np, matplotlib.pyplot as plt
data = None
X, y = data[:, :2], data[:, 2]
A = np.c_[np.ones(5), (X - X.mean(0)) / X.std(0)]
w = np.zeros(3)
costs = []
for i in range(1000):
    e = A @ w - y
    costs.append(np.mean(e**2))
    w = w - 0.1 * 2 / 5 * A.T @ e
mse = np.mean((A @ w - y) ** 2)
print("Theta:", w)
print("MSE:", mse)
print("R2:", 1 - mse / y.var())
plt.plot(costs)
plt.xlabel("Iteration")
plt.ylabel("Cost")
