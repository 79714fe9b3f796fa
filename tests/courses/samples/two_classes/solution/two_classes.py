import numpy as np


def sigmoid(z):
    return 1 / (1 + np.exp(-z))  # SOLUTION


def compute_cost(X, y, w, b, *argv):
    # BEGIN SOLUTION
    p = sigmoid(X @ w + b)
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))
    # END SOLUTION


def compute_gradient(X, y, w, b, *argv):
    # BEGIN SOLUTION
    error = sigmoid(X @ w + b) - y
    return error.mean(), X.T @ error / len(y)
    # END SOLUTION


def predict(X, w, b):
    return (sigmoid(X @ w + b) >= 0.5).astype(float)  # SOLUTION


def compute_cost_reg(X, y, w, b, lambda_=1):
    return compute_cost(X, y, w, b) + lambda_ / (2 * len(y)) * np.sum(w**2)  # SOLUTION


def compute_gradient_reg(X, y, w, b, lambda_=1):
    # BEGIN SOLUTION
    dj_db, dj_dw = compute_gradient(X, y, w, b)
    return dj_db, dj_dw + lambda_ / len(y) * w
    # END SOLUTION
