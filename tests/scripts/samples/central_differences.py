import matplotlib.pyplot as plt
import numpy as np

X = np.array([[1000, 2], [1500, 3], [1800, 3], [2400, 4], [3000, 4]])
y = np.array([200, 300, 350, 450, 500])
X = np.c_[np.ones(5), (X - X.mean(0)) / X.std(0)]


def J(t):
    return np.mean((X @ t - y) ** 2)


theta, alpha, h, costs = np.zeros(3), 0.1, 1e-5, []
for _ in range(1000):
    slope = np.array([(J(theta + h * e) - J(theta - h * e)) / (2 * h) for e in np.eye(3)])
    theta = theta - alpha * slope
    costs.append(J(theta))
print(theta, J(theta), 1 - J(theta) / y.var())
plt.plot(costs)
plt.xlabel("iteration")
plt.ylabel("cost")
