"""Whole pictures: one plot, a sheet of them, a sweep, or an animation. None needs a display."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from gdlab.core.objective import Array
from gdlab.errors import InputError
from gdlab.replay.digits import number
from gdlab.replay.figures import (
    MOVING,
    ORANGE,
    PLOTS,
    draw_predictions,
    draw_trail,
    drawable,
    literal,
    plot_cost,
    plot_curves,
    plot_fit,
    plot_path,
)
from gdlab.replay.lesson import settings
from gdlab.replay.scene import fit_view, path_view
from gdlab.replay.timeline import cost_curve, sample_steps
from gdlab.text import counted
from gdlab.trace import Trace
from gdlab.trace.trace import quietly

STILLS = (".png", ".svg", ".pdf")
GIF_FRAMES = 36


def require_suffix(path: Path, suffixes: Sequence[str]) -> None:
    if path.suffix.lower() not in suffixes:
        raise InputError(f"Cannot tell what kind of picture {path} is.", f"End it in {', '.join(suffixes)}.")


def sheet(trace: Trace, kinds: Sequence[str], against: Trace | None = None) -> Figure:
    """The named plots, up to three to a row."""
    across = 2 if len(kinds) == 4 else min(len(kinds), 3)
    down = -(-len(kinds) // across)
    figure = Figure(figsize=(1.8 + 4.6 * across, 0.5 + 3.8 * down), layout="constrained")
    figure.suptitle(f"{literal(trace.run.name)}: {', '.join(settings(trace))}", fontsize=11)
    for place, kind in enumerate(kinds, 1):
        ax = figure.add_subplot(down, across, (place, place if place < len(kinds) else down * across))
        if kind == "cost" and against is not None:
            curves = [(trace.run.name, cost_curve(trace)), (f"other: {against.run.name}", cost_curve(against))]
            plot_curves(curves, trace.landscape.best_cost, ax)
        else:
            PLOTS[kind](trace, ax)
    return figure


def sweep_figure(name: str, curves: Sequence[tuple[str, Array]], best: float) -> Figure:
    figure = Figure(figsize=(8, 4.8), layout="constrained")
    figure.suptitle(f"{literal(name)}: {counted(len(curves), 'run')}", fontsize=11)
    plot_curves(curves, best, figure.add_subplot())
    return figure


@contextmanager
def any_alphabet() -> Iterator[None]:
    """A letter that the font lacks shows as a box. That needs no warning as well."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


@any_alphabet()
def still(figure: Figure, suffix: str) -> bytes:
    picture = io.BytesIO()
    figure.savefig(picture, format=suffix[1:].lower(), dpi=130)
    return picture.getvalue()


@any_alphabet()
@quietly
def animation(trace: Trace) -> bytes:
    """The fit, the path and the cost as a GIF. The backdrop is drawn once, and each step on a copy of it."""
    figure = Figure(figsize=(11, 3.7), dpi=90, layout="constrained")
    canvas = FigureCanvasAgg(figure)
    fit, path, cost = figure.subplots(1, 3)
    fit_frame, path_frame, curve = fit_view(trace), path_view(trace), cost_curve(trace)
    plot_fit(trace, fit).set_ylim(fit_frame.y_range)
    plot_path(trace, path)
    plot_cost(trace, cost)
    title = figure.suptitle(" ", fontsize=11)
    for artist in moving(figure):
        artist.remove()
    canvas.draw()
    backdrop = canvas.copy_from_bbox(figure.bbox)

    frames = []
    for k in sample_steps(len(curve), GIF_FRAMES):
        draw_predictions(fit, trace, fit_frame, trace.thetas[k])
        if len(trace.theta) > 1:
            draw_trail(path, trace, path_frame, k)
        cost.plot([k], drawable(curve[[k]]), "o", color=ORANGE, ms=8, clip_on=False, gid=MOVING)
        when = f"step {k:,}" if k < len(trace) else f"after {counted(k, 'step')}"
        title.set_text(f"{literal(trace.run.name)}: {when}, cost {number(curve[k])}")
        canvas.restore_region(backdrop)
        figure.draw_artist(title)
        for artist in moving(figure):
            figure.draw_artist(artist)
            artist.remove()
        frames.append(Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB"))
    palette = frames[-1].quantize(method=Image.Quantize.MAXCOVERAGE)  # one for all, or the colours flicker
    frames = [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]
    picture, pauses = io.BytesIO(), [160] * (len(frames) - 1) + [1500]
    frames[0].save(picture, format="gif", save_all=True, append_images=frames[1:], duration=pauses, loop=0)
    return picture.getvalue()


def moving(figure: Figure) -> list[Artist]:
    return [artist for ax in figure.axes for artist in ax.get_children() if artist.get_gid() == MOVING]
