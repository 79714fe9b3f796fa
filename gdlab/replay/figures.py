"""Figures of a run. Each `plot_` function draws on the axes it is given, or on new ones, and returns them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from gdlab import model
from gdlab.core.objective import Array
from gdlab.replay.digits import number
from gdlab.replay.scene import FitView, PathView, cost_range, fit_view, padded, path_view, sample_rows, steps_in_view
from gdlab.replay.timeline import FEW_STEPS, cost_curve, sample_steps
from gdlab.text import printable
from gdlab.trace import Trace
from gdlab.trace.trace import quietly

BLUE, ORANGE, GREEN, GREY, INK = "#2563c9", "#d9621e", "#1a8a6a", "#8a8f98", "#22262e"
COLOURS = [BLUE, ORANGE, GREEN, "#9350c4", "#c73866", "#a8860b", "#1596b5", "#5c6470"]
DASHES = ["-", "--", "-.", ":"]
LEGEND: dict[str, Any] = {"frameon": False, "fontsize": 9}
OUTSIDE: dict[str, Any] = {"loc": "center left", "bbox_to_anchor": (1.01, 0.5)}
MOVING = "moving"  # marks what an animation draws anew for each step
MOST_POINTS = 2000
MOST_NAMED = 12  # lines in a legend
FAR = 1e100  # matplotlib's own arithmetic overflows on numbers near the largest float


def literal(text: str, most: int = 40) -> str:
    """A user's text as it is. To matplotlib, $ starts mathematics, and a leading _ hides a label."""
    text = "\u200b" * text.startswith("_") + printable(" ".join(text.split()))
    return (text if len(text) <= most else text[: most - 1] + "…").replace("$", r"\$")


def prepared(ax: Axes | None, title: str, xlabel: str, ylabel: str) -> Axes:
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.subplots(layout="constrained")[1]
    ax.set_title(title, loc="left", fontsize=11, fontweight="bold", color=INK)
    ax.set(xlabel=xlabel, ylabel=ylabel)
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(GREY)
    ax.tick_params(color=GREY, labelsize=9)
    return ax


def drawable(values: Array) -> Array:
    return np.where(np.abs(values) < FAR, values, np.nan)


def time_axis(ax: Axes, steps: int) -> None:
    if steps > FEW_STEPS:
        ax.set_xscale("symlog", linthresh=1, linscale=0.3)
        ax.xaxis.set_major_formatter("{x:,.0f}")
    else:
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set_xlim(0, max(steps, 1))


