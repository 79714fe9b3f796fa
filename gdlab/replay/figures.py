"""Figures of a run. Each `plot_` function draws on the axes it is given, or on new ones, and returns them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator

from gdlab.core.objective import Array
from gdlab.replay.contours import contours_in_view
from gdlab.replay.explanation.captions import settings_of
from gdlab.replay.explanation.digits import number
from gdlab.replay.explanation.fitted import reference_name, reference_theta
from gdlab.replay.explanation.formulas import Formulas
from gdlab.replay.explanation.own_ways import class_names, theta_label, theta_names
from gdlab.replay.explanation.timeline import FEW_STEPS, best_cost_of, cost_curve, held_out_curve, sample_steps
from gdlab.replay.fit_view import FitView, PlacedRows, fit_view, in_units
from gdlab.replay.framing import PathView, Range, cost_range, padded_range, path_view, sample_rows, thetas_in_view
from gdlab.text import printable
from gdlab.trace import Trace
from gdlab.trace.trace import quietly

BLUE = "#2563c9"
ORANGE = "#d9621e"
GREEN = "#1a8a6a"
GREY = "#8a8f98"
INK = "#22262e"
PURPLE = "#9350c4"
COLOURS = [BLUE, ORANGE, GREEN, PURPLE, "#c73866", "#a8860b", "#1596b5", "#5c6470"]
DASHES = ["-", "--", "-.", ":"]
MOVING = "moving"  # marks what an animation draws anew for each step
MOST_POINTS = 2000
MOST_NAMED = 12  # lines in a legend
CONTOUR_RAYS = 180
TOO_LARGE = 1e100  # matplotlib's own arithmetic overflows on numbers near the largest float

Style = dict[str, Any]  # keyword arguments for matplotlib

TITLE: Style = {"loc": "left", "fontsize": 11, "fontweight": "bold", "color": INK}
LEGEND: Style = {"frameon": False, "fontsize": 9}
LEGEND_OVER_POINTS = dict(LEGEND, frameon=True, framealpha=0.85, edgecolor="none", fontsize=8)
LEGEND_OUTSIDE = dict(LEGEND, loc="center left", bbox_to_anchor=(1.01, 0.5))
GUIDE: Style = {"color": GREY, "lw": 1}
BEST_COST: Style = {"color": GREY, "ls": ":", "lw": 1.2}
ERROR_BAR: Style = {"color": ORANGE, "lw": 1, "gid": MOVING}
FIT_LINE: Style = {"color": BLUE, "lw": 2, "gid": MOVING}
REGION: Style = {"facecolor": (GREEN, 0.12), "edgecolor": BLUE, "lw": 2, "gid": MOVING}
CLASS_MARKS: list[Style] = [{"marker": "o", "color": INK}, {"marker": "^", "color": GREEN}]
TEST_MARK: Style = {"marker": "D", "color": PURPLE}
HOLLOW: Style = {"mfc": "none", "alpha": 0.9}  # every test row is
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
    elif len(rows) <= 300:
        style.update(ms=4.5, alpha=0.7)
    else:
        style.update(ms=3, alpha=0.55)
    return style


def title_with_sample(title: str, rows: Array, trace: Trace) -> str:
    """A title that says so if only some of the rows are drawn."""
    if len(rows) == len(trace.y):
        return title
    return f"{title} ({len(rows):,} of {len(trace.y):,} rows)"


@quietly
def plot_cost(trace: Trace, ax: Axes | None = None, against: Trace | None = None) -> Axes:
    """The cost before each update, above the best that the data allows. Beside it: any test cost, and another run's."""
    curves = curves_of(trace, trace.run.name)
    best_label = "best possible"
    if against is not None:
        own_settings = [fact for fact in settings_of(against) if fact not in settings_of(trace)]
        curves += curves_of(against, ", ".join([f"other: {against.run.name}", *own_settings]), "other: ")
        if against.run.objective != trace.run.objective:
            best_label = "this run's best possible"
    return plot_curves(curves, best_cost_of(trace), ax, best_label)


def curves_of(trace: Trace, label: str, prefix: str = "") -> list[LabelledCurve]:
    """A run's cost curve, and that of its test rows. The second is measured only at the steps that are drawn."""
    costs = cost_curve(trace)
    steps = sample_steps(len(costs), MOST_POINTS)
    measured = held_out_curve(trace, steps)
    if measured is None:
        return [(label, costs)]
    test_costs = np.full(len(costs), np.nan)
    test_costs[steps] = measured
    test_label = "test rows, no penalty" if trace.run.l2 else "test rows"
    return [(label, costs), (prefix + test_label, test_costs)]


