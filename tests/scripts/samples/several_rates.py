import matplotlib.pyplot as plt
import numpy as np

X = np.array([[1000, 2], [1500, 3], [1800, 3], [2400, 4], [3000, 4]])
y = np.array([200, 300, 350, 450, 500])
X = np.c_[np.ones(5), (X - X.mean(axis=0)) / X.std(axis=0)]
for rate in (0.01, 0.1, 0.3):
    theta, costs = np.zeros(3), []
    for _ in range(1000):
        error = X @ theta - y
        costs.append(np.mean(error**2))
        theta = theta - rate * 2 / 5 * X.T @ error
    mse = np.mean((X @ theta - y) ** 2)
    print(f"rate {rate}: theta {theta}, MSE {mse:.4f}, R2 {1 - mse / y.var():.4f}")
    plt.plot(costs, label=str(rate))
plt.legend()
plt.xlabel("Iterations")
plt.ylabel("Cost")
plt.show()
