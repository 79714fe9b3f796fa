"""How large may alpha be, and when should a run stop?

X is (n, d), and already has its column of ones. y and theta are flat.
Your functions must work for any n and d, and leave their arguments unchanged.
"""

import numpy as np


def cost(X, y, theta):
    """Return the mean squared error. This one is written for you."""
    return np.mean((X @ theta - y) ** 2)


def gradient(X, y, theta):
    """Return (2/n) Xᵀe. So is this one."""
    return 2 / len(y) * X.T @ (X @ theta - y)


def stability_limit(X):
    """Return 2 / λ, where λ is the largest eigenvalue of H = (2/n) XᵀX. Take X as it is: do not scale it."""
    # TODO: build H, and find its steepest curvature
    raise NotImplementedError


def healthy_steps(cost_history):
    """Count the costs that come before the first sign of divergence: a cost above the very first one, or NaN.

    With no such sign, that is all of them. cost_history is a NumPy array that begins with a finite cost.
    """
    # TODO: walk along the history, and remember that every < or > with NaN is False
    raise NotImplementedError


def descend_until_flat(X, y, theta, alpha, tolerance, iterations):
    """Descend until an update changes the cost by less than `tolerance`, up or down. Keep that update.

    Make at most `iterations` updates. Return theta, cost_history.
    The history has the cost at the start and after every update, so k updates leave k + 1 costs.
    """
    # TODO: repeat: update, record the new cost, and leave the loop if it has hardly changed
    raise NotImplementedError


if __name__ == "__main__":
    features = np.array([[1000, 2], [1500, 3], [1800, 3], [2400, 4], [3000, 4]])
    y = np.array([200, 300, 350, 450, 500])
    raw = np.column_stack([np.ones(len(y)), features])
    X = np.column_stack([np.ones(len(y)), (features - features.mean(axis=0)) / features.std(axis=0)])

    print(f"Limit on the raw features: {stability_limit(raw):.3g}")
    print(f"Limit on the scaled features: {stability_limit(X):.3g}")
    for alpha in (0.001, 0.1, 0.45, 0.51, 0.52):
        theta, costs = descend_until_flat(X, y, np.zeros(3), alpha, tolerance=0.001, iterations=1000)
        healthy = healthy_steps(np.array(costs))
        ending = f"cost {costs[-1]:.2f}" if healthy == len(costs) else f"above its start from step {healthy}"
        print(f"alpha {alpha}: {len(costs) - 1} updates, {ending}")
