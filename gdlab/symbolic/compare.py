"""Is a typed formula equal to another, off by a factor, or different?"""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from gdlab.core.objective import Array
from gdlab.symbolic.arithmetic import Mismatch, NotPolynomial, Undefined
from gdlab.symbolic.formula import Formula, read_formula
from gdlab.symbolic.notation import parse
from gdlab.symbolic.polynomials import (
    Inputs,
    derived_gradient,
    fraction,
    inputs_of,
    name_factor,
    rational,
    symbols,
    weight,
)
from gdlab.symbolic.shapes import SHAPES, describe
from gdlab.symbolic.sums import LAYOUTS, as_loops, has_textbook_notation
from gdlab.symbolic.vocabulary import UnreadableFormula
from gdlab.text import counted

TRIES = 4  # examples at each shape
BEST_FIRST = ("equal", "factor", "different")
Function = Callable[[Inputs], Array]


@dataclass(frozen=True)
class FormulaVerdict:
    kind: Literal["equal", "factor", "different"]
    factor: str | None  # the formula is this many times the right one
    message: str  # never shows the right formula

    def __str__(self) -> str:
        return self.message


def check_formula(formula: str, against: str | None = None) -> FormulaVerdict:
    """Compare a formula with another one: by default, with the derivative of the mean squared error.

    Raises UnreadableFormula if gdlab cannot judge it, and another InputError if it is empty or has no value.

    >>> check_formula("2/n * X.T @ (X @ theta - y)").kind
    'equal'
    >>> check_formula("2(XᵀXθ − Xᵀy)").factor
    'n'
    """
    tree = parse(formula)
    right: Function = derived_gradient if against is None else read_formula(against)
    subject = "the gradient" if against is None else "the expected formula"
    if not has_textbook_notation(tree):
        return _verdict(Formula(tree), right, subject)

    # A textbook's formula is right if it is so with x as a plain vector, as a column or as a row.
    verdicts, misfits = [], []
    for layout in LAYOUTS:
        try:
            verdicts.append(_verdict(Formula(as_loops(tree, layout)), right, subject))
        except Mismatch as error:
            misfits.append(FormulaVerdict("different", None, f"Different from {subject}. {error.cause}"))
    return min(verdicts or misfits, key=lambda verdict: BEST_FIRST.index(verdict.kind))


def _verdict(typed: Function, right: Function, subject: str) -> FormulaVerdict:
    try:
        factor = _factor(typed, right)
    except NotPolynomial as error:
        # Numbers can show that two formulas differ, but never that they are equal.
        doubt, tolerance = f"it uses {error}", Fraction(1, 10**9)
    else:
        proof = f"Proved for {describe(SHAPES)}, whatever the entries of X, y and θ."
        if factor == "1":
            return FormulaVerdict("equal", None, f"Equal to {subject}. {proof}")
        if factor:
            return FormulaVerdict("factor", factor, f"Off by a factor: this is {factor} times {subject}. {proof}")
        doubt, tolerance = "multiplied out, it differs", Fraction(0)
    if example := _counterexample(typed, right, tolerance):
        return FormulaVerdict("different", None, f"Different from {subject}. {example}")
    if not tolerance:
        return FormulaVerdict("different", None, f"Different from {subject}: {doubt} for some {describe(SHAPES)}.")
    raise UnreadableFormula(
        f"The formula can be neither proved nor disproved: {doubt}, and no example tells it from {subject}.",
        "Write it with sums, products and whole powers alone.",
    )


def _factor(typed: Function, right: Function) -> str | None:
    """The c in typed = c · right, if there is one and it has a name."""
    ratios = []
    for n, d in SHAPES:
        ours, theirs = right(symbols(n, d)), typed(symbols(n, d))
        if ours.shape != theirs.shape:
            return None
        ratio = weight(list(ours.flat), list(theirs.flat)) or Fraction(1)
        if any(a * rational(ratio) != b for a, b in zip(ours.flat, theirs.flat)):
            return None
        ratios.append(ratio)
    return name_factor(ratios, SHAPES)


def _counterexample(typed: Function, right: Function, tolerance: Fraction) -> str | None:
    for inputs in _examples():
        try:
            ours, theirs = right(inputs), typed(inputs)
        except Undefined:
            continue
        if ours.shape != theirs.shape:
            return f"For {describe([inputs.X.shape])} it gives {_size(theirs)}, where {_size(ours)} is right."
        pairs = [(fraction(a.LC), fraction(b.LC)) for a, b in zip(ours.flat, theirs.flat)]
        if any(abs(a - b) > tolerance * (1 + abs(a)) for a, b in pairs):
            X, y, theta = map(_numbers, inputs)
            digits = 6 if _numbers(ours) != _numbers(theirs) else None
            return (
                f"A counterexample: at X = {X}, y = {y} and θ = {theta} "
                f"it gives {_numbers(theirs, digits)}, where {_numbers(ours, digits)} is right."
            )
    return None


def _examples() -> Iterator[Inputs]:
    """Small whole numbers, to check by hand. The first example of each shape has the column of ones."""
    dice = random.Random(0)
    for n, d in SHAPES:
        for attempt in range(TRIES):
            numbers = [dice.randint(-3 * attempt, 3 * attempt + 4) for _ in range(n * d + n + d)]
            if not attempt:
                numbers[: n * d : d] = [1] * n
            yield inputs_of(n, d, [symbols(n, d).ring(number) for number in numbers])


def _size(values: Array) -> str:
    if values.ndim == 2:
        return f"a {len(values)}×{len(values.T)} matrix"
    return f"a vector of {counted(values.size, 'number')}" if values.ndim else "a single number"


def _numbers(values: Array, digits: int | None = 6) -> str:
    """Rounded to `digits`, or exact."""
    if values.ndim:
        return f"[{', '.join(_numbers(values[i, ...], digits) for i in range(len(values)))}]"
    number = fraction(values.item().LC)
    short = number.denominator == 1 and abs(number) < 10**12
    return f"{float(number):.{digits}g}" if digits and not short else str(number)
