"""What the playground's charts take in.

The player frames one finished run. Here the run keeps changing, and axes that followed it would hide the change.
So the frame owes nothing to α or the rule, and widens only for a start or a point that it would leave out.
"""

from dataclasses import replace

import numpy as np
from msgspec import Struct

from gdlab.core.objective import Array
from gdlab.playground.data import Files
from gdlab.playground.runs import backdrop_of
from gdlab.playground.settings import Settings
from gdlab.replay.explanation.fitted import parameters_by_weight, reference_theta
from gdlab.replay.explanation.timeline import best_cost_of
from gdlab.replay.fit_view import FitView, fit_view, has_powers
from gdlab.replay.framing import Range, cost_range, padded_range
from gdlab.trace import Trace

# By model, where the best cost is 0 or there is none: how far the axis goes down, as a share of the first cost.
LOWEST_SHARE = {"linear": 1e-8, "logistic": 1e-3}
# Each parameter has room to move the predictions by this many deviations of y. A hand strays further than descent.
LEAST_REACH = 0.5
LEAST_REACH_BY_HAND = 2.0
LINE_MARGIN = 0.15
CURVE_MARGIN = 0.3  # room for a polynomial to swing between the points


class Frame(Struct, frozen=True):
    fit: tuple[Range, Range]  # across and up
    thetas: tuple[Range, ...]  # one for every parameter
    pair: tuple[int, int]  # the parameters across the path's chart, and up it
    costs: Range


def frame_of(settings: Settings, files: Files, runs: list[Trace]) -> Frame:
    """`runs` are the one on show, and then any that is pinned."""
    backdrop = backdrop_of(settings, files)
    unmoved = backdrop_of(replace(settings, moved=()), files)
    starts = [run.theta_at(0) for run in runs if has_same_parameters(run, backdrop)]
    by_parameter = np.transpose([reference_theta(backdrop), *starts])
    least_reach = LEAST_REACH_BY_HAND if settings.is_by_hand else LEAST_REACH
    thetas = tuple(map(widened, stable_ranges(unmoved, least_reach), by_parameter))
    first, second = sorted(parameters_by_weight(unmoved)[:2])
    return Frame(fit_ranges(unmoved, backdrop), thetas, (first, second), cost_limits(runs))


def has_same_parameters(trace: Trace, other: Trace) -> bool:
    """Whether a theta means the same model in both runs."""
    return trace.run.features == other.run.features and trace.run.is_scaled == other.run.is_scaled


def widened(limits: Range, values: Array) -> Range:
    low, high = limits
    if low <= values.min() and values.max() <= high:
        return limits
    return padded_range(np.array(limits), values)


def stable_ranges(backdrop: Trace, least_reach: float) -> list[Range]:
    """Ranges that hold plain descent at any stable rate: along no axis of a bowl does it get further from the best."""
    centre = reference_theta(backdrop)
    axes = backdrop.landscape.axes
    along_axes = axes @ (backdrop.theta_at(0) - centre)
    reach = np.abs(along_axes) @ np.abs(axes)
    spreads = np.append(1.0, backdrop.landscape.spreads[1:])
    reach = np.maximum(reach, least_reach * backdrop.y.std() / spreads)
    return [padded_range(ends) for ends in np.transpose([centre - reach, centre + reach])]


def fit_ranges(unmoved: Trace, backdrop: Trace) -> tuple[Range, Range]:
    view = fit_view(unmoved)
    y_range = view.y_range if unmoved.run.model == "logistic" else target_range(unmoved, view)
    across, up = places_of(fit_view(backdrop))
    return widened(view.x_range, across), widened(y_range, up)


def target_range(backdrop: Trace, view: FitView) -> Range:
    _, targets = places_of(view)
    if has_powers(backdrop.run):  # the curve's shape matters more than where it started
        return padded_range(targets, margin=CURVE_MARGIN)
    return padded_range(targets, backdrop.X @ backdrop.theta_at(0), margin=LINE_MARGIN)


def places_of(view: FitView) -> Array:
    """Where all the rows stand: across, and up."""
    return np.hstack([[rows.across, rows.up] for rows in (view.training, view.test) if rows])


def cost_limits(runs: list[Trace]) -> Range:
    """From the best cost to well above the first, so that a run can be seen to leave."""
    costs: list[float] = []
    for run in runs:
        start = run.theta_at(0)
        first = float(run.landscape.cost(start))
        lowest = LOWEST_SHARE[run.run.model] * max(first, run.landscape.baseline_cost)
        costs += [first, max(best_cost_of(run) or 0, lowest)]
        if run.test:
            ends = [start] if run.landscape.separation else [start, run.landscape.best_theta]
            costs += run.test.costs_at(np.array(ends)).clip(min=lowest).tolist()
    low, high = cost_range([np.array(costs)], best=None)
    headroom = max(1.5, (high / low) ** 0.12)
    return low, min(high * headroom, 1e308)
