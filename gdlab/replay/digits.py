"""Numbers as a reader sees them, and signs between them that stay true after rounding."""

import math
from collections.abc import Sequence
from decimal import Context, Decimal
from typing import NamedTuple

# Wide enough to add any two floats without rounding. With no traps, ∞ − ∞ is NaN, as in NumPy.
EXACT = Context(prec=700, traps=[])
MOST_DIGITS = 9


class Equation(NamedTuple):
    left: str
    sign: str
    right: str

    def __str__(self) -> str:
        return " ".join(self)


def style(size: float) -> str:
    """A format that shows at least four digits of a number of this size."""
    if not size < 1e7:  # NaN too
        return ".4e"
    if size >= 10 or size == 0:
        return ".2f"
    return f".{3 - math.floor(math.log10(size))}f" if size >= 1e-3 else ".3e"


def largest(values: Sequence[float]) -> float:
    return max(map(abs, filter(math.isfinite, values)), default=0.0)


def written(values: Sequence[float], spec: str) -> list[str]:
    minus_zero = format(-0.0, spec)
    return [text[1:] if (text := format(value, spec)) == minus_zero else text for value in values]


def number(value: float) -> str:
    """
    >>> number(-189.8812), number(0.0123456), number(6.5e10)
    ('-189.88', '0.01235', '6.5000e+10')
    """
    return format(value + 0.0, style(abs(value)))


def alike(value: float, other: str) -> str:
    """A number rounded as `other` is, unless the two are too far apart in size for that.

    >>> alike(54.4612, "49.870"), alike(2.3456789e-4, "2.01385e-04"), alike(6.5e10, "49.870")
    ('54.461', '2.34568e-04', '6.5000e+10')
    """
    digits, has_exponent, _ = other.partition("e")
    decimals = len(digits.partition(".")[2])
    usual = number(value)
    if has_exponent:
        return format(value, f".{decimals}e") if "e" in usual else usual
    if decimals and abs(value) < 10.0 ** (MOST_DIGITS - decimals):
        return written([value], f".{decimals}f")[0]
    return usual


def column(values: Sequence[float]) -> list[str]:
    """Numbers to be read one above another, with their points in line."""
    return written(values, style(largest(values)))


def data_column(values: Sequence[float]) -> list[str]:
    """Data keeps the digits that it was typed with, if those are few.

    >>> data_column([200.0, 350.0]), data_column([9.4, 10.0]), data_column([-1.34781, 0.2])
    (['200', '350'], ['9.4', '10.0'], ['-1.348', '0.200'])
    """
    for decimals in range(5 if largest(values) < 1e9 else 0):
        if all(round(value, decimals) == value for value in values):
            return written(values, f".{decimals}f")
    return column(values)


def moved(start: float, move: float, end: float) -> list[str]:
    """Theta, its move and where it lands, with enough decimals for a small move to show.

    >>> moved(84.123456, 0.0123, 84.135756)
    ['84.1235', '0.0123', '84.1358']
    >>> moved(2.0123456e-4, 1.5e-7, 2.0138456e-4)
    ['2.01235e-04', '1.500e-07', '2.01385e-04']
    """
    size = largest([start, end])
    if not math.isfinite(move) or move == 0 or size == 0:
        return [number(start), number(move), number(end)]
    magnitude = math.floor(math.log10(size))
    if not 1e-3 <= size < 1e7:
        gap = magnitude - math.floor(math.log10(abs(move)))
        spec = f".{min(gap + 2, MOST_DIGITS - 1)}e"
        before, after = written([start, end], spec) if gap > 1 else (number(start), number(end))
        return [before, number(move), after]
    wanted = max(2, 3 - magnitude, 2 - math.floor(math.log10(abs(move))))
    decimals = min(wanted, max(2, MOST_DIGITS - 1 - magnitude))
    texts = written([start, move, end], f".{decimals}f")
    return texts if decimals == wanted else [texts[0], format(move, ".2e"), texts[2]]


def sign(left: Decimal, right: str, wrong: bool = False) -> str:
    """= only if the digits on show give exactly this result. ≠ if more than rounding is to blame.

    >>> sign(Decimal("20.85") + Decimal("12.70"), "33.54"), sign(Decimal("1e308") * 10, "inf")
    ('≈', '→')
    """
    if wrong:
        return "≠"
    result = Decimal(right)
    if not (left.is_finite() and result.is_finite()):
        return "→"
    return "=" if left == result else "≈"


def plus(text: str) -> str:
    """
    >>> plus("-3.5"), plus("2")
    ('− 3.5', '+ 2')
    """
    return f"− {text[1:]}" if text.startswith("-") else f"+ {text}"


def factor(text: str) -> str:
    return f"({text})" if text.startswith("-") else text
