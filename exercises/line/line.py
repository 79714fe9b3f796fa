"""Find the line behind 100 noisy points, and record the way there.

X has n rows and d columns, the first all ones. y and theta are columns, of shape (n, 1) and (d, 1).
Your functions must work for any n and d, and leave their arguments unchanged.
"""

import numpy as np


def cost(X, y, theta):
    """Return the mean squared error, J = (1/n) Σ error², as one number."""
    # TODO: subtract one column from another, square, and take the mean
    raise NotImplementedError


def gradient_descent(X, y, theta, alpha, iterations):
    """Update theta `iterations` times, to θ − α·(1/n)·Xᵀe. Return theta, cost_history, theta_history.

    theta          shape (d, 1)           where the run ends
    cost_history   shape (iterations,)    the cost AFTER each update
    theta_history  shape (iterations, d)  theta AFTER each update, one flat row for each
    """
    # TODO: make room for both histories, then repeat: update, and record
    raise NotImplementedError


if __name__ == "__main__":
    rng = np.random.default_rng(42)  # seeded, so that every run draws the same points
    x = rng.uniform(0, 2, size=(100, 1))
    y = 4 + 3 * x + rng.normal(size=(100, 1))
    X = np.column_stack([np.ones(len(x)), x])
    start = rng.normal(size=(2, 1))

    print(f"Cost at the start: {cost(X, y, start):.2f}")
    theta, cost_history, theta_history = gradient_descent(X, y, start, alpha=0.01, iterations=1000)
    for updates in (1, 10, 100, 1000):
        intercept, slope = np.ravel(theta_history[updates - 1])
        print(f"After update {updates}: theta ({intercept:.2f}, {slope:.2f}), cost {cost_history[updates - 1]:.2f}")
