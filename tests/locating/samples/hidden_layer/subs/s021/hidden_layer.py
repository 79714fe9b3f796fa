# Week 7: neural network
import numpy as np

LEAK = 0.1


def leaky_relu(Z, slope):
    res = Z
    for i in range(Z.shape[0]):
        for j in range(Z.shape[1]):
            if Z[i, j] < 0:
                res[i, j] = slope * Z[i, j]
    return res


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
    total = 0
    for i in range(len(y)):
        total += (pred[i] - y[i]) ** 2
    return total / (2 * len(y))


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
            back = err * w2[j]
            if Z[i, j] <= 0:
                back = back * LEAK
            gb1[j] += back
            for k in range(d):
                gW1[k, j] += back * X[i, k]
    return gW1 / n, gb1 / n, gw2 / n, gb2 / n


def train(X, y, W1, b1, w2, b2, lr, epochs, batch_size):
    losses = []
    for e in range(epochs):
        first = 0
        while first < len(y):
            end = first + batch_size
            g = backward(X[first:end], y[first:end], W1, b1, w2, b2)
            W1 = W1 - lr * g[0]
            b1 = b1 - lr * g[1]
            w2 = w2 - lr * g[2]
            b2 = b2 - lr * g[3]
            first = end
        Z, H, pred = forward(X, W1, b1, w2, b2)
        losses.append(half_mse(pred, y))
    return W1, b1, w2, b2, losses


def r_squared(X, y, W1, b1, w2, b2):
    Z, H, pred = forward(X, W1, b1, w2, b2)
    avg = sum(y) / len(y)
    sse = 0
    bottom = 0
    for i in range(len(y)):
        sse += (y[i] - pred[i]) ** 2
        bottom += (y[i] - avg) ** 2
    return 1 - sse / bottom
