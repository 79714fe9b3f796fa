import numpy as np


def sigmoid(z):
    # TODO
    raise NotImplementedError


def compute_cost(X, y, w, b, *argv):
    # TODO
    raise NotImplementedError


def compute_gradient(X, y, w, b, *argv):
    # TODO
    raise NotImplementedError


def predict(X, w, b):
    # TODO
    raise NotImplementedError


def compute_cost_reg(X, y, w, b, lambda_=1):
    # TODO
    raise NotImplementedError


def compute_gradient_reg(X, y, w, b, lambda_=1):
    # TODO
    raise NotImplementedError
