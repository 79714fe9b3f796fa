"""Figures of a run. Each `plot_` function draws on the axes it is given, or on new ones, and returns them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from gdlab.core.objective import Array
from gdlab.replay.contours import contours_of
from gdlab.replay.explanation.digits import number
from gdlab.replay.explanation.timeline import FEW_STEPS, cost_curve, sample_steps
from gdlab.replay.framing import (
    FitView,
    PathView,
    Range,
    cost_range,
    fit_view,
    padded_range,
    path_view,
    sample_rows,
    thetas_in_view,
)
from gdlab.text import printable
from gdlab.trace import Trace
from gdlab.trace.trace import quietly

BLUE = "#2563c9"
ORANGE = "#d9621e"
GREEN = "#1a8a6a"
GREY = "#8a8f98"
INK = "#22262e"
COLOURS = [BLUE, ORANGE, GREEN, "#9350c4", "#c73866", "#a8860b", "#1596b5", "#5c6470"]
DASHES = ["-", "--", "-.", ":"]
MOVING = "moving"  # marks what an animation draws anew for each step
MOST_POINTS = 2000
MOST_NAMED = 12  # lines in a legend
CONTOUR_RAYS = 180
TOO_LARGE = 1e100  # matplotlib's own arithmetic overflows on numbers near the largest float

Style = dict[str, Any]  # keyword arguments for matplotlib

TITLE: Style = {"loc": "left", "fontsize": 11, "fontweight": "bold", "color": INK}
LEGEND: Style = {"frameon": False, "fontsize": 9}
LEGEND_OUTSIDE = dict(LEGEND, loc="center left", bbox_to_anchor=(1.01, 0.5))
GUIDE: Style = {"color": GREY, "lw": 1}
BEST_COST: Style = {"color": GREY, "ls": ":", "lw": 1.2}
ERROR_BAR: Style = {"color": ORANGE, "lw": 1, "gid": MOVING}
FIT_LINE: Style = {"color": BLUE, "lw": 2, "gid": MOVING}
NOTICE: Style = {"ha": "center", "color": GREY}
CONTOUR: Style = {"facecolor": (BLUE, 0.02), "edgecolor": (BLUE, 0.5), "lw": 0.4}
TRAIL: Style = {"color": INK, "ms": 2.5, "lw": 1, "gid": MOVING}
START_MARK: Style = {"color": INK, "mfc": "white", "ms": 7}
BEST_MARK: Style = {"color": ORANGE, "mec": "white", "ms": 16}
EDGE_MARK: Style = {"marker": "<", "ls": "", "ms": 5, "clip_on": False}

LabelledCurve = tuple[str, Array]


def as_label(text: str, most: int = 40) -> str:
    """A user's text, safe to draw as it is. To matplotlib, $ starts mathematics, and a leading _ hides a label."""
    label = printable(" ".join(text.split()))
    if text.startswith("_"):
        label = "\N{ZERO WIDTH SPACE}" + label
    if len(label) > most:
        label = label[: most - 1] + "…"
    return label.replace("$", r"\$")


def styled_axes(ax: Axes | None, title: str, xlabel: str, ylabel: str) -> Axes:
    """The given axes, or new ones, with their title and labels."""
    if ax is None:
        from matplotlib import pyplot

        _, ax = pyplot.subplots(layout="constrained")
    ax.set_title(title, **TITLE)
    ax.set(xlabel=xlabel, ylabel=ylabel)
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(GREY)
    ax.tick_params(color=GREY, labelsize=9)
    return ax


def drawable(values: Array) -> Array:
    """The values, with a gap in place of any that is too large to draw."""
    fits = np.abs(values) < TOO_LARGE
    return np.where(fits, values, np.nan)


def drawable_prediction(trace: Trace, X: Array, theta: Array) -> Array:
    return drawable(trace.run.objective.predict(X, theta))


def set_step_axis(ax: Axes, steps: int) -> None:
    """Put the steps along the bottom: evenly if they are few, and otherwise logarithmically."""
    if steps > FEW_STEPS:
        ax.set_xscale("symlog", linthresh=1, linscale=0.3)
        ax.xaxis.set_major_formatter("{x:,.0f}")
    else:
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set_xlim(0, max(steps, 1))


def line_style(place: int) -> Style:
    """A colour and a dash for each line. When the colours come round again, they get other dashes."""
    rounds, colour = divmod(place, len(COLOURS))
    dash = (place + rounds) % len(DASHES)
    return {"color": COLOURS[colour], "linestyle": DASHES[dash]}


