"""Predict a house's price from its size and bedrooms, in one script."""

import matplotlib.pyplot as plt
import numpy as np

X = np.array([[1000, 2], [1500, 3], [1800, 3], [2400, 4], [3000, 4]])  # size, bedrooms
y = np.array([200, 300, 350, 450, 500])  # price, in thousands

# BEGIN SOLUTION: scale each feature to mean 0 and deviation 1, and add a column of ones
X_scaled = (X - X.mean(axis=0)) / X.std(axis=0)
X_bias = np.column_stack([np.ones(len(y)), X_scaled])
# END SOLUTION

# BEGIN SOLUTION: from theta = 0, take 1000 steps at a rate of 0.1, and note the cost at each
theta = np.zeros(X_bias.shape[1])
learning_rate = 0.1
iterations = 1000
n = len(y)
cost_history = []
for _ in range(iterations):
    error = X_bias @ theta - y
    gradient = (2 / n) * X_bias.T @ error
    theta = theta - learning_rate * gradient
    cost_history.append(np.mean(error**2))
# END SOLUTION

# BEGIN SOLUTION: work out the MSE and R² of the final theta, and print all three
y_pred = X_bias @ theta
mse = np.mean((y_pred - y) ** 2)
r2 = 1 - np.sum((y - y_pred) ** 2) / np.sum((y - y.mean()) ** 2)
print("Theta Values:", theta)
print("MSE:", mse)
print("R²:", r2)
# END SOLUTION

# BEGIN SOLUTION: plot the cost against the iteration, and label both axes
plt.plot(cost_history)
plt.xlabel("Iterations")
plt.ylabel("Cost")
plt.show()
# END SOLUTION
