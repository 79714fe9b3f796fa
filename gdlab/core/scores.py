"""How good a fit is, whatever objective it was descended on."""

import math

import numpy as np

from gdlab.core.objective import Array, LeastSquares


def mean_squared_error(y: Array, prediction: Array) -> float:
    """MSE = (1/n) Σ error², with no factor of ½."""
    return float(LeastSquares().cost(prediction, y))


def r2_score(y: Array, prediction: Array) -> float:
    """R² = 1 − SS_res / SS_tot: 1 for a perfect fit, 0 for always guessing the mean."""
    ss_res = np.sum((y - prediction) ** 2)
    ss_tot = np.sum((y - y.mean()) ** 2)
    if ss_tot == 0:
        return math.nan
    return float(1 - ss_res / ss_tot)