def point_style(rows: Array, colour: str) -> Style:
    """Dots for these rows: small and faint if they are many."""
    style: Style = {"marker": "o", "ls": "", "color": colour}
    if len(rows) <= 50:
        style.update(ms=6, alpha=1)
    else:
        style.update(ms=3, alpha=0.55)
    return style


def title_with_sample(title: str, rows: Array, trace: Trace) -> str:
    """A title that says so if only some of the rows are drawn."""
    if len(rows) == len(trace.y):
        return title
    return f"{title} ({len(rows):,} of {len(trace.y):,} rows)"


def plot_cost(trace: Trace, ax: Axes | None = None) -> Axes:
    """The cost before each update, above the best that the data allows."""
    curves = [(trace.run.name, cost_curve(trace))]
    return plot_curves(curves, trace.landscape.best_cost, ax)


@quietly
def plot_curves(curves: Sequence[LabelledCurve], best: float, ax: Axes | None = None) -> Axes:
    """The cost curves of several runs on the same data, each with its label."""
    ax = styled_axes(ax, "Cost", "step", "cost before the update")
    all_costs = [costs for _, costs in curves]
    descending = [costs for costs in all_costs if costs[-1] <= costs[0]]
    limits = cost_limits(all_costs, descending, best)
    ax.set(yscale="log", ylim=limits)

    for place, (label, costs) in enumerate(curves):
        steps = sample_steps(len(costs), MOST_POINTS)
        marker = "o" if len(costs) <= FEW_STEPS else ""
        style = line_style(place)
        style.update(marker=marker, ms=4, label=as_label(label))
        heights = drawable(costs[steps])
        ax.plot(steps, heights, **style)
    if best > 0:
        ax.axhline(best, label=f"best possible, {number(best)}", **BEST_COST)
    longest = max(map(len, all_costs))
    set_step_axis(ax, longest - 1)

    if len(curves) > 2:
        ax.legend(**LEGEND_OUTSIDE)
    else:
        ax.legend(**LEGEND, loc="upper right" if descending else "upper left")
    return ax


def cost_limits(all_costs: list[Array], descending: list[Array], best: float) -> Range:
    """Limits for the cost axis. One run that blows up must not flatten those that descend."""
    low, high = cost_range(descending or all_costs, best)
    if 0 < len(descending) < len(all_costs):
        high *= 30  # room to see the others leave
    return min(low, TOO_LARGE / 10), min(high, TOO_LARGE)


@quietly
def plot_fit(trace: Trace, ax: Axes | None = None) -> Axes:
    """The line through one feature, or else predicted against actual, where the run ended."""
    view = fit_view(trace)
    rows = sample_rows(len(trace.y), MOST_POINTS)
    x = view.x[rows]
    y = trace.y[rows]
    title = title_with_sample("Fit", rows, trace)
    x_label = as_label(view.x_label)
    y_label = as_label(view.y_label)
    ax = styled_axes(ax, title, x_label, y_label)
    if view.ends is None:
        ax.plot(view.x_range, view.x_range, label="perfect", **GUIDE)
    else:
        dots = point_style(rows, INK)
        ax.plot(x, y, label="data", **dots)
    draw_predictions(ax, trace, view, trace.theta)

    prediction = drawable_prediction(trace, trace.X[rows], trace.theta)
    y_range = padded_range(y, prediction)
    ax.set(xlim=view.x_range, ylim=y_range)
    ax.legend(**LEGEND)
    return ax


def draw_predictions(ax: Axes, trace: Trace, view: FitView, theta: Array) -> None:
    """The predictions at one theta, each joined to its y."""
    rows = sample_rows(len(trace.y), MOST_POINTS)
    x = view.x[rows]
    y = trace.y[rows]
    prediction = drawable_prediction(trace, trace.X[rows], theta)
    opacity = min(0.8, 60 / len(rows))
    ax.vlines(x, y, prediction, alpha=opacity, **ERROR_BAR)
    if view.ends is None:
        dots = point_style(rows, BLUE)
        ax.plot(x, prediction, label="predicted", gid=MOVING, **dots)
    else:
        line = drawable_prediction(trace, view.ends, theta)
        ax.plot(view.x_range, line, label="fit", **FIT_LINE)


