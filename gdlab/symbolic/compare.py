"""Judge a typed formula: is it equal to the right one, off by a factor, or different?"""

import ast
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import islice
from typing import Literal

from gdlab.core.objective import Objective
from gdlab.errors import InputError
from gdlab.symbolic.counterexample import FormulaFunction, find_counterexample
from gdlab.symbolic.exact import ExactConvention, chosen_objective, derived_gradient
from gdlab.symbolic.factors import name_factor
from gdlab.symbolic.mends import mends_of
from gdlab.symbolic.polynomials import multiple_in, symbolic_inputs, to_coefficient
from gdlab.symbolic.reading.arithmetic import NotPolynomial, ShapeMismatch
from gdlab.symbolic.reading.formula import ParsedFormula, read_formula
from gdlab.symbolic.reading.notation import parse
from gdlab.symbolic.reading.sums import ORIENTATIONS, as_loops, has_textbook_notation
from gdlab.symbolic.reading.vocabulary import UnreadableFormula
from gdlab.symbolic.shapes import SHAPES, describe_shapes

BEST_FIRST = ("equal", "factor", "different")
MAX_MENDS = 12  # that are tried on one formula
ROUNDING_TOLERANCE = Fraction(1, 10**9)  # for a formula with a square root, which is not exact


@dataclass(frozen=True)
class FormulaVerdict:
    """How a typed formula relates to the right one."""

    kind: Literal["equal", "factor", "different"]
    factor: str | None  # the formula is this many times the right one
    message: str  # never shows the right formula

    def __str__(self) -> str:
        return self.message


def check_formula(
    formula: str,
    against: str | None = None,
    *,
    convention: ExactConvention = "2/n",
    objective: Objective | None = None,
) -> FormulaVerdict:
    """Compare a formula with the derivative of the cost, or with the formula `against`.

    The cost is the mean squared error, unless `convention` or `objective` says otherwise.
    Raises UnreadableFormula if gdlab cannot judge the formula, and another InputError if it is empty or has no value.

    >>> check_formula("2/n * X.T @ (X @ theta - y)").kind
    'equal'
    >>> check_formula("2(XᵀXθ − Xᵀy)").factor
    'n'
    >>> check_formula("X.T @ error / n", convention="1/(2n)").kind
    'equal'
    """
    objective = chosen_objective(objective, convention)
    tree = parse(formula)
    expected: FormulaFunction
    if against is None:
        expected = partial(derived_gradient, objective)
        subject = "the gradient"
    else:
        expected = read_formula(against)
        subject = "the expected formula"
    if not has_textbook_notation(tree):
        try:
            return _judge(ParsedFormula(tree), expected, subject)
        except ShapeMismatch as error:
            remedy = _working_mend(tree, expected, subject) or error.remedy
            raise ShapeMismatch(error.cause, remedy) from None

    # A textbook's formula is right if it is so with x as a plain vector, as a column or as a row.
    verdicts = []
    mismatches = []
    for orientation in ORIENTATIONS:
        try:
            typed = ParsedFormula(as_loops(tree, orientation))
            verdicts.append(_judge(typed, expected, subject))
        except ShapeMismatch as error:
            mismatches.append(error.cause)
    if not verdicts:
        return _different(f"Different from {subject}. {mismatches[0]}")
    return min(verdicts, key=lambda verdict: BEST_FIRST.index(verdict.kind))


def _judge(typed: FormulaFunction, expected: FormulaFunction, subject: str) -> FormulaVerdict:
    """The verdict on one reading of a formula. `subject` is what the message calls the expected one."""
    try:
        factor = _factor_between(typed, expected)
    except NotPolynomial as error:
        return _judge_by_examples(typed, expected, subject, str(error))

    shapes = describe_shapes(SHAPES)
    proof = f"Proved for {shapes}, whatever the entries of X, y and θ."
    if factor == "1":
        return FormulaVerdict("equal", None, f"Equal to {subject}. {proof}")
    if factor:
        message = f"Off by a factor: this is {factor} times {subject}. {proof}"
        return FormulaVerdict("factor", factor, message)
    example = find_counterexample(typed, expected, tolerance=Fraction(0))
    if example:
        return _different(f"Different from {subject}. {example}")
    return _different(f"Different from {subject}: multiplied out, it differs for some {shapes}.")


def _working_mend(tree: ast.expr, expected: FormulaFunction, subject: str) -> str | None:
    """A sentence on the first small change that makes the formula the expected one, or a multiple of it."""
    for mend in islice(mends_of(tree), MAX_MENDS):
        with suppress(InputError, NotPolynomial):
            factor = _factor_between(ParsedFormula(mend.tree), expected)
            if factor == "1":
                return f"With {mend.change}, it equals {subject}."
            if factor:
                return f"With {mend.change}, its shapes fit, and it is {factor} times {subject}."
    return None


def _judge_by_examples(
    typed: FormulaFunction, expected: FormulaFunction, subject: str, operation: str
) -> FormulaVerdict:
    """Judge a formula whose `operation` needs numbers. They can show that it differs, but never that it is equal."""
    example = find_counterexample(typed, expected, ROUNDING_TOLERANCE)
    if example:
        return _different(f"Different from {subject}. {example}")
    raise UnreadableFormula(
        f"The formula can be neither proved nor disproved: it uses {operation}, "
        f"and no example tells it from {subject}.",
        "Write it with sums, products and whole powers alone.",
    )


def _different(message: str) -> FormulaVerdict:
    return FormulaVerdict("different", None, message)


def _factor_between(typed: FormulaFunction, expected: FormulaFunction) -> str | None:
    """The c in typed = c · expected, if there is one and it has a name."""
    ratios = []
    for n, d in SHAPES:
        inputs = symbolic_inputs(n, d)
        expected_value = expected(inputs)
        typed_value = typed(inputs)
        if expected_value.shape != typed_value.shape:
            return None
        expected_entries = list(expected_value.flat)
        typed_entries = list(typed_value.flat)
        ratio = multiple_in(expected_entries, typed_entries) or Fraction(1)
        coefficient = to_coefficient(ratio)
        if typed_entries != [entry * coefficient for entry in expected_entries]:
            return None
        ratios.append(ratio)
    return name_factor(ratios, SHAPES)
