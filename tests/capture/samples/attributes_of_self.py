import numpy as np


class Regression:
    def predict(self, X):
        return X @ self.weights + self.bias

    def update(self):
        residual = self.y - self.predict(self.X)
        dw = -2 * self.X.T @ residual / len(self.y)
        db = -2 * residual.mean()
        self.weights -= self.rate * dw
        self.bias -= self.rate * db  # step: self.bias, self.weights

    def fit(self, X, y):
        self.X, self.y, self.rate = X, y, 0.05
        self.weights, self.bias = np.zeros(X.shape[1]), 0
        for _ in range(120):
            self.update()


rng = np.random.default_rng(1)
X = rng.normal(size=(23, 3))
y = X @ [2.0, -1.0, 0.5] + 4 + rng.normal(size=23)
Regression().fit(X, y)
