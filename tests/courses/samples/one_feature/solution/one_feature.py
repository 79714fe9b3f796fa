import numpy as np
from utils import load_data

x_train, y_train = load_data()


def compute_cost(x, y, w, b):
    return np.mean((w * x + b - y) ** 2) / 2  # SOLUTION


def compute_gradient(x, y, w, b):
    # BEGIN SOLUTION
    error = w * x + b - y
    return np.mean(error * x), np.mean(error)
    # END SOLUTION


def gradient_descent(x, y, w, b, cost_function, gradient_function, alpha, num_iters):
    # BEGIN SOLUTION
    costs = []
    for _ in range(num_iters):
        dj_dw, dj_db = gradient_function(x, y, w, b)
        w = w - alpha * dj_dw
        b = b - alpha * dj_db
        costs.append(cost_function(x, y, w, b))
    return w, b, costs
    # END SOLUTION
