"""What a function drew, as numbers and text."""

from collections.abc import Callable
from typing import Any

from grader.execute.runner.environment.idle_pyplot import real_pyplot
from grader.execute.runner.patches import runner_patches
from grader.execute.runner.values import Plain, plain_value


def do_nothing(*args: Any, **kwargs: Any) -> None:
    pass


def never_wait_for_a_window() -> None:
    """Make pyplot show no window, and write no picture: nobody will open it, and its folder may not be here."""
    pyplot = real_pyplot()
    if pyplot is None:
        return
    for name in ("show", "pause", "waitforbuttonpress", "savefig"):
        runner_patches.set(pyplot, name, do_nothing)
    runner_patches.set(pyplot.Figure, "savefig", do_nothing)


def plotted(function: Callable[..., Any], arguments: list[Any]) -> Plain:
    """The longest curve that the call draws, and its axis labels."""
    longest = None
    for axes in _axes_drawn_by(function, arguments):
        for curve in curves_on(axes):
            if longest is None or len(curve) > len(longest[0]):
                longest = (curve, axes.get_xlabel(), axes.get_ylabel())
    if longest is None:
        return {"failure": {"kind": "no-plot"}}
    return {"parts": [plain_value(part) for part in longest]}


def _axes_drawn_by(function: Callable[..., Any], arguments: list[Any]) -> list[Any]:
    from matplotlib import pyplot

    never_wait_for_a_window()
    close = pyplot.close
    close("all")
    pyplot.close = do_nothing  # a tidy function closes its figure before we could look
    try:
        returned = function(*arguments)
        figures: list[Any] = [pyplot.figure(number) for number in pyplot.get_fignums()]
        figures.append(getattr(returned, "figure", None))
    finally:
        pyplot.close = close
        close("all")
    all_axes: list[Any] = []
    for figure in figures:
        all_axes += getattr(figure, "axes", [])
    return all_axes


def curves_on(axes: Any) -> list[Any]:
    """The heights of each line and scatter."""
    lines = [line.get_xydata() for line in axes.lines]
    scatters = [dots.get_offsets() for dots in axes.collections]
    return [points[:, 1] for points in lines + scatters if len(points)]
