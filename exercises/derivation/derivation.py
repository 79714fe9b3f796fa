"""Derive the gradient, then check it with no calculus at all.

X is (n, d). y and theta are flat, and theta holds floats.
Your functions must work for any n and d, and leave their arguments unchanged.
"""

import numpy as np

# This is text for SymPy to read. Write it as you would in NumPy, from X, y, theta and n.
# TODO: write the gradient of J, inside quotes
gradient_formula = ...


def cost(X, y, theta):
    """Return the mean squared error, J = (1/n) Σ error²."""
    # TODO: the function whose slopes you are about to measure
    raise NotImplementedError


def finite_differences(X, y, theta, h):
    """Return a flat array whose entry j is (J(θ with h added to θⱼ) − J(θ)) / h.

    This is the forward difference. Use the h that you are given, however large.
    """
    # TODO: nudge one entry of theta at a time, and see how far the cost moves
    raise NotImplementedError


def largest_gap(X, y, theta, claimed, h):
    """Return the largest absolute difference between a claimed gradient and the finite differences."""
    # TODO: compare the two entry by entry, and keep the worst
    raise NotImplementedError


if __name__ == "__main__":
    X = np.array([[1, 1], [1, 2], [1, 3]])
    y = np.array([300, 550, 760])
    theta = np.array([0.0, 1.0])

    for h in (1, 0.1, 0.001):
        slopes = finite_differences(X, y, theta, h)
        print(f"h = {h}: slopes {slopes[0]:.3f} and {slopes[1]:.3f}")

    total = X.T @ (X @ theta - y)
    for name, claimed in [("1/n", total / 3), ("2/n", 2 * total / 3), ("2", 2 * total)]:
        print(f"Largest gap with {name} in front: {largest_gap(X, y, theta, claimed, h=0.001):.3f}")
