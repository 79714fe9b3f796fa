# Lab 5, quantile regression
import math
import numpy as np


def minmax_scale(train, test):
    a = np.zeros(train.shape)
    b = np.zeros(test.shape)
    for j in range(train.shape[1]):
        lo = train[0][j]
        hi = train[0][j]
        for i in range(len(train)):
            if train[i][j] < lo:
                lo = train[i][j]
            if train[i][j] > hi:
                hi = train[i][j]
        rng = hi - lo
        if rng == 0:
            rng = 1
        for i in range(len(train)):
            a[i][j] = (train[i][j] - lo) / rng
        for i in range(len(test)):
            b[i][j] = (test[i][j] - lo) / rng
    return a, b


def pinball_loss(y, pred, tau):
    total = 0
    for i in range(len(y)):
        diff = y[i] - pred[i]
        if diff >= 0:
            total += tau * diff
        else:
            total += (tau - 1) * diff
    return total / len(y)


def pinball_gradient(X, y, theta, tau):
    n, p = X.shape
    g = np.zeros(p)
    for i in range(n):
        yhat = 0
        for j in range(p):
            yhat += X[i][j] * theta[j]
        for j in range(p):
            if y[i] >= yhat:
                g[j] -= tau * X[i][j]
            else:
                g[j] += (1 - tau) * X[i][j]
    return g / n


def clip_gradient(grad, max_norm):
    mag = 0
    for v in grad:
        mag += v * v
    mag = math.sqrt(mag)
    out = grad
    if mag > max_norm:
        for j in range(len(out)):
            out[j] = out[j] * max_norm / mag
    return out


def fit_quantile(train, y, test, tau, lr, max_norm, steps):
    a, b = minmax_scale(train, test)
    a = np.insert(a, 0, 1, axis=1)
    b = np.insert(b, 0, 1, axis=1)
    theta = np.zeros(a.shape[1])
    theta[0] = sum(y) / len(y)
    hist = [pinball_loss(y, a.dot(theta), tau)]
    t = 1
    while t <= steps:
        g = pinball_gradient(a, y, theta, tau)
        g = clip_gradient(g, max_norm)
        for j in range(len(theta)):
            theta[j] -= lr / math.sqrt(t) * g[j]
        hist.append(pinball_loss(y, a.dot(theta), tau))
        t += 1
    return theta, hist, b.dot(theta)


def interval_report(y, lower, upper, alpha):
    count = 0
    widths = 0
    for i in range(len(y)):
        if y[i] >= lower[i] and y[i] <= upper[i]:
            count += 1
        widths += upper[i] - lower[i]
    score = pinball_loss(y, lower, alpha / 2)
    score += pinball_loss(y, upper, 1 - alpha / 2)
    return count / len(y), widths / len(y), score
