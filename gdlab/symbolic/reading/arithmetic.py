"""NumPy's operations on arrays of exact polynomials, with a budget so that no formula takes long."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
from sympy import QQ
from sympy.polys.matrices import DomainMatrix

from gdlab.core.objective import Array
from gdlab.core.symbols.algebra import NotPolynomial, Polynomial
from gdlab.errors import InputError
from gdlab.symbolic.polynomials import FormulaInputs, constant_value, rounded_exp, to_coefficient
from gdlab.symbolic.reading.vocabulary import UnreadableFormula

MAX_POWER = 8
MAX_WORK = 50_000  # terms multiplied or added
MAX_ENTRIES = 100  # of one array
MAX_DIGITS = 300
LARGEST_NUMBER = 10**MAX_DIGITS

NumberFunction = Callable[[Fraction], Fraction | int]


class ShapeMismatch(InputError):
    """The arrays' shapes do not fit the operation."""


class UndefinedValue(InputError):
    """The operation has no value at these numbers."""


def too_large(reason: str) -> UnreadableFormula:
    """The error for a formula that passes a limit."""
    return UnreadableFormula(f"The formula is too large to check: {reason}.", "Simplify it.")


class Arithmetic:
    """The operations that a formula may use, under NumPy's names. A single number is an array with no axes."""

    def __init__(self, inputs: FormulaInputs) -> None:
        self.ring = inputs.ring
        self.algebra = inputs._replace(theta=inputs.theta.ravel()).algebra()
        self.is_proof = inputs.has_symbols  # then nothing may be rounded
        self.work = 0

    def array(self, value: Any) -> Array:
        """The value as an array. Every result passes through here, where its size is checked."""
        values = np.asarray(value, dtype=object)
        if values.ndim > 2 or not 0 < values.size <= MAX_ENTRIES:
            raise ShapeMismatch(f"The formula makes an array of shape {values.shape}.", "Use vectors and matrices.")
        self._spend(_term_count(values))
        for entry in values.flat:
            _check_digits(entry)
        return values

    def number(self, value: Fraction | int) -> Array:
        return self.array(self._constant(value))

    def add(self, a: Array, b: Array) -> Array:
        self._spend(_term_count(a) * b.size)
        self._spend(_term_count(b) * a.size)
        return self._combine(np.add, a, b, "add or subtract")

    def subtract(self, a: Array, b: Array) -> Array:
        return self.add(a, self.array(-b))

    def multiply(self, a: Array, b: Array) -> Array:
        self._spend(_term_count(a) * _term_count(b))
        return self._combine(np.multiply, a, b, "multiply, entry by entry,")

    def dot(self, a: Array, b: Array) -> Array:
        if a.ndim == 0 or b.ndim == 0:
            return self.multiply(a, b)
        self._spend(_term_count(a) * _term_count(b))
        return self._combine(np.dot, a, b, "take the matrix product of")

    def product(self, a: Array, b: Array) -> Array:
        """Multiply as a textbook does: a row times a column is a plain number, and not a 1×1 matrix."""
        result = self.dot(a, b)
        if result.size == 1:
            return result.reshape(())
        return result

    def divide(self, a: Array, b: Array) -> Array:
        if all(entry.is_ground for entry in b.flat):
            reciprocals = self._map_numbers(lambda number: 1 / number, b, "division")
        else:
            reciprocals = self._map_symbols(self.algebra.reciprocal, b)
        return self.multiply(a, reciprocals)

    def power(self, base: Array, exponent: Array) -> Array:
        is_half = exponent.ndim == 0 and exponent.item() * 2 == 1
        if is_half:
            return self.sqrt(base)
        times = whole_number(exponent)
        if abs(times) > MAX_POWER:
            raise too_large(f"it has a power above {MAX_POWER}")
        operation = self.multiply if times > 0 else self.divide
        ones = np.full(base.shape, self.ring.one)
        result = self.array(ones)
        for _ in range(abs(times)):
            result = operation(result, base)
        return result

    def square(self, a: Array) -> Array:
        return self.multiply(a, a)

    def sum(self, a: Array, axis: Array | None = None, keepdims: Array | None = None) -> Array:
        self._spend(_term_count(a))
        axis_number = None
        if axis is not None:
            axis_number = whole_number(axis)
            if not -a.ndim <= axis_number < a.ndim:
                raise ShapeMismatch(f"An array of shape {a.shape} has no axis {axis_number}.", "Check what is summed.")
        keeps_axis = keepdims is not None and whole_number(keepdims) != 0
        return self.array(a.sum(axis_number, keepdims=True) if keeps_axis else a.sum(axis_number))

    def mean(self, a: Array, axis: Array | None = None, keepdims: Array | None = None) -> Array:
        total = self.sum(a, axis, keepdims)
        count = self.number(a.size // total.size)
        return self.divide(total, count)

    def abs(self, a: Array) -> Array:
        return self._map_numbers(abs, a, "abs")

    def sign(self, a: Array) -> Array:
        return self._map_numbers(_sign, a, "sign")

    def sqrt(self, a: Array) -> Array:
        """The square root: it rounds, and so never takes part in a proof."""
        if self.is_proof:
            raise NotPolynomial("a square root")
        return self._map_numbers(_square_root, a, "a square root")

    def exp(self, a: Array) -> Array:
        if self.is_proof:
            return self._map_symbols(self.algebra.exp, a)
        return self._map_numbers(rounded_exp, a, "exp")

    def log(self, a: Array) -> Array:
        if self.is_proof:
            return self._map_symbols(self.algebra.log, a)
        return self._map_numbers(_logarithm, a, "a logarithm")

    def sigmoid(self, a: Array) -> Array:
        one = self.number(1)
        return self.divide(one, self.add(one, self.exp(self.array(-a))))

    def norm(self, a: Array) -> Array:
        squares = self.square(a)
        return self.sqrt(self.sum(squares))

    def inv(self, a: Array) -> Array:
        if a.ndim != 2 or len(a) != len(a.T):
            raise ShapeMismatch(f"An array of shape {a.shape} has no inverse.", "Only a square matrix has one.")
        numbers = self._map_numbers(Fraction, a, "an inverse")
        coefficients = [entry.LC for entry in numbers.flat]
        rows = np.array(coefficients, dtype=object).reshape(a.shape)
        matrix = DomainMatrix(rows.tolist(), a.shape, QQ)
        self._spend(a.size * MAX_DIGITS)
        if not matrix.det():
            raise UndefinedValue("The formula inverts a singular matrix.")
        inverse = []
        for row in matrix.inv().to_list():
            inverse.append([self.ring(entry) for entry in row])
        return self.array(inverse)

    def _constant(self, number: Fraction | int) -> Polynomial:
        return self.ring(to_coefficient(number))

    def _map_numbers(self, function: NumberFunction, a: Array, name: str) -> Array:
        """Apply to each entry a function that needs plain numbers. `name` is what a message calls it."""
        if not all(entry.is_ground for entry in a.flat):  # "ground" is SymPy's word for having no symbols
            raise NotPolynomial(name)
        try:
            numbers = [function(constant_value(entry)) for entry in a.flat]
        except (ArithmeticError, ValueError):
            raise UndefinedValue("The formula divides by zero, or takes the root of a negative number.") from None
        entries = [self._constant(number) for number in numbers]
        result = np.array(entries, dtype=object)
        return self.array(result.reshape(a.shape))

    def _map_symbols(self, function: Callable[[Polynomial], Polynomial], a: Array) -> Array:
        try:
            entries = [function(entry) for entry in a.flat]
        except ZeroDivisionError:
            raise UndefinedValue("The formula divides by zero.") from None
        return self.array(np.array(entries, dtype=object).reshape(a.shape))

    def _combine(self, operation: Callable[..., Any], a: Array, b: Array, verb: str) -> Array:
        """Apply one of NumPy's operations to two arrays, whose shapes may not fit."""
        try:
            result = operation(a, b)
        except ValueError:
            raise ShapeMismatch(
                f"The formula tries to {verb} arrays of shapes {a.shape} and {b.shape}.",
                "X is n×d, y has n entries and theta has d.",
            ) from None
        if self.algebra.identities:
            return self._map_symbols(self.algebra.simplified, self.array(result))
        return self.array(result)

    def _spend(self, work: int) -> None:
        """Take some work from the budget."""
        self.work += work
        if self.work > MAX_WORK:
            raise too_large(f"multiplying it out takes more than {MAX_WORK:,} steps")


def whole_number(value: Array) -> int:
    """The value as an int, which a power, an axis or an index must be."""
    entry: Polynomial = value.flat[0]
    is_number = value.ndim == 0 and entry.is_ground
    if not is_number or entry.LC.denominator != 1:
        raise UnreadableFormula("A power, an axis or an index in the formula is not a whole number.")
    return int(entry.LC.numerator)


def _check_digits(polynomial: Polynomial) -> None:
    for number in polynomial.values():
        if abs(number.numerator) > LARGEST_NUMBER or number.denominator > LARGEST_NUMBER:
            raise too_large(f"a number in it has more than {MAX_DIGITS} digits")


def _term_count(values: Array) -> int:
    """How many terms the array's polynomials have, where a zero counts as one."""
    return sum(len(entry) or 1 for entry in values.flat)


def _sign(number: Fraction) -> int:
    if number == 0:
        return 0
    return 1 if number > 0 else -1


def _logarithm(number: Fraction) -> Fraction:
    return Fraction(math.log(number))


def _square_root(number: Fraction) -> Fraction:
    return Fraction(math.sqrt(number))
