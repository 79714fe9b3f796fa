"""Whole pictures: one plot, a sheet of them, a sweep, or an animation. None needs a display."""

import io
import math
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from gdlab.errors import InputError
from gdlab.replay import figures
from gdlab.replay.explanation.captions import settings_of
from gdlab.replay.explanation.digits import number
from gdlab.replay.explanation.scores import scores_remark
from gdlab.replay.explanation.timeline import cost_curve, held_out_curve, sample_steps
from gdlab.replay.figures import MOVING, ORANGE, LabelledCurve, as_label
from gdlab.replay.fit_view import fit_view
from gdlab.replay.framing import path_view
from gdlab.text import counted
from gdlab.trace import Trace
from gdlab.trace.trace import quietly

STILLS = (".png", ".svg", ".pdf")
LETTERS_PER_INCH = 11  # of a title
GIF_FRAMES = 36
MS_PER_FRAME = 160
MS_ON_LAST_FRAME = 1500
COST_MARK: figures.Style = {"color": ORANGE, "ms": 8, "clip_on": False, "gid": MOVING}


def require_suffix(path: Path, suffixes: Sequence[str]) -> None:
    if path.suffix.lower() not in suffixes:
        raise InputError(f"Cannot tell what kind of picture {path} is.", f"End it in {', '.join(suffixes)}.")


def sheet(trace: Trace, kinds: Sequence[str], against: Trace | None = None) -> Figure:
    """A figure with the named plots, up to three to a row. The last fills the rest of its row."""
    count = len(kinds)
    across = 2 if count == 4 else min(count, 3)
    down = math.ceil(count / across)
    size = (1.8 + 4.6 * across, 0.5 + 3.8 * down)
    figure = Figure(figsize=size, layout="constrained")
    settings = as_label(", ".join(settings_of(trace)), most=200)
    title = f"{as_label(trace.run.name)}: {settings}"
    figure.suptitle(textwrap.fill(title, int(LETTERS_PER_INCH * size[0])), fontsize=11)

    for place, kind in enumerate(kinds, 1):
        last_place = down * across if place == count else place
        ax = figure.add_subplot(down, across, (place, last_place))
        if kind == "cost" and against is not None:
            figures.plot_cost(trace, ax, against)
        else:
            figures.PLOTS[kind](trace, ax)
    return figure


def sweep_figure(name: str, curves: Sequence[LabelledCurve], best: float | None) -> Figure:
    """A figure with the cost curves of a sweep."""
    figure = Figure(figsize=(8, 4.8), layout="constrained")
    figure.suptitle(f"{as_label(name)}: {counted(len(curves), 'run')}", fontsize=11)
    figures.plot_curves(curves, best, figure.add_subplot())
    return figure


@contextmanager
def no_font_warnings() -> Iterator[None]:
    """Silence the warning about a letter that the font lacks. It shows as a box, which is warning enough."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


@no_font_warnings()
def still(figure: Figure, suffix: str) -> bytes:
    """A figure as the bytes of a file with one of the suffixes in STILLS."""
    picture = io.BytesIO()
    file_format = suffix.removeprefix(".").lower()
    figure.savefig(picture, format=file_format, dpi=130)
    return picture.getvalue()


@no_font_warnings()
@quietly
def animation(trace: Trace) -> bytes:
    """The fit, the path and the cost, moving together, as the bytes of a GIF."""
    stage = AnimationStage(trace)
    steps = sample_steps(len(stage.costs), GIF_FRAMES)
    return gif_of([stage.frame(k) for k in steps])


class AnimationStage:
    """Draws the frames of an animation. The backdrop is drawn once, and each step on a copy of it."""

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.fit_view = fit_view(trace)
        self.path_view = path_view(trace)
        self.costs = cost_curve(trace)
        self.figure = Figure(figsize=(11, 3.7), dpi=90, layout="constrained")
        self.canvas = FigureCanvasAgg(self.figure)
        self.fit_axes = self.figure.add_subplot(1, 3, 1)
        self.path_axes = self.figure.add_subplot(1, 3, 2)
        self.cost_axes = self.figure.add_subplot(1, 3, 3)

        figures.plot_fit(trace, self.fit_axes)
        self.fit_axes.set_ylim(self.fit_view.y_range)
        figures.plot_path(trace, self.path_axes)
        figures.plot_cost(trace, self.cost_axes)
        self.title = self.figure.suptitle(self.title_at(0), fontsize=11)
        self.title.set_alpha(0)  # it takes its room in the backdrop, but leaves no ink there
        for artist in self.moving_artists():
            artist.remove()
        self.canvas.draw()
        self.backdrop = self.canvas.copy_from_bbox(self.figure.bbox)
        self.title.set_alpha(1)

    def frame(self, k: int) -> Image.Image:
        """The picture after k updates."""
        self.add_step(k)
        self.canvas.restore_region(self.backdrop)
        self.figure.draw_artist(self.title)
        for artist in self.moving_artists():
            self.figure.draw_artist(artist)
            artist.remove()
        pixels = np.asarray(self.canvas.buffer_rgba())
        return Image.fromarray(pixels).convert("RGB")

    def add_step(self, k: int) -> None:
        trace = self.trace
        theta = trace.thetas[k]
        figures.draw_predictions(self.fit_axes, trace, self.fit_view, theta)
        if len(trace.theta) > 1:
            figures.draw_trail(self.path_axes, trace, self.path_view, k)
        cost = figures.drawable(self.costs[k])
        self.cost_axes.plot(k, cost, "o", **COST_MARK)
        test_cost = held_out_curve(trace, [k])
        if test_cost is not None:
            self.cost_axes.plot(k, figures.drawable(test_cost), "D", mfc="none", **COST_MARK)
        self.title.set_text(self.title_at(k))

    def title_at(self, k: int) -> str:
        trace = self.trace
        when = f"step {k:,}" if k < len(trace) else f"after {counted(k, 'step')}"
        scores = scores_remark(trace, trace.thetas[k])
        return f"{as_label(trace.run.name)}: {when}, cost {number(self.costs[k])}\n{scores}".strip()

    def moving_artists(self) -> list[Artist]:
        artists = []
        for ax in self.figure.axes:
            artists += ax.get_children()
        return [artist for artist in artists if artist.get_gid() == MOVING]


def gif_of(frames: list[Image.Image]) -> bytes:
    # One palette for all the frames, or the colours flicker.
    palette = frames[-1].quantize(method=Image.Quantize.MAXCOVERAGE)
    quantized = []
    for frame in frames:
        quantized.append(frame.quantize(palette=palette, dither=Image.Dither.NONE))
    first, *others = quantized
    pauses = [MS_PER_FRAME] * len(others) + [MS_ON_LAST_FRAME]
    picture = io.BytesIO()
    first.save(picture, "gif", save_all=True, append_images=others, duration=pauses, loop=0)
    return picture.getvalue()
