import matplotlib.pyplot as plt
import numpy as np


def gd(X, y, lr, iters=1000):
    t, hist = np.zeros(3), []
    for _ in range(iters):
        t = t - lr * (2 / len(y)) * X.T @ (X @ t - y)
        hist.append(np.mean((X @ t - y) ** 2))
    return t, hist


def main():
    X = np.array([[1000, 2], [1500, 3], [1800, 3], [2400, 4], [3000, 4]])
    y = np.array([200, 300, 350, 450, 500])
    X = np.c_[np.ones(5), (X - X.mean(0)) / X.std(0)]
    t, hist = gd(X, y, 0.1)
    print("Parameters:", t)
    print("Final cost:", hist[-1])
    print("Score:", 1 - hist[-1] / y.var())
    plt.plot(hist); plt.xlabel("Iteration"); plt.ylabel("Cost"); plt.show()
    for lr in (0.001, 0.01, 0.3):
        print(f"lr {lr}: MSE {gd(X, y, lr)[1][-1]:.3f}")


main()
