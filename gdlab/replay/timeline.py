"""A whole run at a glance: its cost curve, its events, and which steps to keep when not all fit."""

from collections.abc import Iterable

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike

from gdlab.core.objective import Array
from gdlab.trace import Trace
from gdlab.trace.compare import Departure
from gdlab.trace.trace import quietly

FEW_STEPS = 30  # up to here time is drawn evenly; past it, logarithmically, since most happens early


class Event(Struct):
    step: int
    kind: str
    label: str


@quietly
def cost_curve(trace: Trace) -> Array:
    """The cost before each step and after the last. A script's own kind of cost has no such last entry."""
    costs = trace.costs
    if len(costs) and trace.run.origin != "optimizer":
        true_costs = trace.landscape.cost(trace.thetas[:-1])
        if (np.abs(costs - true_costs) > 1e-5 * true_costs + 1e-12 * trace.landscape.variance).any():
            return costs
    return np.append(costs, trace.mse)


@quietly
def events(trace: Trace, departure: Departure | None = None) -> list[Event]:
    """Each is placed at the step whose update brings it about."""
    landscape, after = trace.landscape, trace.thetas[1:]
    excess = landscape.excess(trace.thetas)
    rounding = 1e-9 * (excess[:-1] + landscape.best_cost) + 1e-20 * (landscape.variance + excess[0])
    happenings = [
        ("rise", "The cost first rises", np.diff(excess) > rounding),
        ("overflow", "The cost is no longer finite", ~np.isfinite(excess[1:])),
        ("near", "Within 1% of the best cost", for_good(excess[1:] <= 0.01 * landscape.best_cost)),
        ("converged", "Converged", for_good(landscape.converged(after))),
    ]
    found = [Event(int(when.argmax()), kind, label) for kind, label, when in happenings if when.any()]
    if departure:
        found.append(Event(opening_step(trace, departure), "difference", "First difference"))
    return sorted(found, key=lambda event: event.step)


def for_good(holds: Array) -> Array:
    """True only from where it stays true: a run on batches may pass the best fit and leave again."""
    return np.logical_and.accumulate(holds[::-1])[::-1]


def opening_step(trace: Trace, departure: Departure | None) -> int:
    return max(0, min(departure.step, len(trace) - 1)) if departure else 0


def in_time(steps: ArrayLike, last: int) -> Array:
    """Where steps lie, from 0 to 1, along a timeline that ends at step `last`."""
    return np.divide(steps, max(last, 1)) if last <= FEW_STEPS else np.log1p(steps) / np.log1p(last)


def sample_steps(count: int, most: int, keep: Iterable[int] = ()) -> list[int]:
    """About `most` of `count` steps: every early one, then ever wider gaps, and those to `keep`.

    >>> sample_steps(1000, 8, keep=[500])
    [0, 1, 2, 3, 4, 25, 159, 500, 999]
    """
    if count <= most:
        return list(range(count))
    early = most // 2 if most < 100 else most // 4
    later = np.geomspace(early, count - 1, most - early).round().astype(int)
    return sorted({*range(early), *later.tolist(), *keep})
