"""Exact arithmetic on the entries of X, y and theta, with the sigmoid of each row's score z = Xθ.

Everything is a polynomial, so equality is exact. To keep it so, each row has symbols for σ(z), 1/σ(z), 1/(1 − σ(z))
and ln σ(z). These say all that logistic regression needs: e⁻ᶻ is 1/σ − 1, and ln(1 − σ) is ln σ − z.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from itertools import product
from typing import Any, NamedTuple

from sympy import QQ
from sympy.polys.rings import ring

Polynomial = Any  # SymPy's PolyElement: a dict from exponents to an exact coefficient

POWERS = (0, 1, -1, 2, -2)  # of σ and of 1 − σ, in what can be divided by


class NotPolynomial(Exception):
    """The operation works on numbers, but not on symbols."""


class RowSymbols(NamedTuple):
    """The functions of one row's score that have symbols of their own."""

    sigmoid: Polynomial
    over_sigmoid: Polynomial  # 1/σ
    over_rest: Polynomial  # 1/(1 − σ)
    log_sigmoid: Polynomial

    @property
    def identities(self) -> list[Polynomial]:
        """Each of these is zero. The remainder after dividing by them is the same for all spellings of a value."""
        return [
            self.sigmoid * self.over_sigmoid - 1,
            (1 - self.sigmoid) * self.over_rest - 1,
            self.over_sigmoid * self.over_rest - self.over_sigmoid - self.over_rest,
        ]

    def power(self, of_sigmoid: int, of_rest: int) -> Polynomial:
        """σ to the first of these powers, times 1 − σ to the second."""
        first = self.sigmoid if of_sigmoid > 0 else self.over_sigmoid
        second = 1 - self.sigmoid if of_rest > 0 else self.over_rest
        value = first ** abs(of_sigmoid) * second ** abs(of_rest)
        return value.rem(self.identities)


class Symbols(NamedTuple):
    """All the symbols for an X of one shape, in the order of a term's exponents."""

    entries: list[Polynomial]  # X row by row, then y, then theta
    l2: Polynomial
    rows: list[RowSymbols]


@cache
def symbols_for(n: int, d: int) -> Symbols:
    """Rows count from 1 and parameters from 0, as in the course."""
    rows = range(1, n + 1)
    names = []
    for i in rows:
        names += [f"x{i}{j}" for j in range(d)]
    names += [f"y{i}" for i in rows]
    names += [f"θ{j}" for j in range(d)]
    count = len(names)
    names.append("λ")
    for i in rows:
        names += [f"{field}{i}" for field in RowSymbols._fields]

    _, *symbols = ring(names, QQ)
    size = len(RowSymbols._fields)
    starts = range(count + 1, len(symbols), size)
    row_symbols = [RowSymbols(*symbols[start : start + size]) for start in starts]
    return Symbols(symbols[:count], symbols[count], row_symbols)


class PolynomialAlgebra:
    """The operations that go beyond sums and products. Each raises NotPolynomial where it has no exact result."""

    def __init__(self, scores: Sequence[Polynomial], d: int) -> None:
        self.scores = scores
        self.rows = symbols_for(len(scores), d).rows
        self.ring = scores[0].ring
        self.identities: list[Polynomial] = []  # of the rows whose sigmoid has been met. Least squares meets none

    def number(self, value: Fraction) -> Polynomial:
        return self.ring(QQ(value.numerator, value.denominator))

    def multiply(self, a: Polynomial, b: Polynomial) -> Polynomial:
        return self.simplified(a * b)

    def simplified(self, value: Polynomial) -> Polynomial:
        return value.rem(self.identities) if self.identities else value

    def reciprocal(self, value: Polynomial) -> Polynomial:
        if value.is_ground:  # SymPy's word for having no symbols
            return self.ring(1 / value.LC)
        row, constant, of_sigmoid, of_rest = self._as_power(value, "division by X, y or theta")
        return self._power(row, -of_sigmoid, -of_rest) * (1 / constant)

    def exp(self, value: Polynomial) -> Polynomial:
        """eᶻ = σ / (1 − σ)"""
        for times, (row, score) in product(POWERS, enumerate(self.scores)):
            if value == times * score:
                return self._power(row, times, -times)
        raise NotPolynomial("an exponential of something other than Xθ")

    def log(self, value: Polynomial) -> Polynomial:
        row, constant, of_sigmoid, of_rest = self._as_power(value, "a logarithm")
        if constant != 1:
            raise NotPolynomial("a logarithm")
        log_sigmoid = self.rows[row].log_sigmoid
        log_rest = log_sigmoid - self.scores[row]
        return of_sigmoid * log_sigmoid + of_rest * log_rest

    def _power(self, row: int, of_sigmoid: int, of_rest: int) -> Polynomial:
        symbols = self.rows[row]
        if min(of_sigmoid, of_rest) < 0 and symbols.identities[0] not in self.identities:
            self.identities += symbols.identities
        return symbols.power(of_sigmoid, of_rest)

    def _as_power(self, value: Polynomial, operation: str) -> tuple[int, Any, int, int]:
        """The row, and the c, a and b, with which the value is c·σᵃ·(1 − σ)ᵇ."""
        for row, symbols in enumerate(self.rows):
            if not value.is_ground and not any(value.degree(symbol) for symbol in symbols):
                continue
            for of_sigmoid, of_rest in product(POWERS, repeat=2):
                power = symbols.power(of_sigmoid, of_rest)
                constant = value.LC / power.LC  # LC: the leading coefficient
                if value == power * constant:
                    return row, constant, of_sigmoid, of_rest
        raise NotPolynomial(operation)
