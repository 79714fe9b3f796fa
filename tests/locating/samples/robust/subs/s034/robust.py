"""Quantile regression, in small pieces."""
import numpy as np


def column_limits(data):
    return np.min(data, axis=0), np.max(data, axis=0)


def rescale(data, smallest, largest):
    extent = np.where(largest > smallest, largest - smallest, 1.0)
    return (data - smallest) / extent


def residuals(actual, fitted):
    return actual - fitted


def tilt(res, tau):
    """tau above the line, tau - 1 below it."""
    weights = np.full(len(res), tau)
    weights[res < 0] = tau - 1
    return weights


def l2(vector):
    return np.sqrt(np.sum(vector ** 2))


def add_bias(data):
    ones = np.ones(data.shape[0])
    return np.hstack([ones, data])


def first_theta(matrix, y):
    theta = np.zeros(matrix.shape[1])
    theta[0] = np.mean(y)
    return theta


def step_size(lr, t):
    return lr / np.sqrt(t)


def is_inside(y, lower, upper):
    return np.logical_and(y >= lower, y <= upper)


def tail_levels(alpha):
    return alpha / 2, 1 - alpha / 2


def minmax_scale(train, test):
    smallest, largest = column_limits(train)
    return rescale(train, smallest, largest), rescale(test, smallest, largest)


def pinball_loss(y, pred, tau):
    res = residuals(y, pred)
    return np.mean(tilt(res, tau) * res)


def pinball_gradient(X, y, theta, tau):
    res = residuals(y, X @ theta)
    return -X.T @ tilt(res, tau) / len(res)


def clip_gradient(grad, max_norm):
    if l2(grad) <= max_norm:
        return grad
    return max_norm * grad / l2(grad)


def fit_quantile(train, y, test, tau, lr, max_norm, steps):
    scaled, scaled_test = minmax_scale(train, test)
    matrix = add_bias(scaled)
    theta = first_theta(matrix, y)
    losses = [pinball_loss(y, matrix @ theta, tau)]
    for t in range(1, steps + 1):
        direction = clip_gradient(pinball_gradient(matrix, y, theta, tau), max_norm)
        theta = theta - step_size(lr, t) * direction
        losses.append(pinball_loss(y, matrix @ theta, tau))
    return theta, np.array(losses), add_bias(scaled_test) @ theta


def interval_report(y, lower, upper, alpha):
    low_tau, high_tau = tail_levels(alpha)
    score = pinball_loss(y, lower, low_tau) + pinball_loss(y, upper, high_tau)
    return np.mean(is_inside(y, lower, upper)), np.mean(upper - lower), score
