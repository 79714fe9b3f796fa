import numpy as np


def gradient_descent(X, y, theta, alpha, iterations):
    m = len(y)
    cost_history = np.zeros(iterations)
    for i in range(iterations):
        errors = X.dot(theta) - y
        cost_history[i] = np.mean(errors**2)
        theta -= (alpha / m) * X.T.dot(errors)  # step: theta
    return theta, cost_history


size = np.array([[1000], [1500], [2000]])
price = np.array([[300], [450], [600]])
X_b = np.c_[np.ones((3, 1)), (size - size.mean()) / size.std()]
np.random.seed(3)
theta_real_estate, cost_history = gradient_descent(X_b, price, np.random.rand(2, 1), 0.01, 500)
print(cost_history[::10], np.random.rand())
