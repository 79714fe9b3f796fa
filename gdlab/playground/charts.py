"""The player's three charts, in the playground's frame. As there, every position runs from 0 to 1."""

from functools import lru_cache

import numpy as np

from gdlab.core.objective import Array
from gdlab.playground.runs import planned_steps
from gdlab.playground.stage import LINE_PARAMETERS, Stage, short_number
from gdlab.replay.explanation.fitted import reference_theta
from gdlab.replay.explanation.names import short_names
from gdlab.replay.explanation.own_ways import class_names, theta_label
from gdlab.replay.explanation.timeline import sample_steps
from gdlab.replay.fit_view import fit_view, in_units
from gdlab.replay.framing import PathView, Range
from gdlab.replay.page.charts import CostChart, FitChart, Json, PathChart
from gdlab.trace import Trace

DRAWN_STEPS = 400
NAME_WIDTH = 24
HANDLES = np.array([0.2, 0.8])  # how far across the chart the line's two handles are

Key = tuple[str, str]  # a part of a chart's legend: its look in the style sheet, and its text


def fit_chart(stage: Stage) -> Json:
    trace = stage.trace
    chart = FitChart(stage.backdrop, stage.fit_view)
    geometry = chart.backdrop()
    start = trace.theta_at(0)
    geometry["end"] = model_at(chart, start if stage.settings.is_by_hand else trace.theta)
    if stage.pinned is not None and stage.fit_view.kind != "predicted":
        pinned_chart = FitChart(stage.pinned, fit_view(stage.pinned, stage.frame.fit))
        geometry["end"]["otherModel"] = pinned_chart.model(stage.pinned.theta)
    if stage.offers_line:
        geometry["start"] = model_at(chart, start)
        heights = chart.heights(handle_rows(stage) @ start)
        geometry["handles"] = list(zip(HANDLES.tolist(), heights))
    geometry["hasMovablePoints"] = stage.offers_points
    geometry["keys"] = fit_keys(stage, geometry["sample"], is_model_off_chart(stage, geometry["end"]))
    return geometry


def model_at(chart: FitChart, theta: Array) -> Json:
    """The model, and its predictions for the rows that are drawn."""
    geometry = {}
    if chart.view.kind != "predicted":
        geometry["model"] = chart.model(theta)
    if chart.view.kind != "boundary":
        geometry["predictions"] = chart.heights(chart.objective.predict(chart.trace.X[chart.rows], theta))
    if chart.test and chart.test_moves:
        geometry["tested"] = chart.heights(chart.objective.predict(chart.test.X, theta))
    return geometry


def handle_rows(stage: Stage) -> Array:
    """The rows of X at which the line's handles stand."""
    across = in_units(HANDLES, stage.fit_view.x_range)
    return stage.backdrop.rows_of_X(across[:, np.newaxis])


def is_model_off_chart(stage: Stage, end: Json) -> bool:
    """Whether nothing can be seen of the model's curve, or of the dots that stand for it."""
    if stage.fit_view.kind == "curve":
        heights = np.array(end["model"])
        return not (heights.min() <= 1 and heights.max() >= 0)  # written so that NaN counts
    if stage.fit_view.kind == "predicted":
        return not any(map(is_on_chart, end["predictions"]))
    return False


def is_on_chart(position: float) -> bool:
    return 0 <= position <= 1


def noting_if_off(text: str, is_off_chart: bool) -> str:
    """A key's text. The axes hold still, so what it names may have left them."""
    return f"{text}, off the chart" if is_off_chart else text


