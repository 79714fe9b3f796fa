import matplotlib.pyplot as plt
import numpy as np

X = np.array([[1000, 2], [1500, 3], [1800, 3], [2400, 4], [3000, 4]])
y = np.array([200, 300, 350, 450, 500])
X = np.c_[np.ones(5), (X - X.mean(axis=0)) / X.std(axis=0)]
theta = np.zeros(3)


def cost():
    return np.mean((X @ theta - y) ** 2)


def stepped():
    return theta - 0.2 * X.T @ (X @ theta - y) / len(y)


noted = []
for i in range(1000):
    if i % 10 == 0:
        noted.append(cost())
    theta = stepped()
for k, value in enumerate(noted):
    print(f"Iteration {10 * k}: cost {value:,.2f}")
print(theta, cost(), 1 - cost() / y.var())
plt.scatter(range(0, 1000, 10), noted)
plt.xlabel("Iterations")
plt.ylabel("Cost")
input("Press Enter to finish")
