import matplotlib.pyplot as plt
import numpy as np

X = np.array([[1000, 2], [1500, 3], [1800, 3], [2400, 4], [3000, 4]])
y = np.array([200, 300, 350, 450, 500])
X = np.c_[np.ones(5), (X - X.mean(0)) / X.std(0)]


def train():
    theta, costs = np.zeros(3), []
    for _ in range(1000):
        e = X @ theta - y
        theta -= 0.1 * 2 / 5 * X.T @ e
        costs.append(np.mean(e**2))
    print("theta", theta, "MSE", costs[-1], "R2", 1 - costs[-1] / y.var())
    plt.plot(costs); plt.xlabel("iter"); plt.ylabel("cost"); plt.show()


while True:
    choice = input("1 to train, q to quit: ")
    if choice == "q":
        break
    train()
