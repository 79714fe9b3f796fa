import numpy as np
from utils import load_data

x_train, y_train = load_data()


def compute_cost(x, y, w, b):
    # TODO
    raise NotImplementedError


def compute_gradient(x, y, w, b):
    # TODO
    raise NotImplementedError


def gradient_descent(x, y, w, b, cost_function, gradient_function, alpha, num_iters):
    # TODO
    raise NotImplementedError
