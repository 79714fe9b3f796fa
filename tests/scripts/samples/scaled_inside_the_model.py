import matplotlib.pyplot as plt
import numpy as np

X = np.array([[1000, 2], [1500, 3], [1800, 3], [2400, 4], [3000, 4]])
y = np.array([200, 300, 350, 450, 500])
mu, sd = X.mean(0), X.std(0)


def design(X):
    return np.c_[np.ones(len(X)), (X - mu) / sd]


theta, costs = np.zeros(3), []
for _ in range(1000):
    e = design(X) @ theta - y
    theta -= 0.1 * 2 / 5 * design(X).T @ e
    costs.append(np.mean(e**2))
e = design(X) @ theta - y
print("theta", theta, "MSE", np.mean(e**2), "R2", 1 - np.mean(e**2) / y.var())
plt.plot(costs); plt.xlabel("iter"); plt.ylabel("cost")
