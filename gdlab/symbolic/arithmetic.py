"""NumPy's operations on arrays of exact polynomials, with a budget so that no formula takes long."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
from sympy import QQ
from sympy.polys.matrices import DomainMatrix

from gdlab.core.objective import Array
from gdlab.errors import InputError
from gdlab.symbolic.polynomials import Polynomial, fraction, rational
from gdlab.symbolic.vocabulary import UnreadableFormula

MAX_POWER = 8
MAX_WORK = 50_000  # terms multiplied or added
MAX_ENTRIES = 100  # of one array
MAX_DIGITS = 300


class NotPolynomial(Exception):
    """The operation works on numbers, but not on symbols."""


class Mismatch(InputError):
    """The arrays' shapes do not fit the operation."""


class Undefined(InputError):
    """The operation has no value at these numbers."""


def too_large(what: str) -> UnreadableFormula:
    return UnreadableFormula(f"The formula is too large to check: {what}.", "Simplify it.")


class Arithmetic:
    def __init__(self, ring: Any, exact: bool) -> None:
        self.ring = ring
        self.exact = exact
        self.work = 0

    def array(self, value: Any) -> Array:
        """Every result passes through here, where its size is checked."""
        values = np.asarray(value, dtype=object)
        if values.ndim > 2 or not 0 < values.size <= MAX_ENTRIES:
            raise Mismatch(f"The formula makes an array of shape {values.shape}.", "Use vectors and matrices.")
        self._spend(_terms(values))
        numbers = (number for entry in values.flat for number in entry.values())
        if any(max(abs(number.numerator), number.denominator) > 10**MAX_DIGITS for number in numbers):
            raise too_large(f"a number in it has more than {MAX_DIGITS} digits")
        return values

    def number(self, value: Fraction | int) -> Array:
        return self.array(self.ring(rational(value)))

    def add(self, a: Array, b: Array) -> Array:
        self._spend(_terms(a) * b.size + _terms(b) * a.size)
        return self._combine(np.add, a, b, "add or subtract")

    def subtract(self, a: Array, b: Array) -> Array:
        return self.add(a, self.array(-b))

    def multiply(self, a: Array, b: Array) -> Array:
        self._spend(_terms(a) * _terms(b))
        return self._combine(np.multiply, a, b, "multiply, entry by entry,")

    def dot(self, a: Array, b: Array) -> Array:
        if not (a.ndim and b.ndim):
            return self.multiply(a, b)
        self._spend(_terms(a) * _terms(b))
        return self._combine(np.dot, a, b, "take the matrix product of")

    def product(self, a: Array, b: Array) -> Array:
        """As a textbook multiplies: a row times a column is a plain number, and not a 1×1 matrix."""
        result = self.dot(a, b)
        return result.reshape(()) if result.size == 1 else result

    def divide(self, a: Array, b: Array) -> Array:
        return self.multiply(a, self._each(b, "division by X, y or theta", lambda number: 1 / number))

    def power(self, base: Array, exponent: Array) -> Array:
        if exponent.ndim == 0 and exponent.item() * 2 == 1:
            return self.sqrt(base)
        times = whole_number(exponent)
        if abs(times) > MAX_POWER:
            raise too_large(f"it has a power above {MAX_POWER}")
        result = self.array(np.full(base.shape, self.ring.one))
        for _ in range(abs(times)):
            result = self.multiply(result, base) if times > 0 else self.divide(result, base)
        return result

    def square(self, a: Array) -> Array:
        return self.multiply(a, a)

    def sum(self, a: Array, axis: Array | None = None, keepdims: Array | None = None) -> Array:
        self._spend(_terms(a))
        along = None if axis is None else whole_number(axis)
        if along is not None and not -a.ndim <= along < a.ndim:
            raise Mismatch(f"An array of shape {a.shape} has no axis {along}.", "Check what is summed.")
        return self.array(a.sum(axis=along, keepdims=bool(keepdims is not None and whole_number(keepdims))))

    def mean(self, a: Array, axis: Array | None = None, keepdims: Array | None = None) -> Array:
        total = self.sum(a, axis, keepdims)
        return self.divide(total, self.number(a.size // total.size))

    def abs(self, a: Array) -> Array:
        return self._each(a, "abs", abs)

    def sign(self, a: Array) -> Array:
        return self._each(a, "sign", lambda number: (number > 0) - (number < 0))

    def sqrt(self, a: Array) -> Array:
        """The one operation that rounds. It never takes part in a proof."""
        if self.exact:
            raise NotPolynomial("a square root")
        return self._each(a, "a square root", lambda number: Fraction(math.sqrt(number)))

    def norm(self, a: Array) -> Array:
        return self.sqrt(self.sum(self.square(a)))

    def inv(self, a: Array) -> Array:
        if a.ndim != 2 or len(a) != len(a.T):
            raise Mismatch(f"An array of shape {a.shape} has no inverse.", "Only a square matrix has one.")
        numbers = self._each(a, "an inverse", lambda number: number)
        matrix = DomainMatrix([[entry.LC for entry in row] for row in numbers], a.shape, QQ)
        self._spend(a.size * MAX_DIGITS)
        if not matrix.det():
            raise Undefined("The formula inverts a singular matrix.")
        return self.array([[self.ring(entry) for entry in row] for row in matrix.inv().to_list()])

    def _each(self, a: Array, name: str, function: Callable[[Fraction], Fraction | int]) -> Array:
        if not all(entry.is_ground for entry in a.flat):
            raise NotPolynomial(name)
        try:
            entries = [self.ring(rational(function(fraction(entry.LC)))) for entry in a.flat]
        except (ZeroDivisionError, ValueError):
            raise Undefined("The formula divides by zero, or takes the root of a negative number.") from None
        return self.array(np.array(entries, dtype=object).reshape(a.shape))

    def _combine(self, operation: Callable[[Array, Array], Any], a: Array, b: Array, verb: str) -> Array:
        try:
            result = operation(a, b)
        except ValueError:
            raise Mismatch(
                f"The formula tries to {verb} arrays of shapes {a.shape} and {b.shape}.",
                "X is n×d, y has n entries and theta has d. In NumPy, @ is the matrix product and * is not.",
            ) from None
        return self.array(result)

    def _spend(self, work: int) -> None:
        self.work += work
        if self.work > MAX_WORK:
            raise too_large(f"multiplying it out takes more than {MAX_WORK:,} steps")


def whole_number(value: Array) -> int:
    entry: Polynomial = value.flat[0]
    if value.ndim or not entry.is_ground or entry.LC.denominator != 1:
        raise UnreadableFormula("A power, an axis or an index in the formula is not a whole number.")
    return int(entry.LC.numerator)


def _terms(values: Array) -> int:
    return sum(len(entry) or 1 for entry in values.flat)
