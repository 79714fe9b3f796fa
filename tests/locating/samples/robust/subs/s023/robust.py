import numpy as np
from numpy.linalg import norm

# pinball(r) = |r|/2 + (tau - 1/2) r, so no cases are needed


def minmax_scale(train, test):
    ordered = np.sort(train, axis=0)
    bottom, top = ordered[0], ordered[-1]
    stack = np.vstack([train, test]) - bottom
    stack = stack / (top - bottom + (top == bottom))
    cut = len(train)
    return stack[:cut], stack[cut:]


def pinball_loss(y, pred, tau):
    u = y - pred
    mae = np.mean(np.abs(u))
    return mae / 2 + (tau - 0.5) * np.mean(u)


def pinball_gradient(X, y, theta, tau):
    over = X @ theta > y
    per_row = X * (over - tau)[:, None]
    return per_row.mean(axis=0)


def clip_gradient(grad, max_norm):
    size = norm(grad)
    if size == 0:
        return grad
    unit = grad / size
    return unit * max_norm


def fit_quantile(train, y, test, tau, lr, max_norm, steps):
    S, S_new = minmax_scale(train, test)
    Phi = np.ones((S.shape[0], S.shape[1] + 1))
    Phi[:, 1:] = S
    coef = np.array([y.mean()] + [0.0] * S.shape[1])
    rates = lr / np.sqrt(np.arange(1, steps + 1))
    trace = np.zeros(steps + 1)
    trace[0] = pinball_loss(y, Phi @ coef, tau)
    for k, eta in enumerate(rates):
        coef -= eta * clip_gradient(pinball_gradient(Phi, y, coef, tau), max_norm)
        trace[k + 1] = pinball_loss(y, Phi @ coef, tau)
    return coef, trace, S_new @ coef[1:] + coef[0]


def interval_report(y, lower, upper, alpha):
    missed = np.count_nonzero(y < lower) + np.count_nonzero(y > upper)
    ends = [(lower, alpha / 2), (upper, 1 - alpha / 2)]
    total = 0.0
    for bound, level in ends:
        total += pinball_loss(y, bound, level)
    return 1 - missed / y.size, upper.mean() - lower.mean(), total
