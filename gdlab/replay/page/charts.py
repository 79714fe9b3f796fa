"""The page's three charts as geometry. Every position runs from 0 to 1; the page only stretches them."""

import math
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from gdlab.core.objective import Array
from gdlab.replay.contours import contours_of
from gdlab.replay.explanation.digits import magnitude, number, written
from gdlab.replay.explanation.timeline import FEW_STEPS, cost_curve, sample_steps, timeline_positions
from gdlab.replay.framing import Range, cost_range, fit_view, path_view, sample_rows
from gdlab.trace import Step, Trace

MOST_POINTS = 150
MOST_AXES = 60  # parameters that the path offers; their contours take the square of this
CONTOUR_RAYS = 12  # the page joins their ends with a smooth curve
OTHER_STEPS = 500  # drawn of the other run's curves
OFF_CHART = 1000  # no position is further out than this
LABEL_ROOM = 0.08  # of the cost axis, added below the best cost for its label

Json = dict[str, Any]


def positions(values: Any, limits: Any, decimals: int = 4) -> Any:
    """Where values lie on an axis, from 0 at its low limit to 1 at its high one, as plain numbers."""
    low, high = limits
    shares = (np.asarray(values) - low) / (high - low)
    shares = shares.clip(-OFF_CHART, OFF_CHART)
    return shares.round(decimals).tolist()


def step_positions(steps: Any, last: int) -> Any:
    """Where steps lie on a timeline that ends at step `last`, as plain numbers."""
    return timeline_positions(steps, last).round(6).tolist()


def round_numbers(low: float, high: float, least_gap: float = 0) -> list[float]:
    """Up to six evenly spaced round numbers between two limits.

    >>> round_numbers(-8, 108)
    [0.0, 50.0, 100.0]
    """
    rough_gap = max((high - low) / 5.5, least_gap)
    unit = 10.0 ** magnitude(rough_gap)
    for multiple in (1, 2, 5, 10):
        gap = unit * multiple
        if gap >= rough_gap:
            break
    first = math.ceil(low / gap)
    last = math.floor(high / gap)
    return [gap * k for k in range(first, last + 1)]


def axis(label: str, tick_positions: list[float], tick_texts: list[str]) -> Json:
    ticks = list(zip(tick_positions, tick_texts))
    return {"label": label, "ticks": ticks}


def linear_axis(label: str, limits: Range) -> Json:
    """An axis with round ticks, which get as many digits as it takes to tell them apart."""
    ticks = round_numbers(*limits)
    for digits in (6, 9, 12):
        texts = written(ticks, f".{digits}g")
        if len(set(texts)) == len(ticks):
            break
    return axis(label, positions(ticks, limits), texts)


class FitChart:
    """The predictions beside the data."""

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.objective = trace.run.objective
        self.view = fit_view(trace)
        self.rows = sample_rows(len(trace.y), MOST_POINTS)

    def backdrop(self) -> Json:
        """What is the same at every step."""
        view = self.view
        row_count = len(self.trace.y)
        is_sample = len(self.rows) < row_count
        return {
            "across": linear_axis(view.x_label, view.x_range),
            "up": linear_axis(view.y_label, view.y_range),
            "x": positions(view.x[self.rows], view.x_range),
            "y": self.heights(self.trace.y[self.rows]),
            "perfect": self.heights(view.x_range) if view.ends is None else None,
            "sample": f"{len(self.rows)} of {row_count:,} rows" if is_sample else "",
        }

    def at(self, step: Step, table_rows: list[int], other_step: Step | None) -> Json:
        """The predictions at one step: of the sampled rows, of the table's rows, and of the other run."""
        view = self.view
        rows = np.array(table_rows) - 1
        sampled = self.predictions(step, self.rows)
        mine = self.predictions(step, rows)
        geometry = {
            "predictions": self.heights(sampled, decimals=3),
            "x": positions(view.x[rows], view.x_range),
            "y": self.heights(self.trace.y[rows]),
            "mine": self.heights(mine),
            "line": None,
            "theirs": None,
        }
        if view.ends is not None:
            line = self.objective.predict(view.ends, step.theta)
            geometry["line"] = self.heights(line)
        if other_step is not None:
            theirs = self.predictions(other_step, rows)
            geometry["theirs"] = self.heights(theirs)
        return geometry

    def heights(self, values: Any, decimals: int = 4) -> Any:
        return positions(values, self.view.y_range, decimals)

    def predictions(self, step: Step, rows: Array) -> Array:
        """A step's predictions for any rows. A step on a batch has recorded only its own."""
        if step.batch is None:
            return step.prediction[rows]
        X = self.trace.X[rows]
        return self.objective.predict(X, step.theta)


