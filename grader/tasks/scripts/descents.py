"""A descent that a script was seen to take."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gdlab.capture.sink import Ending, FoundFit
from gdlab.core.objective import Array, LeastSquares, Objective
from gdlab.trace.compare import Departure

TRACED_OBJECTIVE = LeastSquares()  # the only one that the tracer looks for
BLOCK_NUMBERS = 1_000_000  # predictions that are held at once
SAME_COLUMN = 0.999  # the least likeness of two columns that hold one feature


@dataclass(frozen=True)
class TracedDescent:
    """The data and the thetas of one descent. The bias comes first."""

    X: Array
    y: Array
    thetas: Array  # the start, then one for each step
    header: FoundFit  # what the tracer says of it: its rate, and the script's names and lines
    number: int  # among the script's descents
    ending: Ending
    departure: Departure | None  # the first step that is not along the gradient
    loops: int = 1  # more if it was taken up again where an earlier loop left it
    objective: Objective = TRACED_OBJECTIVE

    @property
    def finished(self) -> bool:
        return self.ending == "finished"

    @property
    def steps(self) -> int:
        return len(self.thetas) - 1

    @property
    def last_theta(self) -> Array:
        return np.asarray(self.thetas[-1])

    @cached_property
    def costs(self) -> Array:
        return costs_along(self.objective, self.X, self.y, self.thetas)

    @property
    def falls(self) -> bool:
        """Whether it ends at a lower cost than it starts."""
        return bool(self.costs[-1] < self.costs[0])

    def name_of(self, role: str) -> str:
        """The script's name for "X", "theta", "alpha" and so on, or "" if it has none."""
        return self.header["names"].get(role, "")

    def line_of(self, role: str, file: str) -> int | None:
        """The line that works a quantity out, or else the loop's. None if that is in another file."""
        header = self.header
        its_file, line = header["lines"].get(role, header["loop"])
        return line if its_file == file else None

    def ordered_as(self, X: Array, y: Array) -> "TracedDescent":
        """The same descent with its rows and features in this data's order, which is the learner's to choose."""
        if self.X.shape != X.shape:
            return self
        rows = row_order(self.y, y)
        features = self.X[rows]
        columns = column_order(features, X)
        features = features[:, columns]
        targets = self.y[rows]
        thetas = self.thetas[:, columns]
        return replace(self, X=features, y=targets, thetas=thetas)

    def continues(self, earlier: "TracedDescent") -> bool:
        """Whether it starts where an earlier descent on the same data stopped."""
        return (
            np.array_equal(earlier.X, self.X)
            and np.array_equal(earlier.y, self.y)
            and np.array_equal(earlier.last_theta, self.thetas[0])
        )


def costs_along(objective: Objective, X: Array, y: Array, thetas: Array) -> Array:
    """The cost at each theta. They are taken a block at a time, to bound the memory."""
    prediction_count = len(thetas) * len(y)
    block_count = 1 + prediction_count // BLOCK_NUMBERS
    costs = []
    for block in np.array_split(thetas, block_count):
        predictions = objective.predict(X, block.T).T
        costs.append(objective.data_cost(predictions, y))
    return np.concatenate(costs)


def with_continuations(descents: list[TracedDescent]) -> list[TracedDescent]:
    """The descents, and also each chain of them in which one loop goes on from where the last one stopped."""
    chains = []
    chain = None
    for descent in descents:
        if chain and descent.continues(chain):
            chain = joined(chain, descent)
            chains.append(chain)
        else:
            chain = descent
    return descents + chains


def joined(earlier: TracedDescent, later: TracedDescent) -> TracedDescent:
    thetas = np.vstack([earlier.thetas, later.thetas[1:]])
    loops = earlier.loops + 1
    return replace(later, thetas=thetas, departure=earlier.departure, loops=loops)


def row_order(actual: Array, expected: Array) -> Array:
    """For each expected target, the row that has it. Other targets are left in their order."""
    rows = np.arange(len(expected))
    if np.array_equal(actual, expected):
        return rows
    if np.allclose(np.sort(actual), np.sort(expected)):
        places = np.argsort(expected, kind="stable")
        rows[places] = np.argsort(actual, kind="stable")
    return rows


def column_order(actual: Array, expected: Array) -> list[int]:
    """For each expected column, the actual one that is most like it. Other data is left in its order."""
    likeness = likeness_of_columns(actual, expected)
    order: list[int] = []
    for row in likeness:
        if row.max() < SAME_COLUMN:
            return list(range(len(likeness)))
        row[order] = -np.inf  # those are taken
        order.append(int(row.argmax()))
    return order


def likeness_of_columns(actual: Array, expected: Array) -> Array:
    """A row for each expected column, with 1 under the actual ones that differ from it only by scaling."""
    products = standardized(expected).T @ standardized(actual)
    correlation = products / len(actual)
    correlation = np.nan_to_num(correlation, posinf=0, neginf=0)
    both_constant = np.outer(is_constant(expected), is_constant(actual))
    return np.where(both_constant, 1, correlation)


def standardized(matrix: Array) -> Array:
    centred = matrix - matrix.mean(axis=0)
    return np.asarray(centred / matrix.std(axis=0))


def is_constant(matrix: Array) -> Array:
    """For each column, whether it holds just one value."""
    spread = np.ptp(matrix, axis=0)
    return np.asarray(spread == 0)
