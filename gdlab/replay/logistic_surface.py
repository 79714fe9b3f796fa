"""The logistic cost near one theta, quick enough to draw contours from.

Each value of that cost takes a pass through the data, and contours take thousands of values. So the cost is split into
its tangent plane at the centre, which is found once from all the rows, and its bend above that plane. On large data
only the bend is estimated, from a sample. The optimum then stays exactly where it is.
"""

from collections.abc import Sequence

import numpy as np

from gdlab.core.landscape.basin import Basin
from gdlab.core.objective import Array, sigmoid
from gdlab.core.scales import factor

CELLS_AT_A_TIME = 2**16  # rows times thetas


class LogisticSurface:
    """The cost above that at `centre`, from at most `most_rows` rows."""

    def __init__(self, basin: Basin, centre: Array, most_rows: int) -> None:
        objective = basin.objective
        self.basin = basin
        rows, counts = telling_rows(basin.X, basin.spreads, most_rows)
        self.row_count = len(rows)
        self.X = basin.X[rows]
        self.weights = factor(objective.cost_scale, basin.rows) * counts
        self.scores = self.X @ centre
        self.slopes = basin.gradient(centre) / objective.gradient_per_derivative(basin.rows)
        self.penalties = np.full(len(centre), objective.l2)
        self.penalties[: objective.free] = 0

    def curvature(self, parameters: Sequence[int]) -> Array:
        """With no optimum to measure it at, the shape that the cost has at θ = 0."""
        if not self.basin.separation:
            return self.basin.curvature(parameters)
        columns = self.basin.data_R[:, list(parameters)]
        return columns.T @ columns

    def excess_along(self, parameters: Sequence[int], offsets: Array) -> Array:
        """How much higher the cost is when only these parameters leave the centre, by each row of `offsets`."""
        places = list(parameters)
        columns = self.X[:, places]
        part_count = 1 + len(offsets) * self.row_count // CELLS_AT_A_TIME
        bends = [self.bend(part @ columns.T) for part in np.array_split(offsets, part_count)]
        return np.concatenate(bends) + offsets @ self.slopes[places] + offsets**2 @ self.penalties[places]

    def bend(self, changes: Array) -> Array:
        """How far the losses lie above their tangents, when the scores change by each row of `changes`.

        A row's loss is softplus(z) − y·z. The second part is straight, so the bend does not depend on y.
        """
        tangents = softplus(self.scores) + sigmoid(self.scores) * changes
        return (softplus(self.scores + changes) - tangents) @ self.weights


def softplus(z: Array) -> Array:
    """ln(1 + exp(z)), without overflow. It is several times quicker than np.logaddexp."""
    return np.maximum(z, 0) + np.log1p(np.exp(-np.abs(z)))


def telling_rows(X: Array, spreads: Array, most: int) -> tuple[Array, Array]:
    """Up to `most` rows, and how many of X's rows each stands for.

    A row far from the others bends the cost most, so it is the likelier to be taken. An even sample could miss
    every row of a rare category.
    """
    if len(X) <= most:
        return np.arange(len(X)), np.ones(len(X))
    farthest = np.ones(len(X))
    for column, spread in zip(X.T, spreads):
        if spread:
            farthest = np.maximum(farthest, ((column - column.mean()) / spread) ** 2)
    chances = farthest / farthest.sum()
    # One row from each of `most` equal stretches. The golden ratio keeps clear of any period in the rows' order.
    stretches = np.arange(most)
    draws = (stretches + (0.5 + stretches * 0.6180339887) % 1) / most
    drawn = np.searchsorted(np.cumsum(chances), draws).clip(max=len(X) - 1)
    rows, times_drawn = np.unique(drawn, return_counts=True)
    return rows, times_drawn / (most * chances[rows])
