import numpy as np
import matplotlib.pyplot as plt

X = np.array([[1000, 2], [1500, 3], [1800, 3], [2400, 4], [3000, 4]])
y = np.array([200, 300, 350, 450, 500])
X = (X - np.mean(X, axis=0)) / np.std(X, axis=0)
X = np.c_[np.ones(X.shape[0]), X]
theta = np.zeros(3)
learning_rate = 0.1
iterations = 1000
n = len(y)
cost_history = []
for i in range(iterations):
    y_pred = X.dot(theta)
    error = y_pred - y
    gradient = (2 / n) * X.T.dot(error)
    theta = theta - learning_rate * gradient
    cost = np.mean(error**2)
    cost_history.append(cost)
final = X.dot(theta)
mse = np.mean((y - final) ** 2)
r2 = 1 - np.sum((y - final) ** 2) / np.sum((y - np.mean(y)) ** 2)
print("Theta Values:", theta)
print("MSE:", mse)
print("R²:", r2)
plt.plot(range(iterations), cost_history)
plt.xlabel("Iterations")
plt.ylabel("Cost")
plt.show()
