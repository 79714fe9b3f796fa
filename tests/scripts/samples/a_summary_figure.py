import matplotlib.pyplot as plt
import numpy as np


def main(rate=0.1, steps=1000):
    X = np.array([[1000, 2], [1500, 3], [1800, 3], [2400, 4], [3000, 4]])
    y = np.array([200, 300, 350, 450, 500])
    X = np.c_[(X - X.mean(0)) / X.std(0), np.ones(5)]
    thetas = [np.zeros(3)]
    for _ in range(steps):
        thetas.append(thetas[-1] - rate * 2 / 5 * X.T @ (X @ thetas[-1] - y))
    costs = [np.mean((X @ t - y) ** 2) for t in thetas]
    fig, (left, right) = plt.subplots(1, 2)
    left.plot(costs, label=rf"$\alpha$={rate}")
    left.set_xlabel("Iteration")
    left.set_ylabel("MSE")
    left.set_title(f"MSE over {steps} steps", loc="left")
    right.scatter(y, X @ thetas[-1])
    right.text(0.05, 0.9, f"$R^{{2}}$={1 - costs[-1] / y.var():.3f}\nMSE={costs[-1]:.1f}", transform=right.transAxes)
    fig.suptitle("y = {2:.1f} + {0:.1f}·size + {1:.1f}·beds".format(*thetas[-1]))
    plt.tight_layout()
    plt.show()


main()
