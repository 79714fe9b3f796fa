"""The rows that a fit never saw. How it does on them shows whether it has learnt, or only memorised."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from gdlab.core.objective import Array
from gdlab.core.scales import factor
from gdlab.core.scores import scores_of

if TYPE_CHECKING:
    from gdlab.trace.trace import Trace

CELLS_AT_A_TIME = 2**18  # rows times thetas


@dataclass(frozen=True)
class HeldOut:
    """The test rows, scaled by the training rows' means and deviations."""

    X: Array
    y: Array
    trace: "Trace"

    @cached_property
    @np.errstate(all="ignore")
    def scores(self) -> dict[str, float]:
        """As `Trace.scores`, at the final theta."""
        return scores_of(self.trace.run.model, self.X, self.y, self.trace.theta)

    @cached_property
    def costs(self) -> Array:
        """The test cost before every step, to set beside `Trace.costs`."""
        return self.costs_at(self.trace.thetas[:-1])

    @np.errstate(all="ignore")
    def costs_at(self, thetas: Array) -> Array:
        """The loss on these rows, on the scale of the training cost. It has no penalty in it."""
        objective = replace(self.trace.run.objective, l2=0.0, cost_scale="1")
        totals = np.zeros(len(thetas))
        size = max(1, CELLS_AT_A_TIME // len(self.y))
        for first in range(0, len(thetas), size):
            part = slice(first, first + size)
            errors = objective.predict(self.X, thetas[part].T).T - self.y
            totals[part] = objective.costs_of_steps(self.X, self.y, thetas[part], errors)
        training_rows = len(self.trace.y)
        return totals / len(self.y) * training_rows * factor(self.trace.run.cost_scale, training_rows)
