import numpy as np
import matplotlib.pyplot as plt

X = np.array([[1000, 2], [1500, 3], [1800, 3], [2400, 4], [3000, 4]], dtype=np.float32)
Y = np.array([[200], [300], [350], [450], [500]], dtype=np.float32)
m = len(Y)
X = np.hstack((np.ones((m, 1), dtype=np.float32), (X - X.mean(0)) / X.std(0)))
W = np.zeros((3, 1), dtype=np.float32)
alpha = 1 / 10
J = []
for it in range(1000):
    E = X @ W - Y
    J.append((E.T @ E / m).item())
    W = W - alpha * (2 / m) * X.T @ E
print("Theta Values:")
print(W)
print("MSE:", J[-1])
print("R^2:", 1 - J[-1] / Y.var())
plt.plot(range(1000), J)
plt.xlabel("Iterations")
plt.ylabel("Cost")
