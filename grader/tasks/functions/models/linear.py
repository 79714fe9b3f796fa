"""Which of a task's arguments are the features, the targets and the parameters of a linear model.

Courses name and order them as they like: (X, y, theta), (y, tx, w), (x, y, w, b). So each reading that the shapes allow
is listed, and whoever asks keeps the one under which the solution's numbers come out.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import permutations
from typing import Any

import numpy as np

from gdlab.core.objective import Array

MAX_ARGUMENTS = 10


@dataclass(frozen=True)
class LinearData:
    """The inputs of a linear model, with y and theta flat."""

    X: Array
    y: Array
    theta: Array


@dataclass(frozen=True)
class Reading:
    """An argument's name for each part of the model. With a `bias` apart, X has no column of ones."""

    X: str
    y: str
    weights: str
    bias: str | None
    adds_ones: bool = False  # X has no such column either, and the bias is the first of the weights

    @property
    def lacks_ones(self) -> bool:
        return self.adds_ones or self.bias is not None

    @property
    def parameters(self) -> list[str]:
        """In the order of theta."""
        return [self.bias, self.weights] if self.bias else [self.weights]

    def data(self, inputs: Mapping[str, Any]) -> LinearData | None:
        """None unless X has a row for each y, and a column for each weight."""
        X, y, weights = (np.asarray(inputs[name], dtype=float) for name in (self.X, self.y, self.weights))
        X = X.reshape(-1, 1) if X.ndim == 1 and self.lacks_ones else X
        columns = weights.size - 1 if self.adds_ones else weights.size
        if X.shape != (y.size, columns) or y.size < 2 or (self.bias and np.size(inputs[self.bias]) != 1):
            return None
        if self.lacks_ones:
            X = np.column_stack([np.ones(len(X)), X])
        theta = np.concatenate([np.ravel(inputs[name]) for name in self.parameters])
        return LinearData(X, y.ravel(), theta.astype(float))


def readings(inputs: Mapping[str, Any]) -> Iterator[Reading]:
    """Those that fit these inputs' shapes."""
    names = [name for name, value in inputs.items() if is_numbers(value)][:MAX_ARGUMENTS]
    arrays = [name for name in names if np.ndim(inputs[name])]
    for X, y in permutations(arrays, 2):
        others = [name for name in names if name not in (X, y)]
        candidates = [Reading(X, y, weights, None) for weights in others]
        candidates += [Reading(X, y, weights, bias) for weights, bias in permutations(others, 2)]
        candidates += [Reading(X, y, weights, None, adds_ones=True) for weights in others]
        yield from (reading for reading in candidates if reading.data(inputs))


def is_numbers(value: Any) -> bool:
    return isinstance(value, np.ndarray | int | float) and not isinstance(value, bool)
