"""The interactive replay as a cursor and the screen that it gives. It knows nothing of keys or terminals."""

from collections.abc import Iterator

import numpy as np

from gdlab.core.objective import Array
from gdlab.replay.explanation.captions import last_step, step_advice, step_range, timing_note
from gdlab.replay.explanation.formulas import PHASE_OF, PHASES
from gdlab.replay.explanation.timeline import (
    best_cost_of,
    cost_curve,
    events_of,
    held_out_curve,
    opening_step,
    timeline_positions,
)
from gdlab.replay.explanation.worked_step import Explainer, step_at
from gdlab.replay.framing import Range, cost_range
from gdlab.replay.terminal.layout import StepLayout
from gdlab.replay.terminal.text_area import TextArea, TextLine
from gdlab.trace import Step, Trace
from gdlab.trace.compare import diff

BARS = "▁▂▃▄▅▆▇█"
ASCII_BARS = "_.-~=+*#"
MOST_BARS = 60
PLAY_FRAMES = 60  # over a long run, play speeds up so as to end in about this many
BLANK = TextLine("")

FOOTER = "←/→ step  ↑/↓ phase  space play  g go to  n next event  ? help  q quit"
ASCII_FOOTER = "arrows step, phase  space play  g go to  n next event  ? help  q quit"
KEYS = [
    ("Left, Right", "the step before or after; also h, l"),
    ("Up, Down", "the phase before or after; also k, j"),
    ("PgUp, PgDn", "ten steps"),
    ("Home, End", "the first or last step"),
    ("Space", "play or pause"),
    ("g", "go to a step: type its number, then Enter; -1 is the last"),
    ("n, N", "the next or previous event"),
    ("[, ]", "other parameters, where not all fit"),
    ("c", "show or hide the run given with --against"),
    ("q", "quit"),
]


def clamped(value: int, low: int, high: int) -> int:
    return max(low, min(value, high))


