"""Run a function on symbols in place of numbers, to see the formula that it computes."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
import sympy

Terms = list[list[Any]]  # [numerator, denominator, exponents], the exponents over X, y and theta in turn

MAX_DENOMINATOR = 10_000
ROUNDING = 1e-13


def polynomials(function: Callable[..., Any], arguments: list[str], columns: list[str], shapes: Any) -> list[list[Any]]:
    """Each shape with the terms of each returned entry; none if the code cannot run on symbols.

    `columns` names the arguments to pass as n×1.
    """
    runs = []
    for n, d in shapes:
        inputs = symbolic_inputs(n, d)
        ring = polynomial_ring(inputs)
        try:
            for name in set(columns):
                inputs[name] = inputs[name][:, None]
            result = function(*[inputs[name] for name in arguments])
            entries = np.asarray(result, dtype=object).flat
            terms = [terms_of(ring(entry)) for entry in entries]
        except Exception:
            return []
        runs.append([n, d, terms])
    return runs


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
