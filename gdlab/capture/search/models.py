"""The two models that the search knows. core/objective.py has them too, but the grader's sandbox must not load that."""

from typing import Literal

import numpy as np

from gdlab.capture.sink import Array

Model = Literal["linear", "logistic"]


def predictions_of(model: Model, scores: Array) -> Array:
    """ŷ, from the scores Xθ."""
    if model == "linear":
        return scores
    return 1 / (1 + np.exp(-scores))


def targets_of(model: Model, y: Array) -> Array:
    """y as gdlab has it. Labels of −1 and 1 give the same logistic regression as 0 and 1 do."""
    if model == "linear":
        return y
    return (y > 0).astype(float)


def are_labels(y: Array) -> bool:
    """Whether all are 0 or 1, or else all are −1 or 1."""
    others = y[y != 1]
    return bool((others == 0).all() or (others == -1).all())


def clipping_noise(X: Array, probabilities: Array, clipping: float) -> Array:
    """How far Xᵀe may be off in a script that keeps its probabilities at least `clipping` away from 0 and 1."""
    is_clipped = np.minimum(probabilities, 1 - probabilities) < clipping
    return clipping * (is_clipped @ np.abs(X))