class PathChart:
    """Theta's path over the contours. Each parameter has an axis, so that the page can cross any two."""

    def __init__(self, trace: Trace, other: Trace | None, by_weight: list[int]) -> None:
        self.trace = trace
        self.other = other
        self.view = path_view(trace, other)
        weightiest = by_weight[:MOST_AXES]
        wanted = {0, *weightiest, *self.view.pair}
        self.offered = [j for j in by_weight if j in wanted]
        ranges = np.array(self.view.ranges)
        self.limits = ranges[self.offered].T

    def geometry(self, steps: list[int]) -> Json:
        trace = self.trace
        best = trace.landscape.best_theta[self.offered]
        geometry = {
            "axes": [self.axis_of(j) for j in self.offered],
            "parameters": self.offered,
            "pair": self.view.pair,
            "best": positions(best, self.limits),
            "contours": self.contours(),
            "theta": self.trail(trace, steps),
            "next": self.trail(trace, np.add(steps, 1)),
            "otherTheta": None,
            "otherPath": None,
        }
        if self.other is not None:
            their_steps = sample_steps(len(self.other) + 1, OTHER_STEPS)
            geometry["otherTheta"] = self.trail(self.other, steps)
            geometry["otherPath"] = self.trail(self.other, their_steps)
        return geometry

    def axis_of(self, parameter: int) -> Json:
        name = self.trace.run.parameters[parameter]
        return linear_axis(name, self.view.ranges[parameter])

    def trail(self, trace: Trace, steps: Any) -> list[Any]:
        """For each parameter on offer, its position at these steps. A run that has ended stays where it is."""
        reached = np.minimum(steps, len(trace))
        thetas = trace.thetas[reached]
        by_step = positions(thetas[:, self.offered], self.limits)
        return list(zip(*by_step))

    def contours(self) -> Json:
        """The contours of every pair on offer, under a key such as "1,2", with the lower parameter first."""
        in_order = sorted(self.offered)
        pairs = list(combinations_with_replacement(in_order, 2))
        landscape = self.trace.landscape
        contours = contours_of(landscape, self.view.ranges, pairs, CONTOUR_RAYS)
        packed = {}
        for (i, j), lines in contours.items():
            packed[f"{i},{j}"] = {
                "degrees": round(math.degrees(lines.angle), 2),
                "stretch": round(lines.stretch, 3),
                "distances": lines.distances.round(4).tolist(),
            }
        return packed


class CostChart:
    """The cost by step, on a logarithmic scale."""

    def __init__(self, trace: Trace, other: Trace | None) -> None:
        self.best = trace.landscape.best_cost
        self.curves = [cost_curve(trace)]
        self.last_step = len(trace)
        if other is not None:
            self.curves.append(cost_curve(other))
            self.last_step = max(len(trace), len(other))
        self.low, self.high = cost_range(self.curves, self.best)
        self.low_power = math.log10(self.low)
        self.high_power = math.log10(self.high)

    def geometry(self, steps: list[int]) -> Json:
        mine = self.curves[0]
        other_line = None
        if len(self.curves) > 1:
            theirs = self.curves[1]
            their_steps = sample_steps(len(theirs), OTHER_STEPS)
            other_line = self.line(theirs, their_steps)
        return {
            "across": self.step_axis(),
            "up": self.cost_axis(),
            "curve": self.line(mine, [*steps, len(mine) - 1]),
            "other": other_line,
            "best": self.heights(self.best) if self.best > 0 else None,
            "bestLabel": f"best possible {number(self.best)}",
        }

    def heights(self, costs: Any) -> Any:
        label_room = LABEL_ROOM * (self.high_power - self.low_power)
        limits = (self.low_power - label_room, self.high_power)
        positive_costs = np.maximum(costs, self.low)
        powers = np.log10(positive_costs)
        return positions(powers, limits)

    def line(self, curve: Array, steps: list[int]) -> list[tuple[float, float]]:
        across = step_positions(steps, self.last_step)
        up = self.heights(curve[steps])
        return list(zip(across, up))

    def step_axis(self) -> Json:
        if self.last_step <= FEW_STEPS:
            ticks = round_numbers(0, self.last_step, least_gap=1)
        else:
            digit_count = len(str(self.last_step))
            ticks = [0] + [10**power for power in range(digit_count)]
        tick_positions = step_positions(ticks, self.last_step)
        return axis("step", tick_positions, written(ticks, ",.0f"))

    def cost_axis(self) -> Json:
        powers = round_numbers(self.low_power, self.high_power, least_gap=1)
        ticks = [10.0**power for power in powers]
        if len(ticks) < 2:
            ticks = round_numbers(self.low, self.high)
        tick_positions = self.heights(ticks)
        return axis("cost", tick_positions, written(ticks, "g"))
