"""X, y and theta as arrays of symbols. The cost is then a polynomial, and equality is exact."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from sympy import QQ
from sympy.polys.rings import ring

from gdlab.core.objective import Array

Polynomial = Any  # SymPy's PolyElement: a dict from exponents to an exact coefficient


class FormulaInputs(NamedTuple):
    """What a formula is computed from: arrays of polynomials, either bare symbols or plain numbers."""

    X: Array
    y: Array
    theta: Array

    @property
    def ring(self) -> Any:
        """SymPy's set of all polynomials in these symbols. Calling it turns a number into one of them."""
        return self.X[0, 0].ring

    @property
    def entries(self) -> list[Polynomial]:
        """X row by row, then y, then theta."""
        return [*self.X.flat, *self.y, *self.theta]


def inputs_from_entries(n: int, d: int, entries: Sequence[Polynomial]) -> FormulaInputs:
    """Deal out a flat list: to X row by row, then to y, then to theta."""
    values = np.array(entries, dtype=object)
    y_start = n * d
    theta_start = y_start + n
    X, y, theta = np.split(values, [y_start, theta_start])
    return FormulaInputs(X.reshape(n, d), y, theta)


@cache
def symbolic_inputs(n: int, d: int) -> FormulaInputs:
    """Inputs with a symbol for every entry. Rows count from 1 and parameters from 0, as in the course."""
    rows = range(1, n + 1)
    names = []
    for i in rows:
        names += [f"x{i}{j}" for j in range(d)]
    names += [f"y{i}" for i in rows]
    names += [f"θ{j}" for j in range(d)]
    _, *symbols = ring(names, QQ)
    return inputs_from_entries(n, d, symbols)


def substitute(polynomial: Polynomial, inputs: FormulaInputs) -> Polynomial:
    """The polynomial with these inputs in place of its symbols."""
    values = inputs.entries
    total = inputs.ring.zero
    for powers, coefficient in polynomial.items():
        term = inputs.ring(coefficient)
        for value, power in zip(values, powers):
            if power:
                term = term * value**power
        total = total + term
    return total


def to_fraction(coefficient: Any) -> Fraction:
    """SymPy's exact number as Python's."""
    numerator = int(coefficient.numerator)
    denominator = int(coefficient.denominator)
    return Fraction(numerator, denominator)


def to_coefficient(number: Fraction | int) -> Any:
    """Python's exact number as SymPy's."""
    return QQ(number.numerator, number.denominator)


def constant_value(polynomial: Polynomial) -> Fraction:
    """The number that a polynomial with no symbols stands for."""
    return to_fraction(polynomial.LC)  # LC: the leading coefficient


def multiple_in(part: Sequence[Polynomial], whole: Sequence[Polynomial]) -> Fraction:
    """How many times `whole` holds `part`, judged by one term. The caller checks the other terms."""
    for part_entry, whole_entry in zip(part, whole):
        if part_entry:
            powers, coefficient = part_entry.LT  # LT: the leading term
            in_whole = whole_entry.get(powers, QQ.zero)
            return to_fraction(in_whole / coefficient)
    return Fraction(0)
