"""The data as descent sees it, together with the objective to minimise on it."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdlab.core.landscape import Landscape, landscape_of
from gdlab.core.objective import Array, Objective
from gdlab.core.scales import factor
from gdlab.data.arrays import TrainingData, require_independent
from gdlab.data.scaling import add_bias, standardize, unscale


@dataclass(frozen=True)
class FitProblem:
    """What to minimise, and on which numbers."""

    objective: Objective
    X: Array  # with its column of ones
    y: Array
    mean: list[float] | None = None  # what scaling took from each feature, ...
    std: list[float] | None = None  # ... and divided it by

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

    def stable_alpha(self, batch_size: int | None) -> float:
        """A learning rate for a run that was given none."""
        if batch_size is None:
            return self.landscape.good_alpha()
        return self._batch_alpha(batch_size)

    def _batch_alpha(self, batch_size: int) -> float:
        """A rate that no batch can overshoot with: none is steeper than its longest rows make it."""
        squared_lengths = np.einsum("ij,ij->i", self.X, self.X)
        squared_lengths.sort()
        # The short batch that ends an epoch averages over fewer rows.
        last_size = len(self.y) % batch_size or batch_size
        steepest = -math.inf
        for size in (batch_size, last_size):
            scale = factor(self.objective.gradient_scale, size)
            longest_rows = squared_lengths[-size:]
            steepest = max(steepest, scale * longest_rows.sum())
        return float(f"{1 / steepest:.1g}")


def prepare(objective: Objective, data: TrainingData, scale: bool) -> FitProblem:
    """Refuse collinear features, standardize them if asked, and add the bias."""
    standardized, mean, std = standardize(data.X)
    require_independent(standardized, data.features)
    if not scale:
        return FitProblem(objective, add_bias(data.X), data.y)
    X = add_bias(standardized)
    return FitProblem(objective, X, data.y, mean.tolist(), std.tolist())
