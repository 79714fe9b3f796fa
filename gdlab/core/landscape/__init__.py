"""The cost as a function of theta: where descent ends, how fast it may go, and why it is slow.

base.py    `Landscape`: what the rest of gdlab may ask about any objective
bowl.py    the answers for least squares and ridge, whose cost is a quadratic
basin.py   the answers for logistic regression
"""

from gdlab.core.landscape.base import COST_TOLERANCE, ROUNDING, Landscape
from gdlab.core.landscape.basin import basin_of
from gdlab.core.landscape.bowl import Bowl, bowl_of
from gdlab.core.objective import Array, Logistic, Objective

__all__ = ["COST_TOLERANCE", "ROUNDING", "Bowl", "Landscape", "landscape_of"]


def landscape_of(objective: Objective, X: Array, y: Array) -> Landscape:
    """The landscape of an objective on this data."""
    if isinstance(objective, Logistic):
        return basin_of(objective, X, y)
    return bowl_of(objective, X, y)
