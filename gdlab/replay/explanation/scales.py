"""How each scale, such as the 2/n in front of a sum, is written: in a formula, in code and in arithmetic."""

from decimal import Decimal
from typing import NamedTuple

from gdlab.core.scales import SCALES, Scale


class ScaleWording(NamedTuple):
    in_formula: str  # what stands before Σ
    in_code: str  # what stands before the sum, in Python
    applied: str  # a sum with the scale applied, as one would do it on paper
    twice: str  # the scale of the derivative of a cost that has this one
    of_losses: str  # what the scale makes of the rows' losses
    cost_name: str


WORDINGS: dict[Scale, ScaleWording] = {
    "2/n": ScaleWording(
        in_formula="(2/n) ",
        in_code="2 / n * ",
        applied="2 × {sum} / {n}",
        twice="4/n",
        of_losses="twice the mean",
        cost_name="doubled mean squared error",
    ),
    "1/n": ScaleWording(
        in_formula="(1/n) ",
        in_code="1 / n * ",
        applied="{sum} / {n}",
        twice="2/n",
        of_losses="the mean",
        cost_name="mean squared error",
    ),
    "1/(2n)": ScaleWording(
        in_formula="(1/(2n)) ",
        in_code="1 / (2 * n) * ",
        applied="{sum} / (2 × {n})",
        twice="1/n",
        of_losses="half the mean",
        cost_name="halved mean squared error",
    ),
    "2": ScaleWording(
        in_formula="2 ",
        in_code="2 * ",
        applied="2 × {sum}",
        twice="4",
        of_losses="twice the sum",
        cost_name="doubled sum of squared errors",
    ),
    "1": ScaleWording(
        in_formula="",
        in_code="",
        applied="{sum}",
        twice="2",
        of_losses="the sum",
        cost_name="sum of squared errors",
    ),
    "1/2": ScaleWording(
        in_formula="(1/2) ",
        in_code="1 / 2 * ",
        applied="{sum} / 2",
        twice="1",
        of_losses="half the sum",
        cost_name="halved sum of squared errors",
    ),
}


def as_fraction(scale: Scale, n: int) -> tuple[int, int]:
    """The numerator and denominator of a scale, with n rows. They are not cancelled, so that n still shows."""
    constant, is_per_row = SCALES[scale]
    numerator, denominator = constant.as_integer_ratio()
    if is_per_row:
        denominator *= n
    return numerator, denominator


def scaled_exactly(total: str, scale: Scale, n: int) -> Decimal:
    """A sum as it is shown, times a scale, in decimal arithmetic."""
    numerator, denominator = as_fraction(scale, n)
    return Decimal(total) * numerator / denominator


def scale_as_number(scale: Scale, n: int) -> str:
    """A scale as a decimal where a short one is exact, and otherwise as a fraction.

    >>> scale_as_number("2/n", 5), scale_as_number("2/n", 3), scale_as_number("1/(2n)", 3)
    ('0.4', '2/3', '1/6')
    """
    numerator, denominator = as_fraction(scale, n)
    decimal = str(Decimal(numerator) / denominator)
    if len(decimal) <= 6:
        return decimal
    return f"{numerator}/{denominator}"
