"""Is a move some rate times a gradient? Both are rounded, so every answer here allows for that.

A gradient's *noise* is how far rounding may take the script's gradient from ours. A move's *tolerance* is how far
rounding theta may take the move from rate × gradient.
"""

from typing import Any

import numpy as np

from gdlab.capture.sink import Array
from gdlab.core.scales import Scale

Mask = Any  # an array of yes or no

GRADIENT_SCALES: tuple[Scale, ...] = ("2/n", "1/n", "2", "1")  # those that are looked for, the likeliest first

ROUNDINGS_IN_A_SUM = 2000  # that a long sum may gather in float64
ROUNDINGS_IN_A_FLOAT32_SUM = 30  # float32 has too few digits to be as generous
FLOAT64_LIMIT = 1e-10  # float64 rounds less than this, and float32 more
MOST_RATE_ERROR = 1e-3  # a rate that is known less well than this proves nothing


def rounding_of_sums(precision: float) -> float:
    """The relative error that a long sum may have, in numbers of this precision."""
    if precision < FLOAT64_LIMIT:
        return precision * ROUNDINGS_IN_A_SUM
    return precision * ROUNDINGS_IN_A_FLOAT32_SUM


def move_tolerance(theta: Array, next_theta: Array, precision: float) -> Array:
    larger = np.maximum(np.abs(theta), np.abs(next_theta))
    return 4 * precision * larger


def common_rate(
    move: Array, gradient: Array, noise: Array, tolerance: Array, axis: int | tuple[int, ...]
) -> tuple[Array, Mask]:
    """The c in move = −c·gradient along an axis, and which entries agree with it.

    c is read off the entry that rounding disturbs least. It is NaN if even that entry is unclear.
    """
    gradient_size = np.abs(gradient)
    rate_errors = noise / gradient_size + tolerance / np.abs(move)
    rate_errors = np.nan_to_num(rate_errors, nan=np.inf, posinf=np.inf)
    least_error = rate_errors.min(axis, keepdims=True)
    is_clearest = (rate_errors == least_error) & (least_error < MOST_RATE_ERROR)

    clearest_rates = np.where(is_clearest, -move / gradient, -np.inf)
    rate = clearest_rates.max(axis, keepdims=True)
    rate[np.isinf(rate)] = np.nan

    gap = np.abs(move + rate * gradient)
    noise_with_rate_error = noise + least_error * gradient_size
    allowed = np.abs(rate) * noise_with_rate_error + tolerance
    return rate, gap <= allowed


def times(matrices: Array, vectors: Array) -> Array:
    """Each matrix of a stack times its own vector."""
    columns = vectors[..., None]
    return (matrices @ columns)[..., 0]
