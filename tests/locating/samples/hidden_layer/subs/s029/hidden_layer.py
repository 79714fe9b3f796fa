import numpy as np

LEAK = 0.1
# the biases are folded into the weights, as in the lecture notes


def leaky_relu(Z, slope):
    return (1 + slope) / 2 * Z + (1 - slope) / 2 * np.abs(Z)


def augment(M):
    return np.column_stack([M, np.ones(len(M))])


def forward(X, W1, b1, w2, b2):
    U = np.vstack([W1, b1])
    v = np.append(w2, b2)
    Z = augment(X) @ U
    H = leaky_relu(Z, LEAK)
    return Z, H, augment(H) @ v


def half_mse(pred, y):
    dist = np.linalg.norm(pred - y)
    return 0.5 * dist ** 2 / y.size


def backward(X, y, W1, b1, w2, b2):
    Z, H, out = forward(X, W1, b1, w2, b2)
    r = out - y
    mask = LEAK + (1 - LEAK) * (Z > 0)
    delta = np.einsum("i,j,ij->ij", r, w2, mask)
    dU = augment(X).T @ delta / y.size
    dv = augment(H).T @ r / y.size
    return dU[:-1], dU[-1], dv[:-1], dv[-1]


def train(X, y, W1, b1, w2, b2, lr, epochs, batch_size):
    cuts = np.arange(batch_size, y.size, batch_size)
    groups = np.split(np.arange(y.size), cuts)
    curve = np.zeros(epochs)
    for ep in range(epochs):
        curve[ep] = half_mse(forward(X, W1, b1, w2, b2)[2], y)
        for idx in groups:
            gW, gb, gv, gc = backward(X[idx], y[idx], W1, b1, w2, b2)
            W1, b1 = W1 - lr * gW, b1 - lr * gb
            w2, b2 = w2 - lr * gv, b2 - lr * gc
    return W1, b1, w2, b2, curve


def r_squared(X, y, W1, b1, w2, b2):
    out = forward(X, W1, b1, w2, b2)[2]
    baseline = np.full(y.size, y.mean())
    ratio = half_mse(out, y) / half_mse(baseline, y)
    return 1 - ratio
