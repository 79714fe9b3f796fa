import numpy as np

x = np.array([1.0, 2.0, 3.0, 4.0, 5.0])
y = np.array([3.1, 4.9, 7.2, 8.8, 11.3])
X = np.c_[np.ones(5), x]
best_line = X @ np.linalg.lstsq(X, y, rcond=None)[0]
theta = np.zeros(2)
alias, previous, best = theta, theta.copy(), theta.copy()
for i in range(50):
    previous = theta.copy()
    alias -= 0.01 * X.T @ (X @ theta - y)  # step: theta
    if i < 20:
        best = theta.copy()
