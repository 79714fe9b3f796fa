"""The table of a worked step: for each row on show ŷ, e, its loss and e·x, and the sums of those columns."""

from collections.abc import Iterable
from decimal import Decimal
from operator import mul, sub

import numpy as np
from msgspec import Struct

from gdlab.core.objective import Array
from gdlab.core.scales import factor
from gdlab.replay.explanation.digits import column, data_column, number, sign_between
from gdlab.replay.explanation.logistic_rows import inexact_sign, loss_arithmetic, sigmoid_arithmetic, sigmoid_sign
from gdlab.replay.explanation.own_ways import sum_sign
from gdlab.replay.explanation.slips import Slips, wrong_among
from gdlab.trace import Run, Step, Trace


class WorkedColumn(Struct, omit_defaults=True):
    """A column of the table."""

    cells: list[str]
    signs: str  # for each cell, the sign between it and the arithmetic that gives it
    rest: str = ""  # the subtotal of the rows that are not shown
    total: str = ""
    total_sign: str = ""
    arithmetic: list[str] = []  # for each cell, where that is more than a sum or a product of other cells


class ShownData:
    """The data of the rows on show, as text, and as the exact numbers that the text says."""

    def __init__(self, trace: Trace, rows: list[int]) -> None:
        self.rows = rows
        x_columns = trace.X[rows].T.tolist()
        self.x = [data_column(values) for values in x_columns]
        y_values = trace.y[rows].tolist()
        self.y = data_column(y_values)
        self.exact_x = [exact(texts) for texts in self.x]
        self.exact_y = exact(self.y)


def exact(texts: list[str]) -> list[Decimal]:
    return list(map(Decimal, texts))


def signs_for(by_hand: Iterable[Decimal], cells: list[str], is_wrong: list[bool] | None = None) -> str:
    """The sign before each cell, given what the digits on show make of its arithmetic."""
    if is_wrong is None:
        is_wrong = [False] * len(cells)
    signs = map(sign_between, by_hand, cells, is_wrong)
    return "".join(signs)


def largest_errors(error: Array, most: int) -> Array:
    """The places of the largest errors, in order. If all the rows fit, or all but one, all of them."""
    if len(error) <= most + 1:
        return np.arange(len(error))
    largest_last = np.argpartition(np.abs(error), -most)
    return np.sort(largest_last[-most:])


class RowTable:
    """The columns of one step, which is given in the run's own signs.

    `shown` are the places, among the rows that it saw, of those on show.
    """

    def __init__(self, run: Run, step: Step, shown: Array, data: ShownData, slips: Slips) -> None:
        self.run = run
        self.step = step
        self.shown = shown
        self.data = data
        self.slips = slips

    def prediction_columns(self, X: Array, theta: list[str]) -> tuple[WorkedColumn | None, WorkedColumn]:
        """The score z, if the model has one, and ŷ."""
        exact_theta = exact(theta)
        by_hand = []
        for x in zip(*self.data.exact_x):
            terms = map(mul, exact_theta, x)
            by_hand.append(sum(terms, Decimal()))
        cells = column(self.step.prediction[self.shown].tolist())
        is_wrong = wrong_among(self.shown, self.slips.get("prediction"))
        if self.run.model == "linear":
            return None, WorkedColumn(cells, signs_for(by_hand, cells, is_wrong))

        scores = column((X[self.shown] @ self.step.theta).tolist())
        signs = "".join(map(sigmoid_sign, scores, cells, is_wrong))
        prediction = WorkedColumn(cells, signs, arithmetic=list(map(sigmoid_arithmetic, scores)))
        return WorkedColumn(scores, signs_for(by_hand, scores)), prediction

    def summed_columns(
        self, X: Array, losses: Array, score: WorkedColumn | None, prediction: WorkedColumn
    ) -> list[WorkedColumn]:
        """The columns that are added up: e, then the loss, then e·x for each parameter."""
        values, rests = self.terms(X, losses)
        sums = values.sum(axis=1) + rests
        totals = self.totals(sums)
        texts = [column(cells) for cells in values.tolist()]
        signs = self.signs(texts, prediction)
        has_rest = len(self.shown) < len(X)

        columns = []
        for place, cells in enumerate(texts):
            rest = number(float(rests[place])) if has_rest else ""
            total = number(totals[place])
            summed = added_up(cells, signs[place], rest, total)
            columns.append(summed)
        if score is not None:
            self.work_out_log_loss(columns[1], score, prediction)
        return columns

    def work_out_log_loss(self, loss: WorkedColumn, score: WorkedColumn, prediction: WorkedColumn) -> None:
        is_wrong = [sign == "≠" for sign in prediction.signs]
        loss.arithmetic = list(map(loss_arithmetic, score.cells, prediction.cells, self.data.y, is_wrong))
        loss.signs = "".join(map(inexact_sign, score.cells, loss.cells))

    def terms(self, X: Array, losses: Array) -> tuple[Array, Array]:
        """For each summed column, its values in the rows on show, and the subtotal of the other rows."""
        shown = self.shown
        error = self.step.error.copy()
        losses = losses.copy()
        products = X[shown].T * error[shown]
        values = np.vstack([error[shown], losses[shown], products])

        error[shown] = 0
        losses[shown] = 0
        first_rests = [error.sum(), losses.sum()]
        rests = np.concatenate([first_rests, error @ X])
        return values, rests

    def totals(self, sums: Array) -> list[float]:
        """The total of each summed column.

        Terms that cancel leave rounding, which depends on their order. So quote the run's own sums where they hold.
        A cost or a slope with a penalty in it is no such sum.
        """
        step = self.step
        objective = self.run.objective
        n = len(step.error)
        error_sum, loss_sum = sums[:2]
        product_sums = sums[2:]
        if "gradient" not in self.slips:
            own_sums = step.gradient / (sum_sign(self.run) * factor(objective.gradient_scale, n))
            holds = np.isfinite(own_sums)
            if objective.l2:
                holds[objective.free :] = False
            product_sums = np.where(holds, own_sums, product_sums)
        cost_is_of_these_rows = "cost" not in self.slips and step.batch is None
        if cost_is_of_these_rows and np.isfinite(step.cost) and not objective.l2:
            loss_sum = step.cost / factor(objective.cost_scale, n)
        if self.run.bias:
            error_sum = product_sums[0]  # e·1 is e
        return [float(error_sum), float(loss_sum), *product_sums.tolist()]

    def signs(self, texts: list[list[str]], prediction: WorkedColumn) -> list[str]:
        """The signs of each summed column, where the loss is e²."""
        error_cells, *product_cells = texts
        terms = [exact(prediction.cells), self.data.exact_y]
        if self.run.error_sign == -1:
            terms.reverse()
        differences = map(sub, *terms)
        slip = self.slips.get("error")
        is_wrong = wrong_among(self.shown, slip)
        signs = [signs_for(differences, error_cells, is_wrong)]

        errors = exact(error_cells)
        multipliers = [errors, *self.data.exact_x]  # e² is e times e
        for multiplier, cells in zip(multipliers, product_cells):
            products = map(mul, errors, multiplier)
            signs.append(signs_for(products, cells))
        return signs


def added_up(cells: list[str], signs: str, rest: str, total: str) -> WorkedColumn:
    exact_rest = Decimal(rest or 0)
    by_hand = sum(map(Decimal, cells), exact_rest)
    total_sign = sign_between(by_hand, total)
    return WorkedColumn(cells, signs, rest, total, total_sign)
