"""The page's three charts as geometry. Every position runs from 0 to 1; the page only stretches them."""

import math
from itertools import combinations
from typing import Any

import numpy as np

from gdlab.core.objective import Array
from gdlab.replay.contours import contours_in_view
from gdlab.replay.explanation.digits import magnitude, number, written
from gdlab.replay.explanation.own_ways import theta_names
from gdlab.replay.explanation.timeline import (
    FEW_STEPS,
    best_cost_of,
    cost_curve,
    held_out_curve,
    sample_steps,
    timeline_positions,
)
from gdlab.replay.fit_view import FitView, PlacedRows, fit_view
from gdlab.replay.framing import PathView, Range, cost_range, path_view, sample_rows
from gdlab.trace import Step, Trace

MOST_POINTS = 150
MOST_TEST_POINTS = 75
CURVED_BOUNDARY_NUMBERS = 300  # about how many it takes to draw one
# By model: the parameters that the path offers, whose contours take the square of this, and the rays of each contour.
# The page joins the rays' ends with a smooth curve. A logistic cost is dearer to measure, and its contours less even.
MOST_AXES = {"linear": 60, "logistic": 6}
CONTOUR_RAYS = {"linear": 12, "logistic": 72}
OTHER_STEPS = 500  # drawn of the other run's curves
OFF_CHART = 1000  # no position is further out than this
LEAST_COST = 5e-324  # the smallest float above 0
LABEL_ROOM = 0.08  # of the cost axis, added below the best cost for its label

Json = dict[str, Any]


