"""The two columns of a logistic step that are no sums or products: the sigmoid and the log loss."""

from decimal import Decimal

from gdlab.replay.explanation.digits import sign_between

FEW_DIGITS = 0.01  # a probability this near to 0 or 1 shows too few digits to give its loss


def sigmoid_arithmetic(score: str) -> str:
    """
    >>> sigmoid_arithmetic("1.5"), sigmoid_arithmetic("-1.5"), sigmoid_arithmetic("0.00")
    ('1 / (1 + exp(-1.5))', '1 / (1 + exp(1.5))', '1 / (1 + exp(0.00))')
    """
    negated = score.removeprefix("-")
    if float(score) > 0:
        negated = f"-{score}"
    return f"1 / (1 + exp({negated}))"


def sigmoid_sign(score: str, prediction: str, is_wrong: bool) -> str:
    if float(score) == 0:
        return sign_between(Decimal("0.5"), prediction, is_wrong)
    return inexact_sign(score, prediction, is_wrong)


def loss_arithmetic(score: str, prediction: str, y: str, is_wrong: bool) -> str:
    """−ln of the probability given to the row's class. `is_wrong` says that the prediction is not σ(z).

    >>> loss_arithmetic("1.1", "0.7503", "0", False), loss_arithmetic("-12.5", "0.0000", "1", False)
    ('−ln(1 − 0.7503)', '−ln(σ(-12.5))')
    """
    has_digits = FEW_DIGITS <= float(prediction) <= 1 - FEW_DIGITS
    probability = prediction if has_digits or is_wrong else f"σ({score})"
    if float(y) == 1:
        return f"−ln({probability})"
    return f"−ln(1 − {probability})"


def inexact_sign(argument: str, result: str, is_wrong: bool = False) -> str:
    """The sign after a function whose value no digits give exactly."""
    sign = sign_between(Decimal(argument), result, is_wrong)
    return "≈" if sign == "=" else sign
