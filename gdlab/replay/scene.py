"""What the pictures of a run should take in. The page and the figures frame it the same way."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gdlab import model
from gdlab.core.objective import Array
from gdlab.data.scaling import add_bias
from gdlab.replay.fitted import by_weight
from gdlab.trace import Trace

Range = tuple[float, float]
RUNAWAY = 12  # a path is followed until its excess cost is this many times what it began with


@dataclass(frozen=True)
class FitView:
    x: Array  # where each row stands: at its one feature, or else at its y
    x_label: str
    y_label: str
    x_range: Range
    y_range: Range
    ends: Array | None  # with one feature, the two rows of X that lie at the ends of x_range


@dataclass(frozen=True)
class PathView:
    pair: tuple[int, int]  # the two parameters that tell most
    ranges: list[Range]  # one for every parameter


def padded(*arrays: Array, margin: float = 0.08) -> Range:
    """A range round all the finite values.

    >>> padded(np.array([0.0, np.inf, 100.0]))
    (-8.0, 108.0)
    """
    values = np.concatenate(arrays)
    values = values[np.abs(values) < 1e150]
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)
    size = max(abs(low), abs(high))
    pad = margin * (high - low) if high - low > 1e-9 * size else 0.1 * size or 1.0
    return low - pad, high + pad


def sample_rows(count: int, most: int) -> Array:
    return np.arange(count) if count <= most else np.linspace(0, count - 1, most).astype(int)


def fit_view(trace: Trace) -> FitView:
    run, X, y = trace.run, trace.X, trace.y
    in_view = trace.thetas[: steps_in_view(trace.landscape.excess(trace.thetas))]
    y_range = padded(y, *(model.predict(X, theta) for theta in [in_view[0], *in_view[-2:], trace.landscape.best_theta]))
    if len(run.features) != 1:
        return FitView(y, f"actual {run.target}", f"predicted {run.target}", padded(y), y_range, None)
    mean, std = (run.mean[0], run.std[0]) if run.mean and run.std else (0.0, 1.0)
    x = X[:, -1] * std + mean
    ends = (np.array(padded(x))[:, None] - mean) / std
    return FitView(x, run.features[0], run.target, padded(x), y_range, add_bias(ends) if run.bias else ends)


def path_view(trace: Trace, other: Trace | None = None) -> PathView:
    landscape = trace.landscape
    paths = [run.thetas for run in (trace, other) if run is not None]
    in_view = [path[: max(2, steps_in_view(landscape.excess(path)))] for path in paths]  # the first move at least
    points = np.vstack([landscape.best_theta, *in_view])
    ranges = [padded(values, margin=0.16) for values in points.T]

    # A run that blows up does so along the steepest axis. Any other is shown by the features that matter most.
    blows_up = not landscape.excess(trace.theta) <= landscape.excess(trace.thetas[0])
    leading = np.argsort(np.abs(landscape.axes[0]))[-2:].tolist() if blows_up else by_weight(trace)[:2]
    return PathView((min(leading), max(leading)), ranges)


def steps_in_view(excess: Array) -> int:
    """Up to where a path runs away."""
    near = excess <= RUNAWAY * excess[0]
    return len(near) if near.all() else max(1, int(near.argmin()))


def cost_range(curves: Sequence[Array], best: float) -> Range:
    """Limits for a logarithmic axis."""
    costs = np.concatenate([[best], *curves])
    costs = costs[(costs > 1e-300) & np.isfinite(costs)]
    low, high = np.log10([costs.min(), costs.max()]) if len(costs) else (0.0, 0.0)
    pad = max(0.1 * (high - low), 0.05)
    return float(10 ** max(low - pad, -305)), float(10 ** min(high + pad, 308))
