"""Name a factor, such as 1/(2n), from its values at several shapes of X."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from typing import NamedTuple

EXPONENTS = (0, -1, 1, -2, 2)


class SizePowers(NamedTuple):
    """A product of powers of n − 1, d and n, given by their exponents."""

    n_less_one: int
    d: int
    n: int

    @property
    def complexity(self) -> int:
        return sum(abs(exponent) for exponent in self)

    def value_at(self, n: int, d: int) -> Fraction:
        value = Fraction(n) ** self.n
        value *= Fraction(d) ** self.d
        value *= Fraction(n - 1) ** self.n_less_one
        return value


def name_factor(values: Sequence[Fraction], shapes: Sequence[tuple[int, int]]) -> str | None:
    """The simplest expression in n, n − 1 and d that has these values at these shapes.

    >>> name_factor([Fraction(1, 6), Fraction(1, 10)], [(3, 2), (5, 3)])
    '1/(2n)'
    """
    candidates = [SizePowers(*exponents) for exponents in product(EXPONENTS, repeat=3)]
    candidates.sort(key=lambda powers: powers.complexity)
    for powers in candidates:
        constants = set()
        for value, shape in zip(values, shapes):
            constants.add(value / powers.value_at(*shape))
        if len(constants) == 1:
            return _factor_text(constants.pop(), powers)
    return None


def _factor_text(constant: Fraction, powers: SizePowers) -> str:
    above = _unless_one(abs(constant.numerator))
    below = _unless_one(constant.denominator)
    exponents = {"n": powers.n, "d": powers.d, "(n-1)": powers.n_less_one}
    for name, exponent in exponents.items():
        if abs(exponent) == 2:
            name += "²"
        if exponent > 0:
            above.append(name)
        elif exponent < 0:
            below.append(name)

    text = "".join(above) or "1"
    if constant < 0:
        text = "-" + text
    if len(below) == 1:
        text += f"/{below[0]}"
    elif below:
        text += f"/({''.join(below)})"
    return "n-1" if text == "(n-1)" else text


def _unless_one(number: int) -> list[str]:
    """The number as the first factor of a product, where a 1 is not written."""
    return [] if number == 1 else [str(number)]
