"""A whole run at a glance: its cost curve, its events, and which steps to keep when not all fit."""

from collections.abc import Iterable
from weakref import WeakKeyDictionary

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike

from gdlab.core.landscape import Bowl
from gdlab.core.objective import Array
from gdlab.trace import Trace
from gdlab.trace.compare import Departure
from gdlab.trace.trace import quietly

FEW_STEPS = 30  # up to here time is drawn evenly; past it, logarithmically, since most happens early

KNOWN_EXCESS: WeakKeyDictionary[Trace, Array] = WeakKeyDictionary()


class RunEvent(Struct):
    """Something worth a mark on the timeline."""

    step: int
    kind: str
    label: str


@quietly
def cost_curve(trace: Trace) -> Array:
    """The cost before each step and after the last. A script's own kind of cost has no such last entry."""
    if trace.run.origin != "optimizer" and has_own_kind_of_cost(trace):
        return trace.costs
    return np.append(trace.costs, trace.cost)


def held_out_curve(trace: Trace, steps: ArrayLike) -> Array | None:
    """The cost on the test rows after each of these numbers of updates. None if the run has no such rows."""
    if trace.test is None:
        return None
    return trace.test.costs_at(trace.thetas[np.asarray(steps)])


def best_cost_of(trace: Trace) -> float | None:
    """None where a boundary separates the classes, since no theta is then the best."""
    landscape = trace.landscape
    return None if landscape.separation else landscape.best_cost


@quietly
def excess_curve(trace: Trace) -> Array:
    """How far the objective's cost is above its floor, before each step and after the last.

    Outside a bowl each theta takes a pass through the data, so this is found once, and from the log if it can be.
    """
    if trace not in KNOWN_EXCESS:
        landscape = trace.landscape
        costs_are_ours = trace.run.origin == "optimizer" or "cost" not in trace.recorded
        if costs_are_ours and not isinstance(landscape, Bowl):
            costs = np.append(trace.costs, trace.cost)
            KNOWN_EXCESS[trace] = np.maximum(costs - landscape.best_cost, 0)
        else:
            KNOWN_EXCESS[trace] = landscape.excess(trace.thetas)
    return KNOWN_EXCESS[trace]


def has_own_kind_of_cost(trace: Trace) -> bool:
    """Whether any recorded cost differs from the objective's."""
    if len(trace) == 0:
        return False
    true_costs = trace.landscape.best_cost + excess_curve(trace)[:-1]
    gaps = np.abs(trace.costs - true_costs)
    allowed = 1e-5 * true_costs + 1e-12 * trace.landscape.baseline_cost
    return bool(np.any(gaps > allowed))


@quietly
def events_of(trace: Trace, departure: Departure | None = None) -> list[RunEvent]:
    """A run's events, in order. Each is placed at the step whose update brings it about."""
    landscape = trace.landscape
    excess = excess_curve(trace)
    before = excess[:-1]
    after = excess[1:]
    rounding = 1e-9 * (before + landscape.best_cost)
    rounding += 1e-20 * (landscape.baseline_cost + excess[0])
    may_swing = trace.run.remembers or trace.run.batch_size  # then a sound run's cost may rise too
    conditions = [
        ("swing" if may_swing else "rise", "The cost first rises", after - before > rounding),
        ("overflow", "The cost is no longer finite", ~np.isfinite(after)),
    ]
    if not landscape.separation:
        is_near = after <= 0.01 * landscape.best_cost
        has_converged = landscape.converged(trace.thetas[1:])
        conditions.append(("near", "Within 1% of the best cost", true_to_the_end(is_near)))
        conditions.append(("converged", "Converged", true_to_the_end(has_converged)))

    events = []
    for kind, label, holds in conditions:
        if holds.any():
            first_step = int(holds.argmax())
            events.append(RunEvent(first_step, kind, label))
    if departure:
        step = opening_step(trace, departure)
        events.append(RunEvent(step, "difference", "First difference"))
    return sorted(events, key=lambda event: event.step)


def true_to_the_end(holds: Array) -> Array:
    """True only from where it stays true: a run on batches may pass the best fit and leave again."""
    backwards = np.logical_and.accumulate(np.flip(holds))
    return np.flip(backwards)


def opening_step(trace: Trace, departure: Departure | None) -> int:
    """The step that a replay opens at: where the run departs from another, or else the first."""
    if not departure:
        return 0
    step = min(departure.step, len(trace) - 1)
    return max(step, 0)


def timeline_positions(steps: ArrayLike, last: int) -> Array:
    """Where steps lie, from 0 to 1, along a timeline that ends at step `last`."""
    steps = np.asarray(steps, dtype=float)
    if last <= FEW_STEPS:
        return steps / max(last, 1)
    return np.log1p(steps) / np.log1p(last)


def sample_steps(count: int, most: int, keep: Iterable[int] = ()) -> list[int]:
    """About `most` of `count` steps: every early one, then ever wider gaps, and those to `keep`.

    >>> sample_steps(1000, 8, keep=[500])
    [0, 1, 2, 3, 4, 25, 159, 500, 999]
    """
    if count <= most:
        return list(range(count))
    early_count = most // 2 if most < 100 else most // 4
    later = np.geomspace(early_count, count - 1, most - early_count)
    steps = set(range(early_count))
    later_steps = later.round().astype(int)
    steps.update(later_steps.tolist())
    steps.update(keep)
    return sorted(steps)
