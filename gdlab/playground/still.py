"""A scene as a small picture, for a README or a notebook."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import offset_copy
from PIL import Image

from gdlab.playground.runs import planned_steps
from gdlab.playground.stage import LINE_PARAMETERS, Stage, short_number
from gdlab.playground.still_file import small_png
from gdlab.replay import figures
from gdlab.replay.explanation.timeline import best_cost_of
from gdlab.replay.fit_view import fit_view
from gdlab.replay.pictures import no_font_warnings
from gdlab.trace.trace import quietly

DOTS_PER_INCH = 110
SIZES = {1: (5.4, 3.2), 2: (6.4, 3.4), 3: (6.4, 5.8)}  # in inches, by the number of charts

# The lines have the colours that they have on the page.
PINNED: figures.Style = {"color": "#c2296b", "ls": "--", "lw": 1.4, "marker": ""}
START_LINE: figures.Style = {"color": figures.GREEN, "lw": 1.3}
COST_LINE: figures.Style = {"color": figures.ORANGE, "ls": "-"}
TEST_LINE: figures.Style = {"color": figures.PURPLE, "ls": "-"}
LEGEND: figures.Style = {"frameon": False, "fontsize": 8.5, "loc": "upper center", "columnspacing": 1.2}
LEGEND_DROP = 0.42  # inches below the axes, where it hides no point


@no_font_warnings()
@quietly
def picture_of(stage: Stage) -> bytes:
    charts = stage.settings.charts
    figure = Figure(figsize=SIZES[len(charts)], dpi=DOTS_PER_INCH, layout="constrained")
    rows = [["fit", "fit"], ["path", "cost"]] if len(charts) == 3 else [list(charts)]
    for name, ax in figure.subplot_mosaic(rows).items():  # type: ignore[arg-type]
        DRAWERS[name](stage, ax)
        add_legend(ax, is_wide=[name] in rows or [name, name] in rows)
    return small_png(image_of(figure), stage.settings)


def add_legend(ax: Axes, is_wide: bool) -> None:
    _, labels = ax.get_legend_handles_labels()
    letters_in_a_row = 80 if is_wide else 40
    columns = max(1, letters_in_a_row // (max(map(len, labels)) + 6))
    below = offset_copy(ax.transAxes, ax.get_figure(), y=-LEGEND_DROP)  # type: ignore[arg-type]
    ax.legend(**LEGEND, ncols=columns, bbox_to_anchor=(0.5, 0), bbox_transform=below)


def image_of(figure: Figure) -> Image.Image:
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")


def draw_fit(stage: Stage, ax: Axes) -> None:
    trace = stage.trace
    view = stage.fit_view
    start = trace.theta_at(0)
    by_hand = stage.settings.is_by_hand
    figures.plot_model(trace, ax, view, start if by_hand else trace.theta)
    if by_hand:
        best = short_number(trace.landscape.best_cost)
        ax.set_title(f"Cost {short_number(stage.start_cost)} (best {best})", **figures.TITLE)
        restyle(ax, "fit", label="your line")
    elif stage.offers_line:
        figures.draw_curve(ax, trace, view, start, START_LINE | {"label": "start"})

    if stage.pinned is not None:
        own_label, pinned_label = stage.run_labels()
        restyle(ax, "fit", label=figures.as_label(own_label))
        pinned_view = fit_view(stage.pinned, stage.frame.fit)
        label = figures.as_label(pinned_label)
        if view.kind == "curve":
            figures.draw_curve(ax, stage.pinned, pinned_view, stage.pinned.theta, PINNED | {"label": label})
        elif view.kind == "boundary":
            outline = {"fill": False, "edgecolor": PINNED["color"], "ls": "--", "label": label}
            figures.draw_boundary(ax, pinned_view, stage.pinned.theta, outline)
    ax.set(xlim=view.x_range, ylim=view.y_range)


def draw_path(stage: Stage, ax: Axes) -> None:
    view = stage.path_view
    figures.plot_path(stage.trace, ax, view)
    ax.set_title("Path", **figures.TITLE)
    restyle(ax, stage.trace.run.best_name, label="best")
    restyle(ax, "descent", color=figures.GREEN)
    if stage.settings.is_by_hand:
        ax.set_title("Every line", **figures.TITLE)
        ax.set(xlabel=LINE_PARAMETERS[0], ylabel=LINE_PARAMETERS[1])
        restyle(ax, "descent", visible=False, label="")
        restyle(ax, "start", label="your line", color=figures.BLUE)
    elif stage.pinned_on_path is not None:
        pinned = stage.pinned_on_path
        figures.draw_trail(ax, pinned, view, len(pinned))
        ax.lines[-1].set(label="pinned", **PINNED)


def draw_cost(stage: Stage, ax: Axes) -> None:
    labels = stage.run_labels()
    curves = figures.curves_of(stage.trace, labels[0])
    styles = [COST_LINE, TEST_LINE][: len(curves)]
    if stage.pinned is not None:
        curves.append(figures.curves_of(stage.pinned, labels[1])[0])
        styles.append(PINNED)
    figures.plot_curves(curves, best_cost_of(stage.trace), ax)
    for line, style in zip(ax.lines, styles):
        line.set(**style)
    ax.set_ylabel("cost")
    figures.set_cost_axis(ax, stage.frame.costs)
    figures.set_step_axis(ax, max(map(planned_steps, stage.runs)))


def restyle(ax: Axes, old_label: str, /, **style: object) -> None:
    for line in ax.lines:
        if line.get_label() == old_label:
            line.set(**style)


DRAWERS = {"fit": draw_fit, "path": draw_path, "cost": draw_cost}
