"""The names that a task's arguments must have for its `role`. They are the format's, and no one exercise's."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gdlab.core.objective import Array

X = "X"
Y = "y"
THETA = "theta"
ALPHA = "alpha"
ITERATIONS = "iterations"

NEEDED_ARGUMENTS = {
    "cost": {X, Y, THETA},
    "gradient": {X, Y, THETA},
    "loop": {THETA, ITERATIONS},
}


@dataclass(frozen=True)
class LinearData:
    """The inputs of a linear model, with y and theta flat."""

    X: "Array"
    y: "Array"
    theta: "Array"


def linear_data(inputs: Mapping[str, Any]) -> LinearData | None:
    """A call's X, y and theta. None unless X has a row for each y, and a column for each theta."""
    import numpy as np  # not at the top, since reading an exercise must not wait for it

    features = np.asarray(inputs.get(X, []), dtype=float)
    targets = np.asarray(inputs.get(Y, []), dtype=float).ravel()
    theta = np.asarray(inputs[THETA], dtype=float).ravel()
    if features.shape != (targets.size, theta.size):
        return None
    return LinearData(features, targets, theta)
