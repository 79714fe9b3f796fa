import json

import matplotlib.pyplot as plt
import numpy as np

settings = json.loads('{"rate": 0.1, "steps": 1000}')
X = np.array([[1000, 2], [1500, 3], [1800, 3], [2400, 4], [3000, 4]])
y = np.array([200, 300, 350, 450, 500])
X = np.c_[np.ones(5), (X - X.mean(axis=0)) / X.std(axis=0)]
theta, costs = np.zeros(3), []
for _ in range(settings["steps"]):
    error = X @ theta - y
    costs.append(np.mean(error**2))
    theta = theta - settings["rate"] * 2 / 5 * X.T @ error
mse = np.mean((X @ theta - y) ** 2)
print("theta", theta, "\nMSE", mse, "\nR2", 1 - mse / y.var())
plt.plot(range(settings["steps"]), costs)
plt.xlabel("Iterations")
plt.ylabel("Cost")
