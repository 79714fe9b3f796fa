"""Run a function on symbols in place of numbers, to see the formula that it computes."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
import sympy

Terms = list[list[Any]]  # [numerator, denominator, exponents], the exponents over X, y and theta in turn
Argument = tuple[str, int]  # which part of the model it is, and how many axes it has

MAX_DENOMINATOR = 10_000
ROUNDING = 1e-13


def polynomials(
    function: Callable[..., Any], arguments: list[Argument], order: list[int], shapes: Any
) -> list[list[Any]]:
    """Each shape with the terms of each returned entry; none if the code cannot run on symbols.

    If it returns several values, `order` is the one in which they are joined.
    """
    runs = []
    has_bias = any(part == "bias" for part, _ in arguments)
    for n, d in shapes:
        inputs = symbolic_inputs(n, d)
        ring = polynomial_ring(inputs)
        X, y, theta = inputs.values()
        first = int(has_bias)
        parts = {"X": X[:, first:], "y": y, "weights": theta[first:], "bias": theta[:1]}
        try:
            result = function(*[with_axes(parts[part], axes) for part, axes in arguments])
            results = [result[place] for place in order] if len(order) > 1 else [result]
            entries = [entry for value in results for entry in np.asarray(value, dtype=object).flat]
            terms = [terms_of(ring(entry)) for entry in entries]
        except Exception:
            return []
        runs.append([n, d, terms])
    return runs


def with_axes(array: np.ndarray, axes: int) -> Any:
    """As one number, a flat array, or rows and columns."""
    if axes == 0:
        return array.item()
    return array.ravel() if axes == 1 else array.reshape(len(array), -1)


def symbolic_inputs(n: int, d: int) -> dict[str, Any]:
    return {
        "X": sympy.symarray("x", (n, d)),
        "y": sympy.symarray("y", n),
        "theta": sympy.symarray("theta", d),
    }


def polynomial_ring(inputs: dict[str, Any]) -> Any:
    """What turns an expression in these inputs' symbols into a polynomial."""
    symbols = []
    for array in inputs.values():
        symbols.extend(array.flat)
    return sympy.ring(symbols, sympy.RR)[0]


def terms_of(polynomial: Any) -> Terms:
    """A polynomial's terms, with fractions for coefficients. Python has turned 2/3 into 0.666…, so turn it back."""
    terms = []
    for exponents, coefficient in polynomial.terms():
        number = float(coefficient)
        fraction = Fraction(number).limit_denominator(MAX_DENOMINATOR)
        if abs(fraction - number) > ROUNDING:
            raise ValueError("not a simple fraction")
        if fraction:
            terms.append([fraction.numerator, fraction.denominator, list(exponents)])
    return terms
