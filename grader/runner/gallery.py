"""Every curve that a script draws, noted before its figure is shown, cleared or closed."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import Any

from grader.runner.plots import curves_on, do_nothing
from grader.runner.values import MAX_TEXT, Plain, plain_value

MAX_CURVES = 100  # the longest are kept


class Gallery:
    def __init__(self) -> None:
        self.curves: dict[tuple[bytes, str, str], Plain] = {}
        self.pyplot: Any = None

    def open(self) -> None:
        """Before each statement."""
        if not self.pyplot and (pyplot := sys.modules.get("matplotlib.pyplot")):
            self.pyplot = pyplot
            vars(pyplot).update({name: self.collecting(getattr(pyplot, name)) for name in ("close", "clf", "cla")})
            # Nobody will see the picture, and drawing it would take longer than all the rest.
            pyplot.Figure.savefig = pyplot.Figure.tight_layout = pyplot.Figure.show = do_nothing
        if self.pyplot:
            self.pyplot.show = self.show

    def show(self, *args: Any, **kwargs: Any) -> None:
        """As if its window were closed: the next plot must not land on these axes."""
        if kwargs.get("block") is not False:
            self.pyplot.close("all")

    def collecting(self, function: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(function)
        def collect_first(*args: Any, **kwargs: Any) -> Any:
            self.collect()
            return function(*args, **kwargs)

        return collect_first

    def collect(self) -> None:
        if not self.pyplot:
            return
        for manager in self.pyplot._pylab_helpers.Gcf.get_all_fig_managers():  # pyplot.figure would switch to each
            for axes in manager.canvas.figure.axes:
                x, y = label(axes, "x"), label(axes, "y")
                bars = [each.datavalues for each in axes.containers if hasattr(each, "datavalues")]
                for heights in map(plain_value, curves_on(axes) + bars):
                    if heights["kind"] != "other":
                        self.curves[heights["data"].tobytes(), x, y] = {"heights": heights, "xlabel": x, "ylabel": y}
        self.curves = dict(sorted(self.curves.items(), key=lambda item: len(item[0][0]))[-MAX_CURVES:])


def label(axes: Any, axis: str) -> str:
    """Subplots may share one label."""
    siblings = getattr(axes, f"get_shared_{axis}_axes")().get_siblings(axes)
    texts = [getattr(each, f"get_{axis}label")() for each in (axes, *siblings)]
    return str(next(filter(None, texts), getattr(axes.figure, f"get_sup{axis}label")()))[:MAX_TEXT]
