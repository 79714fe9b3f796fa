import matplotlib.pyplot as plt
import numpy as np

X = np.array([[1000, 2], [1500, 3], [1800, 3], [2400, 4], [3000, 4]], dtype=np.float32)
y = np.array([[200], [300], [350], [450], [500]], dtype=np.float32)
X = np.hstack([np.ones((5, 1), np.float32), (X - X.mean(0)) / (X.std(0) + 1e-8)])
W = np.zeros((3, 1), np.float32)
history = []
plt.ion()
fig, ax = plt.subplots()
for it in range(1000):
    diff = X @ W - y
    W -= 0.1 * (2 / 5) * (X.T @ diff)
    history.append(float((diff**2).mean()))
    if (it + 1) % 200 == 0:
        ax.cla()
        ax.plot(history)
        ax.set_xlabel("iteration")
        ax.set_ylabel("cost")
        plt.pause(0.01)
plt.ioff()
print("W =", W.T)
print("MSE =", ((X @ W - y) ** 2).mean())
print("R^2 =", 1 - ((X @ W - y) ** 2).mean() / y.var())
