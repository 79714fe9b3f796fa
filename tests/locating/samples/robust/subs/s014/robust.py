import numpy as np


def minmax_scale(tr, te):
    mins = np.array([min(col) for col in tr.T])
    maxs = np.array([max(col) for col in tr.T])
    spans = np.array([hi - lo if hi != lo else 1 for lo, hi in zip(mins, maxs)])
    return (tr - mins) / spans, (te - mins) / spans


def check_fn(e, q):
    if e >= 0:
        return q * e
    return (1 - q) * e

def pinball_loss(target, yhat, q):
    each = [check_fn(a - b, q) for a, b in zip(target, yhat)]
    return sum(each) / len(each)


def pinball_gradient(A, target, w, q):
    terms = []
    for row, actual in zip(A, target):
        e = actual - row @ w
        coef = -q if e >= 0 else 1 - q
        terms.append(coef * row)
    return sum(terms) / len(terms)


def clip_gradient(g, limit):
    nrm = sum(v ** 2 for v in g) ** 0.5
    if nrm > limit:
        return np.array([v * limit / nrm for v in g])
    else:
        return g


def fit_quantile(tr, target, te, q, eta, limit, n_steps):
    tr, te = minmax_scale(tr, te)
    A = np.array([[1.0] + list(row) for row in tr])
    w = np.zeros(len(A[0]))
    w[0] = target.mean()
    costs = []
    for it in range(n_steps):
        costs.append(pinball_loss(target, A @ w, q))
        g = pinball_gradient(A, target, w, q)
        g = clip_gradient(g, limit)
        w = w - eta / (it + 1) ** 0.5 * g
    costs.append(pinball_loss(target, A @ w, q))
    out = [w[0] + row @ w[1:] for row in te]
    return w, costs, out


def interval_report(target, lo, hi, a):
    good = [l <= v <= h for v, l, h in zip(target, lo, hi)]
    cover = sum(good) / len(good)
    wid = np.mean(hi - lo)
    sc = pinball_loss(target, lo, a / 2) + pinball_loss(target, hi, 1 - a / 2)
    return cover, wid, sc
