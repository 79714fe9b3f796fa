import numpy as np

LEAK = 0.1


def leaky_relu(z, a):
    return np.where(z >= 0, z, a * z)


def forward(x, wh, bh, wo, bo):
    pre = x @ wh + bh
    a1 = leaky_relu(pre, LEAK)
    o = (a1 * wo).sum(axis=1) + bo
    return pre, a1, o


def half_mse(o, t):
    sq = [(p - q) ** 2 for p, q in zip(o, t)]
    return 0.5 * sum(sq) / len(sq)


def backward(x, t, wh, bh, wo, bo):
    pre, a1, o = forward(x, wh, bh, wo, bo)
    d2 = (o - t).reshape(-1, 1)
    d1 = d2 * wo
    d1[pre <= 0] *= LEAK
    g_wh = x.T @ d1 / len(x)
    g_bh = d1.mean(axis=0)
    g_wo = (d2 * pre).mean(axis=0)
    g_bo = d2.mean()
    return g_wh, g_bh, g_wo, g_bo


def train(x, t, wh, bh, wo, bo, eta, n_epochs, bs):
    weights = {"wh": wh, "bh": bh, "wo": wo, "bo": bo}
    log = []
    for ep in range(n_epochs):
        for s in range(0, len(x), bs):
            xb, tb = x[s:s + bs], t[s:s + bs]
            grads = backward(xb, tb, *weights.values())
            for key, g in zip(["wh", "bh", "wo", "bo"], grads):
                weights[key] = weights[key] - eta * g
        o = forward(x, *weights.values())[2]
        log.append(half_mse(o, t))
    return weights["wh"], weights["bh"], weights["wo"], weights["bo"], log


def r_squared(x, t, wh, bh, wo, bo):
    o = forward(x, wh, bh, wo, bo)[2]
    mse = np.mean((t - o) ** 2)
    spread = np.std(t)
    return 1 - mse / spread
