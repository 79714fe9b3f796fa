"""X has one row per example. y, pred, b1 and w2 are flat, and b2 is a number."""

import numpy as np

LEAK = 0.1


def leaky_relu(Z, slope):
    """Return the matrix Z with each negative entry multiplied by slope."""
    result = np.array(Z)
    negative = Z < 0
    result[negative] = result[negative] * slope
    return result


def forward(X, W1, b1, w2, b2):
    # hidden layer
    Z = np.matmul(X, W1)
    Z = Z + b1
    H = leaky_relu(Z, LEAK)
    # output layer
    output = np.matmul(H, w2)
    output = output + b2
    return Z, H, output


def half_mse(pred, y):
    # TODO: square, average and halve
    difference = pred - y
    squared = difference ** 2
    mse = np.mean(squared)
    return mse / 2


def backward(X, y, W1, b1, w2, b2):
    n_samples = X.shape[0]
    Z, H, output = forward(X, W1, b1, w2, b2)
    # output layer first
    error = (output - y) / n_samples
    dw2 = np.matmul(H.T, error)
    db2 = np.sum(error)
    # then the hidden layer
    dH = np.matmul(error.reshape(-1, 1), w2.reshape(1, -1))
    relu_grad = np.where(Z > 0, 1, LEAK)
    dZ = dH * relu_grad
    # print(dZ.shape)
    dW1 = np.matmul(X.T, dZ)
    db1 = np.sum(dZ, axis=0)
    return dW1, db1, dw2, db2


def train(X, y, W1, b1, w2, b2, lr, epochs, batch_size):
    num_batches = int(np.ceil(len(y) / batch_size))
    loss_history = []
    for epoch in range(epochs):
        for batch in range(num_batches):
            start = batch * batch_size
            stop = start + batch_size
            X_batch = X[start:stop]
            y_batch = y[start:stop]
            dW1, db1, dw2, db2 = backward(X_batch, y_batch, W1, b1, w2, b2)
            W1 -= lr * dW1
            b1 -= lr * db1
            w2 -= lr * dw2
            b2 -= lr * db2
        _, _, output = forward(X, W1, b1, w2, b2)
        loss = half_mse(output, y)
        loss_history.append(loss)
        print("epoch", epoch, "loss", loss)
    return W1, b1, w2, b2, np.array(loss_history)


def r_squared(X, y, W1, b1, w2, b2):
    _, _, output = forward(X, W1, b1, w2, b2)
    ss_res = np.sum((y - output) ** 2)
    y_mean = np.mean(y)
    ss_tot = np.sum((y - y_mean) ** 2)
    r2 = 1 - ss_res / ss_tot
    return r2


print("check:", leaky_relu(np.array([[1.0, -2.0]]), 0.5))
