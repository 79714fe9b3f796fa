"""A worked step as lines of text."""

from collections.abc import Sequence
from typing import NamedTuple

from gdlab.errors import InputError
from gdlab.replay.explanation.captions import caveats_of, settings_of, step_range, timing_note
from gdlab.replay.explanation.digits import WorkedLine, bracketed, number, plus
from gdlab.replay.explanation.fitted import first_feature
from gdlab.replay.explanation.formulas import LOG_LOSS, SCORE, Formulas
from gdlab.replay.explanation.names import short_name, short_names
from gdlab.replay.explanation.other_run import compare_steps, divergence_remark, other_name
from gdlab.replay.explanation.own_ways import has_named_classes, theta_names
from gdlab.replay.explanation.row_table import WorkedColumn
from gdlab.replay.explanation.timeline import best_cost_of
from gdlab.replay.explanation.worked_step import WorkedStep
from gdlab.replay.terminal.text_area import TextArea, TextLine
from gdlab.trace import Step, Trace

NAME_WIDTH = 14
CLASS_WIDTH = 10
RUN_NAME_WIDTH = 24
INDENT = " " * 9  # under the name of a phase

# The spaces before each column of a table.
EQUATION_GAPS = (0, 1, 1)
NAMED_EQUATION_GAPS = (1, 2, 1, 1)
SIDE_BY_SIDE_GAPS = (0, 4)
COMPARISON_GAPS = (0, 3, 3, 3)


class EquationBlock(NamedTuple):
    """A title, and under it an equation for each parameter on show."""

    phase: str
    title: str
    equations: list[WorkedLine]