def fit_keys(stage: Stage, sample: str, is_off_chart: bool) -> list[Key]:
    run = stage.trace.run
    if stage.settings.is_by_hand:
        return [("predict", noting_if_off("━ your line", is_off_chart)), ("error", "│ errors")]
    keys = []
    if stage.offers_line:
        keys.append(("update", f"━ start, cost {short_number(stage.start_cost)}"))
    if run.model == "logistic":
        first, second = short_names(class_names(run), NAME_WIDTH)
        keys += [("class-0", f"● {first}"), ("class-1", f"▲ {second}")]
    mark = "●" if stage.fit_view.kind == "predicted" else "━"
    keys.append(("predict", noting_if_off(f"{mark} at the end", is_off_chart)))
    if stage.trace.test:
        keys.append(("soft", "hollow: test rows") if run.model == "logistic" else ("test", "◇ test rows"))
    return [*keys, ("soft", sample)] if sample else keys


def path_chart(stage: Stage) -> Json:
    trace = stage.trace
    frame = stage.frame
    chart, contours = contour_chart(stage.backdrop, frame.pair, frame.thetas)
    steps = [0] if stage.settings.is_by_hand else drawn_steps(trace)
    pinned = stage.pinned_on_path
    names = [theta_label(name) for name in short_names(trace.run.parameters, NAME_WIDTH)]
    trail = chart.trail(trace, steps)
    ends = [trail[chart.offered.index(parameter)][-1] for parameter in frame.pair]
    return contours | {
        "names": LINE_PARAMETERS if stage.settings.is_by_hand else names,
        "theta": trail,
        "next": trail,  # no arrow is drawn to the next step
        "otherPath": None if pinned is None else chart.trail(pinned, drawn_steps(pinned)),
        "hasMovableStart": stage.offers_start,
        "keys": path_keys(stage, contours["contourNote"], is_off_chart=not all(map(is_on_chart, ends))),
    }


@lru_cache(maxsize=2)
def contour_chart(backdrop: Trace, pair: tuple[int, int], ranges: tuple[Range, ...]) -> tuple[PathChart, Json]:
    """Kept from one scene to the next, since a logistic cost's contours take many passes through the data."""
    view = PathView(pair, list(ranges), reference_theta(backdrop))
    chart = PathChart(backdrop, None, list(pair), view)
    return chart, chart.geometry([0])


def drawn_steps(trace: Trace) -> list[int]:
    return sample_steps(len(trace) + 1, DRAWN_STEPS)


def path_keys(stage: Stage, contour_note: str, is_off_chart: bool) -> list[Key]:
    if stage.settings.is_by_hand:
        return [("predict", "○ your line"), ("best", "★ the best"), ("soft", "along a ring, the cost is the same")]
    has_best = not stage.trace.landscape.separation
    keys = [("update", "○ start"), ("update", noting_if_off("● end", is_off_chart))]
    if has_best:
        keys.append(("best", "★ best"))
    if len(stage.trace.theta) > 2:
        keys.append(("soft", f"contours hold the other θ {'at their best' if has_best else 'fixed'}"))
    if stage.pinned is not None and stage.pinned_on_path is None:
        keys.append(("other", "the pinned θ means something else, and is not drawn"))
    return [*keys, ("soft", contour_note)] if contour_note else keys


def cost_chart(stage: Stage) -> Json:
    trace = stage.trace
    before_each_step = drawn_steps(trace)[:-1]  # the chart adds the last cost itself
    last_step = max(map(planned_steps, stage.runs))
    chart = CostChart(trace, stage.pinned, before_each_step, stage.frame.costs, last_step)
    keys = [("error", last_cost_text(chart, "━ ends at", trace.cost))]
    if chart.test_costs is not None:
        keys.append(("test", last_cost_text(chart, "◇ test rows", chart.test_costs[-1])))
    if stage.pinned is not None:
        keys.append(("other", last_cost_text(chart, "╌ pinned", stage.pinned.cost)))
    return chart.geometry() | {"keys": keys}


def last_cost_text(chart: CostChart, name: str, cost: float) -> str:
    is_off_chart = not is_on_chart(chart.heights(cost))
    return noting_if_off(f"{name} {short_number(cost)}", is_off_chart)


CHART_MAKERS = {"fit": fit_chart, "path": path_chart, "cost": cost_chart}
