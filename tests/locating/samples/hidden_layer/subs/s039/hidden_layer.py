import numpy as np

LEAK = 0.1


def leaky_relu(z, a):
    return np.where(z >= 0, z, a * z)


def forward(x, wh, bh, wo, bo):
    z1 = x @ wh + bh
    hid = leaky_relu(z1, LEAK)
    o = (hid * wo).sum(axis=1) + bo
    return z1, hid, o


def half_mse(o, target):
    sq = [(p - q) ** 2 for p, q in zip(o, target)]
    return 0.5 * sum(sq) / len(sq)


def backward(x, target, wh, bh, wo, bo):
    z1, hid, o = forward(x, wh, bh, wo, bo)
    d2 = (o - target).reshape(-1, 1)
    d1 = d2 * wo
    d1[z1 <= 0] *= LEAK
    g_wh = x.T @ d1 / len(x)
    g_bh = d1.mean(axis=0)
    g_wo = (d2 * hid).mean(axis=0)
    g_bo = d2.mean()
    return g_wh, g_bh, g_wo, g_bo


def train(x, target, wh, bh, wo, bo, eta, n_epochs, bs):
    net = {"wh": wh, "bh": bh, "wo": wo, "bo": bo}
    log = []
    for ep in range(n_epochs):
        for s in range(0, len(x), bs):
            xb, tb = x[s:s + bs], target[s:s + bs]
            grads = backward(xb, tb, *net.values())
            for key, g in zip(["wh", "bh", "wo", "bo"], grads):
                net[key] = net[key] - eta * g
        o = forward(x, *net.values())[2]
        log.append(half_mse(o, target))
    return wh, bh, wo, bo, log


def r_squared(x, target, wh, bh, wo, bo):
    o = forward(x, wh, bh, wo, bo)[2]
    mse = np.mean((target - o) ** 2)
    spread = np.var(target)
    return 1 - mse / spread
