"""Figures as files: one plot, a sheet of them, a sweep, or an animation. None needs a display."""

import io
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from gdlab.errors import InputError
from gdlab.replay.digits import number
from gdlab.replay.figures import ORANGE, PLOTS, drawable, literal, plot_cost, plot_costs, plot_fit, plot_path
from gdlab.replay.lesson import settings
from gdlab.replay.timeline import cost_curve, sample_steps
from gdlab.text import counted
from gdlab.trace import Trace

STILLS = (".png", ".svg", ".pdf")
GIF_FRAMES = 36


def require_suffix(path: Path, suffixes: Sequence[str]) -> None:
    if path.suffix.lower() not in suffixes:
        raise InputError(f"Cannot tell what kind of picture {path} is.", f"End it in {', '.join(suffixes)}.")


def save_plot(trace: Trace, path: Path, kinds: Sequence[str], against: Trace | None = None) -> None:
    """Draw the named plots, three to a row."""
    require_suffix(path, STILLS)
    across = 2 if len(kinds) == 4 else min(len(kinds), 3)
    down = -(-len(kinds) // across)
    figure = Figure(figsize=(1.8 + 4.6 * across, 0.5 + 3.8 * down), layout="constrained")
    figure.suptitle(heading(trace), fontsize=11)
    for place, kind in enumerate(kinds, 1):
        ax = figure.add_subplot(down, across, place)
        if kind == "cost" and against is not None:
            plot_costs([trace, against], [trace.run.name, f"other: {against.run.name}"], ax)
        else:
            PLOTS[kind](trace, ax)
    save(figure, path)


def save_sweep(traces: Sequence[Trace], labels: Sequence[str], path: Path) -> None:
    figure = Figure(figsize=(8, 4.8), layout="constrained")
    figure.suptitle(f"{literal(traces[0].run.name)}: {counted(len(traces), 'run')}", fontsize=11)
    ax = plot_costs(traces, labels, figure.add_subplot())
    ax.legend(frameon=False, fontsize=9, loc="center left", bbox_to_anchor=(1.01, 0.5))
    save(figure, path)


def heading(trace: Trace) -> str:
    return f"{literal(trace.run.name)}: {', '.join(settings(trace))}, {counted(len(trace), 'step')}"


def save(figure: Figure, path: Path) -> None:
    """Drawn in memory first, so that a failure leaves an earlier picture whole."""
    picture = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a name in a script that the font lacks
        figure.savefig(picture, format=path.suffix[1:].lower(), dpi=130)
    path.write_bytes(picture.getvalue())


def save_animation(trace: Trace, path: Path) -> None:
    """The fit, the path and the cost, moving together."""
    figure = Figure(figsize=(11, 3.7), dpi=90, layout="constrained")
    canvas = FigureCanvasAgg(figure)
    fit, trail, cost = figure.subplots(1, 3)
    curve = cost_curve(trace)
    (cursor,) = plot_cost(trace, cost).plot([], [], "o", color=ORANGE, ms=8, clip_on=False)
    frames = []
    for k in sample_steps(len(curve), GIF_FRAMES):
        fit.clear()
        trail.clear()
        plot_fit(trace, fit, step=k)
        plot_path(trace, trail, step=k)
        cursor.set_data([k], drawable(curve[k : k + 1]))
        figure.suptitle(f"{literal(trace.run.name)}: step {k:,}, cost {number(curve[k])}", fontsize=11)
        canvas.draw()
        figure.set_layout_engine("none")  # laid out once, so that nothing jumps
        frames.append(Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB"))
    pauses = [160] * (len(frames) - 1) + [1500]
    frames[0].save(path, format="gif", save_all=True, append_images=frames[1:], duration=pauses, loop=0)
