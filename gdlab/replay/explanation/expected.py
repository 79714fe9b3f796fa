"""What the run's objective and rule make of a step's own numbers.

Each quantity is worked out from the one recorded before it, not from theta. A wrong number then shows its
consequences, and is blamed only once.
"""

from dataclasses import dataclass

import numpy as np

from gdlab.core.objective import Array, Logistic, Objective, sigmoid
from gdlab.core.scales import factor
from gdlab.trace import Run, Step, Trace


@dataclass(frozen=True)
class DataSizes:
    """How large the data's numbers get. The rounding in a sum is in proportion to them."""

    columns: Array  # the largest absolute value in each column of X
    y: float

    @classmethod
    def of(cls, trace: Trace) -> "DataSizes":
        highest = trace.X.max(axis=0)
        lowest = trace.X.min(axis=0)
        largest_y = np.abs(trace.y).max()
        columns = np.maximum(highest, -lowest)
        return cls(columns, float(largest_y))


def rows_seen(trace: Trace, step: Step) -> tuple[Array, Array]:
    """X and y of the rows that a step saw."""
    if step.batch is None:
        return trace.X, trace.y
    return trace.X[step.batch], trace.y[step.batch]


def expected_losses(objective: Objective, step: Step, X: Array, y: Array) -> Array:
    """What each row costs, given the step's errors, or for the log loss its predictions."""
    if not isinstance(objective, Logistic):
        return objective.losses(y + step.error, y)
    # A probability may have rounded to 0 or 1. So take the loss from the score, unless the two disagree.
    scores = X @ step.theta
    losses = objective.losses_of_scores(scores, y)
    disagrees = ~np.isclose(step.prediction, sigmoid(scores), rtol=1e-5, atol=1e-12)
    losses[disagrees] = objective.losses(step.prediction[disagrees], y[disagrees])
    return losses


def penalty_pulls(run: Run, step: Step) -> Array:
    """The penalty's part of each entry of the gradient, in gdlab's signs."""
    objective = run.objective
    pulls = objective.decay(len(step.error)) * step.theta
    pulls[: objective.free] = 0
    return pulls


def expected_cost(objective: Objective, losses: Array, theta: Array) -> float:
    """The cost of some rows, given their losses."""
    scale = factor(objective.cost_scale, len(losses))
    return float(scale * losses.sum() + objective.penalty(theta))
