"""Every curve and text that a script draws, noted before its figure is shown, cleared or closed."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import Any

from grader.execute.runner.plots import curves_on, do_nothing
from grader.execute.runner.values import MAX_TEXT, Plain, plain_value

MAX_CURVES = 100  # the longest are kept
MAX_CAPTIONS = 200  # the latest are kept


class Gallery:
    def __init__(self) -> None:
        self.curves: dict[tuple[bytes, str, str], Plain] = {}
        self.captions: dict[str, None] = {}  # in order, and each just once
        self.unread_axes: set[str] = set()  # the y labels of those that show something other than curves
        self.overflowed = False
        self.pyplot: Any = None
        self.new_figures: list[Any] = []  # pyplot does not know those that are made with Figure()

    def open(self) -> None:
        """Before each statement."""
        if not self.pyplot and (pyplot := sys.modules.get("matplotlib.pyplot")):
            self.pyplot = pyplot
            pyplot.close = self.collecting(pyplot.close)  # type: ignore[attr-defined]
            pyplot.Axes.clear = self.collecting(pyplot.Axes.clear)  # clearing a figure comes here too
            pyplot.Figure.__init__ = self.noting_figure(pyplot.Figure.__init__)
            # Nobody will see the picture, and drawing it would take longer than all the rest.
            pyplot.Figure.savefig = pyplot.Figure.tight_layout = pyplot.Figure.show = do_nothing
            # Nor does its style or its window matter, and this machine may lack the one that the script names.
            pyplot.style.use = pyplot.matplotlib.use = do_nothing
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

    def noting_figure(self, init: Callable[..., None]) -> Callable[..., None]:
        @wraps(init)
        def init_and_note(figure: Any, *args: Any, **kwargs: Any) -> None:
            init(figure, *args, **kwargs)
            self.new_figures.append(figure)

        return init_and_note

    def collect(self) -> None:
        if not self.pyplot:
            return
        self.new_figures = [figure for figure in self.new_figures if figure.canvas.manager is None]
        managers = self.pyplot._pylab_helpers.Gcf.get_all_fig_managers()  # pyplot.figure would switch to each
        for figure in [*(manager.canvas.figure for manager in managers), *self.new_figures]:
            self.note_captions(figure)
            for axes in figure.axes:
                self.note_curves(axes)
        self.overflowed |= len(self.curves) > MAX_CURVES
        shortest_first = sorted(self.curves.items(), key=lambda item: len(item[0][0]))
        self.curves = dict(shortest_first[-MAX_CURVES:])
        self.captions = dict.fromkeys(list(self.captions)[-MAX_CAPTIONS:])

    def note_curves(self, axes: Any) -> None:
        if not axes.has_data():
            return
        x, y = label(axes, "x"), label(axes, "y")
        bars = [each.datavalues for each in axes.containers if hasattr(each, "datavalues")]
        drawn = curves_on(axes) + bars
        # A loop may draw its curve one point at a time.
        points = [heights[0] for heights in drawn if len(heights) == 1]
        drawn = [heights for heights in [points, *drawn] if len(heights) > 1]
        curves = [heights for heights in map(plain_value, drawn) if heights["kind"] != "other"]
        for heights in curves:
            self.curves[heights["data"].tobytes(), x, y] = {"heights": heights, "xlabel": x, "ylabel": y}
        if not curves:
            self.unread_axes.add(y)

    def note_captions(self, figure: Any) -> None:
        """Titles, legends, annotations, tables and axis labels. The ticks' numbers are not the script's."""
        texts, legends = list(figure.texts), list(figure.legends)
        for axes in figure.axes:
            texts += [axes.title, axes._left_title, axes._right_title, axes.xaxis.label, axes.yaxis.label, *axes.texts]
            texts += [cell.get_text() for table in axes.tables for cell in table.get_celld().values()]
            legends.append(axes.get_legend())
        texts += [text for legend in legends if legend for text in legend.get_texts()]
        self.captions.update(dict.fromkeys(text.get_text()[:MAX_TEXT] for text in texts))


def label(axes: Any, axis: str) -> str:
    """Subplots may share one label."""
    siblings = getattr(axes, f"get_shared_{axis}_axes")().get_siblings(axes)
    texts = [getattr(each, f"get_{axis}label")() for each in (axes, *siblings)]
    return str(next(filter(None, texts), getattr(axes.figure, f"get_sup{axis}label")()))[:MAX_TEXT]
