"""X has one row per example. y, pred, b1 and w2 are flat, and b2 is a number."""

import numpy as np

LEAK = 0.1


def leaky_relu(Z, slope):
    """Return the matrix Z with each negative entry multiplied by slope."""
    # BEGIN SOLUTION: treat each entry by its sign
    return np.where(Z > 0, Z, slope * Z)
    # END SOLUTION


def forward(X, W1, b1, w2, b2):
    """Return Z, H and the predictions. The hidden layer's slope is LEAK; the output is linear."""
    # BEGIN SOLUTION: one layer after the other
    Z = X @ W1 + b1
    H = leaky_relu(Z, LEAK)
    return Z, H, H @ w2 + b2
    # END SOLUTION


def half_mse(pred, y):
    """Return half the mean squared error."""
    # BEGIN SOLUTION: square, average and halve
    return np.mean((pred - y) ** 2) / 2
    # END SOLUTION


def backward(X, y, W1, b1, w2, b2):
    """Return the derivatives of the loss by W1, b1, w2 and b2."""
    # BEGIN SOLUTION: send the errors back through both layers
    Z, H, pred = forward(X, W1, b1, w2, b2)
    d_pred = (pred - y) / len(y)
    dZ = np.outer(d_pred, w2) * np.where(Z > 0, 1.0, LEAK)
    return X.T @ dZ, dZ.sum(axis=0), H.T @ d_pred, d_pred.sum()
    # END SOLUTION


def train(X, y, W1, b1, w2, b2, lr, epochs, batch_size):
    """Return W1, b1, w2 and b2 after mini-batch descent, and the loss on all rows after each epoch."""
    # BEGIN SOLUTION: a loop over batches inside a loop over epochs
    history = []
    for _ in range(epochs):
        for start in range(0, len(y), batch_size):
            rows = slice(start, start + batch_size)
            dW1, db1, dw2, db2 = backward(X[rows], y[rows], W1, b1, w2, b2)
            W1 = W1 - lr * dW1
            b1 = b1 - lr * db1
            w2 = w2 - lr * dw2
            b2 = b2 - lr * db2
        history.append(half_mse(forward(X, W1, b1, w2, b2)[2], y))
    return W1, b1, w2, b2, np.array(history)
    # END SOLUTION


def r_squared(X, y, W1, b1, w2, b2):
    """Return the network's R^2 on X and y."""
    # BEGIN SOLUTION: compare the network with always guessing the mean
    pred = forward(X, W1, b1, w2, b2)[2]
    return 1 - np.sum((y - pred) ** 2) / np.sum((y - y.mean()) ** 2)
    # END SOLUTION
