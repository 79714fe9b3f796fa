"""One step, worked by hand: every number as text, ready for any view to lay out.

The numbers are the log's. Each is checked against the ones it should follow from, because a
learner's own run may hold a gradient that is not its sum, or a move that is not −α·g.
"""

from decimal import Decimal, localcontext

import numpy as np
from msgspec import Struct

from gdlab.core.objective import Array
from gdlab.errors import InputError
from gdlab.replay.explanation.captions import step_advice
from gdlab.replay.explanation.digits import EXACT, WorkedLine, bracketed, number, plus, sign_between, update_texts
from gdlab.replay.explanation.expected import DataSizes, expected_cost, expected_move, rows_seen
from gdlab.replay.explanation.remarks import direction_remark, step_remark
from gdlab.replay.explanation.row_table import RowTable, ShownData, WorkedColumn, largest_errors
from gdlab.replay.explanation.scales import WORDINGS, scale_as_number, scaled_exactly
from gdlab.replay.explanation.slips import Slips, slips_in, wrong_among
from gdlab.text import counted
from gdlab.trace import QUANTITIES, Step, Trace
from gdlab.trace.trace import DERIVABLE


class WorkedParameter(Struct):
    """What one step does to one entry of theta."""

    theta: str
    gradient: WorkedLine  # 0.4 × -323.87 ≈ -129.55
    move: WorkedLine | None  # -0.1 × -129.55 ≈ 12.95; None if the run has no rule or no update
    update: WorkedLine  # 21.11 + 12.95 = 34.06
    direction: str  # "The slope is negative, so it rises."
    in_data_units: str  # where it lands, with the scaling undone


class WorkedStep(Struct):
    """All that a view can show of one step."""

    step: int
    rows: list[int]  # the rows on show, counted from 1
    other_rows: str  # "1,594 other rows", if any are only summed
    x: list[list[str]]  # a column for each parameter
    y: list[str]
    prediction: WorkedColumn
    error: WorkedColumn
    square: WorkedColumn
    products: list[WorkedColumn]  # e·x, for each parameter
    cost_equation: WorkedLine  # 705000.00 / 5 = 141000.00; in a run on batches, only this batch's cost
    cost: str  # on all the rows
    parameters: list[WorkedParameter]
    remark: str  # what a teacher would point out
    slips: dict[str, str]  # quantity -> how its recorded value breaks its formula
    derived: list[str]  # the quantities that the log does not hold


def step_at(trace: Trace, k: int) -> Step:
    """Step k. A run that took no step still has a start to look at."""
    if 0 <= k < len(trace):
        return trace[k]
    if k == 0:
        return start_as_step(trace)
    steps = counted(len(trace), "step")
    raise InputError(f"There is no step {k}: this trace has {steps}.", step_advice(trace))


def start_as_step(trace: Trace) -> Step:
    """The numbers at the start of a run that took no step, as a step 0 that goes nowhere."""
    objective = trace.run.objective
    theta = trace.theta
    with np.errstate(all="ignore"):
        prediction = objective.predict(trace.X, theta)
        error = prediction - trace.y
        gradient = objective.data_gradient(trace.X, error)
    return Step(
        index=0,
        theta=theta,
        prediction=prediction,
        error=error,
        gradient=gradient,
        cost=trace.cost,
        next_theta=theta,
        batch=None,
        derived=DERIVABLE,
    )