def positions(values: Any, limits: Any, decimals: int = 4) -> Any:
    """Where values lie on an axis, from 0 at its low limit to 1 at its high one, as plain numbers."""
    low, high = limits
    shares = (np.asarray(values) - low) / (high - low)
    shares = np.minimum(np.maximum(shares, -OFF_CHART), OFF_CHART)  # np.clip takes thrice as long on a few numbers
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
    """The model beside the data."""

    def __init__(self, trace: Trace, view: FitView | None = None) -> None:
        self.trace = trace
        self.objective = trace.run.objective
        self.view = view or fit_view(trace)
        self.rows = sample_rows(len(trace.y), MOST_POINTS)
        test = self.view.test
        self.test = test.at(sample_rows(len(test.y), MOST_TEST_POINTS)) if test else None
        self.test_moves = self.view.kind == "predicted" and trace.run.model == "linear"

    def numbers_per_step(self) -> int:
        """About how much a step adds to the page, in numbers as long as those of the tables. These are half as long."""
        view = self.view
        if view.kind == "boundary":
            return CURVED_BOUNDARY_NUMBERS // 2 if len(view.grid) > 4 else 0
        test_count = len(self.test.y) if self.test and self.test_moves else 0
        return (len(self.rows) + len(view.grid) + test_count) // 2

    def backdrop(self) -> Json:
        """What is the same at every step."""
        view = self.view
        samples = []
        if len(self.rows) < len(self.trace.y):
            samples.append(f"{len(self.rows)} of {len(self.trace.y):,} rows")
        if self.test and view.test and len(self.test.y) < len(view.test.y):
            samples.append(f"{len(self.test.y)} of {len(view.test.y):,} test rows")
        return {
            "kind": view.kind,
            "across": linear_axis(view.x_label, view.x_range),
            "up": linear_axis(view.y_label, view.y_range),
            "training": self.points(view.training.at(self.rows)),
            "test": self.points(self.test) if self.test else None,
            "guide": None if view.guide is None else self.heights(view.guide),
            "sample": ", ".join(samples),
        }

    def points(self, rows: PlacedRows) -> Json:
        points = {"x": positions(rows.across, self.view.x_range), "y": self.heights(rows.up)}
        if self.trace.run.model == "logistic":
            points["classes"] = (rows.y == 1).astype(int).tolist()
        return points

    def at(self, step: Step, table_rows: list[int], other_step: Step | None) -> Json:
        """The model at one step, its predictions for the sampled rows and the table's, and the other run's."""
        view = self.view
        rows = np.array(table_rows) - 1
        geometry = self.points(view.training.at(rows))
        if view.kind != "predicted":
            geometry["model"] = self.model(step.theta)
            if other_step is not None:
                geometry["otherModel"] = self.model(other_step.theta)
        if view.kind == "boundary":
            return geometry

        geometry["predictions"] = self.heights(self.predictions(step, self.rows), decimals=3)
        geometry["mine"] = self.heights(self.predictions(step, rows))
        if other_step is not None:
            geometry["theirs"] = self.heights(self.predictions(other_step, rows))
        if self.test and self.test_moves:
            geometry["tested"] = self.heights(self.objective.predict(self.test.X, step.theta), decimals=3)
        return geometry

    def model(self, theta: Array) -> Any:
        """The outlines of class 1's side of a boundary; or a curve's heights, evenly from left to right."""
        if self.view.kind == "boundary":
            return [outline.round(3).tolist() for outline in self.view.region(theta)]
        return self.heights(self.objective.predict(self.view.grid, theta), decimals=3)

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

    def __init__(self, trace: Trace, other: Trace | None, by_weight: list[int], view: PathView | None = None) -> None:
        self.trace = trace
        self.other = other
        self.view = view or path_view(trace, other)
        weightiest = by_weight[: MOST_AXES[trace.run.model]]
        wanted = {0, *weightiest, *self.view.pair}
        self.offered = [j for j in by_weight if j in wanted]
        ranges = np.array(self.view.ranges)
        self.limits = ranges[self.offered].T

    def geometry(self, steps: list[int]) -> Json:
        trace = self.trace
        contours, contour_note = self.contours()
        geometry = {
            "axes": [self.axis_of(j) for j in self.offered],
            "parameters": self.offered,
            "pair": self.view.pair,
            "centre": positions(self.view.centre[self.offered], self.limits),
            "centreIsBest": not trace.landscape.separation,
            "contours": contours,
            "contourNote": contour_note,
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
        name = theta_names(self.trace.run)[parameter]
        return linear_axis(name, self.view.ranges[parameter])

    def trail(self, trace: Trace, steps: Any) -> list[Any]:
        """For each parameter on offer, its position at these steps. A run that has ended stays where it is."""
        reached = np.minimum(steps, len(trace))
        thetas = trace.thetas[reached]
        by_step = positions(thetas[:, self.offered], self.limits)
        return list(zip(*by_step))

    def contours(self) -> tuple[Json, str]:
        """The contours of each pair on offer, under a key such as "1,2" with the lower parameter first; and a note."""
        pairs = list(combinations(sorted(self.offered), 2)) or [self.view.pair]
        ray_count = CONTOUR_RAYS[self.trace.run.model]
        contours, note = contours_in_view(self.trace.landscape, self.view, pairs, ray_count)
        packed = {}
        for (i, j), lines in contours.items():
            packed[f"{i},{j}"] = {
                "degrees": round(math.degrees(lines.angle), 2),
                "stretch": round(lines.stretch, 3),
                "distances": lines.distances.round(4).tolist(),
            }
        return packed, note


class CostChart:
    """The cost by step, on a logarithmic scale. Its axes fit the runs, unless `limits` and `last_step` are given."""

    def __init__(
        self, trace: Trace, other: Trace | None, steps: list[int], limits: Range | None = None, last_step: int = 0
    ) -> None:
        self.best = best_cost_of(trace)
        self.curves = [cost_curve(trace)]
        self.steps = [*steps, len(self.curves[0]) - 1]
        self.test_costs = held_out_curve(trace, self.steps)
        self.best_label = "best possible"
        if other is not None and other.run.objective != trace.run.objective:
            self.best_label = "this run's best possible"
        self.last_step = max(last_step, len(trace))
        if other is not None:
            self.curves.append(cost_curve(other))
            self.last_step = max(self.last_step, len(other))
        test_curves = [] if self.test_costs is None else [self.test_costs]
        self.low, self.high = limits or cost_range(self.curves + test_curves, self.best)
        # A cost of 0 has no logarithm. On axes that are given, a curve must leave, and not seem to level off.
        self.least_cost = LEAST_COST if limits else self.low
        self.low_power = math.log10(self.low)
        self.high_power = math.log10(self.high)

    def geometry(self) -> Json:
        mine = self.curves[0]
        other_line = None
        if len(self.curves) > 1:
            theirs = self.curves[1]
            their_steps = sample_steps(len(theirs), OTHER_STEPS)
            other_line = self.line(theirs[their_steps], their_steps)
        return {
            "across": self.step_axis(),
            "up": self.cost_axis(),
            "curve": self.line(mine[self.steps], self.steps),
            "test": None if self.test_costs is None else self.line(self.test_costs, self.steps),
            "other": other_line,
            "best": self.heights(self.best) if self.best else None,
            "bestLabel": f"{self.best_label} {number(self.best)}" if self.best else "",
        }

    def heights(self, costs: Any) -> Any:
        label_room = LABEL_ROOM * (self.high_power - self.low_power)
        limits = (self.low_power - label_room, self.high_power)
        positive_costs = np.maximum(costs, self.least_cost)
        powers = np.log10(positive_costs)
        return positions(powers, limits)

    def line(self, costs: Array, steps: list[int]) -> list[tuple[float, float]]:
        across = step_positions(steps, self.last_step)
        up = self.heights(costs)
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
            decades = range(math.floor(self.low_power), math.ceil(self.high_power))
            round_costs = [multiple * 10.0**power for power in decades for multiple in (1, 2, 5)]
            ticks = [cost for cost in round_costs if self.low <= cost <= self.high]
        if len(ticks) < 2:
            ticks = round_numbers(self.low, self.high)
        tick_positions = self.heights(ticks)
        return axis("cost", tick_positions, written(ticks, ",.7g"))
