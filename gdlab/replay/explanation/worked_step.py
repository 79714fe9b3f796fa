"""One step, worked by hand: every number as text, ready for any view to lay out.

The numbers are the log's. Each is checked against the ones it should follow from, because a
learner's own run may hold a gradient that is not its sum, or a move that is not its rule's.
"""

from decimal import Decimal, localcontext

import numpy as np
from msgspec import Struct

from gdlab.core.objective import Array
from gdlab.errors import InputError
from gdlab.replay.explanation.captions import step_advice
from gdlab.replay.explanation.digits import EXACT, Arithmetic, WorkedLine, number, update_texts
from gdlab.replay.explanation.expected import DataSizes, expected_cost, expected_losses, rows_seen
from gdlab.replay.explanation.formulas import Formulas
from gdlab.replay.explanation.own_ways import in_own_signs, sum_sign
from gdlab.replay.explanation.remarks import direction_remarks, step_remark
from gdlab.replay.explanation.row_table import RowTable, ShownData, WorkedColumn, largest_errors
from gdlab.replay.explanation.scales import WORDINGS, scale_as_number, scaled_exactly
from gdlab.replay.explanation.scores import scores_remark
from gdlab.replay.explanation.slips import Slips, slips_in, wrong_among
from gdlab.text import counted
from gdlab.trace import QUANTITIES, Step, Trace
from gdlab.trace.trace import DERIVABLE


class WorkedParameter(Struct, omit_defaults=True):
    """What one step does to one entry of theta."""

    theta: str
    gradient: WorkedLine  # 0.4 × -323.87 ≈ -129.55
    move: WorkedLine | None  # -0.1 × -129.55 ≈ 12.95; None if the run has no rule or no update
    update: WorkedLine  # 21.11 + 12.95 = 34.06
    direction: str  # "The slope is negative, so it rises."
    in_data_units: str  # where it lands, with the scaling undone
    memory: list[WorkedLine] = []  # between the gradient and the move: a line for each of the rule's memory formulas


class WorkedStep(Struct, omit_defaults=True):
    """All that a view can show of one step."""

    step: int
    rows: list[int]  # the rows on show, counted from 1
    other_rows: str  # "1,594 other rows", if any are only summed
    x: list[list[str]]  # a column for each parameter
    y: list[str]
    prediction: WorkedColumn
    error: WorkedColumn
    loss: WorkedColumn  # e², or the log loss
    products: list[WorkedColumn]  # e·x, for each parameter
    cost_equation: WorkedLine  # 705000.00 / 5 = 141000.00; in a run on batches, only this batch's cost
    cost: str  # on all the rows
    parameters: list[WorkedParameter]
    remark: str  # what a teacher would point out
    slips: dict[str, str]  # quantity -> how its recorded value breaks its formula
    derived: list[str]  # the quantities that the log does not hold
    z: WorkedColumn | None = None  # the scores of a logistic model
    theta_squares: WorkedLine | None = None  # the sum that the penalty multiplies
    scores: str = ""  # "At this θ: log loss 0.2035, accuracy 89.0%."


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
        gradient = objective.gradient(trace.X, error, theta)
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
        run=trace.run,
    )


