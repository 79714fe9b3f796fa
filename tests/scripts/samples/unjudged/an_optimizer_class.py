import matplotlib.pyplot as plt
import numpy as np


class Parameter:
    def __init__(self, shape):
        self.data, self.grad = np.zeros(shape), np.zeros(shape)


class SGD:
    def __init__(self, parameters, lr):
        self.parameters, self.lr = parameters, lr

    def step(self):
        for p in self.parameters:
            p.data -= self.lr * p.grad


X = np.array([[1000, 2], [1500, 3], [1800, 3], [2400, 4], [3000, 4]])
y = np.array([200, 300, 350, 450, 500])
X = (X - X.mean(0)) / X.std(0)
w, b = Parameter(2), Parameter(1)
optimizer, losses = SGD([w, b], lr=0.1), []
for _ in range(1000):
    e = X @ w.data + b.data - y
    losses.append((e**2).mean())
    w.grad, b.grad = 2 * X.T @ e / 5, 2 * e.mean(keepdims=True)
    optimizer.step()
e = X @ w.data + b.data - y
print("w", w.data, "b", b.data, "mse", (e**2).mean(), "r2", 1 - (e**2).mean() / y.var())
plt.plot(losses)
plt.xlabel("epoch")
plt.ylabel("loss")
