"""A worked step as lines of text."""

from collections.abc import Sequence

from gdlab.errors import InputError
from gdlab.replay.explanation.captions import caveats_of, settings_of, step_range, timing_note
from gdlab.replay.explanation.digits import bracketed, number, plus
from gdlab.replay.explanation.fitted import first_feature
from gdlab.replay.explanation.formulas import definitions_of
from gdlab.replay.explanation.names import short_name, short_names
from gdlab.replay.explanation.other_run import compare_steps, divergence_remark, other_name
from gdlab.replay.explanation.row_table import WorkedColumn
from gdlab.replay.explanation.worked_step import WorkedStep
from gdlab.replay.terminal.text_area import TextArea, TextLine
from gdlab.trace import Step, Trace

NAME_WIDTH = 14
RUN_NAME_WIDTH = 24

# The spaces before each column of a table.
EQUATION_GAPS = (0, 1, 1)
NAMED_EQUATION_GAPS = (1, 2, 1, 1)
SIDE_BY_SIDE_GAPS = (0, 4)
COMPARISON_GAPS = (0, 3, 3, 3)


class StepLayout:
    """The parts of the text view. Where not every parameter fits, those from `first_parameter` on are shown."""

    def __init__(self, trace: Trace, worked: WorkedStep, area: TextArea, first_parameter: int = 0) -> None:
        self.trace = trace
        self.run = trace.run
        self.worked = worked
        self.area = area
        self.first_parameter = first_parameter
        self.definitions = definitions_of(self.run)
        self.ellipsis = area.spelled("…")
        names = [area.spelled(name) for name in self.run.parameters]
        self.names = short_names(names, NAME_WIDTH, self.ellipsis)

    def text(self, comparison: Sequence[TextLine] = ()) -> str:
        """All the parts, with a blank line between them."""
        notes = self.remarks() + self.own_code()
        notes += self.area.wrapped(timing_note(self.run))
        step = [self.heading(), self.rows(), self.parameters()]
        paragraphs = []
        for part in [*step, comparison, notes]:
            if part:
                paragraph = "\n".join(line.text for line in part)
                paragraphs.append(paragraph)
        return "\n\n".join(paragraphs)

    def formula(self, quantity: str) -> str:
        return self.definitions[quantity].formula

    def short_run_name(self, name: str) -> str:
        spelled = self.area.spelled(name)
        return short_name(spelled, RUN_NAME_WIDTH, self.ellipsis)

    # The heading

    def heading(self) -> list[TextLine]:
        """The run, the step and its cost; then the settings, on the same line if they fit."""
        area = self.area
        name = self.short_run_name(self.run.name)
        step = f"step {self.worked.step} {step_range(self.trace)}"
        cost = f"cost {self.worked.cost}{self.best_cost_note()}"
        position = area.spelled(f"{name}   {step}   {cost}")
        facts = settings_of(self.trace)
        settings = area.spelled(", ".join(facts))
        together = f"{position}   {settings}"
        if area.fits([together]):
            return [TextLine(together)]
        return area.wrapped(position) + area.wrapped(settings)

    def best_cost_note(self) -> str:
        try:
            return f" (best {number(self.trace.landscape.best_cost)})"
        except InputError:  # data that holds NaN has no best cost, but its steps can still be read
            return ""

    # Predict and error

    def rows(self) -> list[TextLine]:
        """The first two phases, and the table with as many features as fit."""
        first = max(self.first_parameter, first_feature(self.run))
        features = list(range(first, len(self.names)))
        features = features[: self.area.width // 16]
        table = self.row_table(features)
        while features and not self.area.fits(table):
            features.pop()
            table = self.row_table(features)

        lines = [TextLine(self.prediction_line(), "predict")]
        error_line = self.error_line()
        lines += self.area.wrapped(error_line, "error", indent=" " * 9)
        lines += [TextLine(text) for text in table]
        left_out = self.left_out_note(len(features))
        lines += self.area.wrapped(left_out)
        return lines

    def prediction_line(self) -> str:
        """The first row's prediction, with as many of its terms as fit."""
        worked = self.worked
        terms = []
        for parameter, x in zip(worked.parameters, worked.x):
            terms.append(f"{parameter.theta}×{bracketed(x[0])}")
        if self.run.bias:
            terms[0] = worked.parameters[0].theta

        start = f"PREDICT  {self.formula('prediction')}   row {worked.rows[0]}: {terms[0]}"
        result = f"{worked.prediction.signs[0]} {worked.prediction.cells[0]}"
        room_for_terms = self.area.width // 8
        most_terms = min(len(terms), room_for_terms)
        for count in range(most_terms, 0, -1):
            later_terms = [plus(term) for term in terms[1:count]]
            if count < len(terms):
                later_terms.append("+ …")
            line = " ".join([start, *later_terms, result])
            line = self.area.spelled(line)
            if self.area.fits([line]):
                break
        return line

    def error_line(self) -> str:
        cost = self.formula("cost")
        if self.run.batch_size:
            cost = f"on this batch {cost}"
        return f"ERROR    {self.formula('error')}   {cost}: {self.worked.cost_equation}"

    def left_out_note(self, features_shown: int) -> str:
        """Which rows and features the table leaves out, or nothing if it has them all."""
        worked = self.worked
        notes = []
        if worked.other_rows:
            where = " in this batch" if self.run.batch_size else ""
            notes.append(f"rows: the {len(worked.rows)} largest errors{where}, and {worked.other_rows}")
        feature_count = len(self.run.features)
        if features_shown < feature_count:
            notes.append(f"features: {features_shown} of {feature_count}")
        if not notes:
            return ""
        return f" ({'; '.join(notes)})"

    def row_table(self, features: list[int]) -> list[str]:
        worked = self.worked
        row_numbers = [str(row) for row in worked.rows]
        columns = [self.table_column("row", row_numbers, rest="rest", total="Σ")]
        for j in features:
            name = self.names[j]
            columns.append(self.table_column(name, worked.x[j]))
        columns.append(self.table_column("ŷ", worked.prediction.cells))
        columns.append(self.table_column("y", worked.y))
        columns.append(self.summed_column("e", worked.error))
        for j in features:
            title = f"e·{self.names[j]}"
            columns.append(self.summed_column(title, worked.products[j]))

        for gap in (3, 2):
            gaps = [1] + [gap] * len(columns)
            table = self.area.table(columns, gaps)
            if self.area.fits(table):
                break
        return table

    def table_column(self, title: str, cells: list[str], rest: str = "", total: str = "") -> list[str]:
        if self.worked.other_rows:
            return [title, *cells, rest, total]
        return [title, *cells, total]

    def summed_column(self, title: str, column: WorkedColumn) -> list[str]:
        total = column.total
        if column.total_sign != "=":
            total = f"{column.total_sign} {total}"
        return self.table_column(title, column.cells, column.rest, total)

    # Gradient and update

    def parameters(self, most: int | None = None) -> list[TextLine]:
        """Gradient and update side by side, or one above the other if their numbers are long."""
        area = self.area
        shown = self.parameters_on_show(most)
        names = [self.names[j] for j in shown]
        parameters = [self.worked.parameters[j] for j in shown]
        gradients = transposed([parameter.gradient for parameter in parameters])
        updates = transposed([parameter.update for parameter in parameters])

        gradient_title = f"GRADIENT  {self.formula('gradient')}"
        left = [gradient_title, *self.named_equations(names, gradients)]
        update_lines = area.table(updates, EQUATION_GAPS)
        right = [self.update_title(), *update_lines]
        side_by_side = area.table([left, right], SIDE_BY_SIDE_GAPS, left_aligned=2)
        lines = []
        if area.fits(side_by_side):
            for text, update in zip(side_by_side, right):
                spelled_update = area.spelled(update)
                lines.append(TextLine(text, "gradient", spelled_update))
            return lines

        named_updates = self.named_equations(names, updates)
        below = [self.update_title(), *named_updates]
        for phase, texts in [("gradient", left), ("update", below)]:
            lines += [TextLine(area.spelled(text), phase) for text in texts]
        return lines

    def named_equations(self, names: list[str], equation_columns: list[Sequence[str]]) -> list[str]:
        columns = [names, *equation_columns]
        return self.area.table(columns, NAMED_EQUATION_GAPS, left_aligned=1)

    def update_title(self) -> str:
        has_rule = self.worked.parameters[0].move is not None
        if has_rule and "next_theta" not in self.worked.slips:
            return f"UPDATE  {self.formula('next_theta')}"
        return "UPDATE  θ + its move"

    def parameters_on_show(self, most: int | None) -> range:
        count = len(self.names)
        if most is None or most >= count:
            return range(count)
        first = min(self.first_parameter, count - most)
        return range(first, first + most)

    # Below the step

    def comparison(self, step: Step, other: Trace, most: int | None = None) -> list[TextLine]:
        """The cost and the next theta, beside those of another run."""
        name = self.short_run_name(other_name(self.trace, other))
        divergence = divergence_remark(self.trace, other)
        warning = self.area.wrapped(divergence)
        if step.index >= len(other):
            return self.area.wrapped(f"COMPARE  The other run ({name}) has ended.") + warning

        other_step = other[step.index]
        others = compare_steps(step, self.worked, other_step)
        cost = others["cost"]
        rows = [
            ("COMPARE", "this run", f"other ({name})", "difference"),
            (" cost", self.worked.cost, cost.theirs[0], cost.difference[0]),
        ]
        if "next_theta" in others:
            theta = others["next_theta"]
            for j in self.parameters_on_show(most):
                label = f" next {self.names[j]}"
                mine = self.worked.parameters[j].update.right
                row = (label, mine, theta.theirs[j], theta.difference[j])
                rows.append(row)
        columns = transposed(rows)
        table = self.area.table(columns, COMPARISON_GAPS, left_aligned=1)
        return [TextLine(text) for text in table] + warning

    def remarks(self) -> list[TextLine]:
        worked = self.worked
        texts = list(worked.slips.values())
        texts.append(worked.remark)
        texts += caveats_of(self.run)
        if worked.derived:
            texts.append(f"Not in the log, so derived from the data and θ: {', '.join(worked.derived)}.")
        lines = []
        for text in texts:
            lines += self.area.wrapped(text)
        return lines

    def own_code(self) -> list[TextLine]:
        """The learner's own lines. One that computes several quantities is shown once."""
        texts = []
        lines = []
        for definition in self.definitions.values():
            text = f" {definition.where}  {definition.code}"
            if definition.where and text not in texts:
                texts.append(text)
                lines += self.area.wrapped(text, indent="     ")
        return lines


def transposed(rows: Sequence[Sequence[str]]) -> list[Sequence[str]]:
    return list(zip(*rows))