class StepLayout:
    """The parts of the text view. Where not every parameter fits, those from `first_parameter` on are shown.

    Where not every line fits, only the phase in `focus` has its details: the sigmoid, the loss, the memory.
    """

    def __init__(
        self, trace: Trace, worked: WorkedStep, area: TextArea, first_parameter: int = 0, focus: str | None = None
    ) -> None:
        self.trace = trace
        self.run = trace.run
        self.worked = worked
        self.area = area
        self.first_parameter = first_parameter
        self.focus = focus
        self.formulas = Formulas(trace)
        self.definitions = self.formulas.definitions()
        self.ellipsis = area.spelled("…")
        self.column_names = self.shortened(self.run.parameters, NAME_WIDTH)
        self.names = self.shortened(theta_names(self.run), NAME_WIDTH)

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

    def shortened(self, names: list[str], width: int) -> list[str]:
        spelled = [self.area.spelled(name) for name in names]
        return short_names(spelled, width, self.ellipsis)

    def has_details(self, phase: str) -> bool:
        return self.focus in (None, phase)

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
            best = best_cost_of(self.trace)
        except InputError:  # data that holds NaN has no best cost, but its steps can still be read
            return ""
        return " (no minimum)" if best is None else f" (best {number(best)})"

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

        lines = [TextLine(text) for text in table]
        left_out = self.left_out_note(len(features))
        return self.row_formulas() + lines + self.area.wrapped(left_out)

    def row_formulas(self) -> list[TextLine]:
        """The first two phases, each worked out for the table's first row."""
        worked = self.worked
        lines = [TextLine(self.prediction_line(), "predict")]
        if worked.z and self.has_details("predict"):
            lines += self.detail(f"{self.formula('prediction')}: {first_equation(worked.prediction)}", "predict")

        error = f"ERROR    {self.formula('error')}"
        details = []
        if worked.z and self.has_details("error"):
            error += f"   {LOG_LOSS}"
            details += self.detail(f"row {worked.rows[0]}'s loss: {first_equation(worked.loss)}", "error")
        if worked.theta_squares and self.has_details("error"):
            details.append(TextLine(self.theta_squares_line(worked.theta_squares), "error"))
        if not details:
            return lines + self.cost_lines(f"{error}   ")
        return lines + self.area.wrapped(error, "error", INDENT) + details + self.cost_lines(INDENT)

    def cost_lines(self, start: str) -> list[TextLine]:
        """The cost's formula and its arithmetic, which goes below if the two do not fit on a line."""
        where = "on this batch " if self.run.batch_size else ""
        formula = f"{start}{where}{self.formula('cost')}:"
        arithmetic = str(self.worked.cost_equation)
        together = self.area.wrapped(f"{formula} {arithmetic}", "error", INDENT)
        if len(together) == 1:
            return together
        return self.area.wrapped(formula, "error", INDENT) + self.detail(arithmetic, "error")

    def detail(self, text: str, phase: str) -> list[TextLine]:
        return self.area.wrapped(INDENT + text, phase, INDENT)

    def theta_squares_line(self, squares: WorkedLine) -> str:
        but_bias = ", without the bias" if self.run.objective.free else ""
        terms = squares.left.split(" + ")
        return self.sum_line(f"{INDENT}Σ θ²{but_bias}:", terms, f"{squares.sign} {squares.right}")

    def prediction_line(self) -> str:
        """The first row's Xθ: its prediction, or for a logistic model its score."""
        worked = self.worked
        terms = []
        for parameter, x in zip(worked.parameters, worked.x):
            terms.append(f"{parameter.theta}×{bracketed(x[0])}")
        if self.run.bias:
            terms[0] = worked.parameters[0].theta

        formula = SCORE if worked.z else self.formula("prediction")
        column = worked.z or worked.prediction
        return self.sum_line(
            f"PREDICT  {formula}   row {worked.rows[0]}:", terms, f"{column.signs[0]} {column.cells[0]}"
        )

    def sum_line(self, start: str, terms: list[str], result: str) -> str:
        """A sum on one line, with as many of its terms as fit."""
        room_for_terms = self.area.width // 8
        most_terms = min(len(terms), room_for_terms)
        for count in range(most_terms, 0, -1):
            later_terms = [plus(term) for term in terms[1:count]]
            if count < len(terms):
                later_terms.append("+ …")
            line = " ".join([start, terms[0], *later_terms, result])
            line = self.area.spelled(line)
            if self.area.fits([line]):
                break
        return line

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
            columns.append(self.table_column(self.column_names[j], worked.x[j]))
        if worked.z:
            columns.append(self.table_column("z", worked.z.cells))
        columns.append(self.table_column("ŷ", worked.prediction.cells))
        columns.append(self.table_column("y", self.y_cells()))
        columns.append(self.summed_column("e", worked.error))
        if worked.z:
            columns.append(self.summed_column("loss", worked.loss))
        for j in features:
            title = f"e·{self.column_names[j]}"
            columns.append(self.summed_column(title, worked.products[j]))

        for gap in (3, 2, 1) if worked.z and len(features) == 1 else (3, 2):
            gaps = [1] + [gap] * len(columns)
            table = self.area.table(columns, gaps)
            if self.area.fits(table):
                break
        return table

    def y_cells(self) -> list[str]:
        if not has_named_classes(self.run):
            return self.worked.y
        classes = self.shortened(self.run.classes, CLASS_WIDTH)
        return [f"{classes[y == '1']} {y}" for y in self.worked.y]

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
        """The gradient, the rule's memory and the update: two side by side, unless their numbers are long."""
        shown = self.parameters_on_show(most)
        names = [self.names[j] for j in shown]
        blocks = self.equation_blocks(shown)
        lines = []
        while blocks:
            block = blocks.pop(0)
            columns = [names, *transposed(block.equations)]
            left = [block.title, *self.area.table(columns, NAMED_EQUATION_GAPS, left_aligned=1)]
            pair = self.side_by_side(left, block.phase, blocks[0]) if blocks else []
            if pair:
                blocks.pop(0)
            lines += pair or self.one_block(left, block.phase)
        return lines

    def equation_blocks(self, shown: range) -> list[EquationBlock]:
        rule = self.formulas.rule
        parameters = [self.worked.parameters[j] for j in shown]
        gradients = [parameter.gradient for parameter in parameters]
        blocks = [EquationBlock("gradient", f"GRADIENT  {self.formula('gradient')}", gradients)]
        if parameters[0].memory and self.has_details("update"):
            for place, memory in enumerate(rule.memory_formulas):
                equations = [parameter.memory[place] for parameter in parameters]
                word = "MEMORY" if memory.field else "CORRECTED"
                blocks.append(EquationBlock("update", f"{word}  {memory.formula}", equations))
            moves = [parameter.move for parameter in parameters if parameter.move]
            if moves:
                blocks.append(EquationBlock("update", f"MOVE  {rule.move_formula}", moves))
        updates = [parameter.update for parameter in parameters]
        return [*blocks, EquationBlock("update", self.update_title(), updates)]

    def side_by_side(self, left: list[str], phase: str, block: EquationBlock) -> list[TextLine]:
        """Lines with a block of the update beside them, or none if that is too wide."""
        area = self.area
        right = [block.title, *area.table(transposed(block.equations), EQUATION_GAPS)]
        texts = area.table([left, right], SIDE_BY_SIDE_GAPS, left_aligned=2)
        if not area.fits(texts):
            return []
        return [TextLine(text, phase, area.spelled(update)) for text, update in zip(texts, right)]

    def one_block(self, texts: list[str], phase: str) -> list[TextLine]:
        """A line that is too long even by itself goes on below."""
        lines = []
        for text in map(self.area.spelled, texts):
            fits = self.area.fits([text])
            lines += [TextLine(text, phase)] if fits else self.area.wrapped(text, phase, INDENT)
        return lines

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
        others = compare_steps(self.run, step, self.worked, other_step)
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
        texts.append(worked.scores)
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


def first_equation(column: WorkedColumn) -> WorkedLine:
    return WorkedLine(column.arithmetic[0], column.signs[0], column.cells[0])


def transposed(rows: Sequence[Sequence[str]]) -> list[Sequence[str]]:
    return list(zip(*rows))
