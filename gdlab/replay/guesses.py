"""The right answers for Guess first, where the number on show is not the only one.

Someone who works from the digits on show may land elsewhere than the run, which used every digit. A value that
is zero but for rounding is rightly called 0. And where a recorded number breaks its formula, the formula is right.
"""

import math
from decimal import Decimal
from operator import mul

from msgspec import Struct

from gdlab import model
from gdlab.core.landscape import ROUNDING
from gdlab.core.objective import Array
from gdlab.replay.digits import Equation, number
from gdlab.replay.explain import Explanation
from gdlab.trace import Trace

SAME = 0.005  # two answers this close need not be listed apart: the page allows more
CLEAR_MOVE = 50  # units of theta's last digit on show. A smaller move cannot be judged from the next theta.


class Answers(Struct, omit_defaults=True):
    """For each phase, the right answers by place in the table. A place that is missing has only the one on show."""

    predict: dict[int, list[str]] = {}
    error: dict[int, list[str]] = {}
    gradient: dict[int, list[str]] = {}
    update: dict[int, list[str]] = {}  # moves, not thetas
    ask_for_move: list[int] = []  # the parameters whose question is the move, and not the next theta


class AnswerFinder:
    """Finds the answers for the steps of one trace. `reach` is the largest size in each column of X."""

    def __init__(self, trace: Trace, reach: Array) -> None:
        self.run = trace.run
        self.reach: list[float] = reach.tolist()
        self.largest_y = float(abs(trace.y).max())

    def __call__(self, worked: Explanation, rows_summed: int) -> Answers:
        theta = [float(parameter.theta) for parameter in worked.parameters]
        noise = ROUNDING * (sum(map(mul, map(abs, theta), self.reach)) + self.largest_y)
        answers = Answers()
        self.add_rows(answers, worked, theta, noise)
        self.add_parameters(answers, worked, rows_summed, noise)
        return answers

    def add_rows(self, answers: Answers, worked: Explanation, theta: list[float], noise: float) -> None:
        prediction, error = worked.prediction, worked.error
        for i, x in enumerate(zip(*worked.x)):
            by_hand = sum(map(mul, theta, map(float, x)))
            if found := right_answers(prediction.cells[i], prediction.signs[i], by_hand, noise):
                answers.predict[i] = found
            by_hand = float(prediction.cells[i]) - float(worked.y[i])
            if found := right_answers(error.cells[i], error.signs[i], by_hand, noise):
                answers.error[i] = found

    def add_parameters(self, answers: Answers, worked: Explanation, rows_summed: int, error_noise: float) -> None:
        scale = model.gradient_scale(self.run.convention, rows_summed)
        for j, parameter in enumerate(worked.parameters):
            gradient = parameter.gradient
            noise = scale * rows_summed * self.reach[j] * error_noise
            by_hand = scale * float(worked.products[j].total)
            if found := right_answers(gradient.right, gradient.sign, by_hand, noise):
                answers.gradient[j] = found

            if parameter.move is None or self.run.alpha is None:
                # No formula gives the move, so it is on show, and only the addition is left to do.
                answers.update[j] = moves_on_show(parameter.update)
                continue
            by_hand = -self.run.alpha * float(gradient.right)
            move_noise = abs(self.run.alpha) * noise
            if found := right_answers(parameter.move.right, parameter.move.sign, by_hand, move_noise):
                answers.update[j] = found
            if parameter.move.sign == "≠" or (abs(by_hand) > move_noise and hides_its_move(parameter.update)):
                answers.ask_for_move.append(j)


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
    if value != 0 and min(abs(value), abs(by_hand)) <= noise:
        others.append("0")
    if abs(by_hand) > noise and abs(by_hand - value) > SAME * abs(value):
        others.append(number(by_hand))
    return [shown, *others] if others else []


def terms_of(update: Equation) -> tuple[str, str]:
    """Theta and its move, as an update shows them.

    >>> terms_of(Equation("21.11 − 12.95", "=", "8.16"))
    ('21.11', '-12.95')
    """
    start, operator, size = update.left.split()
    return start, size if operator == "+" else f"-{size}"


def moves_on_show(update: Equation) -> list[str]:
    """The move as it is written, and as theta before and after give it. Rounding may set the two apart."""
    start, move = terms_of(update)
    return [move, number(float(update.right) - float(start))]


def hides_its_move(update: Equation) -> bool:
    """Whether the move is too small to be read from the digits of theta before and after."""
    start, move = terms_of(update)
    return abs(float(move)) < CLEAR_MOVE * max(last_digit(start), last_digit(update.right))


def last_digit(text: str) -> float:
    """What a 1 in the last place of a number is worth. Infinity has no such place."""
    exponent = Decimal(text).as_tuple().exponent
    return 10.0**exponent if isinstance(exponent, int) else 0.0
