"""What a function drew, as numbers and text."""

import sys
from collections.abc import Callable
from typing import Any

from grader.execute.runner.values import Plain, plain_value

originals: dict[tuple[Any, str], Any] = {}


def do_nothing(*args: Any, **kwargs: Any) -> None:
    pass


def never_wait_for_a_window() -> None:
    """Nor write a picture: nobody will open it, and its folder may not be here."""
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        waits = [(pyplot, name) for name in ("show", "pause", "waitforbuttonpress", "savefig")]
        for owner, name in [*waits, (pyplot.Figure, "savefig")]:
            originals.setdefault((owner, name), getattr(owner, name))
            setattr(owner, name, do_nothing)


def restore_pyplot() -> None:
    """For the solution, which runs in a process that has other things to draw."""
    while originals:
        (owner, name), original = originals.popitem()
        setattr(owner, name, original)


def plotted(function: Callable[..., Any], arguments: list[Any]) -> Plain:
    """The longest curve that the call draws, and its axis labels."""
    from matplotlib import pyplot

    never_wait_for_a_window()
    close = pyplot.close
    close("all")
    pyplot.close = do_nothing  # a tidy function closes its figure before we could look
    try:
        returned = function(*arguments)
        figures = [*map(pyplot.figure, pyplot.get_fignums()), getattr(returned, "figure", None)]
    finally:
        pyplot.close = close
        close("all")
    drawn = [(curve, axes) for figure in figures for axes in getattr(figure, "axes", []) for curve in curves_on(axes)]
    if not drawn:
        return {"failure": {"kind": "no-plot"}}
    curve, axes = max(drawn, key=lambda pair: len(pair[0]))
    return {"parts": [plain_value(part) for part in (curve, axes.get_xlabel(), axes.get_ylabel())]}


def curves_on(axes: Any) -> list[Any]:
    """The heights of each line and scatter."""
    points = [line.get_xydata() for line in axes.lines] + [dots.get_offsets() for dots in axes.collections]
    return [xy[:, 1] for xy in points if len(xy)]
