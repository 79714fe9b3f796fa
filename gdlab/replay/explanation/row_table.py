"""The table of a worked step: for each row on show ŷ, e, e² and e·x, and the sums of those columns."""

from collections.abc import Iterable
from decimal import Decimal
from operator import mul, sub

import numpy as np
from msgspec import Struct

from gdlab.core.objective import Array
from gdlab.core.scales import factor
from gdlab.replay.explanation.digits import column, data_column, number, sign_between
from gdlab.replay.explanation.expected import expected_losses
from gdlab.replay.explanation.slips import Slips, wrong_among
from gdlab.trace import Run, Step, Trace


class WorkedColumn(Struct, omit_defaults=True):
    """A column of the table."""

    cells: list[str]
    signs: str  # for each cell, the sign between it and the arithmetic that gives it
    rest: str = ""  # the subtotal of the rows that are not shown
    total: str = ""
    total_sign: str = ""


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
    """The columns of one step. `shown` are the places, among the rows that it saw, of those on show."""

    def __init__(self, step: Step, shown: Array, data: ShownData, slips: Slips) -> None:
        self.step = step
        self.shown = shown
        self.data = data
        self.slips = slips

    def prediction_column(self, theta: list[str]) -> WorkedColumn:
        exact_theta = exact(theta)
        by_hand = []
        for x in zip(*self.data.exact_x):
            terms = map(mul, exact_theta, x)
            by_hand.append(sum(terms, Decimal()))
        values = self.step.prediction[self.shown]
        cells = column(values.tolist())
        slip = self.slips.get("prediction")
        is_wrong = wrong_among(self.shown, slip)
        return WorkedColumn(cells, signs_for(by_hand, cells, is_wrong))

    def summed_columns(self, run: Run, X: Array, y: Array, prediction: WorkedColumn) -> list[WorkedColumn]:
        """The columns that are added up: e, then e², then e·x for each parameter."""
        values, rests = self.terms(run, X, y)
        sums = values.sum(axis=1) + rests
        totals = self.totals(run, sums)
        texts = [column(cells) for cells in values.tolist()]
        signs = self.signs(texts, prediction)
        has_rest = len(self.shown) < len(X)

        columns = []
        for place, cells in enumerate(texts):
            rest = number(float(rests[place])) if has_rest else ""
            total = number(totals[place])
            summed = added_up(cells, signs[place], rest, total)
            columns.append(summed)
        return columns

    def terms(self, run: Run, X: Array, y: Array) -> tuple[Array, Array]:
        """For each summed column, its values in the rows on show, and the subtotal of the other rows."""
        shown = self.shown
        error = self.step.error.copy()
        losses = expected_losses(run.objective, error, y)
        products = X[shown].T * error[shown]
        values = np.vstack([error[shown], losses[shown], products])

        error[shown] = 0
        losses[shown] = 0
        first_rests = [error.sum(), losses.sum()]
        rests = np.concatenate([first_rests, error @ X])
        return values, rests

    def totals(self, run: Run, sums: Array) -> list[float]:
        """The total of each summed column.

        Terms that cancel leave rounding, which depends on their order. So quote the run's own sums where they hold.
        """
        step = self.step
        objective = run.objective
        n = len(step.error)
        error_sum, loss_sum = sums[:2]
        product_sums = sums[2:]
        if "gradient" not in self.slips:
            own_sums = step.gradient / factor(objective.gradient_scale, n)
            is_finite = np.isfinite(own_sums)
            product_sums = np.where(is_finite, own_sums, product_sums)
        cost_is_of_these_rows = "cost" not in self.slips and step.batch is None
        if cost_is_of_these_rows and np.isfinite(step.cost):
            loss_sum = step.cost / factor(objective.cost_scale, n)
        if run.bias:
            error_sum = product_sums[0]  # e·1 is e
        return [float(error_sum), float(loss_sum), *product_sums.tolist()]

    def signs(self, texts: list[list[str]], prediction: WorkedColumn) -> list[str]:
        """The signs of each summed column."""
        error_cells, *product_cells = texts
        predictions = exact(prediction.cells)
        differences = map(sub, predictions, self.data.exact_y)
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
