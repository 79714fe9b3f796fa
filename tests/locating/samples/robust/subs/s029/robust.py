"""Quantile regression, in small pieces."""
import numpy as np


def column_limits(data):
    return np.min(data, axis=0), np.max(data, axis=0)


def rescale(data, smallest, largest):
    extent = np.where(largest > smallest, largest - smallest, 1.0)
    return (data - smallest) / extent


def residuals(actual, fitted):
    return actual - fitted


def side_weights(res, tau):
    """tau above the line, tau - 1 below it."""
    weights = np.full(len(res), tau)
    weights[res < 0] = tau - 1
    return weights


def length(vector):
    return np.sqrt(np.sum(vector ** 2))


def with_ones(data):
    ones = np.ones((data.shape[0], 1))
    return np.hstack([ones, data])


def first_theta(design, y):
    theta = np.zeros(design.shape[1])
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
    return np.mean(side_weights(res, tau) * res)


def pinball_gradient(X, y, theta, tau):
    res = residuals(y, X @ theta)
    return -X.T @ side_weights(res, tau) / len(res)


def clip_gradient(grad, max_norm):
    if length(grad) <= max_norm:
        return grad
    return max_norm * grad / length(grad)


def fit_quantile(train, y, test, tau, lr, max_norm, steps):
    scaled, scaled_test = minmax_scale(train, test)
    design = with_ones(scaled)
    theta = first_theta(design, y)
    record = [pinball_loss(y, design @ theta, tau)]
    for t in range(1, steps + 1):
        direction = clip_gradient(pinball_gradient(design, y, theta, tau), max_norm)
        theta = theta - step_size(lr, t) * direction
        record.append(pinball_loss(y, design @ theta, tau))
    return theta, np.array(record), with_ones(scaled_test) @ theta


def interval_report(y, lower, upper, alpha):
    low_tau, high_tau = tail_levels(alpha)
    score = pinball_loss(y, lower, low_tau) + pinball_loss(y, upper, high_tau)
    return np.mean(is_inside(y, lower, upper)), np.mean(upper - lower), score
