import matplotlib.pyplot as plt
import numpy as np


def scores(X, y, t):
    e = X @ t - y
    return e @ e / len(y), 1 - e @ e / ((y - y.mean()) ** 2).sum()


def main():
    X = np.array([[1000, 2], [1500, 3], [1800, 3], [2400, 4], [3000, 4]])
    y = np.array([200, 300, 350, 450, 500])
    X = np.c_[np.ones(5), (X - X.mean(0)) / X.std(0)]
    t, J = np.zeros(3), np.zeros(1000)
    print("Before training")
    print("MSE: %.2f\nR2: %.2f" % scores(X, y, t))
    for k in range(1000):
        t -= 0.2 / len(y) * X.T @ (X @ t - y)
        J[k] = scores(X, y, t)[0]
    exact = np.linalg.solve(X.T @ X, X.T @ y)
    for name, each in [("Exact solution", exact), ("Gradient descent", t)]:
        print(name)
        print("  Theta:", each)
        print("  MSE: %.2f\n  R2: %.2f" % scores(X, y, each))
    plt.plot(J)
    plt.axhline(scores(X, y, exact)[0], ls="--", alpha=0.1)
    plt.xlabel("Iteration")
    plt.ylabel("Cost")


main()
