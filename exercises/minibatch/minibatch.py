"""Step on a few rows at a time.

X is (n, d), with its column of ones. y and theta are flat. No function may change the arrays that it is given.
rng is a NumPy random generator. Each epoch calls rng.permutation(n) once, and draws nothing else.
"""

import numpy as np


def cost(X, y, theta):
    """Return the mean squared error. This one is written for you."""
    return np.mean((X @ theta - y) ** 2)


def batch_gradient(X, y, theta, rows):
    """Return the gradient on just these rows: (2/m) Xᵀe, where `rows` holds m row numbers."""
    # TODO: pick the rows out of X and y, and treat them as all the data
    raise NotImplementedError


def stochastic_epoch(X, y, theta, alpha, rng):
    """Return theta after one update for each row, in the order given by rng.permutation(n)."""
    # TODO: shuffle the row numbers, and step on each row alone
    raise NotImplementedError


def minibatch_epoch(X, y, theta, alpha, batch_size, rng):
    """Return theta after one update for each batch.

    The batches are cut from rng.permutation(n), from the front, batch_size rows at a time.
    The last one may be short, and is used all the same.
    """
    # TODO: shuffle the row numbers, cut them into batches, and step on each batch
    raise NotImplementedError


def train(X, y, theta, alpha, batch_size, epochs, rng):
    """Call minibatch_epoch `epochs` times. Return theta, and a list of the cost on all rows after each epoch."""
    # TODO: repeat: run an epoch with the same rng, and record the cost
    raise NotImplementedError


if __name__ == "__main__":
    features = np.array([[1000, 2], [1500, 3], [1800, 3], [2400, 4], [3000, 4]])
    y = np.array([200, 300, 350, 450, 500])
    X = np.column_stack([np.ones(len(y)), (features - features.mean(axis=0)) / features.std(axis=0)])

    for batch_size in (5, 2, 1):
        theta, costs = train(X, y, np.zeros(3), 0.1, batch_size, epochs=100, rng=np.random.default_rng(0))
        print(f"Batches of {batch_size}: cost {costs[2]:.1f} after 3 epochs;", end=" ")
        print(f"{costs[-3]:.1f}, {costs[-2]:.1f}, {costs[-1]:.1f} after the last three")
