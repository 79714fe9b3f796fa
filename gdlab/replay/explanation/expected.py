"""What the run's objective and rule make of a step's own numbers.

Each quantity is worked out from the one recorded before it, not from theta. A wrong number then shows its
consequences, and is blamed only once.
"""

from dataclasses import dataclass

import numpy as np

from gdlab.core.objective import Array, Objective
from gdlab.core.rule import Rule
from gdlab.trace import Step, Trace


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


def expected_losses(objective: Objective, error: Array, y: Array) -> Array:
    """What each row costs, given its error."""
    return objective.losses(y + error, y)


def expected_cost(objective: Objective, error: Array, y: Array) -> float:
    """The cost of some rows, given their errors."""
    return float(objective.data_cost(y + error, y))


def expected_move(rule: Rule, theta: Array, gradient: Array) -> Array:
    """The move for this gradient, by a rule that remembers no earlier step."""
    move, _ = rule.move(gradient, memory=(), count=1)
    return move
