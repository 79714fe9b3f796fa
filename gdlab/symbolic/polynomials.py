"""X, y and theta as arrays of symbols. The cost is then a polynomial, and equality is exact."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from sympy import QQ

from gdlab.core.objective import Array, Model
from gdlab.core.symbols.algebra import Polynomial, PolynomialAlgebra, symbols_for


class FormulaInputs(NamedTuple):
    """What a formula is computed from: arrays of polynomials, either bare symbols or plain numbers."""

    X: Array
    y: Array
    theta: Array
    l2: Polynomial
    model: Model = "linear"  # says what a formula means by ŷ

    @property
    def ring(self) -> Any:
        """SymPy's set of all polynomials in these symbols. Calling it turns a number into one of them."""
        return self.X[0, 0].ring

    @property
    def arrays(self) -> tuple[Array, Array, Array]:
        return self.X, self.y, self.theta

    @property
    def entries(self) -> list[Polynomial]:
        """X row by row, then y, then theta."""
        return [*self.X.flat, *self.y, *self.theta]

    @property
    def has_symbols(self) -> bool:
        return not self.theta.flat[0].is_ground

    def algebra(self) -> PolynomialAlgebra:
        return PolynomialAlgebra(list(self.X @ self.theta), len(self.theta))


def inputs_from_entries(n: int, d: int, entries: Sequence[Polynomial]) -> FormulaInputs:
    """Deal out a flat list: to X row by row, then to y, then to theta. λ stays a symbol."""
    values = np.array(entries, dtype=object)
    y_start = n * d
    theta_start = y_start + n
    X, y, theta = np.split(values, [y_start, theta_start])
    return FormulaInputs(X.reshape(n, d), y, theta, symbols_for(n, d).l2)


@cache
def symbolic_inputs(n: int, d: int, has_ones: bool = False) -> FormulaInputs:
    """Inputs with a symbol for every entry, but for X's first column if that is ones."""
    inputs = inputs_from_entries(n, d, symbols_for(n, d).entries)
    if has_ones:
        inputs.X[:, 0].fill(inputs.ring.one)
    return inputs


def substitute(polynomial: Polynomial, inputs: FormulaInputs) -> Polynomial:
    """The polynomial with these inputs in place of its symbols."""
    values = [*inputs.entries, inputs.l2]
    values += inputs.ring.gens[len(values) :]
    if inputs.model == "logistic" and not inputs.has_symbols:
        for row, score in zip(symbols_for(*inputs.X.shape).rows, inputs.X @ inputs.theta):
            sigmoid = 1 / (1 + rounded_exp(-constant_value(score)))
            values[inputs.ring.index(row.sigmoid)] = inputs.ring(to_coefficient(sigmoid))
    total = inputs.ring.zero
    for powers, coefficient in polynomial.items():
        term = inputs.ring(coefficient)
        for value, power in zip(values, powers):
            if power:
                term = term * value**power
        total = total + term
    return total


def rounded_exp(number: Fraction) -> Fraction:
    return Fraction(math.exp(number))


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
