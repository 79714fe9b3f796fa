"""One step, worked by hand: every number as text, ready for any view to lay out.

The numbers are the log's. Each is checked against the ones it should follow from, because a
learner's own run may hold a gradient that is not its sum, or a move that is not −α·g.
"""

from decimal import Decimal, localcontext
from operator import mul

import numpy as np
from msgspec import Struct

from gdlab import model
from gdlab.core.objective import Array
from gdlab.errors import InputError
from gdlab.replay.digits import EXACT, Equation, column, data_column, factor, moved, number, plus, sign
from gdlab.replay.lesson import step_advice
from gdlab.replay.reading import direction, reading
from gdlab.replay.slips import Slip, slips_in
from gdlab.text import counted
from gdlab.trace import QUANTITIES, Step, Trace


class Column(Struct, omit_defaults=True):
    """A column of the worked table."""

    cells: list[str]
    signs: str  # for each cell, the sign between it and the arithmetic that gives it
    rest: str = ""  # the subtotal of the rows that are not shown
    total: str = ""
    total_sign: str = ""


class Parameter(Struct):
    """What one step does to one entry of theta."""

    theta: str
    gradient: Equation  # 0.4 × -323.87 ≈ -129.55
    move: Equation | None  # -0.1 × -129.55 ≈ 12.95; None if the run has no α or no update
    update: Equation  # 21.11 + 12.95 = 34.06
    direction: str  # "Negative, so it rises."
    in_data_units: str  # where it lands, with the scaling undone


class Explanation(Struct):
    step: int
    rows: list[int]  # the rows on show, counted from 1
    other_rows: str  # "1,594 other rows", if any are only summed
    x: list[list[str]]  # a column for each parameter
    y: list[str]
    prediction: Column
    error: Column
    square: Column
    products: list[Column]  # e·x, for each parameter
    mean_square: Equation  # the cost; in a run on batches, only this batch's
    cost: str
    parameters: list[Parameter]
    reading: str  # what a teacher would point out
    slips: dict[str, str]  # quantity -> how its recorded value breaks its formula
    derived: list[str]


def step_at(trace: Trace, k: int) -> Step:
    """Step k. A run that took no step still has a start to look at, as a step 0 that goes nowhere."""
    if 0 <= k < len(trace):
        return trace[k]
    if k != 0:
        raise InputError(f"There is no step {k}: this trace has {counted(len(trace), 'step')}.", step_advice(trace))
    X, y, theta = trace.X, trace.y, trace.theta
    with np.errstate(all="ignore"):
        prediction, gradient = model.predict(X, theta), model.gradient(X, y, theta, trace.run.convention)
        derived = frozenset(QUANTITIES) - {"theta", "next_theta"}
        return Step(0, theta, prediction, prediction - y, gradient, trace.mse, theta, None, derived)


def biggest(error: Array, most: int) -> Array:
    """The places of the largest errors, in order. If all the rows fit, or all but one, all of them."""
    if len(error) <= most + 1:
        return np.arange(len(error))
    return np.sort(np.argpartition(np.abs(error), -most)[-most:])


