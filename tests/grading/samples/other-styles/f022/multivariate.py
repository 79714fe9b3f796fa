import numpy as np


class Regressor:
    """All the lab steps in one place."""

    def __init__(self):
        self.losses = []

    def standardize(self, X):
        self.loc = np.average(X, axis=0)
        self.scale = np.std(X, axis=0)
        return (X - self.loc) / self.scale, self.loc, self.scale

    def add_bias(self, X):
        return np.insert(X, 1, 1, axis=1)

    def predict(self, X, theta):
        return np.matmul(X, theta)

    def cost(self, X, y, theta):
        diff = self.predict(X, theta) - y.astype(float)
        return np.average(diff * diff)

    def gradient(self, X, y, theta):
        err = self.predict(X, theta) - y
        return 2 * np.average(X * err[:, np.newaxis], axis=0)

    def gradient_descent(self, X, y, theta, alpha, iterations):
        self.coef = np.array(theta, dtype=float)
        for epoch in range(iterations):
            self.losses.append(self.cost(X, y, self.coef))
            self.coef -= alpha * self.gradient(X, y, self.coef)
        return self.coef, self.losses

    def r2_score(self, y, y_pred):
        rss = np.square(y - y_pred).sum()
        tss = np.square(y - np.average(y)).sum()
        return 1 - rss / tss

    def fit_and_evaluate(self, X, y, alpha, iterations):
        design = self.add_bias(self.standardize(X)[0])
        coef, losses = self.gradient_descent(design, y, np.zeros(design.shape[1]), alpha, iterations)
        fitted = self.predict(design, coef)
        return coef, self.cost(design, y, coef), self.r2_score(y, fitted)


_model = Regressor()
standardize = _model.standardize
add_bias = _model.add_bias
predict = _model.predict
cost = _model.cost
gradient = _model.gradient
gradient_descent = _model.gradient_descent
r2_score = _model.r2_score
fit_and_evaluate = _model.fit_and_evaluate
