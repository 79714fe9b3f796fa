import numpy as np

x = np.array([1.0, 2.0, 3.0, 4.0, 5.0])
y = np.array([3.1, 4.9, 7.2, 8.8, 11.3])
X, theta = np.c_[np.ones(5), x], np.zeros(2)
for _ in range(30):
    for j in range(2):
        error = X @ theta - y
        theta[j] -= 0.01 * np.mean(error * X[:, j])
    print(end="")  # step: theta
