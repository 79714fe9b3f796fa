import numpy as np

formula = "X.T @ (sigmoid(X @ theta) - y) / n + lam / n * mask * theta"  # SOLUTION


def ridge_cost(X, y, theta, alpha):
    return np.mean((X @ theta - y) ** 2) / 2 + alpha / (2 * len(y)) * np.sum(theta[1:] ** 2)  # SOLUTION


def ridge_gradient(strength, theta, X, y):
    return 2 / len(y) * X.T @ (X @ theta - y) + 2 * strength * theta  # SOLUTION


def log_loss(X, labels, theta):
    # BEGIN SOLUTION
    p = 1 / (1 + np.exp(-X @ theta))
    return -np.mean(labels * np.log(p) + (1 - labels) * np.log(1 - p))
    # END SOLUTION


def logistic_gradient(features, labels, w, b, strength):
    # BEGIN SOLUTION
    error = 1 / (1 + np.exp(-(features @ w + b))) - labels
    return (features.T @ error + strength * w) / len(labels), error.mean()
    # END SOLUTION


def ridge_descent(X, y, theta, alpha, step, iterations):
    # BEGIN SOLUTION
    costs = []
    for _ in range(iterations):
        error = X @ theta - y
        costs.append(np.mean(error**2) + alpha * theta[1:] @ theta[1:])
        theta = theta - step * (2 / len(y) * X.T @ error + 2 * alpha * np.r_[0, theta[1:]])
    return theta, costs
    # END SOLUTION


def momentum(X, y, theta, gamma, eta, iterations):
    # BEGIN SOLUTION
    velocity = 0
    for _ in range(iterations):
        velocity = gamma * velocity + X.T @ (X @ theta - y) / len(y)
        theta = theta - eta * velocity
    return theta
    # END SOLUTION


def adam(X, labels, theta, strength, eta, b2, gamma, iterations):
    # BEGIN SOLUTION
    m = v = 0
    for t in range(1, iterations + 1):
        g = (X.T @ (1 / (1 + np.exp(-X @ theta)) - labels) + strength * theta) / len(labels)
        m = gamma * m + (1 - gamma) * g
        v = b2 * v + (1 - b2) * g**2
        theta = theta - eta * m / (1 - gamma**t) / (np.sqrt(v / (1 - b2**t)) + 1e-8)
    return theta
    # END SOLUTION


def line_gradient(x, y, theta):
    # BEGIN SOLUTION
    A = np.c_[np.ones(len(x)), x]
    return A.T @ (A @ theta - y) / len(y)
    # END SOLUTION


def absolute_cost(X, y, theta):
    return np.mean(np.abs(X @ theta - y))  # SOLUTION


def sign_descent(X, y, theta, eta, iterations):
    # BEGIN SOLUTION
    for _ in range(iterations):
        theta = theta - eta * X.T @ np.sign(X @ theta - y)
    return theta
    # END SOLUTION
