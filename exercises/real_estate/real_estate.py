"""Learn the price of a house from its size, in a loop.

X has n rows and d columns. y is a column of n numbers, and theta of d. This lab steps with 1/n, not 2/n.
There are three TODOs: two in the function, and one in the script below it.
"""

import numpy as np


def gradient_descent(X, y, theta, alpha, iterations):
    """Return theta after `iterations` updates, and a list of the cost before each update.

    It must work for any number of rows and columns, and leave its arguments unchanged.
    """
    n = len(y)
    cost_history = []
    for _ in range(iterations):
        error = X @ theta - y

        # TODO: update theta, to θ − α·(1/n)·Xᵀe
        raise NotImplementedError

        # TODO: append the mean of the squared errors to cost_history
        raise NotImplementedError
    return theta, cost_history


sizes = np.array([[1000], [1500], [2000]])
y = np.array([[300], [450], [600]])

scaled_sizes = (sizes - sizes.mean()) / sizes.std()
X = np.column_stack([np.ones(len(y)), scaled_sizes])

theta = np.random.rand(2, 1)  # a different start on every run
alpha = 0.01
iterations = 500

theta_real_estate = None  # nothing is learnt until the call below
cost_history = []

# TODO: call gradient_descent, and name its two results theta_real_estate and cost_history
raise NotImplementedError

for step in range(0, len(cost_history), 10):
    print(f"Iteration {step}: cost {cost_history[step]:.2f}")
print("theta:", np.ravel(theta_real_estate))
