"""How good a fit is, whatever objective it was descended on."""

import math

import numpy as np

from gdlab.core.objective import Array, LeastSquares, Logistic, Model


def mean_squared_error(y: Array, prediction: Array) -> float:
    """MSE = (1/n) Σ error², with no factor of ½."""
    return float(LeastSquares().data_cost(prediction, y))


def r2_score(y: Array, prediction: Array) -> float:
    """R² = 1 − SS_res / SS_tot: 1 for a perfect fit, 0 for always guessing the mean."""
    ss_res = np.sum((y - prediction) ** 2)
    ss_tot = np.sum((y - y.mean()) ** 2)
    if ss_tot == 0:
        return math.nan
    return float(1 - ss_res / ss_tot)


def accuracy(y: Array, probability: Array) -> float:
    """The share of rows whose likelier class is their true one. A probability of a half counts as class 1."""
    return float(np.mean((probability >= 0.5) == (y == 1)))


def scores_of(model: Model, X: Array, y: Array, theta: Array) -> dict[str, float]:
    """The usual scores of a model, by their names in JSON. None of them has the penalty in it."""
    if model == "logistic":
        log_loss = float(Logistic().data_cost_at(X, y, theta))
        return {"log_loss": log_loss, "accuracy": accuracy(y, Logistic().predict(X, theta))}
    prediction = X @ theta
    return {"mse": mean_squared_error(y, prediction), "r2": r2_score(y, prediction)}
