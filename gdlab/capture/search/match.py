"""What the search finds: the variables that make up theta, and the columns that go with them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdlab.capture.search.columns import ONES, ColumnPool
from gdlab.capture.search.methods import Method, SeenSteps
from gdlab.capture.search.models import predictions_of, targets_of
from gdlab.capture.search.rates import move_tolerance, rounding_of_sums
from gdlab.capture.search.variables import Choice, path_of
from gdlab.capture.sink import Array, EvidenceKind, MissReason

PLAIN_LEAST_SQUARES = Method()


@dataclass(frozen=True)
class MatchedFit:
    """A fit in the script's own terms. describe.py puts it into gdlab's."""

    variables: Choice
    evidence: EvidenceKind
    pool: ColumnPool  # what the steps see: all the data, or batches
    layout: list[int]
    data: ColumnPool  # all the data
    data_layout: list[int]
    method: Method = PLAIN_LEAST_SQUARES

    @property
    def is_descent(self) -> bool:
        """Whether every step seen was the method's."""
        return self.evidence in ("descent", "changing-rate")

    @cached_property
    def path(self) -> Array:
        return path_of(self.variables)

    @property
    def texts(self) -> set[str]:
        return {variable.place.text for variable in self.variables}

    @property
    def precision(self) -> float:
        return worst_precision(self.pool, self.variables)

    @property
    def order(self) -> list[int]:
        """Theta's entries with the bias first."""
        entries = range(len(self.layout) - 1)
        return sorted(entries, key=lambda entry: self.data_layout[entry] != ONES)

    @cached_property
    def tables(self) -> list[Array]:
        """The X that each step of the probe sees."""
        return self._of_each_step(self.layout[:-1])

    @cached_property
    def targets(self) -> list[Array]:
        return [targets_of(self.method.model, table[:, 0]) for table in self._of_each_step(self.layout[-1:])]

    @cached_property
    def predictions(self) -> list[Array]:
        return [predictions_of(self.method.model, X @ theta) for X, theta in zip(self.tables, self.path)]

    @cached_property
    def errors(self) -> list[Array]:
        return [prediction - y for prediction, y in zip(self.predictions, self.targets)]

    @cached_property
    def steps(self) -> SeenSteps:
        path = self.path
        sums = np.array([error @ X for error, X in zip(self.errors, self.tables)])
        return SeenSteps(
            theta=path[:-1],
            move=np.diff(path, axis=0),
            tolerance=move_tolerance(path[:-1], path[1:], self.precision),
            rows=np.array([[len(X)] for X in self.tables]),
            sums=sums,
            noise=rounding_of_sums(self.precision) * np.abs(sums).max() * np.ones_like(sums),
            is_weight=np.array([self.layout[:-1]]) != ONES,
        )

    def _of_each_step(self, columns: list[int]) -> list[Array]:
        steps = len(self.variables[0].path) - 1
        if self.pool.is_fixed:
            return [self.pool.matrix(columns)] * steps
        return [self.pool.matrix(columns, step) for step in range(steps)]


class Undecided(Exception):
    """The steps fit, but do not single out one set of data."""

    def __init__(self, why: MissReason) -> None:
        self.why = why


def worst_precision(pool: ColumnPool, choice: Choice) -> float:
    precisions = [variable.precision for variable in choice]
    return max(pool.precision, *precisions)