@quietly
def plot_curves(
    curves: Sequence[LabelledCurve], best: float | None, ax: Axes | None = None, best_label: str = "best possible"
) -> Axes:
    """The cost curves of several runs on the same data, each with its label. `best` is None if there is none."""
    ax = styled_axes(ax, "Cost", "step", "cost before the update")
    all_costs = [costs for _, costs in curves]
    descending = [costs for costs in all_costs if costs[-1] <= costs[0]]
    set_cost_axis(ax, cost_limits(all_costs, descending, best))

    for place, (label, costs) in enumerate(curves):
        steps = sample_steps(len(costs), MOST_POINTS)
        marker = "o" if len(costs) <= FEW_STEPS else ""
        style = line_style(place)
        style.update(marker=marker, ms=4, label=as_label(label))
        heights = drawable(costs[steps])
        ax.plot(steps, heights, **style)
    if best:
        ax.axhline(best, label=f"{best_label}, {number(best)}", **BEST_COST)
    longest = max(map(len, all_costs))
    set_step_axis(ax, longest - 1)

    if len(curves) > 2:
        ax.legend(**LEGEND_OUTSIDE)
    elif len(curves) == 2:
        ax.legend(**LEGEND, loc="best")
    else:
        ax.legend(**LEGEND, loc="upper right" if descending else "upper left")
    return ax


def cost_limits(all_costs: list[Array], descending: list[Array], best: float | None) -> Range:
    """Limits for the cost axis. One run that blows up must not flatten those that descend."""
    low, high = cost_range(descending or all_costs, best)
    if 0 < len(descending) < len(all_costs):
        high *= 30  # room to see the others leave
    return low, high


def set_cost_axis(ax: Axes, limits: Range) -> None:
    low = min(limits[0], TOO_LARGE / 10)
    high = min(limits[1], TOO_LARGE)
    ax.set(yscale="log", ylim=(low, high))
    if high < 5 * low:  # as a log loss often is. Powers of ten would say little
        ax.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
        ax.yaxis.set_major_formatter("{x:g}")
        ax.minorticks_off()


@quietly
def plot_fit(trace: Trace, ax: Axes | None = None) -> Axes:
    """The model where the run ended: its curve through one feature, its boundary in two, or else its predictions."""
    return plot_model(trace, ax, fit_view(trace), trace.theta)


def plot_model(trace: Trace, ax: Axes | None, view: FitView, theta: Array) -> Axes:
    """The same for any theta."""
    training = drawn_rows(view.training)
    title = title_with_sample("Fit", training.y, trace)
    ax = styled_axes(ax, title, as_label(view.x_label), as_label(view.y_label))
    is_logistic = trace.run.model == "logistic"
    if view.guide is not None:
        label = "σ(z)" if is_logistic else "perfect"
        ax.plot(np.linspace(*view.x_range, len(view.guide)), view.guide, label=label, **GUIDE)
    if is_logistic:
        draw_classes(ax, trace, view)
    elif view.kind == "curve":
        ax.plot(training.across, training.up, label="data", **point_style(training.y, INK))
        if view.test:
            test = drawn_rows(view.test)
            ax.plot(test.across, test.up, label="test rows", **held_out_style(test.y))
    draw_predictions(ax, trace, view, theta)

    y_range = view.y_range
    if not is_logistic:
        prediction = drawable_prediction(trace, training.X, theta)
        y_range = padded_range(training.y, prediction, view.test.y if view.test else training.y)
    ax.set(xlim=view.x_range, ylim=y_range)
    ax.legend(**(LEGEND_OVER_POINTS if is_logistic else LEGEND))
    return ax


def drawn_rows(rows: PlacedRows) -> PlacedRows:
    return rows.at(sample_rows(len(rows.y), MOST_POINTS))


def held_out_style(rows: Array) -> Style:
    return point_style(rows, PURPLE) | TEST_MARK | HOLLOW


def draw_classes(ax: Axes, trace: Trace, view: FitView) -> None:
    """The rows of each class in its own shape and colour."""
    training = drawn_rows(view.training)
    for y, name in enumerate(class_names(trace.run)):
        style = point_style(training.y, INK) | CLASS_MARKS[y]
        rows = training.at(training.y == y)
        ax.plot(rows.across, rows.up, label=as_label(name, 24), **style)
        if view.test:
            test = drawn_rows(view.test)
            rows = test.at(test.y == y)
            style.update(HOLLOW, ms=7)
            ax.plot(rows.across, rows.up, label=f"{as_label(name, 24)}, test", **style)


def draw_predictions(ax: Axes, trace: Trace, view: FitView, theta: Array) -> None:
    """The model at one theta. Except beside a boundary, each prediction is joined to its y."""
    if view.kind == "boundary":
        draw_boundary(ax, view, theta, REGION | {"label": "ŷ above ½"})
        return
    rows = drawn_rows(view.training)
    prediction = drawable_prediction(trace, rows.X, theta)
    opacity = min(0.8, 60 / len(rows.y))
    ax.vlines(rows.across, rows.y, prediction, alpha=opacity, **ERROR_BAR)
    if view.kind == "curve":
        draw_curve(ax, trace, view, theta, FIT_LINE | {"label": "fit"})
        return
    ax.plot(rows.across, prediction, label="predicted", gid=MOVING, **point_style(rows.y, BLUE))
    if view.test and trace.run.model == "linear":
        test = drawn_rows(view.test)
        prediction = drawable_prediction(trace, test.X, theta)
        ax.plot(test.across, prediction, label="test rows", gid=MOVING, **held_out_style(test.y))


