"""y, pred and theta are flat. Matrices have one row per example. Only X has a first column of ones."""

import numpy as np


def minmax_scale(train, test):
    # TODO: find the minima and ranges, and apply them to both
    col_min = np.min(train, axis=0)
    col_max = np.max(train, axis=0)
    ranges = col_max - col_min
    # avoid dividing by zero
    ranges[ranges == 0] = 1
    train_scaled = (train - col_min) / ranges
    test_scaled = (test - col_min) / ranges
    return train_scaled, test_scaled


def pinball_loss(y, pred, tau):
    """Return the mean pinball loss."""
    errors = y - pred
    too_low = errors[errors >= 0]
    too_high = errors[errors < 0]
    low_cost = tau * np.sum(too_low)
    high_cost = (1 - tau) * np.sum(np.abs(too_high))
    loss = (low_cost + high_cost) / len(errors)
    return loss


def pinball_gradient(X, y, theta, tau):
    num_rows = X.shape[0]
    predictions = np.dot(X, theta)
    errors = y - predictions
    slopes = np.zeros(num_rows)
    slopes[errors >= 0] = -tau
    slopes[errors < 0] = 1 - tau
    # print(slopes)
    gradient = np.dot(X.T, slopes)
    gradient = gradient / num_rows
    return gradient


def clip_gradient(grad, max_norm):
    norm = np.linalg.norm(grad)
    if norm > max_norm:
        factor = max_norm / norm
        grad = grad * factor
    return grad


def fit_quantile(train, y, test, tau, lr, max_norm, steps):
    # 1. prepare the data
    train_s, test_s = minmax_scale(train, test)
    X = np.concatenate((np.ones((len(train), 1)), train_s), axis=1)
    X_test = np.concatenate((np.ones((len(test), 1)), test_s), axis=1)
    # 2. starting point
    theta = np.zeros(X.shape[1])
    theta[0] = np.mean(y)
    history = []
    y_hat = np.dot(X, theta)
    history.append(pinball_loss(y, y_hat, tau))
    # 3. descend
    for step in range(1, steps + 1):
        gradient = pinball_gradient(X, y, theta, tau)
        clipped = clip_gradient(gradient, max_norm)
        rate = lr / np.sqrt(step)
        theta = theta - rate * clipped
        y_hat = np.dot(X, theta)
        history.append(pinball_loss(y, y_hat, tau))
    print("final loss:", history[-1])
    # 4. predict
    test_pred = np.dot(X_test, theta)
    return theta, np.array(history), test_pred


def interval_report(y, lower, upper, alpha):
    above_lower = y >= lower
    below_upper = y <= upper
    inside = above_lower & below_upper
    coverage = 100 * np.sum(inside) / len(y)
    print("covered", np.sum(inside), "of", len(y))
    width = np.mean(upper - lower)
    lower_loss = pinball_loss(y, lower, alpha / 2)
    upper_loss = pinball_loss(y, upper, 1 - alpha / 2)
    score = lower_loss + upper_loss
    return coverage, width, score


if __name__ == "__main__":
    sizes = np.array([[30.0], [50.0], [80.0]])
    rents = np.array([4.0, 6.5, 12.0])
    print(fit_quantile(sizes, rents, sizes, 0.5, 1.0, 1.0, 5))
