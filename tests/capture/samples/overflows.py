import numpy as np

np.seterr(all="ignore")
X = np.array([[1, 1000, 2], [1, 1500, 3], [1, 1800, 3], [1, 2400, 4], [1, 3000, 4]])
y = np.array([200, 300, 350, 450, 500])
theta = np.zeros(3)
for _ in range(100):
    error = X @ theta - y
    theta = theta - 0.1 * 2 / 5 * X.T @ error  # step: theta
