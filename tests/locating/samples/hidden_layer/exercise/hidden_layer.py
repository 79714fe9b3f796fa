"""X has one row per example. y, pred, b1 and w2 are flat, and b2 is a number."""

import numpy as np

LEAK = 0.1


def leaky_relu(Z, slope):
    """Return the matrix Z with each negative entry multiplied by slope."""
    # TODO: treat each entry by its sign
    raise NotImplementedError


def forward(X, W1, b1, w2, b2):
    """Return Z, H and the predictions. The hidden layer's slope is LEAK; the output is linear."""
    # TODO: one layer after the other
    raise NotImplementedError


def half_mse(pred, y):
    """Return half the mean squared error."""
    # TODO: square, average and halve
    raise NotImplementedError


def backward(X, y, W1, b1, w2, b2):
    """Return the derivatives of the loss by W1, b1, w2 and b2."""
    # TODO: send the errors back through both layers
    raise NotImplementedError


def train(X, y, W1, b1, w2, b2, lr, epochs, batch_size):
    """Return W1, b1, w2 and b2 after mini-batch descent, and the loss on all rows after each epoch."""
    # TODO: a loop over batches inside a loop over epochs
    raise NotImplementedError


def r_squared(X, y, W1, b1, w2, b2):
    """Return the network's R^2 on X and y."""
    # TODO: compare the network with always guessing the mean
    raise NotImplementedError
