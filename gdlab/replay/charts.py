"""The page's three charts as geometry. Every position runs from 0 to 1; the page only stretches them."""

import math
from typing import Any

import numpy as np

from gdlab import model
from gdlab.core.objective import Array
from gdlab.replay.digits import number, written
from gdlab.replay.scene import Range, cost_range, fit_view, path_view, sample_rows
from gdlab.replay.timeline import FEW_STEPS, cost_curve, in_time, sample_steps
from gdlab.trace import Step, Trace

MOST_POINTS = 150
MOST_AXES = 60  # parameters that the path offers; their contours take the square of this
OTHER_STEPS = 500  # drawn of the other run's curves
OFF_CHART = 1000
LABEL_ROOM = 0.08  # of the cost axis, added below the best cost for its label

Json = dict[str, Any]


def placed(values: Any, limits: Any, decimals: int = 4) -> Any:
    low, high = limits
    return ((np.asarray(values) - low) / (high - low)).clip(-OFF_CHART, OFF_CHART).round(decimals).tolist()


def round_numbers(low: float, high: float, least_gap: float = 0) -> list[float]:
    """
    >>> round_numbers(-8, 108)
    [0.0, 50.0, 100.0]
    """
    rough = max((high - low) / 5.5, least_gap)
    unit = 10.0 ** math.floor(math.log10(rough))
    gap = next(unit * times for times in (1, 2, 5, 10) if unit * times >= rough)
    return [gap * k for k in range(math.ceil(low / gap), math.floor(high / gap) + 1)]


def axis(label: str, limits: Range) -> Json:
    ticks = round_numbers(*limits)
    texts = next(t for digits in (6, 9, 12) if len(set(t := written(ticks, f".{digits}g"))) == len(ticks))
    return {"label": label, "ticks": list(zip(placed(ticks, limits), texts))}


def times(steps: Any, last: int) -> Any:
    return placed(in_time(steps, last), (0, 1), 6)


class FitChart:
    def __init__(self, trace: Trace) -> None:
        self.trace, self.view = trace, fit_view(trace)
        self.rows = sample_rows(len(trace.y), MOST_POINTS)

    def backdrop(self) -> Json:
        view, n = self.view, len(self.trace.y)
        return {
            "across": axis(view.x_label, view.x_range),
            "up": axis(view.y_label, view.y_range),
            "x": placed(view.x[self.rows], view.x_range),
            "y": placed(self.trace.y[self.rows], view.y_range),
            "perfect": placed(view.x_range, view.y_range) if view.ends is None else None,
            "sample": f"{len(self.rows)} of {n:,} rows" if len(self.rows) < n else "",
        }

    def at(self, step: Step, table_rows: list[int], right: Step | None) -> Json:
        """The predictions at one step: of the sampled rows, of the table's rows, and of the other run."""
        view, rows = self.view, np.array(table_rows) - 1
        return {
            "line": None if view.ends is None else placed(model.predict(view.ends, step.theta), view.y_range),
            "predictions": placed(self.predictions(step, self.rows), view.y_range, 3),
            "x": placed(view.x[rows], view.x_range),
            "y": placed(self.trace.y[rows], view.y_range),
            "mine": placed(self.predictions(step, rows), view.y_range),
            "theirs": right and placed(self.predictions(right, rows), view.y_range),
        }

    def predictions(self, step: Step, rows: Array) -> Array:
        return step.prediction[rows] if step.batch is None else model.predict(self.trace.X[rows], step.theta)


def path_chart(trace: Trace, steps: list[int], other: Trace | None, order: list[int]) -> Json:
    """An axis for each parameter, so that the page can cross any two. `order` has the weightiest first."""
    view = path_view(trace, other)
    wanted = {0, *order[:MOST_AXES], *view.pair}
    offered = [j for j in order if j in wanted]
    limits = np.array(view.ranges)[offered].T

    def trail(run: Trace, ks: Any) -> Any:
        return list(zip(*placed(run.thetas[np.minimum(ks, len(run))][:, offered], limits)))

    stretch = (limits[1] - limits[0]) / np.abs(limits).max()
    curvature = trace.landscape.curvature(offered) * np.outer(stretch, stretch)
    curvature /= curvature.max() or 1
    return {
        "axes": [axis(trace.run.parameters[j], view.ranges[j]) for j in offered],
        "parameters": offered,
        "pair": view.pair,
        "best": placed(trace.landscape.best_theta[offered], limits),
        "curvature": curvature.tolist(),
        "theta": trail(trace, steps),
        "next": trail(trace, np.add(steps, 1)),
        "otherTheta": None if other is None else trail(other, steps),
        "otherPath": None if other is None else trail(other, sample_steps(len(other) + 1, OTHER_STEPS)),
    }


def cost_chart(trace: Trace, steps: list[int], other: Trace | None) -> Json:
    runs = [run for run in (trace, other) if run is not None]
    curves, best = [cost_curve(run) for run in runs], trace.landscape.best_cost
    last = max(map(len, runs))
    low, high = cost_range(curves, best)
    bottom, top = math.log10(low), math.log10(high)
    limits = bottom - LABEL_ROOM * (top - bottom), top

    def height(costs: Any) -> Any:
        return placed(np.log10(np.maximum(costs, low)), limits)

    def line(curve: Array, ks: list[int]) -> list[tuple[float, float]]:
        return list(zip(times(ks, last), height(curve[ks])))

    powers = [10.0**power for power in round_numbers(bottom, top, least_gap=1)]
    costs = powers if len(powers) > 1 else round_numbers(low, high)
    ks = round_numbers(0, last, 1) if last <= FEW_STEPS else [0, *(10**p for p in range(len(str(last))))]
    return {
        "across": {"label": "step", "ticks": list(zip(times(ks, last), written(ks, ",.0f")))},
        "up": {"label": "cost", "ticks": list(zip(height(costs), written(costs, "g")))},
        "curve": line(curves[0], [*steps, len(curves[0]) - 1]),
        "other": None if other is None else line(curves[1], sample_steps(len(curves[1]), OTHER_STEPS)),
        "best": height(best) if best > 0 else None,
        "bestLabel": f"best possible {number(best)}",
    }
