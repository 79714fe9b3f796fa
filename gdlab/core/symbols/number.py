"""A symbol that passes for a number in NumPy code. SymPy's own do not: np.exp refuses them, and `y == 1` is False."""

from collections.abc import Callable
from fractions import Fraction
from functools import wraps
from numbers import Real
from typing import Any, NoReturn, Protocol

import numpy as np

from gdlab.core.symbols.algebra import NotPolynomial

MAX_DENOMINATOR = 10_000
ROUNDING = 1e-13
MAX_POWER = 8


class Algebra(Protocol):
    """What does the arithmetic, beyond adding."""

    def number(self, value: Fraction) -> Any: ...
    def multiply(self, a: Any, b: Any) -> Any: ...
    def reciprocal(self, value: Any) -> Any: ...
    def exp(self, value: Any) -> Any: ...
    def log(self, value: Any) -> Any: ...


def with_number(operation: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """Let an operation on values take a symbolic number or a plain one. An array applies it to each entry itself."""

    @wraps(operation)
    def method(self: "SymbolicNumber", other: Any) -> Any:
        if not isinstance(other, SymbolicNumber | Real):
            return NotImplemented
        result = operation(self, value_of(other, self.algebra))
        return SymbolicNumber(result, self.algebra)

    return method


class SymbolicNumber:
    """One entry of an array of objects. For np.exp of such an array, NumPy calls each entry's `exp`."""

    def __init__(self, value: Any, algebra: Algebra) -> None:
        self.value = value
        self.algebra = algebra

    @with_number
    def __add__(self, other: Any) -> Any:
        return self.value + other

    @with_number
    def __sub__(self, other: Any) -> Any:
        return self.value - other

    @with_number
    def __rsub__(self, other: Any) -> Any:
        return other - self.value

    @with_number
    def __mul__(self, other: Any) -> Any:
        return self.algebra.multiply(self.value, other)

    @with_number
    def __truediv__(self, other: Any) -> Any:
        return self.algebra.multiply(self.value, self.algebra.reciprocal(other))

    @with_number
    def __rtruediv__(self, other: Any) -> Any:
        return self.algebra.multiply(other, self.algebra.reciprocal(self.value))

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Any:
        return 0 - self

    def __pos__(self) -> Any:
        return self

    def __pow__(self, exponent: Any) -> Any:
        if exponent not in range(-MAX_POWER, MAX_POWER + 1):
            raise NotPolynomial("a power that is not a small whole number")
        base = self if exponent > 0 else 1 / self
        result = SymbolicNumber(value_of(1, self.algebra), self.algebra)
        for _ in range(abs(int(exponent))):
            result = result * base
        return result

    def __rpow__(self, base: Any) -> Any:
        if base != np.e:
            raise NotPolynomial("a power that is not a small whole number")
        return self.exp()

    def exp(self) -> Any:
        return SymbolicNumber(self.algebra.exp(self.value), self.algebra)

    def log(self) -> Any:
        return SymbolicNumber(self.algebra.log(self.value), self.algebra)

    def log1p(self) -> Any:
        return (1 + self).log()

    def __bool__(self) -> NoReturn:
        """Code that branches on its data has no one formula. Following one branch would give a false one."""
        raise NotPolynomial("a comparison")

    def __eq__(self, other: object) -> NoReturn:
        raise NotPolynomial("a comparison")


def symbolic_array(values: Any, algebra: Algebra) -> Any:
    """An array of an algebra's values, made fit for NumPy code."""
    wrap = np.frompyfunc(lambda value: SymbolicNumber(value, algebra), 1, 1)
    return wrap(values)


def value_of(number: Any, algebra: Algebra) -> Any:
    """The algebra's value for a symbolic number or a plain one. Python has turned 2/3 into 0.666…, so turn it back."""
    if isinstance(number, SymbolicNumber):
        return number.value
    plain = float(number)
    fraction = Fraction(plain).limit_denominator(MAX_DENOMINATOR)
    if abs(fraction - plain) > ROUNDING * abs(plain):
        raise NotPolynomial("a number that is not a simple fraction")
    return algebra.number(fraction)
