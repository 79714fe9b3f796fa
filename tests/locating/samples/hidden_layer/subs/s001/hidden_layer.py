# Week 7: neural network
import numpy as np

LEAK = 0.1


def leaky_relu(Z, slope):
    out = Z.copy()
    for i in range(Z.shape[0]):
        for j in range(Z.shape[1]):
            if Z[i, j] < 0:
                out[i, j] = slope * Z[i, j]
    return out


def forward(X, W1, b1, w2, b2):
    n, d = X.shape
    h = len(b1)
    Z = np.zeros((n, h))
    for i in range(n):
        for j in range(h):
            for k in range(d):
                Z[i, j] += X[i, k] * W1[k, j]
            Z[i, j] += b1[j]
    H = leaky_relu(Z, LEAK)
    pred = np.zeros(n)
    for i in range(n):
        pred[i] = np.dot(H[i], w2) + b2
    return Z, H, pred


def half_mse(pred, y):
    acc = 0
    for i in range(len(y)):
        acc += (pred[i] - y[i]) ** 2
    return acc / (2 * len(y))


def backward(X, y, W1, b1, w2, b2):
    Z, H, pred = forward(X, W1, b1, w2, b2)
    n, d = X.shape
    gW1 = np.zeros(W1.shape)
    gb1 = np.zeros(len(b1))
    gw2 = np.zeros(len(w2))
    gb2 = 0
    for i in range(n):
        err = pred[i] - y[i]
        gb2 += err
        for j in range(len(w2)):
            gw2[j] += err * H[i, j]
            delta = err * w2[j]
            gb1[j] += delta
            if Z[i, j] <= 0:
                delta = delta * LEAK
            for k in range(d):
                gW1[k, j] += delta * X[i, k]
    return gW1 / n, gb1 / n, gw2 / n, gb2 / n


def train(X, y, W1, b1, w2, b2, lr, epochs, batch_size):
    hist = []
    for e in range(epochs):
        pos = 0
        while pos < len(y):
            end = pos + batch_size
            g = backward(X[pos:end], y[pos:end], W1, b1, w2, b2)
            W1 = W1 - lr * g[0]
            b1 = b1 - lr * g[1]
            w2 = w2 - lr * g[2]
            b2 = b2 - lr * g[3]
            pos = end
        Z, H, pred = forward(X, W1, b1, w2, b2)
        hist.append(half_mse(pred, y))
    return W1, b1, w2, b2, hist


def r_squared(X, y, W1, b1, w2, b2):
    Z, H, pred = forward(X, W1, b1, w2, b2)
    avg = sum(y) / len(y)
    top = 0
    bottom = 0
    for i in range(len(y)):
        top += (y[i] - pred[i]) ** 2
        bottom += (y[i] - avg) ** 2
    return 1 - top / bottom
