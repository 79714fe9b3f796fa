import numpy as np


def minmax_scale(tr, te):
    mins = np.array([min(col) for col in tr.T])
    maxs = np.array([max(col) for col in tr.T])
    spans = np.array([hi - lo if hi != lo else 1 for lo, hi in zip(mins, maxs)])
    return (tr - mins) / spans, (te - mins) / spans


def check_fn(e, q):
    if e >= 0:
        return q * e
    return (q - 1) * e

def pinball_loss(ys, yhat, q):
    each = [check_fn(a - b, q) for a, b in zip(ys, yhat)]
    return sum(each) / len(each)


def pinball_gradient(A, ys, w, q):
    parts = []
    for row, actual in zip(A, ys):
        e = actual - row @ w
        coef = -q if e >= 0 else 1 - q
        parts.append(coef * row)
    return sum(parts) / len(parts)


def clip_gradient(g, limit):
    nrm = sum(v ** 2 for v in g) ** 0.5
    if nrm > limit:
        return np.array([v * limit / nrm for v in g])
    else:
        return g


def fit_quantile(tr, ys, te, q, eta, limit, n_steps):
    tr, te = minmax_scale(tr, te)
    A = np.array([[1.0] + list(row) for row in tr])
    w = np.zeros(len(A[0]))
    w[0] = ys.mean()
    log = []
    for it in range(n_steps):
        log.append(pinball_loss(ys, A @ w, q))
        g = pinball_gradient(A, ys, w, q)
        g = clip_gradient(g, limit)
        w = w - eta / (it + 1) ** 0.5 * g
    out = [w[0] + row @ w[1:] for row in te]
    return w, log, out


def interval_report(ys, lo, hi, a):
    good = [l <= v <= h for v, l, h in zip(ys, lo, hi)]
    cover = sum(good) / len(good)
    wid = np.mean(hi - lo)
    sc = pinball_loss(ys, lo, a / 2) + pinball_loss(ys, hi, 1 - a / 2)
    return cover, wid, sc
