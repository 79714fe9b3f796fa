"""The interactive replay as a cursor and the screen that it gives. It knows nothing of keys or terminals."""

from collections.abc import Iterator

import numpy as np

from gdlab.replay.explain import Explainer, step_at
from gdlab.replay.lesson import PHASE_OF, PHASES, last_step, step_advice, step_range, timing
from gdlab.replay.scene import cost_range
from gdlab.replay.terminal import Line, Sheet
from gdlab.replay.timeline import cost_curve, events, in_time, opening_step
from gdlab.trace import Trace
from gdlab.trace.compare import diff

BARS, ASCII_BARS = "▁▂▃▄▅▆▇█", "_.-~=+*#"
PLAY_FRAMES = 60  # over a long run, play speeds up so as to end in about this many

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


class Screen:
    def __init__(self, trace: Trace, against: Trace | None, ascii_only: bool) -> None:
        self.trace, self.against, self.ascii_only = trace, against, ascii_only
        self.departure = None if against is None else diff(trace, against)
        self.events = events(trace, self.departure)
        self.costs = cost_curve(trace)
        self.cost_range = cost_range([self.costs], trace.landscape.best_cost)
        self.last = last_step(trace)
        self.k = opening_step(trace, self.departure)
        self.phase = PHASE_OF.get(self.departure.quantity if self.departure else "", PHASES[0])
        self.first_parameter = 0
        self.comparing = against is not None
        self.helping = self.playing = False
        self.typed: str | None = None  # the digits so far, while a step is being asked for
        self.notice = ""  # stands in place of the keys until one is pressed

    def go(self, k: int) -> None:
        self.k = max(0, min(k, self.last))

    def go_typed(self, k: int) -> None:
        """Go to a step that was typed. As on the command line, a negative one counts from the end."""
        if -len(self.trace) <= k < 0:
            k += len(self.trace)
        if not 0 <= k <= self.last:
            self.notice = f"There is no step {k}. {step_advice(self.trace)}"
        self.go(k)

    def go_phases(self, count: int) -> None:
        """Past the last phase of one step lies the first phase of the next."""
        k, phase = divmod(self.k * len(PHASES) + PHASES.index(self.phase) + count, len(PHASES))
        if 0 <= k <= self.last:
            self.k, self.phase = k, PHASES[phase]

    def go_events(self, direction: int) -> None:
        ahead = [event.step for event in self.events if (event.step - self.k) * direction > 0]
        self.go(min(ahead, key=lambda step: abs(step - self.k), default=self.k))

    def go_parameters(self, count: int) -> None:
        self.first_parameter = max(0, min(self.first_parameter + count, len(self.trace.theta) - 1))

    def advance(self) -> None:
        self.go(max(self.k + 1, int(self.k * (self.last + 1) ** (1 / PLAY_FRAMES))))
        self.playing = self.k < self.last

    def lines(self, width: int, height: int) -> list[Line]:
        """The fullest layout that fits, with the keys on the last line."""
        for sheet, lines in self.layouts(width, height):
            if self.helping:
                lines = self.help(sheet)
            if self.helping or len(lines) < height:
                break
        footer = self.notice or (ASCII_FOOTER if self.ascii_only else FOOTER)
        if self.typed is not None:
            footer = f"Go to step {step_range(self.trace)}, then Enter: {self.typed}"
        return [*(lines + [Line("")] * height)[: height - 1], Line(footer, "keys")]

    def layouts(self, width: int, height: int) -> Iterator[tuple[Sheet, list[Line]]]:
        step, count = step_at(self.trace, self.k), len(self.trace.theta)
        for rows, fewest in [(max(5, height - 24), 3), (2, 1)]:
            worked = Explainer(self.trace, rows)(step)
            sheet = Sheet(self.trace, worked, width, self.ascii_only, self.first_parameter)
            top, table, remarks = [*sheet.heading(), self.timeline(sheet)], sheet.rows(), self.remarks(sheet)
            for most in range(min(count, height), min(count, fewest) - 1, -1):
                parts = [top, table, sheet.parameters(most), remarks]
                if most < count:
                    parts[2] += sheet.wrapped(f" ({most} of {count} parameters; [ and ] show the others)")
                if self.comparing and self.against is not None:
                    parts.insert(3, sheet.comparison(step, self.against, most))
                yield sheet, [line for part in parts for line in [*part, Line("")]][:-1]
                yield sheet, [line for part in parts for line in part]

    def timeline(self, sheet: Sheet) -> Line:
        """The phases, and the cost as a sparkline with a mark for this step."""
        phases = "".join(f"[{phase}]" if phase == self.phase else f" {phase} " for phase in PHASES)
        room = max(2, min(sheet.width - len(phases) - 8, self.last + 1, 60))
        places = (in_time(np.arange(self.last + 1), self.last) * (room - 1)).round()
        costs = self.costs[np.searchsorted(places, np.arange(room), side="right") - 1]
        low, high = self.cost_range
        bars = ASCII_BARS if self.ascii_only else BARS
        heights = np.log(np.nan_to_num(costs, nan=high).clip(low, high))
        levels = np.interp(heights, np.log([low, high]), [0, len(bars) - 0.01])
        spark = [bars[int(level)] for level in levels]
        spark[int(places[self.k])] = "|" if self.ascii_only else "●"
        return Line(f"{phases}  cost {''.join(spark)}")

    def remarks(self, sheet: Sheet) -> list[Line]:
        here = [event for event in self.events if event.step == self.k]
        news = [str(self.departure) if event.kind == "difference" else f"{event.label}." for event in here]
        if self.k == self.last:
            news.append(f"The last step. {str(self.trace.verdict).partition('.')[0]}; ? says why.")
        rules = [rule for quantity, rule in sheet.rules.items() if PHASE_OF[quantity] == self.phase]
        code = ";  ".join(f"{rule.where}  {rule.code}".strip() for rule in rules if rule.code)
        return [*sheet.wrapped(code, self.phase), *sheet.wrapped(" ".join(news), "event"), *sheet.remarks()]

    def help(self, sheet: Sheet) -> list[Line]:
        found = ", ".join(f"{event.label.lower()} at step {event.step}" for event in self.events)
        texts = [
            f"{timing(self.trace.run)} ≈ marks rounding; ≠ marks a recorded number that breaks its formula.",
            str(self.trace.verdict),
            found and f"Events: {found}.",
        ]
        keys = [Line(f" {key:<13}{meaning}") for key, meaning in KEYS]
        return [Line("Keys", "event"), *keys, Line(""), *(line for t in texts for line in sheet.wrapped(t))]