class Explainer:
    """Works out the steps of one trace, showing `most_rows` rows and a subtotal for the others."""

    def __init__(self, trace: Trace, most_rows: int = 7) -> None:
        self.trace = trace
        self.most_rows = most_rows
        self.objective = trace.run.objective
        self.formulas = Formulas(trace)
        self.has_rule = trace.run.rule is not None and len(trace) > 0
        self.sizes = DataSizes.of(trace)
        self.last_data: ShownData | None = None

    def explain(self, step: Step) -> WorkedStep:
        with np.errstate(all="ignore"), localcontext(EXACT):
            return self.work_out(step)

    def work_out(self, step: Step) -> WorkedStep:
        run = self.trace.run
        X, y = rows_seen(self.trace, step)
        losses = expected_losses(self.objective, step, X, y)
        slips: Slips = {}
        if len(self.trace):
            slips = slips_in(step, X, y, losses, self.formulas, self.sizes)

        shown = largest_errors(step.error, self.most_rows)
        hidden_count = len(y) - len(shown)
        data = self.shown_data(step, shown)
        theta = [number(value) for value in step.theta.tolist()]
        own_step = in_own_signs(step, run)
        table = RowTable(run, own_step, shown, data, slips)
        z, prediction = table.prediction_columns(X, theta)
        error, loss, *products = table.summed_columns(X, losses, z, prediction)
        theta_squares = self.theta_squares(step, theta)

        return WorkedStep(
            step=step.index,
            rows=[row + 1 for row in data.rows],
            other_rows=counted(hidden_count, "other row") if hidden_count else "",
            x=data.x,
            y=data.y,
            prediction=prediction,
            error=error,
            loss=loss,
            products=products,
            cost_equation=self.cost_equation(step, losses, loss.total, theta_squares, slips),
            cost=number(step.cost),
            parameters=self.parameters(own_step, theta, products, slips),
            remark=step_remark(self.trace, step, bool(slips)),
            slips={quantity: slip.message for quantity, slip in slips.items()},
            derived=[quantity for quantity in QUANTITIES if quantity in step.derived],
            z=z,
            theta_squares=theta_squares,
            scores=scores_remark(self.trace, step.theta),
        )

    def shown_data(self, step: Step, shown: Array) -> ShownData:
        """The data's own columns. They are written again only when other rows come on show."""
        rows = shown if step.batch is None else step.batch[shown]
        if self.last_data is None or self.last_data.rows != rows.tolist():
            self.last_data = ShownData(self.trace, rows.tolist())
        return self.last_data

    def theta_squares(self, step: Step, theta: list[str]) -> WorkedLine | None:
        """Σ θ², over the parameters that have a penalty."""
        if not self.objective.l2:
            return None
        free = self.objective.free
        squares = " + ".join(f"({text})²" for text in theta[free:]) or "0"
        by_hand = sum((Decimal(text) ** 2 for text in theta[free:]), Decimal())
        total = float(step.theta[free:] @ step.theta[free:])
        return Arithmetic(squares, by_hand).giving(number(total))

    def cost_equation(
        self, step: Step, losses: Array, total: str, theta_squares: WorkedLine | None, slips: Slips
    ) -> WorkedLine:
        """From the sum of the losses to the cost of the rows that the step saw."""
        value = step.cost
        if step.batch is not None:
            value = expected_cost(self.objective, losses, step.theta)
        scale = self.objective.cost_scale
        n = len(losses)
        cost = Arithmetic(WORDINGS[scale].applied.format(sum=total, n=n), scaled_exactly(total, scale, n))
        penalty = self.formulas.penalty
        if penalty and theta_squares:
            cost = cost.plus(penalty.in_cost.applied(penalty.strength, theta_squares.right, n))
        return cost.giving(number(value), "cost" in slips)

    def parameters(
        self, step: Step, theta: list[str], products: list[WorkedColumn], slips: Slips
    ) -> list[WorkedParameter]:
        """The gradient and the update of each entry of theta. The step is in the run's own signs."""
        rule = self.formulas.rule
        places = np.arange(len(theta))
        checked = ("gradient", *self.trace.run.remembers, "next_theta")
        wrong = {name: wrong_among(places, slips.get(name)) for name in checked}
        gradients = self.gradient_equations(step, theta, products, wrong["gradient"])
        memories: list[list[WorkedLine]] = [[] for _ in theta]
        if step.next_memory:
            memories = rule.memory_lines(step, [gradient.right for gradient in gradients], wrong)
        moves = self.moves(step, wrong["next_theta"])
        directions = direction_remarks(rule, step)
        befores = step.theta.tolist()
        afters = step.next_theta.tolist()
        in_data_units = self.trace.in_data_units(step.next_theta).tolist()

        parameters = []
        for j, gradient in enumerate(gradients):
            start, move, end = update_texts(befores[j], moves[j], afters[j])
            move_equation = None
            if self.has_rule:
                move_equation = rule.move_arithmetic(gradient.right, memories[j]).giving(move, wrong["next_theta"][j])
            update = Arithmetic(start, Decimal(start)).plus(Arithmetic(move, Decimal(move)))
            parameter = WorkedParameter(
                theta=theta[j],
                gradient=gradient,
                move=move_equation,
                update=update.giving(end),
                direction=directions[j],
                in_data_units=number(in_data_units[j]),
                memory=memories[j],
            )
            parameters.append(parameter)
        return parameters

    def gradient_equations(
        self, step: Step, theta: list[str], products: list[WorkedColumn], is_wrong: list[bool]
    ) -> list[WorkedLine]:
        """From each sum of e·x, and the penalty's pull, to its entry of the gradient."""
        run = self.trace.run
        penalty = self.formulas.penalty
        scale = self.objective.gradient_scale
        n = len(step.error)
        scale_text = scale_as_number(scale, n)
        equations = []
        for j, slope in enumerate(step.gradient.tolist()):
            total = products[j].total
            gradient = Arithmetic(f"{scale_text} × {total}", scaled_exactly(total, scale, n))
            if sum_sign(run) == -1:
                gradient = gradient.negated()
            if penalty and j >= self.objective.free:
                pull = penalty.in_gradient.applied(penalty.strength, theta[j], n)
                gradient = gradient.plus(pull if run.gradient_sign == 1 else pull.negated())
            equations.append(gradient.giving(number(slope), is_wrong[j]))
        return equations

    def moves(self, step: Step, is_wrong: list[bool]) -> list[float]:
        """How far each parameter moves.

        Subtracting the two thetas loses a tiny move's digits, so take the rule's move wherever it was followed.
        """
        moves = step.next_theta - step.theta
        if self.has_rule:
            moves = np.where(is_wrong, moves, self.formulas.rule.moves(step))
        return list(moves.tolist())
