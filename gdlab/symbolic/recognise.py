"""Write out, as a formula, what a learner's cost or gradient returned when it was given symbols."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Literal

from gdlab.core.objective import LeastSquares, Objective
from gdlab.core.scales import Scale
from gdlab.core.symbols.algebra import Polynomial, symbols_for
from gdlab.errors import InputError
from gdlab.symbolic.exact import ExactCost, cost_polynomial, gradient_polynomials
from gdlab.symbolic.factors import name_factor
from gdlab.symbolic.forms import (
    GRADIENT_FORM,
    LINEAR_FORMS,
    LOGISTIC_FORMS,
    LOGISTIC_GRADIENT_FORM,
    PENALTY_FORMS,
    form_entries,
    multiples_of,
)
from gdlab.symbolic.polynomials import substitute, symbolic_inputs, to_fraction
from gdlab.symbolic.returned import EncodedRun, SymbolicResult, decode_runs
from gdlab.symbolic.shapes import SHAPES, describe_shapes
from gdlab.text import counted

# A polynomial that has no matrix form tells a learner something only if it is as short as this.
MAX_TERMS = 4
MAX_CHARACTERS = 70

SUBSCRIPT_DIGITS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
SUPERSCRIPT_DIGITS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class RecognisedFormula:
    """What some code computes, beside what it should."""

    equal: bool
    computes: str
    expected: str
    shapes: str  # those at which it was run, in words


def read_polynomials(
    role: Literal["cost", "gradient"],
    runs: list[EncodedRun],
    objective: Objective | None = None,
    has_ones: bool = False,
    penalty_scale: Scale = "1",
) -> RecognisedFormula:
    """Write out what the runs computed, and compare it with the objective's cost or with that cost's derivative.

    Each run is (n, d, one entry for each number returned). The objective is by default the mean squared error.
    With `has_ones`, X's first column is ones, as it is for code that takes its bias apart.
    If the objective has a penalty, that is penalty_scale·λ·Σθⱼ². Raises InputError if the runs cannot be written out.
    """
    results = [result._replace(has_ones=has_ones) for result in decode_runs(runs)]
    expected_shapes = tuple(result.shape for result in results) if has_ones else tuple(SHAPES)
    computes = _formula_of(results)
    cost = ExactCost(objective or LeastSquares(), penalty_scale)
    expected = _expected_formula(role, cost, expected_shapes, has_ones)
    shapes = describe_shapes([result.shape for result in results])
    return RecognisedFormula(computes == expected, computes, expected, shapes)


@cache
def _expected_formula(role: str, cost: ExactCost, shapes: tuple[tuple[int, int], ...], has_ones: bool) -> str:
    results = []
    for n, d in shapes:
        entries = _expected_entries(role, cost, n, d)
        if has_ones:
            entries = [substitute(entry, symbolic_inputs(n, d, has_ones)) for entry in entries]
        results.append(SymbolicResult((n, d), entries, has_ones))
    return _formula_of(results)


def _expected_entries(role: str, cost: ExactCost, n: int, d: int) -> list[Polynomial]:
    if role == "cost":
        return [cost_polynomial(cost, n, d)]
    return gradient_polynomials(cost, n, d)


def _formula_of(results: list[SymbolicResult]) -> str:
    """The shortest way to write the results that can be found."""
    data_parts, penalties = map(list, zip(*map(_without_and_with_l2, results)))
    has_sigmoid = any(map(_has_sigmoid, results))
    forms = LOGISTIC_FORMS if has_sigmoid else LINEAR_FORMS
    gradient_form = LOGISTIC_GRADIENT_FORM if has_sigmoid else GRADIENT_FORM

    data = _as_forms(forms, data_parts) or _bias_apart(gradient_form, data_parts)
    if data and not any(any(penalty.entries) for penalty in penalties):
        return data
    penalty = _as_forms(PENALTY_FORMS, penalties) if data else None
    if data and penalty:
        is_in_words = data.endswith(("entry", "rest"))
        return f"{data}, plus {penalty}" if is_in_words else _sum_text([data, penalty])
    if has_sigmoid:  # its terms would mean nothing to a learner
        raise InputError("The symbolic result has no known form.")
    return _first_entry(results[0])


def _without_and_with_l2(result: SymbolicResult) -> tuple[SymbolicResult, SymbolicResult]:
    """The terms that have no λ, and the others."""
    l2 = symbols_for(*result.shape).l2
    without = [entry.subs(l2, 0) for entry in result.entries]
    others = [entry - part for entry, part in zip(result.entries, without)]
    return result._replace(entries=without), result._replace(entries=others)


def _has_sigmoid(result: SymbolicResult) -> bool:
    first_row_symbol = len(symbols_for(*result.shape).entries) + 1
    return any(any(powers[first_row_symbol:]) for entry in result.entries for powers in entry)


def _as_forms(sums: list[list[str]], results: list[SymbolicResult]) -> str | None:
    return _matrix_form(sums, results) or _same_in_every_entry(sums, results)


def _bias_apart(gradient_form: str, results: list[SymbolicResult]) -> str | None:
    """For a gradient whose two parts have lines of their own, and so can have different factors."""
    factors: list[list[Fraction]] = [[], []]
    for result in results:
        form = form_entries(gradient_form, result.shape, result.has_ones)
        if not result.has_ones or len(form) != len(result.entries):
            return None
        for values, part in zip(factors, (slice(1), slice(1, None))):
            multiples = multiples_of([form[part]], result.entries[part])
            if multiples is None:
                return None
            values += multiples
    shapes = [result.shape for result in results]
    bias, weights = (name_factor(values, shapes) if any(values) else "0" for values in factors)
    if bias is None or weights is None:
        return None
    return (
        f"{_product_text(bias, gradient_form)} for the bias, and {_product_text(weights, gradient_form)} for the rest"
    )


def _matrix_form(sums: list[list[str]], results: list[SymbolicResult]) -> str | None:
    if all(_is_zero(result) for result in results):
        return "0"
    for forms in sums:
        formula = _as_sum_of(forms, results)
        if formula:
            return formula
    return None


def _is_zero(result: SymbolicResult) -> bool:
    return len(result.entries) > 0 and not any(result.entries)


def _as_sum_of(forms: list[str], results: list[SymbolicResult]) -> str | None:
    """The results as a sum of these forms, if each then has a factor that can be named."""
    multiples_by_shape = []
    for result in results:
        parts = [form_entries(form, result.shape, result.has_ones) for form in forms]
        multiples = multiples_of(parts, result.entries)
        if multiples is None:
            return None
        multiples_by_shape.append(multiples)

    shapes = [result.shape for result in results]
    terms = []
    for form, values in zip(forms, zip(*multiples_by_shape)):
        if not any(values):
            continue
        factor = name_factor(values, shapes)
        if factor is None:
            return None
        terms.append(_product_text(factor, form))
    return _sum_text(terms)


def _same_in_every_entry(sums: list[list[str]], results: list[SymbolicResult]) -> str | None:
    first_entries = []
    for shape, entries, has_ones in results:
        if len(entries) < 2:
            return None
        first = entries[0]
        if any(entry != first for entry in entries):
            return None
        first_entries.append(SymbolicResult(shape, [first], has_ones))
    form = _matrix_form(sums, first_entries)
    return f"{form} in every entry" if form else None


def _first_entry(result: SymbolicResult) -> str:
    """The first polynomial, term by term, if it is short."""
    if not result.entries:
        return "an empty array"
    terms = result.entries[0].terms()
    texts = []
    for powers, coefficient in terms[:MAX_TERMS]:
        symbols = _symbols_text(powers, result.shape)
        texts.append(_term_text(to_fraction(coefficient), symbols))
    text = _sum_text(texts) or "0"
    if len(terms) > MAX_TERMS or len(text) > MAX_CHARACTERS:
        raise InputError("The symbolic result has no short form.")

    where = f"for {describe_shapes([result.shape])}"
    count = len(result.entries)
    if count > 1:
        where = f"the first of {counted(count, 'number')}, {where}"
    return f"{text} ({where})"


def _symbols_text(powers: tuple[int, ...], shape: tuple[int, int]) -> str:
    """A product of symbols, such as x₁₀²θ₀."""
    ring = symbolic_inputs(*shape).ring
    text = ""
    for symbol, power in zip(ring.symbols, powers):
        if power > 0:
            text += str(symbol).translate(SUBSCRIPT_DIGITS)
        if power > 1:
            text += str(power).translate(SUPERSCRIPT_DIGITS)
    return text


def _term_text(number: Fraction, symbols: str) -> str:
    factor = str(number)
    fits_a_float = abs(number) <= 1e300
    if len(factor) >= 9 and fits_a_float:
        factor = f"{float(number):.6g}"
    if symbols:
        return _product_text(factor, symbols)
    return factor.replace("-", "−")


def _product_text(factor: str, form: str) -> str:
    """A factor times a form.

    >>> _product_text("-2/n", "Xᵀy"), _product_text("1", "Xᵀy")
    ('−(2/n)·Xᵀy', 'Xᵀy')
    """
    sign = "−" if factor.startswith("-") else ""
    size = factor.removeprefix("-").replace("-", "−")
    if size == "1":
        return sign + form
    if "/" in size or "−" in size:
        size = f"({size})"
    return f"{sign}{size}·{form}"


def _sum_text(terms: list[str]) -> str:
    return " + ".join(terms).replace("+ −", "− ")
