"""What one set of settings comes to: its runs, their frame, and the words that go with them."""

from dataclasses import dataclass, replace
from functools import cached_property

from gdlab.data.tables import Table
from gdlab.errors import InputError
from gdlab.playground.data import Files, has_movable_points, table_of
from gdlab.playground.frame import Frame, frame_of, has_same_parameters
from gdlab.playground.runs import backdrop_of, planned_steps, run_of
from gdlab.playground.settings import Settings, pinned_settings
from gdlab.replay.explanation.captions import settings_of
from gdlab.replay.explanation.digits import number, plus
from gdlab.replay.explanation.fitted import reference_theta
from gdlab.replay.fit_view import FitView, fit_view
from gdlab.replay.framing import PathView
from gdlab.text import counted
from gdlab.trace import Trace

LINE_PARAMETERS = ["intercept", "slope"]


@dataclass
class Stage:
    """The page's charts and the still pictures are both drawn from this."""

    settings: Settings
    files: Files
    held_frame: Frame | None = None  # while something is being dragged

    @cached_property
    def table(self) -> Table:
        return table_of(self.settings, self.files)

    @cached_property
    def backdrop(self) -> Trace:
        if self.settings.is_by_hand and not self.is_straight_line:
            raise InputError("A line is fitted by hand to one feature.", "Name one in `features`, with no degree.")
        return backdrop_of(self.settings, self.files)

    @cached_property
    def trace(self) -> Trace:
        return run_of(replace(self.settings, pin=""), self.files)

    @cached_property
    def pinned(self) -> Trace | None:
        settings = pinned_settings(self.settings)
        if settings is None or self.settings.is_by_hand:
            return None
        return run_of(settings, self.files)

    @property
    def runs(self) -> list[Trace]:
        return [self.trace] if self.pinned is None else [self.trace, self.pinned]

    @cached_property
    def frame(self) -> Frame:
        held = self.held_frame
        if held and len(held.thetas) == len(self.backdrop.theta):  # a new degree needs new axes
            return held
        return frame_of(self.settings, self.files, self.runs)

    @cached_property
    def fit_view(self) -> FitView:
        return fit_view(self.backdrop, self.frame.fit)

    @cached_property
    def path_view(self) -> PathView:
        return PathView(self.frame.pair, list(self.frame.thetas), reference_theta(self.backdrop))

    @property
    def pinned_on_path(self) -> Trace | None:
        """The pinned run, if its path can lie on these contours."""
        if self.pinned is not None and has_same_parameters(self.pinned, self.trace):
            return self.pinned
        return None

    @property
    def is_straight_line(self) -> bool:
        return len(self.table.features) == 1 and self.settings.model == "linear" and self.settings.degree == 1

    @property
    def offers_start(self) -> bool:
        return self.settings.is_by_hand or "start" in self.settings.controls

    @property
    def offers_line(self) -> bool:
        return self.offers_start and self.is_straight_line

    @property
    def offers_points(self) -> bool:
        return "points" in self.settings.controls and has_movable_points(self.table, self.settings)

    @property
    def start_cost(self) -> float:
        trace = self.trace
        return float(trace.run.objective.cost_at(trace.X, trace.y, trace.theta_at(0)))

    def line_equation(self) -> str:
        """The line that descent starts from, in the data's own units."""
        run = self.trace.run
        intercept, slope = self.trace.in_data_units(self.trace.theta_at(0))
        return f"{run.target} = {short_number(intercept)} {plus(short_number(slope))} × {run.features[0]}"

    def run_labels(self) -> list[str]:
        """For this run and the pinned one, what it has that the other lacks."""
        if self.pinned is None:
            return ["this run"]
        mine = facts_of(self.trace)
        theirs = facts_of(self.pinned)
        own = ", ".join(fact for fact in mine if fact not in theirs)
        other = ", ".join(fact for fact in theirs if fact not in mine)
        if not own and not other:
            starts_alike = (self.trace.theta_at(0) == self.pinned.theta_at(0)).all()
            other = "the same run" if starts_alike else "another start"
        return [own or "this run", f"pinned: {other}" if other else "pinned"]


def facts_of(trace: Trace) -> list[str]:
    """A run's settings, with those that go without saying when there is only one run."""
    run = trace.run
    facts = [*settings_of(trace), counted(planned_steps(trace), "step"), f"gradient {run.convention}"]
    usual = {
        "unscaled": not run.is_scaled,
        "no penalty": not run.l2,
        "plain": run.update == "plain",
        "all rows": not run.batch_size,
        "degree 1": not (run.encoding and run.encoding.powers),
    }
    return facts + [fact for fact, holds in usual.items() if holds]


def short_number(value: float) -> str:
    """
    >>> short_number(320145.67), short_number(88.8889), short_number(2.5), short_number(3e12)
    ('320,146', '88.89', '2.5', '3.0000e+12')
    """
    if not abs(value) < 1e9:
        return number(value)
    if abs(value) >= 1000:
        return f"{value:,.0f}"
    return f"{value + 0.0:.4g}"
