import matplotlib.pyplot as plt
import numpy as np


def main():
    R = np.array([[1000, 2], [1500, 3], [1800, 3], [2400, 4], [3000, 4]])
    y = np.array([200, 300, 350, 450, 500])
    X = np.c_[np.ones(5), (R - R.mean(0)) / R.std(0)]
    theta, costs = np.zeros(3), {}
    for i in range(1000):
        e = X @ theta - y
        theta -= 0.1 * 2 / 5 * X.T @ e
        costs[i] = np.mean(e**2)
    for j, t in enumerate(theta):
        print(f"theta_{j}:{t:>10,.2f}")
    print("weights in original units:", theta[1:] / R.std(0))
    mse = np.mean((X @ theta - y) ** 2)
    print("MSE\tRMSE\tR2")
    print(f"{mse:.2f}\t{mse**0.5:.2f}\t{1 - mse / y.var():.3f}")
    print(f"Adjusted R2: {1 - mse / y.var() * 4 / 2:.4f}")
    print(f"MSE in dollars²: {mse * 1e6:.1f}")
    plt.plot(list(costs), list(costs.values()))
    plt.xlabel("Iteration"); plt.ylabel("Cost")


main()