def line_style(place: int) -> dict[str, Any]:
    return {"color": COLOURS[place % len(COLOURS)], "linestyle": DASHES[(place + place // 8) % len(DASHES)]}


def plot_cost(trace: Trace, ax: Axes | None = None) -> Axes:
    """The cost before each update, above the best that the data allows."""
    return plot_curves([(trace.run.name, cost_curve(trace))], trace.landscape.best_cost, ax)


@quietly
def plot_curves(curves: Sequence[tuple[str, Array]], best: float, ax: Axes | None = None) -> Axes:
    """The cost curves of several runs on the same data, each with its label."""
    ax = prepared(ax, "Cost", "step", "cost before the update")
    # One run that blows up must not flatten those that descend.
    descending = [curve for _, curve in curves if curve[-1] <= curve[0]]
    low, high = cost_range(descending or [curve for _, curve in curves], best)
    high *= 30 if 0 < len(descending) < len(curves) else 1
    ax.set(yscale="log", ylim=(min(low, FAR / 10), min(high, FAR)))
    for place, (label, curve) in enumerate(curves):
        steps = sample_steps(len(curve), MOST_POINTS)
        dots = "o" if len(curve) <= FEW_STEPS else ""
        ax.plot(steps, drawable(curve[steps]), marker=dots, ms=4, label=literal(label), **line_style(place))
    if best > 0:
        ax.axhline(best, color=GREY, ls=":", lw=1.2, label=f"best possible, {number(best)}")
    time_axis(ax, max(len(curve) for _, curve in curves) - 1)
    corner = {"loc": "upper right" if descending else "upper left"}
    ax.legend(**LEGEND, **(OUTSIDE if len(curves) > 2 else corner))
    return ax


@quietly
def plot_fit(trace: Trace, ax: Axes | None = None) -> Axes:
    """The line through one feature, or else predicted against actual, where the run ended."""
    view, rows = fit_view(trace), sample_rows(len(trace.y), MOST_POINTS)
    ax = prepared(ax, titled("Fit", rows, trace), literal(view.x_label), literal(view.y_label))
    if view.ends is None:
        ax.plot(view.x_range, view.x_range, color=GREY, lw=1, label="perfect")
    else:
        ax.plot(view.x[rows], trace.y[rows], color=INK, label="data", **points(rows))
    draw_predictions(ax, trace, view, trace.theta)
    ax.set(xlim=view.x_range, ylim=padded(trace.y[rows], drawable(model.predict(trace.X[rows], trace.theta))))
    ax.legend(**LEGEND)
    return ax


def draw_predictions(ax: Axes, trace: Trace, view: FitView, theta: Array) -> None:
    rows = sample_rows(len(trace.y), MOST_POINTS)
    x, prediction = view.x[rows], drawable(model.predict(trace.X[rows], theta))
    ax.vlines(x, trace.y[rows], prediction, color=ORANGE, lw=1, alpha=min(0.8, 60 / len(rows)), gid=MOVING)
    if view.ends is None:
        ax.plot(x, prediction, color=BLUE, label="predicted", gid=MOVING, **points(rows))
    else:
        ax.plot(view.x_range, drawable(model.predict(view.ends, theta)), color=BLUE, lw=2, label="fit", gid=MOVING)


def points(rows: Array) -> dict[str, Any]:
    few = len(rows) <= 50
    return {"marker": "o", "ls": "", "ms": 6 if few else 3, "alpha": 1 if few else 0.55}


def titled(title: str, rows: Array, trace: Trace) -> str:
    return title if len(rows) == len(trace.y) else f"{title} ({len(rows):,} of {len(trace.y):,} rows)"


@quietly
def plot_residuals(trace: Trace, ax: Axes | None = None) -> Axes:
    """What the final fit leaves over. A pattern here is something that a straight line cannot say."""
    rows = sample_rows(len(trace.y), MOST_POINTS)
    prediction = drawable(model.predict(trace.X[rows], trace.theta))
    ax = prepared(ax, titled("Residuals", rows, trace), literal(f"predicted {trace.run.target}"), "e = ŷ − y")
    ax.axhline(0, color=GREY, lw=1)
    ax.plot(prediction, prediction - trace.y[rows], color=ORANGE, **points(rows))
    if np.isnan(prediction).all():
        ax.text(0.5, 0.6, "The predictions overflowed.", ha="center", color=GREY, transform=ax.transAxes)
    return ax


@quietly
def plot_path(trace: Trace, ax: Axes | None = None) -> Axes:
    """Two parameters on their way over the cost's contours. Any others are held at their best."""
    if len(trace.theta) == 1:
        return plot_theta(trace, ax)
    view = path_view(trace)
    (i, j), best = view.pair, trace.landscape.best_theta
    names = [literal(f"θ {name}") for name in trace.run.parameters]
    ax = prepared(ax, "Path" if len(best) == 2 else "Path (the others held at their best)", names[i], names[j])

    across, up = np.meshgrid(np.linspace(*view.ranges[i], 160), np.linspace(*view.ranges[j], 160))
    away = np.stack([across - best[i], up - best[j]], axis=-1)
    distance = np.sqrt(trace.landscape.excess_along([i, j], away))
    if distance.max() > 0:
        levels = distance.max() * np.linspace(0, 1, 13) ** 1.6
        ax.contourf(across, up, distance, levels, cmap="Blues_r", alpha=0.22)
        ax.contour(across, up, distance, levels[1:], colors=BLUE, linewidths=0.4, alpha=0.5)

    draw_trail(ax, trace, view, len(trace))
    ax.plot(*trace.thetas[0, [i, j]], "o", color=INK, mfc="white", ms=7, label="start")
    ax.plot(best[i], best[j], "*", color=ORANGE, mec="white", ms=16, label="least squares")
    ax.set(xlim=view.ranges[i], ylim=view.ranges[j])
    ax.legend(**LEGEND)
    return ax


def draw_trail(ax: Axes, trace: Trace, view: PathView, updates: int) -> None:
    """A path that runs away is left where it first goes out of sight."""
    thetas = trace.thetas[sample_steps(updates + 1, MOST_POINTS)]
    trail = drawable(thetas[: steps_in_view(trace.landscape.excess(thetas)) + 2, view.pair])
    ax.plot(*trail.T, "o-", color=INK, ms=2.5, lw=1, label="descent", gid=MOVING)


@quietly
def plot_theta(trace: Trace, ax: Axes | None = None) -> Axes:
    """Each parameter by step. A mark at the right edge shows its least-squares value."""
    ax = prepared(ax, "Theta", "step", "θ, as descended")
    steps = sample_steps(len(trace) + 1, MOST_POINTS)
    thetas, best = drawable(trace.thetas[steps]), trace.landscape.best_theta
    named = np.argsort(-np.abs(best))[:MOST_NAMED]
    for j, name in enumerate(trace.run.parameters):
        look = {**line_style(j), "label": literal(name, 24)} if j in named else {"color": GREY, "lw": 0.5}
        ax.plot(steps, thetas[:, j], marker="o" if len(steps) <= FEW_STEPS else "", ms=3, **look)
        ax.plot(max(len(trace), 1), best[j], "<", color=look["color"], ms=5, clip_on=False)
    if np.nanmax(np.abs(thetas), initial=0) > 100 * np.abs(best).max() > 0:
        ax.set_yscale("symlog", linthresh=float(np.abs(best).max()), linscale=2)
        ax.yaxis.get_major_locator().set_params(numticks=9)  # type: ignore[call-arg]
    time_axis(ax, len(trace))
    ax.legend(**LEGEND, **(OUTSIDE if len(best) > 4 else {}))
    return ax


PLOTS = {
    "cost": plot_cost,
    "fit": plot_fit,
    "residuals": plot_residuals,
    "path": plot_path,
    "theta": plot_theta,
}
