"""Numbers as a reader sees them, and signs between them that stay true after rounding."""

import math
from collections.abc import Sequence
from decimal import Context, Decimal
from typing import NamedTuple

# Wide enough to add any two floats without rounding. With no traps, ∞ − ∞ is NaN, as in NumPy.
EXACT = Context(prec=700, traps=[])
MOST_DIGITS = 9

# A number outside these sizes is written with an exponent.
SMALL = 1e-3
LARGE = 1e7


class WorkedLine(NamedTuple):
    """An equation as text: arithmetic, a sign such as = or ≈, and its result."""

    left: str
    sign: str
    right: str

    def __str__(self) -> str:
        return " ".join(self)


class Arithmetic(NamedTuple):
    """The left of an equation, and what its digits give exactly."""

    text: str
    value: Decimal

    def plus(self, other: "Arithmetic") -> "Arithmetic":
        return Arithmetic(f"{self.text} {plus(other.text)}", self.value + other.value)

    def negated(self) -> "Arithmetic":
        """For a product, which changes its sign with its first number."""
        text = self.text[1:] if self.text.startswith("-") else f"-{self.text}"
        return Arithmetic(text, -self.value)

    def giving(self, result: str, is_wrong: bool = False) -> WorkedLine:
        return WorkedLine(self.text, sign_between(self.value, result, is_wrong), result)


def magnitude(value: float) -> int:
    """The power of ten of a number's first digit."""
    return math.floor(math.log10(abs(value)))


def format_for(size: float) -> str:
    """A format that shows at least four digits of a number of this size."""
    if not size < LARGE:  # NaN too
        return ".4e"
    if size >= 10 or size == 0:
        return ".2f"
    if size < SMALL:
        return ".3e"
    return f".{3 - magnitude(size)}f"


def largest_size(values: Sequence[float]) -> float:
    """The largest absolute value among the finite ones, or 0."""
    finite = filter(math.isfinite, values)
    return max(map(abs, finite), default=0.0)


def written(values: Sequence[float], spec: str) -> list[str]:
    """Each value in one format. What rounds to zero has no minus sign."""
    texts = [format(value, spec) for value in values]
    minus_zero = format(-0.0, spec)
    while minus_zero in texts:
        place = texts.index(minus_zero)
        texts[place] = format(0.0, spec)
    return texts


def number(value: float) -> str:
    """One number, with at least four digits.

    >>> number(-189.8812), number(0.0123456), number(6.5e10)
    ('-189.88', '0.01235', '6.5000e+10')
    """
    spec = format_for(abs(value))
    return format(value + 0.0, spec)  # adding 0.0 turns -0.0 into 0.0


def rounded_like(value: float, other: str) -> str:
    """A number rounded as `other` is, unless the two are too far apart in size for that.

    >>> rounded_like(54.4612, "49.870"), rounded_like(2.3456789e-4, "2.01385e-04"), rounded_like(6.5e10, "49.870")
    ('54.461', '2.34568e-04', '6.5000e+10')
    """
    digits, has_exponent, _ = other.partition("e")
    decimals = len(digits.partition(".")[2])
    usual = number(value)
    if has_exponent:
        return format(value, f".{decimals}e") if "e" in usual else usual
    too_large = 10.0 ** (MOST_DIGITS - decimals)
    if decimals and abs(value) < too_large:
        return written([value], f".{decimals}f")[0]
    return usual


def column(values: Sequence[float]) -> list[str]:
    """Numbers to be read one above another, with their points in line."""
    spec = format_for(largest_size(values))
    return written(values, spec)


def data_column(values: Sequence[float]) -> list[str]:
    """A column of data. It keeps the digits that it was typed with, if those are few.

    >>> data_column([200.0, 350.0]), data_column([9.4, 10.0]), data_column([-1.34781, 0.2])
    (['200', '350'], ['9.4', '10.0'], ['-1.348', '0.200'])
    """
    if largest_size(values) >= 1e9:
        return column(values)
    for decimals in range(5):
        if all(round(value, decimals) == value for value in values):
            return written(values, f".{decimals}f")
    return column(values)


def update_texts(start: float, move: float, end: float) -> list[str]:
    """Theta, its move and where it lands, with enough decimals for a small move to show.

    >>> update_texts(84.123456, 0.0123, 84.135756)
    ['84.1235', '0.0123', '84.1358']
    >>> update_texts(2.0123456e-4, 1.5e-7, 2.0138456e-4)
    ['2.01235e-04', '1.500e-07', '2.01385e-04']
    """
    size = largest_size([start, end])
    if not math.isfinite(move) or move == 0 or size == 0:
        return [number(start), number(move), number(end)]
    theta_power = magnitude(size)
    move_power = magnitude(move)
    if not SMALL <= size < LARGE:
        return update_with_exponents(start, move, end, theta_power - move_power)

    wanted = max(2, 3 - theta_power, 2 - move_power)
    allowed = max(2, MOST_DIGITS - 1 - theta_power)
    decimals = min(wanted, allowed)
    texts = written([start, move, end], f".{decimals}f")
    if decimals < wanted:
        texts[1] = format(move, ".2e")
    return texts


def update_with_exponents(start: float, move: float, end: float, powers_apart: int) -> list[str]:
    """The texts of an update whose theta is very large or very small."""
    if powers_apart <= 1:
        return [number(start), number(move), number(end)]
    decimals = min(powers_apart + 2, MOST_DIGITS - 1)
    before, after = written([start, end], f".{decimals}e")
    return [before, number(move), after]


def sign_between(left: Decimal, right: str, is_wrong: bool = False) -> str:
    """= only if the digits on show give exactly this result. ≠ if more than rounding is to blame.

    >>> sign_between(Decimal("20.85") + Decimal("12.70"), "33.54"), sign_between(Decimal("1e308") * 10, "inf")
    ('≈', '→')
    """
    if is_wrong:
        return "≠"
    result = Decimal(right)
    if not (left.is_finite() and result.is_finite()):
        return "→"
    return "=" if left == result else "≈"


def plus(text: str) -> str:
    """A number as a later term of a sum.

    >>> plus("-3.5"), plus("2")
    ('− 3.5', '+ 2')
    """
    if text.startswith("-"):
        return f"− {text[1:]}"
    return f"+ {text}"


def bracketed(text: str) -> str:
    """A number as a later factor of a product: in brackets if it is negative."""
    if text.startswith("-"):
        return f"({text})"
    return text
