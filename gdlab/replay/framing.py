"""What the pictures of a run should take in. The page and the figures frame it the same way."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gdlab.core.objective import Array
from gdlab.data.scaling import add_bias
from gdlab.replay.explanation.fitted import parameters_by_weight
from gdlab.trace import Trace

Range = tuple[float, float]
RUNAWAY = 12  # a path is followed until its excess cost is this many times what it began with


@dataclass(frozen=True)
class FitView:
    """The axes of the picture of the fit."""

    x: Array  # where each row stands: at its one feature, or else at its y
    x_label: str
    y_label: str
    x_range: Range
    y_range: Range
    ends: Array | None  # with one feature, the two rows of X that lie at the ends of x_range


@dataclass(frozen=True)
class PathView:
    """The axes of the picture of theta's path."""

    pair: tuple[int, int]  # the two parameters that tell most
    ranges: list[Range]  # one for every parameter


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


def fit_view(trace: Trace) -> FitView:
    """With one feature, y against that feature in its own unit. With more, predicted against actual."""
    run = trace.run
    y_range = prediction_range(trace)
    if len(run.features) != 1:
        return FitView(
            x=trace.y,
            x_label=f"actual {run.target}",
            y_label=f"predicted {run.target}",
            x_range=padded_range(trace.y),
            y_range=y_range,
            ends=None,
        )

    mean = run.mean[0] if run.mean else 0.0
    std = run.std[0] if run.std else 1.0
    x = trace.X[:, -1] * std + mean
    x_range = padded_range(x)
    raw_ends = np.array(x_range).reshape(2, 1)
    ends = (raw_ends - mean) / std
    if run.bias:
        ends = add_bias(ends)
    feature = run.features[0]
    return FitView(x, feature, run.target, x_range, y_range, ends)


def prediction_range(trace: Trace) -> Range:
    """A range round y, and the predictions at the start, at the end of the path in view, and at the best theta."""
    count = thetas_in_view(trace, trace.thetas)
    in_view = trace.thetas[:count]
    best = trace.landscape.best_theta
    thetas = [in_view[0], *in_view[-2:], best]
    objective = trace.run.objective
    predictions = [objective.predict(trace.X, theta) for theta in thetas]
    return padded_range(trace.y, *predictions)


def path_view(trace: Trace, other: Trace | None = None) -> PathView:
    """Ranges round the best theta and the path, with the other run's path if one is given."""
    paths = [trace.thetas]
    if other is not None:
        paths.append(other.thetas)
    points = [trace.landscape.best_theta]
    for path in paths:
        count = max(2, thetas_in_view(trace, path))  # the first move at least
        points.append(path[:count])
    by_parameter = np.vstack(points).T
    ranges = [padded_range(values, margin=0.16) for values in by_parameter]

    leading = leading_parameters(trace)
    pair = (min(leading), max(leading))
    return PathView(pair, ranges)


def leading_parameters(trace: Trace) -> list[int]:
    """Up to two parameters that tell most: those along which the run blew up, or else the weightiest."""
    landscape = trace.landscape
    first_excess = landscape.excess(trace.thetas[0])
    last_excess = landscape.excess(trace.theta)
    if last_excess <= first_excess:
        return parameters_by_weight(trace)[:2]
    steepest_axis = landscape.axes[0]  # a run that blows up does so along it
    shares = np.abs(steepest_axis)
    order: list[int] = shares.argsort().tolist()
    return order[-2:]


def thetas_in_view(trace: Trace, path: Array) -> int:
    """How many thetas of a path come before it runs away."""
    excess = trace.landscape.excess(path)
    is_near = excess <= RUNAWAY * excess[0]
    if is_near.all():
        return len(path)
    first_far = int(is_near.argmin())
    return max(1, first_far)


def cost_range(curves: Sequence[Array], best: float) -> Range:
    """Limits for a logarithmic axis that takes in these curves and the best cost."""
    costs = np.concatenate([[best], *curves])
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
