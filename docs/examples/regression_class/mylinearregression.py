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
        # TODO: weight the columns
        raise NotImplementedError

    def loss_elem_(self, y, y_hat):
        """Return each row's squared error."""
        # TODO: square the errors
        raise NotImplementedError

    def loss_(self, y, y_hat):
        """Return half the mean squared error."""
        # TODO: average, and halve
        raise NotImplementedError

    def fit_(self, x, y):
        """Move self.thetas by max_iter steps of gradient descent."""
        # TODO: step against the gradient
        raise NotImplementedError
