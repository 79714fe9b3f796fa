"""Judge a typed formula: is it equal to the right one, off by a factor, or different?"""

import ast
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import islice
from typing import Literal

from gdlab.core.objective import Array, Model, Objective
from gdlab.core.symbols.algebra import NotPolynomial
from gdlab.errors import InputError
from gdlab.symbolic.counterexample import find_counterexample
from gdlab.symbolic.exact import ExactConvention, ExactCost, chosen_objective, derived_gradient
from gdlab.symbolic.expectation import Expectation, FormulaFunction
from gdlab.symbolic.factors import name_factor
from gdlab.symbolic.mends import mends_of
from gdlab.symbolic.polynomials import FormulaInputs, multiple_in, to_coefficient
from gdlab.symbolic.reading.arithmetic import ShapeMismatch
from gdlab.symbolic.reading.formula import ParsedFormula, read_formula
from gdlab.symbolic.reading.notation import MAX_LENGTH, parse
from gdlab.symbolic.reading.shorthands import FOR_THE_REST, with_p_for_probability
from gdlab.symbolic.reading.sums import ORIENTATIONS, as_loops, has_textbook_notation, names_in
from gdlab.symbolic.reading.vocabulary import UnreadableFormula
from gdlab.symbolic.shapes import SHAPES, describe_shapes
from gdlab.symbolic.terms import difference_in_terms

BEST_FIRST = ("equal", "factor", "different")
MAX_MENDS = 12  # that are tried on one formula
ROUNDING_TOLERANCE = Fraction(1, 10**9)  # for a formula with a square root or an exponential, which is not exact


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
    model: Model = "linear",
    l2: float = 0.0,
    convention: ExactConvention = "2/n",
    objective: Objective | None = None,
) -> FormulaVerdict:
    """Compare a formula with the derivative of the cost, or with the formula `against`.

    The cost is the mean squared error, unless the options say otherwise. A formula may write `l2` as λ, or as a number.
    Raises UnreadableFormula if gdlab cannot judge the formula, and another InputError if it is empty or has no value.

    >>> check_formula("2/n * X.T @ (X @ theta - y)").kind
    'equal'
    >>> check_formula("2(XᵀXθ − Xᵀy)").factor
    'n'
    >>> check_formula("X.T @ error / n", convention="1/(2n)").kind
    'equal'
    >>> check_formula("X.T @ (sigmoid(X @ theta) - y) / n + 2 * lam * mask * theta", model="logistic", l2=0.1).kind
    'equal'
    """
    objective = chosen_objective(objective, convention, model, l2)
    if against is None:
        return check_gradient(formula, ExactCost(objective), l2=Fraction(str(objective.l2)) or None)
    tree = parse(formula)
    right = read_formula(against)
    has_l2 = "l2" in names_in(tree) | names_in(right.tree)
    return _judge_readings(tree, Expectation(right, "the expected formula", objective.model, has_l2))


def check_gradient(formula: str, cost: ExactCost, l2: Fraction | None = None) -> FormulaVerdict:
    """Compare a formula with a cost's derivative. `l2` is the number that it may write in place of λ."""
    objective = cost.objective
    has_ones = bool(objective.l2 and objective.free)
    if objective.model == "logistic":
        formula = with_p_for_probability(formula)
    condition = FOR_THE_REST.search(formula) if has_ones and len(formula) <= MAX_LENGTH else None
    tree = parse(formula[: condition.start()] if condition else formula)
    writes_l2 = "l2" in names_in(tree)
    expectation = Expectation(
        partial(derived_gradient, cost),
        "the gradient",
        objective.model,
        has_l2=writes_l2 or bool(objective.l2),
        l2=None if writes_l2 else l2,
        has_ones=has_ones,
    )
    if condition:
        return _judge_readings(tree, replace(expectation, subject="the gradient for j ≥ 1"), skips_bias=True)
    return _judge_readings(tree, expectation)


def cost_with_gradient(formula: str, costs: Iterable[ExactCost]) -> ExactCost | None:
    """The first of these costs whose derivative the formula is."""
    with suppress(InputError):
        tree = parse(formula)
        readings = [ParsedFormula(as_loops(tree, orientation)) for orientation in ORIENTATIONS]
        if not has_textbook_notation(tree):
            del readings[1:]
        for cost in costs:
            objective = cost.objective
            if bool(objective.l2) != ("l2" in names_in(tree)):
                continue
            has_ones = bool(objective.l2 and objective.free)
            expectation = Expectation(partial(derived_gradient, cost), "", objective.model, has_ones=has_ones)
            for reading in readings:
                with suppress(InputError, NotPolynomial):
                    if _factor_between(reading, expectation) == "1":
                        return cost
    return None


