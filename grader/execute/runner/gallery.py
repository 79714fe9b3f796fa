"""Every curve and text that a script draws, noted before its figure is shown, cleared or closed."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any, NamedTuple

from grader.execute.runner.environment.idle_pyplot import idle_use, real_pyplot
from grader.execute.runner.patches import runner_patches
from grader.execute.runner.plots import do_nothing
from grader.execute.runner.values import MAX_TEXT, Plain, plain_value

MAX_CURVES = 100  # the longest are kept
MAX_CAPTIONS = 200  # the latest are kept
DRAWN_AT = "_gdlab_line"  # the attribute in which a line, a scatter or a set of bars keeps the script's line


class CurveIdentity(NamedTuple):
    """What tells one curve from another. The same figure is read many times."""

    heights: bytes
    xlabel: str
    ylabel: str


class Drawn(NamedTuple):
    """The heights of something on a plot, and the line of the script that drew it."""

    heights: Any
    line: int | None


class Gallery:
    """Collects what a script draws with matplotlib."""

    def __init__(self, running_line: Callable[[], int | None]) -> None:
        self._running_line = running_line
        self.curves: dict[CurveIdentity, Plain] = {}
        self.captions: dict[str, None] = {}  # in order, and each just once
        self.unread_axes: set[str] = set()  # the y labels of those that show something other than curves
        self.overflowed = False
        self._pyplot: Any = None
        self._new_figures: list[Any] = []  # pyplot does not know those that are made with Figure()

    def watch_pyplot(self) -> None:
        """Patch pyplot, once the script has imported it. This comes before each statement."""
        if self._pyplot is None:
            self._pyplot = real_pyplot()
            if self._pyplot is None:
                return
            self._patch(self._pyplot)
        # A partial, since pyplot sets attributes on its `show`, and a method can take none.
        runner_patches.set(self._pyplot, "show", partial(self._show))

    def collect(self) -> None:
        """Note what is now on every figure."""
        if self._pyplot is None:
            self.captions = dict.fromkeys(text[:MAX_TEXT] for text in list(idle_use.captions)[-MAX_CAPTIONS:])
            return
        for figure in self._figures():
            self._note_captions(figure)
            for axes in figure.axes:
                self._note_curves(axes)
        self._keep_within_limits()

    def _patch(self, pyplot: Any) -> None:
        close = self._collecting_first(pyplot.close)
        clear = self._collecting_first(pyplot.Axes.clear)  # clearing a figure comes here too
        init = self._noting_figure(pyplot.Figure.__init__)
        runner_patches.set(pyplot, "close", close)
        runner_patches.set(pyplot.Axes, "clear", clear)
        runner_patches.set(pyplot.Figure, "__init__", init)
        for name in ("add_line", "add_collection", "add_container"):
            add = getattr(pyplot.Axes, name)
            runner_patches.set(pyplot.Axes, name, self._noting_line(add))
        # Nobody will see the picture, and drawing it would take longer than all the rest.
        for name in ("savefig", "tight_layout", "show"):
            runner_patches.set(pyplot.Figure, name, do_nothing)
        # Nor does its style or its window matter, and this machine may lack the one that the script names.
        runner_patches.set(pyplot.style, "use", do_nothing)
        runner_patches.set(pyplot.matplotlib, "use", do_nothing)

    def _show(self, *args: Any, **kwargs: Any) -> None:
        """Act as if the window were closed: the next plot must not land on these axes."""
        if kwargs.get("block") is not False:
            self._pyplot.close("all")

    def _collecting_first(self, function: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(function)
        def collect_and_call(*args: Any, **kwargs: Any) -> Any:
            self.collect()
            return function(*args, **kwargs)

        return collect_and_call

    def _noting_figure(self, init: Callable[..., None]) -> Callable[..., None]:
        @wraps(init)
        def init_and_note(figure: Any, *args: Any, **kwargs: Any) -> None:
            init(figure, *args, **kwargs)
            self._new_figures.append(figure)

        return init_and_note

    def _noting_line(self, add: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(add)
        def add_and_note(*args: Any, **kwargs: Any) -> Any:
            artist = add(*args, **kwargs)
            setattr(artist, DRAWN_AT, self._running_line())
            return artist

        return add_and_note

    def _figures(self) -> list[Any]:
        """pyplot's figures, then those that it does not know."""
        unmanaged = [figure for figure in self._new_figures if figure.canvas.manager is None]
        self._new_figures = unmanaged
        registry = self._pyplot._pylab_helpers.Gcf  # pyplot.figure would switch to each
        managers = registry.get_all_fig_managers()
        managed = [manager.canvas.figure for manager in managers]
        return managed + unmanaged

    def _keep_within_limits(self) -> None:
        if len(self.curves) > MAX_CURVES:
            self.overflowed = True
        shortest_first = sorted(self.curves, key=lambda curve: len(curve.heights))
        longest = shortest_first[-MAX_CURVES:]
        self.curves = {curve: self.curves[curve] for curve in longest}
        latest = list(self.captions)[-MAX_CAPTIONS:]
        self.captions = dict.fromkeys(latest)

    def _note_curves(self, axes: Any) -> None:
        if not axes.has_data():
            return
        xlabel = axis_label(axes, "x")
        ylabel = axis_label(axes, "y")
        curves = plain_curves_on(axes)
        for heights, line in curves:
            identity = CurveIdentity(heights["data"].tobytes(), xlabel, ylabel)
            self.curves[identity] = {"heights": heights, "xlabel": xlabel, "ylabel": ylabel, "line": line}
        if not curves:
            self.unread_axes.add(ylabel)

    def _note_captions(self, figure: Any) -> None:
        for text in texts_on(figure):
            caption = text.get_text()[:MAX_TEXT]
            self.captions[caption] = None


