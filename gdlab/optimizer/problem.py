"""The data as descent sees it, together with the objective to minimise on it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdlab.core.landscape import Landscape, landscape_of
from gdlab.core.objective import Array, Objective
from gdlab.data.arrays import require_independent
from gdlab.data.scaling import add_bias, standardize, unscale
from gdlab.data.training import TrainingData


@dataclass(frozen=True)
class FitProblem:
    """What to minimise, and on which numbers."""

    objective: Objective
    X: Array  # with its column of ones
    y: Array
    mean: list[float] | None = None  # what scaling took from each feature, ...
    std: list[float] | None = None  # ... and divided it by
    test: tuple[Array, Array] | None = None  # the rows that are held out, prepared in the same way

    @cached_property
    def landscape(self) -> Landscape:
        """Worked out on first use, since a run with a given rate and length does not need it."""
        return landscape_of(self.objective, self.X, self.y)

    def cost_at(self, theta: Array) -> float:
        return self.objective.cost_at(self.X, self.y, theta)

    def in_data_units(self, thetas: Array) -> Array:
        if self.mean is None:
            return thetas
        return unscale(thetas, np.array(self.mean), np.array(self.std))


def prepare(objective: Objective, data: TrainingData, scale: bool) -> FitProblem:
    """Refuse collinear features, standardize them if asked, and add the bias. Test rows play no part in the scaling."""
    standardized, mean, std = standardize(data.X)
    if not objective.l2:  # a penalty settles which of many equal fits is the best
        require_independent(standardized, data.features)
    test = None
    if data.test:
        X_test, y_test = data.test
        test = add_bias((X_test - mean) / std if scale else X_test), y_test
    if not scale:
        return FitProblem(objective, add_bias(data.X), data.y, test=test)
    return FitProblem(objective, add_bias(standardized), data.y, mean.tolist(), std.tolist(), test)
