import numpy as np

X = np.array([[1000, 2], [1500, 3], [1800, 3], [2400, 4], [3000, 4]])
y = np.array([200, 300, 350, 450, 500])
X = (X - X.mean(axis=0)) / X.std(axis=0)
X = np.c_[np.ones(len(X)), X]
theta = np.zeros(3)
learning_rate = 0.1
iterations = 1000
n = len(y)
cost_history = []
for _ in range(iterations):
    y_pred = X @ theta
    error = y_pred - y
    gradient = (2 / n) * X.T @ error
    theta = theta - learning_rate * gradient  # step: theta
    cost = np.mean(error**2)
    cost_history.append(cost)
mse = np.mean((X @ theta - y) ** 2)
r2 = 1 - mse / y.var()
print("Theta Values:", theta)
print("MSE:", mse)
print("R²:", r2)
