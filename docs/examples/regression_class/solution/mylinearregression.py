"""x has one row for each example, and no column of ones. y, y_hat and thetas are columns, with the intercept first."""

import numpy as np


class MyLinearRegression:
    def __init__(self, thetas, alpha=0.001, max_iter=1000):
        self.thetas = np.array(thetas, dtype=float)
        self.alpha = alpha
        self.max_iter = max_iter

    def _with_ones(self, x):
        return np.column_stack([np.ones(len(x)), x])

    def predict_(self, x):
        """Return the prediction for each row of x."""
        return self._with_ones(x) @ self.thetas  # SOLUTION: weight the columns

    def loss_elem_(self, y, y_hat):
        """Return each row's squared error."""
        return (y_hat - y) ** 2  # SOLUTION: square the errors

    def loss_(self, y, y_hat):
        """Return half the mean squared error."""
        return self.loss_elem_(y, y_hat).mean() / 2  # SOLUTION: average, and halve

    def fit_(self, x, y):
        """Move self.thetas by max_iter steps of gradient descent."""
        # BEGIN SOLUTION: step against the gradient
        for _ in range(self.max_iter):
            gradient = self._with_ones(x).T @ (self.predict_(x) - y) / len(y)
            self.thetas = self.thetas - self.alpha * gradient
        # END SOLUTION
