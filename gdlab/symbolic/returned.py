"""Check and decode what a learner's function returned when it was given symbols. None of it is trusted."""

from fractions import Fraction
from typing import Annotated, NamedTuple

import msgspec

from gdlab.core.symbols.algebra import Polynomial
from gdlab.errors import InputError
from gdlab.symbolic.polynomials import symbolic_inputs, to_coefficient

MAX_TERMS = 2_000  # in all runs together
MAX_BITS = 1_100  # of a numerator or denominator: enough for any float

Exponent = Annotated[int, msgspec.Meta(ge=0, le=99)]
Size = Annotated[int, msgspec.Meta(ge=2, le=8)]

# One returned number: [numerator, denominator, exponents] for each term.
# The exponents are in the order of `symbols_for`.
Terms = list[tuple[int, int, list[Exponent]]]
Entries = Annotated[list[Terms], msgspec.Meta(max_length=100)]
EncodedRun = tuple[Size, Size, Entries]
EncodedRuns = Annotated[list[EncodedRun], msgspec.Meta(min_length=1, max_length=8)]


class SymbolicResult(NamedTuple):
    """What a function gives for an X of one shape: a polynomial for each number."""

    shape: tuple[int, int]
    entries: list[Polynomial]
    has_ones: bool = False  # X's first column is ones, and not symbols


def decode_runs(runs: object) -> list[SymbolicResult]:
    """The results, smallest shape first. Raises InputError if they are malformed or too large."""
    try:
        checked_runs = msgspec.convert(runs, EncodedRuns)
    except msgspec.ValidationError as error:
        raise InputError(f"The symbolic result is malformed: {error}.") from None

    term_count = 0
    for _, _, entries in checked_runs:
        term_count += sum(len(terms) for terms in entries)
    if term_count > MAX_TERMS:
        raise InputError(f"The symbolic result has more than {MAX_TERMS:,} terms.")

    results = []
    for n, d, entries in checked_runs:
        polynomials = [_polynomial(n, d, terms) for terms in entries]
        results.append(SymbolicResult((n, d), polynomials))
    return sorted(results, key=lambda result: result.shape)


def _polynomial(n: int, d: int, terms: Terms) -> Polynomial:
    ring = symbolic_inputs(n, d).ring
    coefficients = {}
    for numerator, denominator, exponents in terms:
        powers = tuple(exponents)
        bits = max(numerator.bit_length(), denominator.bit_length())
        is_number = bits <= MAX_BITS and denominator != 0
        is_new_term = len(powers) == ring.ngens and powers not in coefficients
        if not (is_number and is_new_term):
            raise InputError("The symbolic result has a malformed term.")
        number = _unrounded(Fraction(numerator, denominator))
        coefficients[powers] = to_coefficient(number)
    return ring.from_dict(coefficients)


def _unrounded(number: Fraction) -> Fraction:
    """The simple fraction that a float stands for, if any: code that computes 2/3 means two thirds."""
    simple = number.limit_denominator(10_000)
    tolerance = (1 + abs(simple)) / 10**13
    if abs(number - simple) < tolerance:
        return simple
    return number
