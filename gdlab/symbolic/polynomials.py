"""X, y and theta as arrays of symbols. The cost is then a polynomial, and equality is exact."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from itertools import product
from math import prod
from typing import Any, NamedTuple

import numpy as np
from sympy import QQ
from sympy.polys.rings import ring

from gdlab.core.objective import Array

Polynomial = Any  # SymPy's PolyElement: a dict from exponents to an exact coefficient


class Inputs(NamedTuple):
    """What a formula is computed from: arrays of polynomials, either bare symbols or plain numbers."""

    X: Array
    y: Array
    theta: Array

    @property
    def ring(self) -> Any:
        return self.X[0, 0].ring


def inputs_of(n: int, d: int, entries: Sequence[Polynomial]) -> Inputs:
    """`entries` holds X row by row, then y, then theta."""
    X, y, theta = np.split(np.array(entries, dtype=object), [n * d, n * d + n])
    return Inputs(X.reshape(n, d), y, theta)


@cache
def symbols(n: int, d: int) -> Inputs:
    """Rows count from 1 and parameters from 0, as in the course."""
    names = [f"x{i + 1}{j}" for i in range(n) for j in range(d)]
    names += [f"y{i + 1}" for i in range(n)] + [f"θ{j}" for j in range(d)]
    return inputs_of(n, d, ring(names, QQ)[1:])


def derived_gradient(inputs: Inputs) -> Array:
    """Differentiate J = (1/n) Σ error² by each θ in turn, then put the inputs in for the symbols."""
    X, y, theta = symbols(*inputs.X.shape)
    error = X @ theta - y
    cost = error @ error / len(y)
    values = [*inputs.X.flat, *inputs.y, *inputs.theta]
    return np.array([_substitute(cost.diff(parameter), values) for parameter in theta], dtype=object)


def _substitute(polynomial: Polynomial, values: list[Polynomial]) -> Polynomial:
    return sum(
        prod(value**power for value, power in zip(values, powers) if power) * coefficient
        for powers, coefficient in polynomial.items()
    )


def fraction(coefficient: Any) -> Fraction:
    return Fraction(int(coefficient.numerator), int(coefficient.denominator))


def rational(number: Fraction | int) -> Any:
    return QQ(number.numerator, number.denominator)


def weight(part: Sequence[Polynomial], whole: Sequence[Polynomial]) -> Fraction:
    """How many times `whole` holds `part`, judged by one term. The caller checks the other terms."""
    for ours, theirs in zip(part, whole):
        if ours:
            return fraction(theirs.get(ours.LM, QQ.zero) / ours.LC)
    return Fraction(0)


def name_factor(values: Sequence[Fraction], shapes: Sequence[tuple[int, int]]) -> str | None:
    """The simplest expression in n, n − 1 and d that has these values at these shapes.

    >>> name_factor([Fraction(1, 6), Fraction(1, 10)], [(3, 2), (5, 3)])
    '1/(2n)'
    """
    for powers in sorted(product((0, -1, 1, -2, 2), repeat=3), key=lambda powers: sum(map(abs, powers))):
        constants = {
            value / prod(Fraction(base) ** power for base, power in zip((n, d, n - 1), powers[::-1]))
            for value, (n, d) in zip(values, shapes)
        }
        if len(constants) == 1:
            return _factor_text(constants.pop(), dict(zip(("n", "d", "(n-1)"), powers[::-1])))
    return None


def _factor_text(constant: Fraction, powers: dict[str, int]) -> str:
    def side(number: int, sign: int) -> list[str]:
        names = [name + "²" * (abs(power) == 2) for name, power in powers.items() if power * sign > 0]
        return [str(number)] * (number != 1) + names

    above, below = side(abs(constant.numerator), 1), side(constant.denominator, -1)
    text = "-" * (constant < 0) + ("".join(above) or "1")
    if below:
        text += f"/{below[0]}" if len(below) == 1 else f"/({''.join(below)})"
    return "n-1" if text == "(n-1)" else text
