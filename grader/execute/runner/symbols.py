"""Run a function on symbols in place of numbers, to see the formula that it computes."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
import sympy

Terms = list[list[Any]]  # [numerator, denominator, exponents], the exponents over X, y and theta in turn


def polynomials(function: Callable[..., Any], arguments: list[str], columns: list[str], shapes: Any) -> list[list[Any]]:
    """Each shape with the terms of each returned entry; none if the code cannot run on symbols.

    `columns` names the arguments to pass as n×1.
    """
    runs = []
    for n, d in shapes:
        inputs = {"X": sympy.symarray("x", (n, d)), "y": sympy.symarray("y", n), "theta": sympy.symarray("theta", d)}
        symbols = [symbol for array in inputs.values() for symbol in array.flat]
        ring = sympy.ring(symbols, sympy.RR)[0]
        try:
            result = function(*(inputs[name][:, None] if name in columns else inputs[name] for name in arguments))
            runs.append([n, d, [terms_of(ring(entry)) for entry in np.asarray(result, dtype=object).flat]])
        except Exception:
            return []
    return runs


def terms_of(polynomial: Any) -> Terms:
    """Python has turned 2/3 into 0.666…, so turn it back."""
    terms = []
    for exponents, coefficient in polynomial.terms():
        fraction = Fraction(float(coefficient)).limit_denominator(10_000)
        if abs(fraction - float(coefficient)) > 1e-13:
            raise ValueError("not a simple fraction")
        if fraction:
            terms.append([fraction.numerator, fraction.denominator, list(exponents)])
    return terms
