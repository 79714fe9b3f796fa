"""What the picture of the fit shows, for the page and the figures alike.

curve      one feature: y against it, and the model's line or curve
boundary   two features and two classes: the rows by class, and where the model divides them
predicted  more features: each row's prediction against its y, or for classes against its score in the best fit
"""

from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import numpy as np

from gdlab.core.objective import Array, sigmoid
from gdlab.replay.explanation.fitted import first_feature, reference_name, reference_theta
from gdlab.replay.explanation.own_ways import class_names
from gdlab.replay.framing import Range, padded_range, thetas_in_view
from gdlab.trace import Run, Trace

PROBABILITY_RANGE = (-0.12, 1.12)
CURVE_POINTS = 100
GRID_POINTS = 60  # along each side, for a curved boundary
BEYOND_EDGE = 0.02  # of the chart. A region is cut off out there, so that its cut edges do not show


class PlacedRows(NamedTuple):
    """Rows of the data, and where each stands on the chart."""

    X: Array
    y: Array
    across: Array
    up: Array

    def at(self, rows: Array) -> "PlacedRows":
        return PlacedRows(*(values[rows] for values in self))


@dataclass(frozen=True)
class FitView:
    kind: Literal["curve", "boundary", "predicted"]
    x_label: str
    y_label: str
    x_range: Range
    y_range: Range
    training: PlacedRows
    test: PlacedRows | None
    # Rows of X at which to draw the model: evenly from left to right, and for a boundary from bottom to top too.
    grid: Array = field(default_factory=lambda: np.zeros(0))
    guide: Array | None = None  # evenly from left to right, the heights that the predictions should reach

    def region(self, theta: Array) -> list[Array]:
        """The outlines of where a logistic model gives class 1. The chart is 1 wide and 1 high."""
        from contourpy import contour_generator

        side = round(len(self.grid) ** 0.5)
        scores = (self.grid @ theta).reshape(side, side)
        if not np.isfinite(scores).all():
            return []
        places = grid_places(side)
        contours = contour_generator(places, places, scores, fill_type="OuterOffset")
        outlines = []
        for points, offsets in zip(*contours.filled(0, np.abs(scores).max() + 1)):
            outlines += np.split(points, offsets[1:-1])  # the outer edge, and then any holes
        return outlines


def fit_view(trace: Trace, ranges: tuple[Range, Range] | None = None) -> FitView:
    """`ranges` are across and up. With none, the view takes in the data and the run."""
    names = plain_names(trace.run)
    if len(names) == 1:
        return curve_view(trace, ranges)
    if len(names) == 2 and trace.run.model == "logistic":
        return boundary_view(trace, ranges)
    view = predicted_view(trace)
    return replace(view, y_range=ranges[1]) if ranges else view  # its guide is drawn for its own x_range


def curve_view(trace: Trace, ranges: tuple[Range, Range] | None) -> FitView:
    run = trace.run
    placed = [PlacedRows(X, y, raw_feature(run, X, 0), y) for X, y in row_sets(trace)]
    x_range = padded_range(*(rows.across for rows in placed))
    x_range, y_range = ranges or (x_range, prediction_range(trace))
    is_straight = run.model == "linear" and not has_powers(run)
    across = np.linspace(*x_range, 2 if is_straight else CURVE_POINTS)
    grid = trace.rows_of_X(across[:, np.newaxis])
    y_label = probability_label(run) if run.model == "logistic" else run.target
    return FitView("curve", run.features[0], y_label, x_range, y_range, *both_sets(placed), grid)


def boundary_view(trace: Trace, ranges: tuple[Range, Range] | None) -> FitView:
    run = trace.run
    placed = [PlacedRows(X, y, raw_feature(run, X, 0), raw_feature(run, X, 1)) for X, y in row_sets(trace)]
    x_range = padded_range(*(rows.across for rows in placed))
    y_range = padded_range(*(rows.up for rows in placed))
    x_range, y_range = ranges or (x_range, y_range)
    places = grid_places(GRID_POINTS if has_powers(run) else 2)  # the corners are enough for a straight line
    across, up = np.meshgrid(in_units(places, x_range), in_units(places, y_range))
    grid = trace.rows_of_X(np.column_stack([across.ravel(), up.ravel()]))
    return FitView("boundary", run.features[0], run.features[1], x_range, y_range, *both_sets(placed), grid)


def predicted_view(trace: Trace) -> FitView:
    run = trace.run
    y_range = prediction_range(trace)
    if run.model == "linear":
        placed = [PlacedRows(X, y, y, y) for X, y in row_sets(trace)]
        x_range = padded_range(*(rows.across for rows in placed))
        x_label = f"actual {run.target}"
        y_label = f"predicted {run.target}"
        guide = np.array(x_range)
    else:
        theta = reference_theta(trace)
        placed = [PlacedRows(X, y, X @ theta, y) for X, y in row_sets(trace)]
        x_range = padded_range(*(rows.across for rows in placed))
        x_label = f"score z at {reference_name(trace)}"
        y_label = probability_label(run)
        guide = sigmoid(np.linspace(*x_range, CURVE_POINTS))
    return FitView("predicted", x_label, y_label, x_range, y_range, *both_sets(placed), guide=guide)


def has_powers(run: Run) -> bool:
    return bool(run.encoding and run.encoding.powers)


def plain_names(run: Run) -> list[str]:
    """The features that are no powers of others. They come first."""
    return run.encoding.plain_names if run.encoding else run.features


def probability_label(run: Run) -> str:
    return f"probability of {class_names(run)[1]}"


def row_sets(trace: Trace) -> list[tuple[Array, Array]]:
    """X and y of the training rows, and then of any test rows."""
    sets = [(trace.X, trace.y)]
    if trace.test:
        sets.append((trace.test.X, trace.test.y))
    return sets


def both_sets(placed: list[PlacedRows]) -> tuple[PlacedRows, PlacedRows | None]:
    training, *test = placed
    return training, test[0] if test else None


def raw_feature(run: Run, X: Array, feature: int) -> Array:
    """A feature in its own unit."""
    mean = run.mean[feature] if run.mean else 0.0
    std = run.std[feature] if run.std else 1.0
    return X[:, first_feature(run) + feature] * std + mean


def grid_places(count: int) -> Array:
    return np.linspace(-BEYOND_EDGE, 1 + BEYOND_EDGE, count)


def in_units(shares: Array, limits: Range) -> Array:
    """Places on an axis that runs from 0 to 1, in the axis's own unit."""
    low, high = limits
    return low + shares * (high - low)


def prediction_range(trace: Trace) -> Range:
    """A range round y, and the predictions at the start, at the end of the path in view, and at the best theta."""
    if trace.run.model == "logistic":
        return PROBABILITY_RANGE
    in_view = trace.thetas[: thetas_in_view(trace)]
    thetas = [in_view[0], *in_view[-2:], trace.landscape.best_theta]
    predictions = [trace.X @ theta for theta in thetas]
    targets = [y for _, y in row_sets(trace)]
    return padded_range(*targets, *predictions)