class Explainer:
    """Explains the steps of one trace, showing `most_rows` rows and a subtotal for the others."""

    def __init__(self, trace: Trace, most_rows: int = 7) -> None:
        self.trace, self.run, self.most_rows = trace, trace.run, most_rows
        self.reach = np.maximum(trace.X.max(axis=0), -trace.X.min(axis=0))
        self.rows: list[int] = []

    def __call__(self, step: Step) -> Explanation:
        with np.errstate(all="ignore"), localcontext(EXACT):
            return self.explain(step)

    def explain(self, step: Step) -> Explanation:
        X, y = self.trace.X, self.trace.y
        if step.batch is not None:
            X, y = X[step.batch], y[step.batch]
        shown = biggest(step.error, self.most_rows)
        self.write_data((shown if step.batch is None else step.batch[shown]).tolist())
        slips = slips_in(step, X, y, self.run, self.reach) if len(self.trace) else {}

        theta = [number(value) for value in step.theta.tolist()]
        prediction = self.predictions(step, theta, shown, slips.get("prediction"))
        error, square, *products = self.sums(step, X, shown, prediction, slips)
        mean = number(step.cost if step.batch is None else float(step.error @ step.error) / len(y))
        mean_sign = sign(Decimal(square.total) / len(y), mean, "cost" in slips)
        return Explanation(
            step=step.index,
            rows=[row + 1 for row in self.rows],
            other_rows=counted(len(y) - len(shown), "other row") if len(y) > len(shown) else "",
            x=self.x,
            y=self.y,
            prediction=prediction,
            error=error,
            square=square,
            products=products,
            mean_square=Equation(f"{square.total} / {len(y)}", mean_sign, mean),
            cost=number(step.cost),
            parameters=self.parameters(step, theta, products, slips),
            reading=reading(self.trace, step, bool(slips)),
            slips={quantity: slip.message for quantity, slip in slips.items()},
            derived=[quantity for quantity in QUANTITIES if quantity in step.derived],
        )

    def write_data(self, rows: list[int]) -> None:
        """The data's own columns, written again only when other rows come on show."""
        if rows != self.rows:
            self.rows = rows
            self.x = [data_column(values) for values in self.trace.X[rows].T.tolist()]
            self.y = data_column(self.trace.y[rows].tolist())
            self.exact_x = [list(map(Decimal, texts)) for texts in self.x]

    def predictions(self, step: Step, theta: list[str], shown: Array, slip: Slip | None) -> Column:
        exact_theta = list(map(Decimal, theta))
        sums = [sum(map(mul, exact_theta, row), Decimal()) for row in zip(*self.exact_x)]
        cells = column(step.prediction[shown].tolist())
        return Column(cells, "".join(map(sign, sums, cells, wrong_among(shown, slip))))

    def sums(self, step: Step, X: Array, shown: Array, prediction: Column, slips: dict[str, Slip]) -> list[Column]:
        """The columns that are added up: e, e², and e·x for each parameter."""
        error, others = step.error[shown], step.error.copy()
        others[shown] = 0
        values = np.vstack([error, error * error, X[shown].T * error])
        rests = np.concatenate([[others.sum(), others @ others], others @ X])
        totals = self.totals(step, values.sum(axis=1) + rests, slips)
        texts = [column(cells) for cells in values.tolist()]

        e = list(map(Decimal, texts[0]))
        differences = [Decimal(guess) - Decimal(y) for guess, y in zip(prediction.cells, self.y)]
        signs = ["".join(map(sign, differences, texts[0], wrong_among(shown, slips.get("error"))))]
        signs += ["".join(map(sign, map(mul, e, x), cells)) for x, cells in zip([e, *self.exact_x], texts[1:])]
        subtotals = map(number, rests.tolist()) if len(shown) < len(X) else [""] * len(texts)
        return list(map(added_up, texts, signs, subtotals, map(number, totals)))

    def totals(self, step: Step, sums: Array, slips: dict[str, Slip]) -> list[float]:
        """Terms that cancel leave rounding, which depends on their order. So quote the run's own sums."""
        n = len(step.error)
        if "gradient" not in slips:
            own = step.gradient / model.gradient_scale(self.run.convention, n)
            sums[2:] = np.where(np.isfinite(own), own, sums[2:])
        if "cost" not in slips and step.batch is None and np.isfinite(step.cost):
            sums[1] = step.cost * n
        if self.run.bias:
            sums[0] = sums[2]  # e·1 is e
        return sums.tolist()

    def parameters(
        self, step: Step, theta: list[str], products: list[Column], slips: dict[str, Slip]
    ) -> list[Parameter]:
        everyone = np.arange(len(theta))
        wrong_gradient, wrong_move = (wrong_among(everyone, slips.get(q)) for q in ("gradient", "next_theta"))
        scale, exact_scale = scale_text(self.run.convention, len(step.error))
        rate = None if self.run.alpha is None or not len(self.trace) else f"{-self.run.alpha:g}"
        unscaled = self.trace.in_data_units(step.next_theta).tolist()
        numbers = zip(step.theta.tolist(), step.gradient.tolist(), step.next_theta.tolist())
        found = []
        for j, (before, slope, after) in enumerate(numbers):
            total, g = products[j].total, number(slope)
            # after − before loses a tiny move's digits to rounding, so use −α·g wherever that is the move.
            change = after - before if rate is None or wrong_move[j] else -(self.run.alpha or 0) * slope
            start, move, end = moved(before, change, after)
            gradient_sign = sign(exact_scale * Decimal(total), g, wrong_gradient[j])
            move_sign = rate and sign(Decimal(rate) * Decimal(g), move, wrong_move[j])
            found.append(
                Parameter(
                    theta=theta[j],
                    gradient=Equation(f"{scale} × {total}", gradient_sign, g),
                    move=Equation(f"{rate} × {factor(g)}", move_sign, move) if move_sign else None,
                    update=Equation(f"{start} {plus(move)}", sign(Decimal(start) + Decimal(move), end), end),
                    direction=direction(slope, before, after, on_batch=step.batch is not None),
                    in_data_units=number(unscaled[j]),
                )
            )
        return found


def wrong_among(places: Array, slip: Slip | None) -> list[bool]:
    return slip.wrong[places].tolist() if slip else [False] * len(places)


def added_up(cells: list[str], signs: str, rest: str, total: str) -> Column:
    return Column(cells, signs, rest, total, sign(sum(map(Decimal, cells), Decimal(rest or 0)), total))


def scale_text(convention: model.Convention, n: int) -> tuple[str, Decimal]:
    """What multiplies the sum: a decimal where a short one is exact, and otherwise the fraction.

    >>> scale_text("2/n", 5)[0], scale_text("2/n", 3)[0]
    ('0.4', '2/3')
    """
    above, _, per_row = convention.partition("/")
    exact = Decimal(above) / (n if per_row else 1)
    return (str(exact) if len(str(exact)) <= 6 else f"{above}/{n}"), exact
