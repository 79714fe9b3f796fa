"""Gradient descent: predict, measure the error, find the slope, step downhill. Repeat.

This is the whole algorithm. objective.py has the formulas for the prediction and the gradient, and rule.py the update.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from gdlab.core.batches import Batch
from gdlab.core.objective import Array, Objective
from gdlab.core.rule import Memory, Rule


@dataclass(slots=True)
class DescentStep:
    """What one pass through the loop computed."""

    rows: Array | None  # those that it looked at; None means all
    prediction: Array
    error: Array
    gradient: Array
    memory: Memory  # what the rule keeps for the next step
    next_theta: Array


def descend(objective: Objective, rule: Rule, theta: Array, batches: Iterable[Batch]) -> Iterator[DescentStep]:
    """Take one step from theta for each batch of rows, and yield it. The caller decides when to stop.

    The formulas on the right are those of least squares with plain descent.

    >>> import numpy as np
    >>> from gdlab.core.batches import full_batches
    >>> from gdlab.core.objective import LeastSquares
    >>> from gdlab.core.rule import PlainDescent
    >>> batches = full_batches(X=np.ones((2, 1)), y=np.array([3.0, 5.0]))
    >>> steps = descend(LeastSquares(), PlainDescent(alpha=0.25), np.zeros(1), batches)
    >>> next(steps).next_theta, next(steps).next_theta  # on its way to 4, the mean of y
    (array([2.]), array([3.]))
    """
    memory = rule.first_memory(theta)
    for count, (rows, X, y) in enumerate(batches, start=1):
        prediction = objective.predict(X, theta)  #             ŷ = Xθ
        error = prediction - y  #                               e = ŷ − y
        gradient = objective.gradient(X, error, theta)  #       g = (2/n) Xᵀe
        move, memory = rule.move(gradient, memory, count)  #    −α·g
        theta = theta + move  #                                 θ ← θ − α·g
        yield DescentStep(rows, prediction, error, gradient, memory, theta)
