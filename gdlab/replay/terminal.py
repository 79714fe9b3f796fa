"""A step as lines of text, 80 columns wide."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gdlab.errors import InputError
from gdlab.replay.beside import beside, divergence, other_name
from gdlab.replay.digits import factor, number, plus
from gdlab.replay.explain import Column, Explainer, Explanation, step_at
from gdlab.replay.lesson import caveats, rules, settings, step_range, timing
from gdlab.replay.names import cells_wide, short_name, short_names
from gdlab.text import in_ascii, printable
from gdlab.trace import Step, Trace

WIDTH = 80
NAME_WIDTH = 14
RUN_NAME_WIDTH = 24


class Line(NamedTuple):
    text: str
    phase: str = ""  # the phase that it belongs to, if to only one
    update: str = ""  # the end of `text`, where the update stands beside the gradient


def step_text(trace: Trace, k: int, against: Trace | None = None, *, ascii_only: bool = False) -> str:
    """Step k, worked by hand."""
    step = step_at(trace, k)
    explanation = Explainer(trace)(step)
    sheet = Sheet(trace, explanation, ascii_only=ascii_only)
    if against is None:
        return sheet.text()
    return sheet.text(sheet.comparison(step, against))


@dataclass
class Sheet:
    """The parts of the text view. Where not every parameter fits, those from `first` on are shown."""

    trace: Trace
    step: Explanation
    width: int = WIDTH
    ascii_only: bool = False
    first: int = 0

    def __post_init__(self) -> None:
        self.rules = rules(self.trace.run)
        names = [self.spelled(name) for name in self.trace.run.parameters]
        self.names = short_names(names, NAME_WIDTH, self.spelled("…"))

    def text(self, comparison: Sequence[Line] = ()) -> str:
        remarks = [*self.remarks(), *self.code(), *self.wrapped(timing(self.trace.run))]
        parts = [self.heading(), self.rows(), self.parameters(), comparison, remarks]
        return "\n\n".join("\n".join(line.text for line in part) for part in parts if part)

    def spelled(self, text: str) -> str:
        text = printable(text).replace("\n", " ").replace("\t", " ")
        return in_ascii(text) if self.ascii_only else text

    def short(self, run_name: str) -> str:
        return short_name(self.spelled(run_name), RUN_NAME_WIDTH, self.spelled("…"))

    def wrapped(self, text: str, phase: str = "", indent: str = "") -> list[Line]:
        text = self.spelled(text)
        room = max(self.width // 2, self.width - (cells_wide(text) - len(text)))
        return [Line(part, phase) for part in textwrap.wrap(text, room, subsequent_indent=indent)]

    def table(self, columns: Sequence[Sequence[str]], gaps: Sequence[int], left: int = 0) -> list[str]:
        """Columns side by side, each after its gap. The first `left` of them are aligned left."""
        padded = []
        for place, (cells, gap) in enumerate(zip(columns, gaps)):
            texts = [self.spelled(cell) for cell in cells]
            widest = max(map(cells_wide, texts))
            spaces = [" " * (widest - cells_wide(text)) for text in texts]
            padded.append([" " * gap + (t + s if place < left else s + t) for t, s in zip(texts, spaces)])
        return ["".join(row).rstrip() for row in zip(*padded)]

    def fits(self, lines: list[str]) -> bool:
        return max(map(cells_wide, lines)) <= self.width

    def heading(self) -> list[Line]:
        trace = self.trace
        try:
            best = f" (best {number(trace.landscape.best_cost)})"
        except InputError:  # data that holds NaN has no best cost, but its steps can still be read
            best = ""
        facts = [self.short(trace.run.name), f"step {self.step.step} {step_range(trace)}"]
        where = self.spelled("   ".join([*facts, f"cost {self.step.cost}{best}"]))
        how = self.spelled(", ".join(settings(trace)))
        together = f"{where}   {how}"
        return [Line(together)] if self.fits([together]) else self.wrapped(where) + self.wrapped(how)

    def rows(self) -> list[Line]:
        step = self.step
        mean = "on this batch " * bool(self.trace.run.batch_size) + self.rules["cost"].formula
        error = f"ERROR    {self.rules['error'].formula}   {mean}: {step.mean_square}"
        features = list(range(max(self.first, self.trace.run.bias), len(self.names)))
        count = min(len(features), self.width // 16)
        while not self.fits(table := self.row_table(features[:count])) and count:
            count -= 1
        lines = [
            Line(self.prediction(), "predict"),
            *self.wrapped(error, "error", indent=" " * 9),
            *map(Line, table),
        ]
        total = len(self.trace.run.features)
        where = " in this batch" if self.trace.run.batch_size else ""
        left_out = [
            f"rows: the {len(step.rows)} largest errors{where}, and {step.other_rows}" if step.other_rows else "",
            f"features: {count} of {total}" if count < total else "",
        ]
        return lines + self.wrapped(f" ({'; '.join(filter(None, left_out))})" if any(left_out) else "")

    def prediction(self) -> str:
        """The first row's prediction, with as many of its terms as fit."""
        step = self.step
        terms = [f"{p.theta}×{factor(x[0])}" for p, x in zip(step.parameters, step.x)]
        if self.trace.run.bias:
            terms[0] = step.parameters[0].theta
        start = f"PREDICT  {self.rules['prediction'].formula}   row {step.rows[0]}:"
        end = f"{step.prediction.signs[0]} {step.prediction.cells[0]}"
        for count in range(min(len(terms), self.width // 8), 0, -1):
            more = ["+ …"] if count < len(terms) else []
            line = self.spelled(" ".join([start, terms[0], *map(plus, terms[1:count]), *more, end]))
            if self.fits([line]):
                break
        return line

    def row_table(self, features: list[int]) -> list[str]:
        step = self.step
        rest = [""] * bool(step.other_rows)

        def plain(title: str, cells: list[str]) -> list[str]:
            return [title, *cells, *rest, ""]

        def summed(title: str, column: Column) -> list[str]:
            mark = "" if column.total_sign == "=" else f"{column.total_sign} "
            return [title, *column.cells, *[column.rest] * len(rest), mark + column.total]

        columns = [
            ["row", *map(str, step.rows), *["rest"] * len(rest), "Σ"],
            *(plain(self.names[j], step.x[j]) for j in features),
            plain("ŷ", step.prediction.cells),
            plain("y", step.y),
            summed("e", step.error),
            *(summed(f"e·{self.names[j]}", step.products[j]) for j in features),
        ]
        roomy = self.table(columns, [1] + [3] * len(columns))
        return roomy if self.fits(roomy) else self.table(columns, [1] + [2] * len(columns))

    def parameters(self, most: int | None = None) -> list[Line]:
        """Gradient and update side by side, or one above the other if their numbers are long."""
        chosen = self.window(most)
        names = [self.names[j] for j in chosen]
        gradients = list(zip(*(self.step.parameters[j].gradient for j in chosen)))
        updates = list(zip(*(self.step.parameters[j].update for j in chosen)))
        gradient_title = f"GRADIENT  {self.rules['gradient'].formula}"
        follows_rule = self.step.parameters[0].move and "next_theta" not in self.step.slips
        update_title = "UPDATE  " + (self.rules["next_theta"].formula if follows_rule else "θ + its move")

        left = [gradient_title, *self.table([names, *gradients], [1, 2, 1, 1], left=1)]
        right = [update_title, *self.table(updates, [0, 1, 1])]
        both = self.table([left, right], [0, 4], left=2)
        if self.fits(both):
            return [Line(text, "gradient", self.spelled(end)) for text, end in zip(both, right)]
        right = [self.spelled(update_title), *self.table([names, *updates], [1, 2, 1, 1], left=1)]
        return [Line(self.spelled(text), "gradient") for text in left] + [Line(t, "update") for t in right]

    def window(self, most: int | None) -> range:
        count = len(self.names)
        first = 0 if most is None else max(0, min(self.first, count - most))
        return range(count)[first:][:most]

    def comparison(self, step: Step, other: Trace, most: int | None = None) -> list[Line]:
        name = self.short(other_name(self.trace, other))
        warning = self.wrapped(divergence(self.trace, other))
        if step.index >= len(other):
            return self.wrapped(f"COMPARE  The other run ({name}) has ended.") + warning
        found = beside(step, self.step, other[step.index])
        rows = [("COMPARE", "this run", f"other ({name})", "difference")]
        rows.append((" cost", self.step.cost, found["cost"].theirs[0], found["cost"].difference[0]))
        if landed := found.get("next_theta"):
            for j in self.window(most):
                mine = self.step.parameters[j].update.right
                rows.append((f" next {self.names[j]}", mine, landed.theirs[j], landed.difference[j]))
        return [Line(text) for text in self.table(list(zip(*rows)), [0, 3, 3, 3], left=1)] + warning

    def remarks(self) -> list[Line]:
        texts = [*self.step.slips.values(), self.step.reading, *caveats(self.trace.run)]
        if self.step.derived:
            texts.append(f"Not in the log, so derived from the data and θ: {', '.join(self.step.derived)}.")
        return [line for text in texts for line in self.wrapped(text)]

    def code(self) -> list[Line]:
        """The learner's own lines."""
        texts = dict.fromkeys(f" {rule.where}  {rule.code}" for rule in self.rules.values() if rule.where)
        return [line for text in texts for line in self.wrapped(text, indent="     ")]
