"""Run a function on symbols in place of numbers, to see the formula that it computes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from gdlab.core.symbols.algebra import PolynomialAlgebra, symbols_for
from gdlab.core.symbols.number import symbolic_array, value_of

Terms = list[list[Any]]  # [numerator, denominator, exponents], the exponents in the order of `symbols_for`
Argument = tuple[str, int]  # which part of the model it is, and how many axes it has


def polynomials(
    function: Callable[..., Any], arguments: list[Argument], order: list[int], shapes: Any
) -> list[list[Any]]:
    """Each shape with the terms of each returned entry; none if the code cannot run on symbols.

    If it returns several values, `order` is the one in which they are joined.
    """
    runs = []
    has_bias = any("bias" in part for part, _ in arguments)
    for n, d in shapes:
        parts, algebra = symbolic_parts(n, d, has_bias)
        try:
            with logaddexp_spelled_out():
                result = function(*[with_axes(parts[part], axes) for part, axes in arguments])
            results = [result[place] for place in order] if len(order) > 1 else [result]
            entries = [entry for value in results for entry in np.asarray(value, dtype=object).flat]
            terms = [terms_of(value_of(entry, algebra)) for entry in entries]
        except Exception:
            return []
        runs.append([n, d, terms])
    return runs


def symbolic_parts(n: int, d: int, has_bias: bool) -> tuple[dict[str, Any], PolynomialAlgebra]:
    """An array of symbols for each part of the model, and what does their arithmetic."""
    symbols = symbols_for(n, d)
    entries = np.array([*symbols.entries, symbols.l2], dtype=object)
    X, y, theta, l2 = np.split(entries, np.cumsum([n * d, n, d]))
    X = X.reshape(n, d)
    if has_bias:
        X[:, 0].fill(symbols.l2.ring.one)
    algebra = PolynomialAlgebra(list(X @ theta), d)
    first = int(has_bias)
    parts = {
        "X": X[:, first:],
        "y": y,
        "weights": theta[first:],
        "bias": theta[:1],
        "bias and weights": theta,
        "l2": l2,
    }
    return {name: symbolic_array(part, algebra) for name, part in parts.items()}, algebra


def with_axes(array: np.ndarray, axes: int) -> Any:
    """As one number, a flat array, or rows and columns."""
    if axes == 0:
        return array.item()
    return array.ravel() if axes == 1 else array.reshape(len(array), -1)


@contextmanager
def logaddexp_spelled_out() -> Iterator[None]:
    """NumPy's own takes only plain numbers, and it is the usual way to write a log loss that cannot overflow."""
    original = np.logaddexp
    vars(np)["logaddexp"] = lambda a, b: np.log(np.exp(a) + np.exp(b))
    try:
        yield
    finally:
        vars(np)["logaddexp"] = original


def terms_of(polynomial: Any) -> Terms:
    terms = []
    for exponents, coefficient in polynomial.terms():
        terms.append([int(coefficient.numerator), int(coefficient.denominator), list(exponents)])
    return terms