class Explainer:
    """Works out the steps of one trace, showing `most_rows` rows and a subtotal for the others."""

    def __init__(self, trace: Trace, most_rows: int = 7) -> None:
        self.trace = trace
        self.most_rows = most_rows
        self.objective = trace.run.objective
        self.rule = trace.run.rule if len(trace) else None
        self.sizes = DataSizes.of(trace)
        self.last_data: ShownData | None = None

    def explain(self, step: Step) -> WorkedStep:
        with np.errstate(all="ignore"), localcontext(EXACT):
            return self.work_out(step)

    def work_out(self, step: Step) -> WorkedStep:
        run = self.trace.run
        X, y = rows_seen(self.trace, step)
        slips: Slips = {}
        if len(self.trace):
            slips = slips_in(step, X, y, run, self.sizes)

        shown = largest_errors(step.error, self.most_rows)
        hidden_count = len(y) - len(shown)
        data = self.shown_data(step, shown)
        theta = [number(value) for value in step.theta.tolist()]
        table = RowTable(step, shown, data, slips)
        prediction = table.prediction_column(theta)
        error, square, *products = table.summed_columns(run, X, y, prediction)

        return WorkedStep(
            step=step.index,
            rows=[row + 1 for row in data.rows],
            other_rows=counted(hidden_count, "other row") if hidden_count else "",
            x=data.x,
            y=data.y,
            prediction=prediction,
            error=error,
            square=square,
            products=products,
            cost_equation=self.cost_equation(step, y, square.total, slips),
            cost=number(step.cost),
            parameters=self.parameters(step, theta, products, slips),
            remark=step_remark(self.trace, step, bool(slips)),
            slips={quantity: slip.message for quantity, slip in slips.items()},
            derived=[quantity for quantity in QUANTITIES if quantity in step.derived],
        )

    def shown_data(self, step: Step, shown: Array) -> ShownData:
        """The data's own columns. They are written again only when other rows come on show."""
        rows = shown if step.batch is None else step.batch[shown]
        if self.last_data is None or self.last_data.rows != rows.tolist():
            self.last_data = ShownData(self.trace, rows.tolist())
        return self.last_data

    def cost_equation(self, step: Step, y: Array, total: str, slips: Slips) -> WorkedLine:
        """From the sum of the squares to the cost of the rows that the step saw."""
        value = step.cost
        if step.batch is not None:
            value = expected_cost(self.objective, step.error, y)
        cost = number(value)
        scale = self.objective.cost_scale
        n = len(y)
        wording = WORDINGS[scale]
        arithmetic = wording.applied.format(sum=total, n=n)
        by_hand = scaled_exactly(total, scale, n)
        sign = sign_between(by_hand, cost, "cost" in slips)
        return WorkedLine(arithmetic, sign, cost)

    def parameters(
        self, step: Step, theta: list[str], products: list[WorkedColumn], slips: Slips
    ) -> list[WorkedParameter]:
        """The gradient and the update of each entry of theta."""
        places = np.arange(len(theta))
        gradient_is_wrong = wrong_among(places, slips.get("gradient"))
        move_is_wrong = wrong_among(places, slips.get("next_theta"))
        gradients = self.gradient_equations(step, products, gradient_is_wrong)
        moves = self.moves(step, move_is_wrong)
        slopes = step.gradient.tolist()
        befores = step.theta.tolist()
        afters = step.next_theta.tolist()
        in_data_units = self.trace.in_data_units(step.next_theta).tolist()
        on_batch = step.batch is not None

        parameters = []
        for j, gradient in enumerate(gradients):
            before = befores[j]
            after = afters[j]
            start, move, end = update_texts(before, moves[j], after)
            parameter = WorkedParameter(
                theta=theta[j],
                gradient=gradient,
                move=self.move_equation(gradient.right, move, move_is_wrong[j]),
                update=update_equation(start, move, end),
                direction=direction_remark(slopes[j], before, after, on_batch),
                in_data_units=number(in_data_units[j]),
            )
            parameters.append(parameter)
        return parameters

    def gradient_equations(self, step: Step, products: list[WorkedColumn], is_wrong: list[bool]) -> list[WorkedLine]:
        """From each sum of e·x to its entry of the gradient."""
        scale = self.objective.gradient_scale
        n = len(step.error)
        scale_text = scale_as_number(scale, n)
        equations = []
        for j, slope in enumerate(step.gradient.tolist()):
            total = products[j].total
            result = number(slope)
            by_hand = scaled_exactly(total, scale, n)
            sign = sign_between(by_hand, result, is_wrong[j])
            equations.append(WorkedLine(f"{scale_text} × {total}", sign, result))
        return equations

    def moves(self, step: Step, is_wrong: list[bool]) -> list[float]:
        """How far each parameter moves.

        Subtracting the two thetas loses a tiny move's digits, so take the rule's move wherever it was followed.
        """
        moves = step.next_theta - step.theta
        if self.rule is not None:
            by_rule = expected_move(self.rule, step.theta, step.gradient)
            moves = np.where(is_wrong, moves, by_rule)
        return list(moves.tolist())

    def move_equation(self, gradient: str, move: str, is_wrong: bool) -> WorkedLine | None:
        if self.rule is None:
            return None
        minus_alpha = f"{-self.rule.alpha:g}"
        by_hand = Decimal(minus_alpha) * Decimal(gradient)
        sign = sign_between(by_hand, move, is_wrong)
        return WorkedLine(f"{minus_alpha} × {bracketed(gradient)}", sign, move)


def update_equation(start: str, move: str, end: str) -> WorkedLine:
    by_hand = Decimal(start) + Decimal(move)
    sign = sign_between(by_hand, end)
    return WorkedLine(f"{start} {plus(move)}", sign, end)
