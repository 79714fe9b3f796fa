import numpy as np

X = np.array([[1, 1], [1, 2], [1, 3]])
y = np.array([[300], [550], [760]])
theta = np.array([[0], [1]])
for _ in range(10):
    theta = theta - 0.01 * (2 / 3) * X.T.dot(X.dot(theta) - y)  # step: theta
print(theta)
