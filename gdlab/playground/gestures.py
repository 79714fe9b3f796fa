"""What a drag, a click or a button does to the settings. A place on a chart is (across, up), each from 0 to 1."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from gdlab.core.objective import Array
from gdlab.playground.charts import handle_rows
from gdlab.playground.data import is_lab
from gdlab.playground.settings import MovedPoint, Settings, pin_of
from gdlab.playground.stage import Stage
from gdlab.replay.explanation.digits import magnitude
from gdlab.replay.fit_view import in_units
from gdlab.replay.framing import Range
from gdlab.replay.page.charts import FitChart


def place_start(stage: Stage, across: float, up: float) -> Settings:
    """The parameters that the chart does not show stay as they are."""
    start = stage.trace.theta_at(0).tolist()
    for parameter, share in zip(stage.frame.pair, (across, up)):
        start[parameter] = value_at(share, stage.frame.thetas[parameter])
    return replace(stage.settings, start=tuple(start))


def place_line(stage: Stage, left: float, right: float) -> Settings:
    """Start from the line through both handles, which are at these heights."""
    if not stage.is_straight_line:
        return stage.settings
    heights = in_units(np.array([left, right]), stage.fit_view.y_range)
    return starting_at(stage, np.linalg.solve(handle_rows(stage), heights), digits=6)


def show_best(stage: Stage) -> Settings:
    return starting_at(stage, stage.backdrop.landscape.best_theta, digits=10)


def starting_at(stage: Stage, theta: Array, digits: int) -> Settings:
    start = tuple(float(f"{value:.{digits}g}") for value in theta)
    return replace(stage.settings, start=start)


def place_point(stage: Stage, point: int, across: float, up: float) -> Settings:
    """`point` counts the points that are drawn, from 0."""
    view = stage.fit_view
    drawn_rows = FitChart(stage.backdrop, view).rows
    if not stage.offers_points or point >= len(drawn_rows):
        return stage.settings
    row = table_row(stage, int(drawn_rows[point])) + 1
    others = [moved for moved in stage.settings.moved if moved.row != row]
    moved = MovedPoint(row, value_at(across, view.x_range), value_at(up, view.y_range))
    return replace(stage.settings, moved=(*others, moved))


def table_row(stage: Stage, training_row: int) -> int:
    """Where a row of the run is in the table, which may hold test rows too."""
    table = stage.table
    trace = stage.backdrop
    if len(table.y) == len(trace.y):
        return training_row
    gaps = np.abs(trace.rows_of_X(table.X) - trace.X[training_row]).sum(axis=1)
    gaps += np.abs(table.y - trace.y[training_row])
    return int(gaps.argmin())


def value_at(share: float, limits: Range) -> float:
    """The value at a place on an axis, with no more digits than a pointer can mean."""
    low, high = limits
    value = float(in_units(np.array(share), limits))
    return round(value, 3 - magnitude(high - low))


def pin_run(stage: Stage) -> Settings:
    as_run = replace(stage.settings, alpha=stage.trace.run.alpha)
    return replace(stage.settings, pin=pin_of(as_run))


def reset(stage: Stage) -> Settings:
    """The same data, as it was first shown. A file keeps the columns and the model that were chosen for it."""
    settings = stage.settings
    if is_lab(settings.data, stage.files):
        return Settings(settings.data)
    return Settings(settings.data, settings.target, settings.features, settings.model)


GESTURES: dict[str, Callable[..., Settings]] = {
    "place-start": place_start,
    "place-line": place_line,
    "place-point": place_point,
    "show-best": show_best,
    "pin-run": pin_run,
    "reset": reset,
}
