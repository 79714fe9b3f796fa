from __future__ import annotations

import matplotlib.pyplot as plt
import numpy as np


class Regression:
    def __init__(self, rate: float = 0.1, steps: int = 1000):
        self.rate, self.steps, self.costs = rate, steps, []

    def predict(self, X):
        return X @ self.weights + self.bias

    def fit(self, X, y) -> Regression:
        self.weights, self.bias = np.zeros(X.shape[1]), 0
        for _ in range(self.steps):
            gap = self.predict(X) - y
            self.costs.append(np.square(gap).mean())
            self.weights -= self.rate * 2 * X.T @ gap / len(y)
            self.bias -= self.rate * 2 * gap.mean()
        return self


raw = np.array([[1000, 2], [1500, 3], [1800, 3], [2400, 4], [3000, 4]])
y = np.array([200, 300, 350, 450, 500])
X = (raw - raw.mean(axis=0)) / raw.std(axis=0)
model = Regression().fit(X, y)
scores = {"error": np.square(model.predict(X) - y).mean()}
scores["explained"] = 1 - scores["error"] / y.var()
plt.plot(model.costs)
plt.xlabel("Iterations")
plt.ylabel("Cost")
