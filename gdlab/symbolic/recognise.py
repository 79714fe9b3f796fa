"""Write out, as a formula, what a learner's cost or gradient returned when it was given symbols."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Literal

from gdlab.core.objective import LeastSquares, Objective
from gdlab.symbolic.exact import cost_polynomial, gradient_polynomials
from gdlab.symbolic.factors import name_factor
from gdlab.symbolic.polynomials import (
    FormulaInputs,
    Polynomial,
    multiple_in,
    substitute,
    symbolic_inputs,
    to_coefficient,
    to_fraction,
)
from gdlab.symbolic.reading.formula import read_formula
from gdlab.symbolic.returned import EncodedRun, SymbolicResult, decode_runs
from gdlab.symbolic.shapes import SHAPES, describe_shapes
from gdlab.text import counted

# Of a polynomial that has no matrix form, this much is shown.
SHOWN_TERMS = 10
SHOWN_CHARACTERS = 70

SUBSCRIPT_DIGITS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
SUPERSCRIPT_DIGITS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")

# The matrix forms that can be recognised. Each is shown as written here, and is also the formula that is evaluated.
# A list is a sum of forms, each with a factor of its own. No form's leading term is in a form after it.
GRADIENT_FORM = "Xᵀ(Xθ − y)"
FORMS = [
    [GRADIENT_FORM, "θ"],
    ["Σ(Xθ − y)²", "θᵀθ"],
    ["Σ(Xθ − y)"],
    ["(Σ(Xθ − y))²"],
    ["(Xθ − y)"],
    ["(Xθ − y)²"],
    ["Xᵀ(Xθ − y)²"],
    ["Σ(Xᵀ(Xθ − y))"],
    ["Xᵀ(Xθ + y)"],
    ["Σ(Xθ + y)²"],
    ["Σ((Xθ)[:, None] − y)²"],
    ["(Σ(Xθ − y))·sum(X, axis=0)"],
    ["Σ(Xθ − y)·θ"],
    ["(X.T * (Xθ − y))"],
    ["(X * (Xθ − y)[:, None])"],
    ["XᵀXθ", "Xᵀy", "θ"],
    ["Σ(Xθ)²", "yᵀXθ", "Σy²", "Σ(Xθ)", "Σy"],
    ["Xθ", "y"],
]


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
) -> RecognisedFormula:
    """Write out what the runs computed, and compare it with the objective's cost or with that cost's derivative.

    Each run is (n, d, one entry for each number returned). The objective is by default the mean squared error.
    With `has_ones`, X's first column is ones, as it is for code that takes its bias apart.
    """
    results = [result._replace(has_ones=has_ones) for result in decode_runs(runs)]
    expected_shapes = tuple(result.shape for result in results) if has_ones else tuple(SHAPES)
    computes = _formula_of(results)
    expected = _expected_formula(role, objective or LeastSquares(), expected_shapes, has_ones)
    shapes = describe_shapes([result.shape for result in results])
    return RecognisedFormula(computes == expected, computes, expected, shapes)


@cache
def _expected_formula(role: str, objective: Objective, shapes: tuple[tuple[int, int], ...], has_ones: bool) -> str:
    results = []
    for n, d in shapes:
        entries = _expected_entries(role, objective, n, d)
        if has_ones:
            entries = [substitute(entry, _inputs((n, d), has_ones)) for entry in entries]
        results.append(SymbolicResult((n, d), entries, has_ones))
    return _formula_of(results)


def _expected_entries(role: str, objective: Objective, n: int, d: int) -> list[Polynomial]:
    if role == "cost":
        return [cost_polynomial(objective, n, d)]
    return gradient_polynomials(objective, n, d)


def _formula_of(results: list[SymbolicResult]) -> str:
    """The shortest way to write the results that can be found."""
    return _matrix_form(results) or _same_in_every_entry(results) or _bias_apart(results) or _first_entry(results[0])


def _bias_apart(results: list[SymbolicResult]) -> str | None:
    """For a gradient whose two parts have lines of their own, and so can have different factors."""
    factors: list[list[Fraction]] = [[], []]
    for result in results:
        form = _form_entries(GRADIENT_FORM, result.shape, result.has_ones)
        if not result.has_ones or len(form) != len(result.entries):
            return None
        for values, part in zip(factors, (slice(1), slice(1, None))):
            multiple = multiple_in(form[part], result.entries[part])
            if [entry * to_coefficient(multiple) for entry in form[part]] != result.entries[part]:
                return None
            values.append(multiple)
    shapes = [result.shape for result in results]
    bias, weights = (name_factor(values, shapes) if any(values) else "0" for values in factors)
    if bias is None or weights is None:
        return None
    return (
        f"{_product_text(bias, GRADIENT_FORM)} for the bias, and {_product_text(weights, GRADIENT_FORM)} for the rest"
    )


def _matrix_form(results: list[SymbolicResult]) -> str | None:
    if all(_is_zero(result) for result in results):
        return "0"
    for forms in FORMS:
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
        multiples = _multiples_of(forms, result)
        if multiples is None:
            return None
        multiples_by_shape.append(multiples)

    shapes = [result.shape for result in results]
    terms = []
    for form in forms:
        values = [multiples[form] for multiples in multiples_by_shape]
        if not any(values):
            continue
        factor = name_factor(values, shapes)
        if factor is None:
            return None
        terms.append(_product_text(factor, form))
    return _sum_text(terms)


def _multiples_of(forms: list[str], result: SymbolicResult) -> dict[str, Fraction] | None:
    """How many times the result holds each form. None if something is left over."""
    multiples = {}
    remainder = list(result.entries)
    for form in forms:
        form_entries = _form_entries(form, result.shape, result.has_ones)
        if len(form_entries) != len(result.entries):
            return None
        multiple = multiple_in(form_entries, remainder)
        for index, entry in enumerate(form_entries):
            remainder[index] = remainder[index] - entry * to_coefficient(multiple)
        multiples[form] = multiple
    return None if any(remainder) else multiples


@cache
def _form_entries(form: str, shape: tuple[int, int], has_ones: bool) -> list[Polynomial]:
    formula = read_formula(form)
    value = formula(_inputs(shape, has_ones))
    return list(value.flat)


def _inputs(shape: tuple[int, int], has_ones: bool) -> FormulaInputs:
    inputs = symbolic_inputs(*shape)
    if not has_ones:
        return inputs
    X = inputs.X.copy()
    for row in X:
        row[0] = inputs.ring.one
    return inputs._replace(X=X)


def _same_in_every_entry(results: list[SymbolicResult]) -> str | None:
    first_entries = []
    for shape, entries, has_ones in results:
        if len(entries) < 2:
            return None
        first = entries[0]
        if any(entry != first for entry in entries):
            return None
        first_entries.append(SymbolicResult(shape, [first], has_ones))
    form = _matrix_form(first_entries)
    return f"{form} in every entry" if form else None


def _first_entry(result: SymbolicResult) -> str:
    """The beginning of the first polynomial, term by term."""
    if not result.entries:
        return "an empty array"
    terms = result.entries[0].terms()
    texts = []
    for powers, coefficient in terms[:SHOWN_TERMS]:
        symbols = _symbols_text(powers, result.shape)
        texts.append(_term_text(to_fraction(coefficient), symbols))
    text = _sum_text(texts) or "0"
    if len(text) > SHOWN_CHARACTERS or len(terms) > SHOWN_TERMS:
        text = _cut_between_terms(text)

    where = f"for {describe_shapes([result.shape])}"
    count = len(result.entries)
    if count > 1:
        where = f"the first of {counted(count, 'number')}, {where}"
    return f"{text} ({where})"


def _cut_between_terms(text: str) -> str:
    beginning = text[: SHOWN_CHARACTERS + 1]
    whole_terms = beginning.rsplit(" ", 1)[0]
    return whole_terms.rstrip(" +−") + " …"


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
