import numpy as np
import matplotlib.pyplot as plt

data = np.array([[1000, 2, 200], [1500, 3, 300], [1800, 3, 350], [2400, 4, 450], [3000, 4, 500]])
X, y = data[:, :2], data[:, 2]
Z = (X - X.mean(axis=0)) / X.std(axis=0)
w, b, eta = np.zeros(2), 0.0, 0.1
history = []
for _ in range(1000):
    residual = y - (Z @ w + b)
    history.append((residual**2).mean())
    dw = -2 / len(y) * Z.T @ residual
    db = -2 * residual.mean()
    w -= eta * dw
    b -= eta * db
fitted = Z @ w + b
print("weights:", w.round(3))
print("bias:", round(b, 3))
print("MSE = %.3f, R2 = %.3f" % (np.mean((y - fitted) ** 2), 1 - np.mean((y - fitted) ** 2) / np.var(y)))
plt.plot(history)
plt.xlabel("iteration")
plt.ylabel("MSE")
plt.show()
plt.scatter(y, fitted)
plt.xlabel("true price")
plt.ylabel("predicted price")
plt.show()
