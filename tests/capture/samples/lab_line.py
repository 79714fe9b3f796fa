import numpy as np


def cost(X, y, theta):
    return np.mean((X.dot(theta) - y) ** 2)


def gradient_descent(X, y, theta, alpha, iterations):
    cost_history, theta_history = np.zeros(iterations), np.zeros((iterations, 2))
    for it in range(iterations):
        prediction = np.dot(X, theta)
        theta = theta - (1 / len(y)) * alpha * X.T.dot(prediction - y)  # step: theta
        theta_history[it, :] = theta.T
        cost_history[it] = cost(X, y, theta)
    return theta, cost_history, theta_history


np.random.seed(0)
X = 2 * np.random.rand(100, 1)
y = 4 + 3 * X + np.random.randn(100, 1)
theta, costs, thetas = gradient_descent(np.c_[np.ones((100, 1)), X], y, np.random.randn(2, 1), 0.01, 1000)