def draw_curve(ax: Axes, trace: Trace, view: FitView, theta: Array, style: Style) -> None:
    curve = drawable_prediction(trace, view.grid, theta)
    ax.plot(np.linspace(*view.x_range, len(curve)), curve, **style)


def draw_boundary(ax: Axes, view: FitView, theta: Array, style: Style) -> None:
    """The side of class 1, as a patch."""
    paths = []
    for outline in view.region(theta):
        points = np.column_stack([in_units(outline[:, 0], view.x_range), in_units(outline[:, 1], view.y_range)])
        paths.append(Path(points, closed=True))
    if paths:
        ax.add_artist(PathPatch(Path.make_compound_path(*paths), **style))


@quietly
def plot_residuals(trace: Trace, ax: Axes | None = None) -> Axes:
    """What the final fit leaves over. A pattern here is something that the model cannot say."""
    run = trace.run
    rows = sample_rows(len(trace.y), MOST_POINTS)
    title = title_with_sample("Residuals", rows, trace)
    x_label = "score z" if run.model == "logistic" else f"predicted {run.target}"
    ax = styled_axes(ax, title, as_label(x_label), f"e = {Formulas(trace).expression('error')}")
    ax.axhline(0, **GUIDE)
    scores, error = residuals_of(trace, trace.X[rows], trace.y[rows])
    ax.plot(scores, error, label="training rows", **point_style(rows, ORANGE))
    if trace.test:
        rows = sample_rows(len(trace.test.y), MOST_POINTS)
        ax.plot(*residuals_of(trace, trace.test.X[rows], trace.test.y[rows]), label="test rows", **held_out_style(rows))
        ax.legend(**LEGEND)
    if np.isnan(scores).all():
        ax.text(0.5, 0.6, "The predictions overflowed.", transform=ax.transAxes, **NOTICE)
    return ax


def residuals_of(trace: Trace, X: Array, y: Array) -> tuple[Array, Array]:
    """Xθ and the error of these rows, where the run ended."""
    error = drawable_prediction(trace, X, trace.theta) - y
    return drawable(X @ trace.theta), trace.run.error_sign * error


@quietly
def plot_path(trace: Trace, ax: Axes | None = None, view: PathView | None = None) -> Axes:
    """Two parameters on their way over the cost's contours. Any others are held at their best."""
    if len(trace.theta) == 1:
        return plot_theta(trace, ax)
    view = view or path_view(trace)
    i, j = view.pair
    names = [as_label(theta_label(name)) for name in theta_names(trace.run)]
    title = "Path" if len(names) == 2 else f"Path (others as at {reference_name(trace)})"
    ax = styled_axes(ax, title, names[i], names[j])

    note = draw_contours(ax, trace, view)
    draw_trail(ax, trace, view, len(trace))
    ax.plot(*trace.thetas[0, [i, j]], "o", label="start", **START_MARK)
    if not trace.landscape.separation:
        ax.plot(*view.centre[[i, j]], "*", label=trace.run.best_name, **BEST_MARK)
    ax.set_xlim(view.ranges[i])
    ax.set_ylim(view.ranges[j])
    ax.legend(**LEGEND, title=note, title_fontsize=8, alignment="left")
    return ax


def draw_contours(ax: Axes, trace: Trace, view: PathView) -> str:
    """Each contour is faintly filled, so that the shade deepens as the cost falls. Returns any note on them."""
    contours, note = contours_in_view(trace.landscape, view, [view.pair], CONTOUR_RAYS)
    if view.pair not in contours:
        return ""
    pair = list(view.pair)
    ranges = np.array(view.ranges)
    lows, highs = ranges[pair].T
    for offsets in contours[view.pair].offsets():
        points = drawable(view.centre[pair] + offsets * (highs - lows))
        ax.fill(*points.T, **CONTOUR)
    return note


def draw_trail(ax: Axes, trace: Trace, view: PathView, updates: int) -> None:
    """The path through this many updates. One that runs away is left where it first goes out of sight."""
    count = min(updates + 1, thetas_in_view(trace) + 2)
    thetas = trace.thetas[sample_steps(count, MOST_POINTS)]
    trail = drawable(thetas[:, view.pair])
    ax.plot(*trail.T, "o-", label="descent", **TRAIL)


@quietly
def plot_theta(trace: Trace, ax: Axes | None = None) -> Axes:
    """Each parameter by step. A mark at the right edge shows its best value, if it has one."""
    ax = styled_axes(ax, "Theta", "step", "θ, as descended")
    steps = sample_steps(len(trace) + 1, MOST_POINTS)
    thetas = drawable(trace.thetas[steps])
    best = reference_theta(trace)
    best_sizes = np.abs(best)
    named = np.argsort(-best_sizes)[:MOST_NAMED]
    marker = "o" if len(steps) <= FEW_STEPS else ""
    right_edge = max(len(trace), 1)
    for j, name in enumerate(theta_names(trace.run)):
        if j in named:
            style = line_style(j)
            style["label"] = as_label(name, 24)
        else:
            style = {"color": GREY, "lw": 0.5}
        style.update(marker=marker, ms=3)
        ax.plot(steps, thetas[:, j], **style)
        if not trace.landscape.separation:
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
