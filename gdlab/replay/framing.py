"""What the pictures of a run should take in. The page and the figures frame it the same way."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gdlab.core.objective import Array
from gdlab.replay.explanation.fitted import parameters_by_weight, reference_theta
from gdlab.replay.explanation.timeline import excess_curve
from gdlab.trace import Trace

Range = tuple[float, float]
RUNAWAY = 12  # a path is followed until its excess cost is this many times what it began with


@dataclass(frozen=True)
class PathView:
    """The axes of the picture of theta's path."""

    pair: tuple[int, int]  # the two parameters that tell most
    ranges: list[Range]  # one for every parameter
    centre: Array  # the theta that the contours go round, and at which they hold the other parameters


def padded_range(*arrays: Array, margin: float = 0.08) -> Range:
    """A range round all the finite values.

    >>> padded_range(np.array([0.0, np.inf, 100.0]))
    (-8.0, 108.0)
    """
    values = np.concatenate(arrays)
    values = values[np.abs(values) < 1e150]
    if not values.any():
        return -1.0, 1.0
    low = float(values.min())
    high = float(values.max())
    size = max(abs(low), abs(high))
    spread = high - low
    are_all_alike = spread <= 1e-9 * size
    padding = 0.1 * size if are_all_alike else margin * spread
    return low - padding, high + padding


def sample_rows(count: int, most: int) -> Array:
    """Up to `most` of `count` rows, evenly spread."""
    if count <= most:
        return np.arange(count)
    evenly_spread = np.linspace(0, count - 1, most)
    return evenly_spread.astype(int)


def path_view(trace: Trace, other: Trace | None = None) -> PathView:
    """Ranges round the reference theta and the path, with the other run's path if one is given."""
    traces = [trace] if other is None else [trace, other]
    centre = reference_theta(trace)
    points = [centre]
    for drawn in traces:
        count = max(2, thetas_in_view(drawn))  # the first move at least
        points.append(drawn.thetas[:count])
    by_parameter = np.vstack(points).T
    ranges = [padded_range(values, margin=0.16) for values in by_parameter]

    leading = leading_parameters(trace)
    pair = (min(leading), max(leading))
    return PathView(pair, ranges, centre)


def leading_parameters(trace: Trace) -> list[int]:
    """Up to two parameters that tell most: those along which the run blew up, or else the weightiest."""
    excess = excess_curve(trace)
    if excess[-1] <= excess[0]:
        return parameters_by_weight(trace)[:2]
    steepest_axis = trace.landscape.axes[0]  # a run that blows up does so along it
    shares = np.abs(steepest_axis)
    order: list[int] = shares.argsort().tolist()
    return order[-2:]


def thetas_in_view(trace: Trace) -> int:
    """How many of a run's thetas come before it runs away."""
    excess = excess_curve(trace)
    is_near = excess <= RUNAWAY * excess[0]
    if is_near.all():
        return len(excess)
    first_far = int(is_near.argmin())
    return max(1, first_far)


def cost_range(curves: Sequence[Array], best: float | None) -> Range:
    """Limits for a logarithmic axis that takes in these curves and any best cost."""
    costs = np.concatenate([[best or 0], *curves])
    has_logarithm = (costs > 1e-300) & np.isfinite(costs)
    costs = costs[has_logarithm]
    if len(costs) == 0:
        costs = np.ones(1)
    low = np.log10(costs.min())
    high = np.log10(costs.max())
    padding = max(0.1 * (high - low), 0.05)
    low = max(low - padding, -305)
    high = min(high + padding, 308)
    return float(10**low), float(10**high)
