"""What a learner's cost or gradient computes, read from what it returned when given symbols."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Annotated, Literal, NamedTuple

import msgspec

from gdlab.errors import InputError
from gdlab.symbolic.formula import read_formula
from gdlab.symbolic.polynomials import Polynomial, fraction, name_factor, rational, symbols, weight
from gdlab.symbolic.shapes import describe
from gdlab.text import counted

MAX_TERMS = 2_000  # in all runs together
MAX_BITS = 1_100  # of a numerator or denominator: enough for any float
SHOWN = 70  # characters of a polynomial that has no matrix form

# One returned number: [numerator, denominator, exponents] for each term.
# The exponents are those of X row by row, then of y, then of theta.
Terms = list[tuple[int, int, list[Annotated[int, msgspec.Meta(ge=0, le=99)]]]]
Size = Annotated[int, msgspec.Meta(ge=2, le=8)]
Runs = Annotated[
    list[tuple[Size, Size, Annotated[list[Terms], msgspec.Meta(max_length=100)]]],
    msgspec.Meta(min_length=1, max_length=8),
]

# Each form is shown as written here, and is also the formula that is evaluated.
# A list is a sum of forms that share no term, each with a factor of its own.
RIGHT = {"cost": ("1/n", "Σ(Xθ − y)²"), "gradient": ("2/n", "Xᵀ(Xθ − y)")}
FORMS = [
    ["Xᵀ(Xθ − y)", "θ"],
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
class CodeFormula:
    equal: bool
    computes: str
    expected: str
    shapes: str


class Run(NamedTuple):
    shape: tuple[int, int]
    entries: list[Polynomial]


def read_polynomials(role: Literal["cost", "gradient"], runs: list[tuple[int, int, list[Terms]]]) -> CodeFormula:
    """Each run is (n, d, one entry for each number returned). It comes from a learner, so none is trusted."""
    results = _checked(runs)
    expected = _times(*RIGHT[role])
    computes = _matrix_form(results) or _same_in_every_entry(results) or _first_entry(results[0])
    return CodeFormula(computes == expected, computes, expected, describe([run.shape for run in results]))


def _checked(runs: object) -> list[Run]:
    try:
        typed = msgspec.convert(runs, Runs)
    except msgspec.ValidationError as error:
        raise InputError(f"The symbolic result is malformed: {error}.") from None
    if sum(len(terms) for _, _, entries in typed for terms in entries) > MAX_TERMS:
        raise InputError(f"The symbolic result has more than {MAX_TERMS:,} terms.")
    results = [Run((n, d), [_polynomial(n, d, terms) for terms in entries]) for n, d, entries in typed]
    return sorted(results, key=lambda run: run.shape)


def _polynomial(n: int, d: int, terms: Terms) -> Polynomial:
    ring = symbols(n, d).ring
    coefficients = {}
    for numerator, denominator, powers in terms:
        too_long = max(numerator.bit_length(), denominator.bit_length()) > MAX_BITS
        if too_long or not denominator or len(powers) != ring.ngens or tuple(powers) in coefficients:
            raise InputError("The symbolic result has a malformed term.")
        coefficients[tuple(powers)] = rational(_unrounded(numerator, denominator))
    return ring.from_dict(coefficients)


@cache
def _form(text: str, shape: tuple[int, int]) -> list[Polynomial]:
    return list(read_formula(text)(symbols(*shape)).flat)


def _unrounded(numerator: int, denominator: int) -> Fraction:
    """The code computed 2/3 as a float, and meant two thirds."""
    number = Fraction(numerator, denominator)
    simple = number.limit_denominator(10_000)
    return simple if abs(number - simple) * 10**13 < 1 + abs(simple) else number


def _matrix_form(runs: list[Run]) -> str | None:
    if all(run.entries and not any(run.entries) for run in runs):
        return "0"
    return next(filter(None, (_as_sum_of(forms, runs) for forms in FORMS)), None)


def _as_sum_of(forms: list[str], runs: list[Run]) -> str | None:
    weights: dict[str, list[Fraction]] = {form: [] for form in forms}
    for shape, entries in runs:
        rest = entries
        for form in forms:
            part = _form(form, shape)
            if len(part) != len(entries):
                return None
            weights[form].append(weight(part, entries))
            rest = [entry - ours * rational(weights[form][-1]) for entry, ours in zip(rest, part)]
        if any(rest):
            return None
    shapes = [run.shape for run in runs]
    factors = {form: name_factor(values, shapes) for form, values in weights.items() if any(values)}
    if None in factors.values():
        return None
    return _added([_times(str(factor), form) for form, factor in factors.items()])


def _same_in_every_entry(runs: list[Run]) -> str | None:
    if all(len(run.entries) > 1 and all(entry == run.entries[0] for entry in run.entries) for run in runs):
        form = _matrix_form([Run(shape, entries[:1]) for shape, entries in runs])
        return form and f"{form} in every entry"
    return None


def _first_entry(run: Run) -> str:
    if not run.entries:
        return "an empty array"
    terms = [_term(powers, fraction(number), run) for powers, number in run.entries[0].terms()[:10]]
    text = _added(terms) or "0"
    if len(text) > SHOWN or len(run.entries[0]) > len(terms):
        text = text[: SHOWN + 1].rsplit(" ", 1)[0].rstrip(" +−") + " …"
    which = f"the first of {counted(len(run.entries), 'number')}, " if len(run.entries) > 1 else ""
    return f"{text} ({which}for {describe([run.shape])})"


def _term(powers: tuple[int, ...], number: Fraction, run: Run) -> str:
    subscripts = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
    superscripts = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
    names = "".join(
        str(symbol).translate(subscripts) + str(power).translate(superscripts) * (power > 1)
        for symbol, power in zip(symbols(*run.shape).ring.symbols, powers)
        if power
    )
    factor = str(number) if len(str(number)) < 9 or abs(number) > 1e300 else f"{float(number):.6g}"
    return _times(factor, names) if names else factor.replace("-", "−")


def _times(factor: str, form: str) -> str:
    """
    >>> _times("-2/n", "Xᵀy"), _times("1", "Xᵀy")
    ('−(2/n)·Xᵀy', 'Xᵀy')
    """
    sign, size = "−" * factor.startswith("-"), factor.removeprefix("-").replace("-", "−")
    if size == "1":
        return sign + form
    return f"{sign}({size})·{form}" if "/" in size or "−" in size else f"{sign}{size}·{form}"


def _added(terms: list[str]) -> str:
    return " + ".join(terms).replace("+ −", "− ")
