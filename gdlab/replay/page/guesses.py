"""The right answers for Guess first, where the number on show is not the only one.

Someone who works from the digits on show may land elsewhere than the run, which used every digit. A value that
is zero but for rounding is rightly called 0. And where a recorded number breaks its formula, the formula is right.
"""

import math
from decimal import Decimal, localcontext

import numpy as np
from msgspec import Struct

from gdlab.core.landscape import ROUNDING
from gdlab.core.objective import Array, sigmoid
from gdlab.core.scales import factor
from gdlab.replay.explanation.digits import EXACT, WorkedLine, number
from gdlab.replay.explanation.expected import DataSizes
from gdlab.replay.explanation.formulas import Formulas
from gdlab.replay.explanation.own_ways import sum_sign
from gdlab.replay.explanation.worked_step import WorkedStep

SAME = 0.005  # two answers this close need not be listed apart: the page allows more
CLEAR_MOVE = 50  # units of theta's last digit on show. A smaller move cannot be judged from the next theta.

AnswersByPlace = dict[int, list[str]]


class GuessAnswers(Struct, omit_defaults=True):
    """For each phase, the right answers by place in the table. A place that is missing has only the one on show."""

    predict: AnswersByPlace = {}
    error: AnswersByPlace = {}
    gradient: AnswersByPlace = {}
    update: AnswersByPlace = {}  # moves, not thetas
    ask_for_move: list[int] = []  # the parameters whose question is the move, and not the next theta


class AnswerFinder:
    """Finds the answers for the steps of one run.

    `by_hand` is what the digits on show give. `noise` is the size below which a value is only rounding.
    """

    def __init__(self, formulas: Formulas, sizes: DataSizes) -> None:
        self.run = formulas.run
        self.objective = formulas.objective
        self.rule = formulas.rule
        self.sizes = sizes

    def answers(self, worked: WorkedStep, n: int) -> GuessAnswers:
        """The answers for a step that saw n rows."""
        theta = as_numbers([parameter.theta for parameter in worked.parameters])
        prediction_size = np.abs(theta) @ self.sizes.columns
        row_size = prediction_size + self.sizes.y
        row_noise = float(ROUNDING * row_size)
        scale = factor(self.objective.gradient_scale, n)
        column_noise = scale * n * self.sizes.columns * row_noise
        gradient_noise = column_noise.tolist()

        answers = GuessAnswers()
        self.add_predictions(answers, worked, theta, row_noise)
        self.add_errors(answers, worked, row_noise)
        self.add_gradients(answers, worked, n, gradient_noise)
        with localcontext(EXACT):
            self.add_updates(answers, worked, gradient_noise)
        return answers

    def add_predictions(self, answers: GuessAnswers, worked: WorkedStep, theta: Array, noise: float) -> None:
        if worked.z:
            by_hand = sigmoid(as_numbers(worked.z.cells)).tolist()
        else:
            by_hand = (as_numbers(worked.x).T @ theta).tolist()
        for i, shown in enumerate(worked.prediction.cells):
            sign = worked.prediction.signs[i]
            right = right_answers(shown, sign, by_hand[i], noise)
            if right:
                answers.predict[i] = right

    def add_errors(self, answers: GuessAnswers, worked: WorkedStep, noise: float) -> None:
        for i, shown in enumerate(worked.error.cells):
            sign = worked.error.signs[i]
            prediction = float(worked.prediction.cells[i])
            by_hand = self.run.error_sign * (prediction - float(worked.y[i]))
            right = right_answers(shown, sign, by_hand, noise)
            if right:
                answers.error[i] = right

    def add_gradients(self, answers: GuessAnswers, worked: WorkedStep, n: int, noise: list[float]) -> None:
        scale = sum_sign(self.run) * factor(self.objective.gradient_scale, n)
        for j, parameter in enumerate(worked.parameters):
            gradient = parameter.gradient
            by_hand = scale * float(worked.products[j].total)
            if self.objective.l2 and j >= self.objective.free:
                by_hand += self.run.gradient_sign * self.objective.decay(n) * float(parameter.theta)
            right = right_answers(gradient.right, gradient.sign, by_hand, noise[j])
            if right:
                answers.gradient[j] = right

    def add_updates(self, answers: GuessAnswers, worked: WorkedStep, gradient_noise: list[float]) -> None:
        if worked.parameters[0].move is None:
            # No formula gives the moves, so they are on show, and only the addition is left to do.
            for j, parameter in enumerate(worked.parameters):
                answers.update[j] = moves_on_show(parameter.update)
            return

        for j, parameter in enumerate(worked.parameters):
            move = parameter.move
            assert move is not None  # a step has a move for every parameter, or for none
            by_hand = float(self.rule.move_arithmetic(parameter.gradient.right, parameter.memory).value)
            noise = abs(self.rule.signed_alpha) * gradient_noise[j]
            right = right_answers(move.right, move.sign, by_hand, noise)
            if right:
                answers.update[j] = right
            is_hidden = abs(by_hand) > noise and hides_its_move(parameter.update)
            if move.sign == "≠" or is_hidden:
                answers.ask_for_move.append(j)


def as_numbers(texts: list[str] | list[list[str]]) -> Array:
    return np.array(texts, dtype=float)


def right_answers(shown: str, sign: str, by_hand: float, noise: float) -> list[str]:
    """Every right answer, or an empty list if `shown` is the only one.

    >>> right_answers("-129.55", "≈", -129.548, 1e-9), right_answers("-1.137e-13", "≈", -1.137e-13, 1e-9)
    ([], ['-1.137e-13', '0'])
    >>> right_answers("-360.00", "≠", -720.0, 1e-9)
    ['-720.00']
    """
    if sign == "≠":
        return [number(by_hand)]
    value = float(shown)
    if not (math.isfinite(value) and math.isfinite(by_hand)):
        return []
    others = []
    is_only_rounding = min(abs(value), abs(by_hand)) <= noise
    if value != 0 and is_only_rounding:
        others.append("0")
    lands_elsewhere = abs(by_hand - value) > SAME * abs(value)
    if abs(by_hand) > noise and lands_elsewhere:
        others.append(number(by_hand))
    return [shown, *others] if others else []


def terms_of(update: WorkedLine) -> tuple[str, str]:
    """Theta and its move, as an update shows them.

    >>> terms_of(WorkedLine("21.11 − 12.95", "=", "8.16"))
    ('21.11', '-12.95')
    """
    start, operator, size = update.left.split()
    move = size if operator == "+" else f"-{size}"
    return start, move


def moves_on_show(update: WorkedLine) -> list[str]:
    """The move as it is written, and as theta before and after give it. Rounding may set the two apart."""
    start, move = terms_of(update)
    difference = float(update.right) - float(start)
    return [move, number(difference)]


def hides_its_move(update: WorkedLine) -> bool:
    """Whether the move is too small to be read from the digits of theta before and after."""
    start, move = terms_of(update)
    unit = max(last_digit_unit(start), last_digit_unit(update.right))
    return abs(float(move)) < CLEAR_MOVE * unit


def last_digit_unit(text: str) -> float:
    """What a 1 in the last place of a number is worth. Infinity has no such place."""
    exponent = Decimal(text).as_tuple().exponent
    if isinstance(exponent, int):
        return 10.0**exponent
    return 0.0