class Screen:
    """Where the replay stands, at step `k` and one of its phases, and the lines that show it."""

    def __init__(self, trace: Trace, against: Trace | None, ascii_only: bool) -> None:
        self.trace = trace
        self.against = against
        self.ascii_only = ascii_only
        self.departure = None if against is None else diff(trace, against)
        self.events = events_of(trace, self.departure)
        self.costs = cost_curve(trace)
        self.last = last_step(trace)

        self.k = opening_step(trace, self.departure)
        self.phase = PHASES[0]
        if self.departure:
            self.phase = PHASE_OF.get(self.departure.quantity, PHASES[0])
        self.first_parameter = 0
        self.comparing = against is not None
        self.showing_help = False
        self.playing = False
        self.typed: str | None = None  # the digits so far, while a step is being asked for
        self.notice = ""  # stands in place of the keys until one is pressed

    # Moving the cursor

    def go(self, k: int) -> None:
        self.k = clamped(k, 0, self.last)

    def go_typed(self, k: int) -> None:
        """Go to a step that was typed. As on the command line, a negative one counts from the end."""
        if -len(self.trace) <= k < 0:
            k += len(self.trace)
        if not 0 <= k <= self.last:
            self.notice = f"There is no step {k}. {step_advice(self.trace)}"
        self.go(k)

    def go_phases(self, count: int) -> None:
        """Move by some phases. Past the last phase of one step lies the first phase of the next."""
        into_step = PHASES.index(self.phase)
        phases_so_far = self.k * len(PHASES) + into_step
        k, phase = divmod(phases_so_far + count, len(PHASES))
        if 0 <= k <= self.last:
            self.k = k
            self.phase = PHASES[phase]

    def go_events(self, direction: int) -> None:
        """Go to the next event, or with a direction of -1 to the previous one."""
        events = self.events if direction > 0 else reversed(self.events)
        for event in events:
            if (event.step - self.k) * direction > 0:
                self.go(event.step)
                return

    def go_parameters(self, count: int) -> None:
        last_parameter = len(self.trace.theta) - 1
        self.first_parameter = clamped(self.first_parameter + count, 0, last_parameter)

    def advance(self) -> None:
        """Play one frame."""
        growth = (self.last + 1) ** (1 / PLAY_FRAMES)
        next_step = max(self.k + 1, int(self.k * growth))
        self.go(next_step)
        self.playing = self.k < self.last

    # Drawing

    def lines(self, width: int, height: int) -> list[TextLine]:
        """The whole screen, with the keys on the last line."""
        area = TextArea(width, self.ascii_only)
        padded = self.body(area, height) + [BLANK] * height
        footer = TextLine(self.footer(), "keys")
        return [*padded[: height - 1], footer]

    def footer(self) -> str:
        if self.typed is not None:
            return f"Go to step {step_range(self.trace)}, then Enter: {self.typed}"
        if self.notice:
            return self.notice
        return ASCII_FOOTER if self.ascii_only else FOOTER

    def body(self, area: TextArea, height: int) -> list[TextLine]:
        """The help if it was asked for. Otherwise the first way to show the step that fits, or else the last."""
        if self.showing_help:
            return self.help(area)
        for body in self.bodies(area, height):
            if len(body) < height:
                break
        return body

    def bodies(self, area: TextArea, height: int) -> Iterator[list[TextLine]]:
        """Ways to show the step, from the fullest to the barest.

        First go parameters, then the other phases' details, then rows, and last the table if the phase can spare it.
        """
        step = step_at(self.trace, self.k)
        parameter_count = len(self.trace.theta)
        timeline = self.timeline(area)
        many_rows = max(5, height - 24)
        choices = [(many_rows, 3, None), (many_rows, 3, self.phase), (2, 1, self.phase), (0, 1, self.phase)]
        if self.phase != "update":
            choices.pop()
        for rows, fewest_parameters, focus in choices:
            worked = Explainer(self.trace, max(rows, 1)).explain(step)
            layout = StepLayout(self.trace, worked, area, self.first_parameter, focus)
            top = [*layout.heading(), *timeline]
            table = layout.rows() if rows else layout.row_formulas()
            remarks = self.remarks(layout)
            most = min(parameter_count, height)
            fewest = min(parameter_count, fewest_parameters)
            for count in range(most, fewest - 1, -1):
                middle = self.parameter_parts(layout, step, count)
                parts = [top, table, *middle, remarks]
                yield joined(parts, [BLANK])
                yield joined(parts, [])

    def parameter_parts(self, layout: StepLayout, step: Step, count: int) -> list[list[TextLine]]:
        """The gradient and update of `count` parameters, and the comparison if it is switched on."""
        lines = layout.parameters(count)
        total = len(self.trace.theta)
        if count < total:
            lines += layout.area.wrapped(f" ({count} of {total} parameters; [ and ] show the others)")
        if self.comparing and self.against is not None:
            comparison = layout.comparison(step, self.against, count)
            return [lines, comparison]
        return [lines]

    def timeline(self, area: TextArea) -> list[TextLine]:
        """The phases, and the cost as a sparkline. Any test cost goes under it, on the same scale."""
        phases = ""
        for phase in PHASES:
            phases += f"[{phase}]" if phase == self.phase else f" {phase} "
        room = area.width - len(phases) - 8
        step_count = self.last + 1
        length = clamped(min(room, step_count), 2, MOST_BARS)
        positions = timeline_positions(np.arange(step_count), self.last)
        bar_of_step = np.round(positions * (length - 1))
        step_of_bar = np.searchsorted(bar_of_step, np.arange(length), side="right") - 1
        here = int(bar_of_step[self.k])

        test_costs = held_out_curve(self.trace, step_of_bar)
        curves = [self.costs] if test_costs is None else [self.costs, test_costs]
        limits = cost_range(curves, best_cost_of(self.trace))
        lines = [TextLine(f"{phases}  cost {self.sparkline(self.costs[step_of_bar], limits, here)}")]
        if test_costs is not None:
            lines.append(TextLine(f"{' ' * len(phases)}  test {self.sparkline(test_costs, limits, here)}"))
        return lines

    def sparkline(self, costs: Array, limits: Range, here: int) -> str:
        """Costs as a row of bars, with a mark in place of the one at this step."""
        low, high = limits
        log_costs = np.log(np.nan_to_num(costs, nan=high).clip(low, high))
        bars = ASCII_BARS if self.ascii_only else BARS
        top_level = len(bars) - 0.01
        levels = np.interp(log_costs, np.log(limits), [0, top_level])

        letters = [bars[int(level)] for level in levels]
        letters[here] = "|" if self.ascii_only else "●"
        return "".join(letters)

    def remarks(self, layout: StepLayout) -> list[TextLine]:
        """The code of this phase, what happens at this step, and the step's own remarks."""
        code = []
        for quantity, definition in layout.definitions.items():
            if PHASE_OF[quantity] == self.phase and definition.code:
                code += f"{definition.where}  {definition.code}".strip().split("\n")
        lines = layout.area.wrapped(";  ".join(code), self.phase)
        lines += layout.area.wrapped(self.news(), "event")
        return lines + layout.remarks()

    def news(self) -> str:
        """The events of this step."""
        sentences = []
        for event in self.events:
            if event.step != self.k:
                continue
            if event.kind == "difference":
                sentences.append(str(self.departure))
            else:
                sentences.append(f"{event.label}.")
        if self.k == self.last:
            verdict = str(self.trace.verdict)
            status = verdict.partition(".")[0]
            sentences.append(f"The last step. {status}; ? says why.")
        return " ".join(sentences)

    def help(self, area: TextArea) -> list[TextLine]:
        lines = [TextLine("Keys", "event")]
        for key, meaning in KEYS:
            lines.append(TextLine(f" {key:<13}{meaning}"))
        lines.append(BLANK)
        signs = "≈ marks rounding; ≠ marks a recorded number that breaks its formula."
        lines += area.wrapped(f"{timing_note(self.trace.run)} {signs}")
        lines += area.wrapped(str(self.trace.verdict))
        if self.events:
            events = [f"{event.label.lower()} at step {event.step}" for event in self.events]
            lines += area.wrapped(f"Events: {', '.join(events)}.")
        return lines


def joined(parts: list[list[TextLine]], between: list[TextLine]) -> list[TextLine]:
    lines = list(parts[0])
    for part in parts[1:]:
        lines += between + part
    return lines