def _judge_readings(tree: ast.expr, expectation: Expectation, skips_bias: bool = False) -> FormulaVerdict:
    """The verdict on the kindest reading of a formula."""

    def judge(reading: ast.expr) -> FormulaVerdict:
        typed: FormulaFunction = ParsedFormula(reading)
        if skips_bias:
            right = partial(_without_bias, expectation.function)
            return _judge(partial(_without_bias, typed), replace(expectation, function=right))
        return _judge(typed, expectation)

    if not has_textbook_notation(tree):
        try:
            verdict = judge(tree)
        except ShapeMismatch as error:
            remedy = _working_mend(tree, expectation) or error.remedy
            raise ShapeMismatch(error.cause, remedy) from None
        # With two parameters, theta[1:] is one number, which NumPy adds to the bias too.
        mend = _working_mend(tree, expectation) if verdict.kind == "different" and expectation.has_ones else None
        return _different(f"{verdict.message} {mend}") if mend else verdict

    # A textbook's formula is right if it is so with x as a plain vector, as a column or as a row.
    verdicts = []
    mismatches = []
    for orientation in ORIENTATIONS:
        try:
            verdicts.append(judge(as_loops(tree, orientation)))
        except ShapeMismatch as error:
            mismatches.append(error.cause)
    if not verdicts:
        return _different(f"Different from {expectation.subject}. {mismatches[0]}")
    return min(verdicts, key=lambda verdict: BEST_FIRST.index(verdict.kind))


def _without_bias(function: FormulaFunction, inputs: FormulaInputs) -> Array:
    value = function(inputs)
    return value[1:] if value.shape == inputs.theta.shape else value.reshape(value.shape or 1)


def _judge(typed: FormulaFunction, expectation: Expectation) -> FormulaVerdict:
    """The verdict on one reading of a formula."""
    subject = expectation.subject
    try:
        factor = _factor_between(typed, expectation)
    except NotPolynomial as error:
        return _judge_by_examples(typed, expectation, f"it uses {error}")

    proof = _proof_sentence(expectation)
    if factor == "1":
        return FormulaVerdict("equal", None, f"Equal to {subject}. {proof}")
    if factor:
        message = f"Off by a factor: this is {factor} times {subject}. {proof}"
        return FormulaVerdict("factor", factor, message)
    with suppress(ShapeMismatch, NotPolynomial):  # at a larger shape than the one that has shown it to be wrong
        difference = difference_in_terms(typed, expectation) if subject == "the gradient" else None
        if difference:
            return _different(f"Different from {subject}. {difference} {proof}")
    if expectation.model == "logistic":  # a polynomial does not know that y² is y
        return _judge_by_examples(typed, expectation, "it may hold only because y is 0 or 1")
    example = find_counterexample(typed, expectation, tolerance=Fraction(0))
    if example:
        return _different(f"Different from {subject}. {example}")
    return _different(f"Different from {subject}: multiplied out, it differs for some {describe_shapes(SHAPES)}.")


def _proof_sentence(expectation: Expectation) -> str:
    shapes = describe_shapes(SHAPES)
    if expectation.has_ones:
        shapes += " with a first column of ones"
    l2 = ", and whatever λ" if expectation.has_l2 and expectation.l2 is None else ""
    return f"Proved for {shapes}, whatever the entries of X, y and θ{l2}."


def _working_mend(tree: ast.expr, expectation: Expectation) -> str | None:
    """A sentence on the first small change that makes the formula the expected one, or a multiple of it."""
    for mend in islice(mends_of(tree), MAX_MENDS):
        with suppress(InputError, NotPolynomial):
            factor = _factor_between(ParsedFormula(mend.tree), expectation)
            if factor == "1":
                return f"With {mend.change}, it equals {expectation.subject}."
            if factor:
                return f"With {mend.change}, its shapes fit, and it is {factor} times {expectation.subject}."
    return None


def _judge_by_examples(typed: FormulaFunction, expectation: Expectation, why: str) -> FormulaVerdict:
    """Judge a formula that symbols cannot. Numbers can show that it differs, but never that it is equal."""
    subject = expectation.subject
    example = find_counterexample(typed, expectation, ROUNDING_TOLERANCE)
    if example:
        return _different(f"Different from {subject}. {example}")
    raise UnreadableFormula(
        f"The formula can be neither proved nor disproved: {why}, and no example tells it from {subject}.",
        "Write it with sums, products, whole powers and the sigmoid of Xθ alone.",
    )


def _different(message: str) -> FormulaVerdict:
    return FormulaVerdict("different", None, message)


def _factor_between(typed: FormulaFunction, expectation: Expectation) -> str | None:
    """The c in typed = c · expected, if there is one and it has a name."""
    ratios = []
    for shape in SHAPES:
        inputs = expectation.symbols(shape)
        expected_value = expectation.function(inputs)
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