@quietly
def plot_residuals(trace: Trace, ax: Axes | None = None) -> Axes:
    """What the final fit leaves over. A pattern here is something that a straight line cannot say."""
    rows = sample_rows(len(trace.y), MOST_POINTS)
    prediction = drawable_prediction(trace, trace.X[rows], trace.theta)
    error = prediction - trace.y[rows]
    title = title_with_sample("Residuals", rows, trace)
    ax = styled_axes(ax, title, as_label(f"predicted {trace.run.target}"), "e = ŷ − y")
    ax.axhline(0, **GUIDE)
    ax.plot(prediction, error, **point_style(rows, ORANGE))
    if np.isnan(prediction).all():
        ax.text(0.5, 0.6, "The predictions overflowed.", transform=ax.transAxes, **NOTICE)
    return ax


@quietly
def plot_path(trace: Trace, ax: Axes | None = None) -> Axes:
    """Two parameters on their way over the cost's contours. Any others are held at their best."""
    if len(trace.theta) == 1:
        return plot_theta(trace, ax)
    view = path_view(trace)
    i, j = view.pair
    names = [as_label(f"θ {name}") for name in trace.run.parameters]
    title = "Path" if len(names) == 2 else "Path (the others held at their best)"
    ax = styled_axes(ax, title, names[i], names[j])

    draw_contours(ax, trace, view)
    draw_trail(ax, trace, view, len(trace))
    start = trace.thetas[0, [i, j]]
    best = trace.landscape.best_theta[[i, j]]
    ax.plot(*start, "o", label="start", **START_MARK)
    ax.plot(*best, "*", label="least squares", **BEST_MARK)
    ax.set_xlim(view.ranges[i])
    ax.set_ylim(view.ranges[j])
    ax.legend(**LEGEND)
    return ax


def draw_contours(ax: Axes, trace: Trace, view: PathView) -> None:
    """Each contour is faintly filled, so that the shade deepens towards the optimum."""
    contours = contours_of(trace.landscape, view.ranges, [view.pair], CONTOUR_RAYS)
    if view.pair not in contours:
        return
    pair = list(view.pair)
    ranges = np.array(view.ranges)
    lows, highs = ranges[pair].T
    best = trace.landscape.best_theta[pair]
    for offsets in contours[view.pair].offsets():
        points = drawable(best + offsets * (highs - lows))
        ax.fill(*points.T, **CONTOUR)


def draw_trail(ax: Axes, trace: Trace, view: PathView, updates: int) -> None:
    """The path through this many updates. One that runs away is left where it first goes out of sight."""
    steps = sample_steps(updates + 1, MOST_POINTS)
    thetas = trace.thetas[steps]
    count = thetas_in_view(trace, thetas) + 2
    trail = drawable(thetas[:count, view.pair])
    ax.plot(*trail.T, "o-", label="descent", **TRAIL)


@quietly
def plot_theta(trace: Trace, ax: Axes | None = None) -> Axes:
    """Each parameter by step. A mark at the right edge shows its least-squares value."""
    ax = styled_axes(ax, "Theta", "step", "θ, as descended")
    steps = sample_steps(len(trace) + 1, MOST_POINTS)
    thetas = drawable(trace.thetas[steps])
    best = trace.landscape.best_theta
    best_sizes = np.abs(best)
    named = np.argsort(-best_sizes)[:MOST_NAMED]
    marker = "o" if len(steps) <= FEW_STEPS else ""
    right_edge = max(len(trace), 1)
    for j, name in enumerate(trace.run.parameters):
        if j in named:
            style = line_style(j)
            style["label"] = as_label(name, 24)
        else:
            style = {"color": GREY, "lw": 0.5}
        style.update(marker=marker, ms=3)
        ax.plot(steps, thetas[:, j], **style)
        ax.plot(right_edge, best[j], color=style["color"], **EDGE_MARK)

    largest_best = float(best_sizes.max())
    largest_reached = np.nanmax(np.abs(thetas), initial=0)
    if largest_reached > 100 * largest_best > 0:  # the run blew up
        ax.set_yscale("symlog", linthresh=largest_best, linscale=2)
        ax.yaxis.get_major_locator().set_params(numticks=9)  # type: ignore[call-arg]
    set_step_axis(ax, len(trace))
    legend = LEGEND_OUTSIDE if len(best) > 4 else LEGEND
    ax.legend(**legend)
    return ax


PLOTS = {
    "cost": plot_cost,
    "fit": plot_fit,
    "residuals": plot_residuals,
    "path": plot_path,
    "theta": plot_theta,
}