def plain_curves_on(axes: Any) -> list[Drawn]:
    """Each line, scatter and set of bars that has more than one point, with its heights as plain data."""
    drawn = drawn_on(axes)
    # A loop may draw its curve one point at a time.
    points = [each for each in drawn if len(each.heights) == 1]
    if points:
        heights = [point.heights[0] for point in points]
        drawn.insert(0, Drawn(heights, points[0].line))
    curves = [Drawn(plain_value(heights), line) for heights, line in drawn if len(heights) > 1]
    return [curve for curve in curves if curve.heights["kind"] != "other"]


def drawn_on(axes: Any) -> list[Drawn]:
    found = []
    for line in axes.lines:
        found.append((line, line.get_xydata()[:, 1]))
    for dots in axes.collections:
        found.append((dots, dots.get_offsets()[:, 1]))
    for bars in axes.containers:
        if hasattr(bars, "datavalues"):
            found.append((bars, bars.datavalues))
    return [Drawn(heights, getattr(artist, DRAWN_AT, None)) for artist, heights in found]


def texts_on(figure: Any) -> list[Any]:
    """Titles, legends, annotations, tables and axis labels. The ticks' numbers are not the script's."""
    texts = list(figure.texts)
    legends = list(figure.legends)
    for axes in figure.axes:
        texts += [axes.title, axes._left_title, axes._right_title]
        texts += [axes.xaxis.label, axes.yaxis.label]
        texts += axes.texts
        for table in axes.tables:
            cells = table.get_celld().values()
            texts += [cell.get_text() for cell in cells]
        legends.append(axes.get_legend())
    for legend in legends:
        if legend:
            texts += legend.get_texts()
    return texts


def axis_label(axes: Any, axis: str) -> str:
    """The label of the "x" or "y" axis. Subplots may share one, or leave it to their figure."""
    get_shared_axes = getattr(axes, f"get_shared_{axis}_axes")
    siblings = get_shared_axes().get_siblings(axes)
    for subplot in (axes, *siblings):
        label = getattr(subplot, f"get_{axis}label")()
        if label:
            return str(label)[:MAX_TEXT]
    figure_label = getattr(axes.figure, f"get_sup{axis}label")()
    return str(figure_label)[:MAX_TEXT]
