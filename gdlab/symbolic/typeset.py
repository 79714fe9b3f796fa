"""A SymPy expression as the course writes it, in plain text or LaTeX."""

import re
from typing import Any, NamedTuple

import sympy

from gdlab.symbolic.exact import N

Expression = Any

# Where one sign begins another, the longer is first.
SIGNS_IN_LATEX = {
    **{"θ̃": r"\tilde{\theta}", "m̂": r"\hat{m}", "ŝ": r"\hat{s}", "ŷ": r"\hat{y}", "ℓ": r"\ell", "∇": r"\nabla "},
    **{"θ": r"\theta", "σ": r"\sigma", "λ": r"\lambda", "α": r"\alpha", "β": r"\beta", "ε": r"\varepsilon"},
    **{"₁": "_1", "₂": "_2", "₃": "_3", "²": "^2", "ᵀ": r"^\top", "′": "'"},
    **{"×": r"\times", "−": "-", "·": r"\cdot", "≥": r"\geq", "Σ": r"\sum"},
}
# The course's order: a term with one of these comes after those without, as in βv + g. Factors go by how they start.
LAST_TERMS = ("λ", "P", "ε", "g₁", "g₂", "1 - ", "g")
FACTOR_ORDER = ("α", "β", "λ", "y", "ŷ", "", "(", "g", "log", "x", "θ")
SIGN = re.compile("|".join(SIGNS_IN_LATEX))


class TypesetStyle(NamedTuple):
    """How each piece of mathematics is written. A {} marks where a part of it goes."""

    symbols: dict[str, str]
    index_letters: dict[str, str]
    subscript: str
    square: str
    transpose: str
    total: str
    fraction: str
    product_below: str  # a denominator such as 2n
    brackets: str
    minus: str
    between_factors: str
    derivative: str
    quotient: str  # of expressions. `fraction` is for the numbers in front of a product
    brackets_quotients: bool
    power: str
    long_power: str
    root: str
    absolute: str
    logarithm: str


TEXT = TypesetStyle(
    symbols={},
    index_letters={"i": "ᵢ", "j": "ⱼ", "k": "ₖ", "0": "₀"},
    subscript="{}",
    square="{}²",
    transpose="{}ᵀ",
    total="Σ{} {}",
    fraction="({}/{})·",
    product_below="({})",
    brackets="({})",
    minus="−",
    between_factors="",
    derivative="∂{}/∂{}",
    quotient="{}/{}",
    brackets_quotients=True,
    power="{}^{}",
    long_power="{}^({})",
    root="√{}",
    absolute="|{}|",
    logarithm="ln {}",
)
LATEX = TypesetStyle(
    symbols=SIGNS_IN_LATEX,
    index_letters={},
    subscript="_{{{}}}",
    square="{}^2",
    transpose=r"{}^\top",
    total=r"\sum{} {}",
    fraction=r"\frac{{{}}}{{{}}} ",
    product_below="{}",
    brackets=r"\left({}\right)",
    minus="-",
    between_factors=" ",
    derivative=r"\frac{{\partial {}}}{{\partial {}}}",
    quotient=r"\frac{{{}}}{{{}}}",
    brackets_quotients=False,
    power="{}^{{{}}}",
    long_power="{}^{{{}}}",
    root=r"\sqrt{{{}}}",
    absolute="|{}|",
    logarithm=r"\ln {}",
)


def typeset(expression: Expression, style: TypesetStyle) -> str:
    """Write an expression in the course's order. SymPy's own printers would write −y + Xθ.

    >>> X, y = sympy.MatrixSymbol("X", 3, 2), sympy.MatrixSymbol("y", 3, 1)
    >>> typeset(X.T * (X * sympy.MatrixSymbol("θ", 2, 1) - y) / 2, TEXT)
    '(1/2)·Xᵀ(Xθ − y)'
    """
    match expression:
        case sympy.Add():
            return _terms(expression, style)
        case sympy.Mul():
            return _product(expression, style)
        case sympy.Transpose():
            matrix = _as_factor(expression.arg, style)
            return style.transpose.format(matrix)
        case sympy.Pow() if expression.exp == 2:
            base = _as_factor(expression.base, style)
            return style.square.format(base)
        case sympy.Pow() if expression.exp == sympy.S.Half:
            return style.root.format(_as_factor(expression.base, style))
        case sympy.Pow() if expression.exp.is_negative:
            return _product(expression, style)
        case sympy.Pow() | sympy.exp():
            base = "e" if isinstance(expression, sympy.exp) else _as_factor(expression.base, style)
            exponent = typeset(expression.exp, style)
            return (style.power if len(exponent) == 1 else style.long_power).format(base, exponent)
        case sympy.log():
            return style.logarithm.format(_as_factor(expression.args[0], style)).replace(" (", "(", 1)
        case sympy.Abs():
            return style.absolute.format(typeset(expression.args[0], style))
        case sympy.Function():
            argument = typeset(expression.args[0], style)
            return _name(expression.name, style) + style.brackets.format(argument)
        case sympy.Sum():
            counter = _subscript(expression.variables, style)
            summand = _as_factor(expression.function, style)
            return style.total.format(counter, summand)
        case sympy.Derivative():
            function = typeset(expression.expr, style)
            variable = typeset(expression.variables[0], style)
            return style.derivative.format(function, variable)
        case sympy.Indexed():
            array = typeset(expression.base, style)
            return array + _subscript(expression.indices, style)
    return _name(str(expression), style).replace("-", style.minus)


def sentence_in_latex(sentence: str) -> str:
    """A sentence with a few signs of mathematics in it."""
    text = SIGN.sub(lambda sign: f"${SIGNS_IN_LATEX[sign[0]]}$", sentence.replace("_", r"\_"))
    return text.replace("$$", "")  # two signs side by side share one pair of dollars


def _name(name: str, style: TypesetStyle) -> str:
    return SIGN.sub(lambda sign: style.symbols.get(sign[0], sign[0]), name)


def _terms(expression: Expression, style: TypesetStyle) -> str:
    """A sum, with the terms that are subtracted last."""
    in_order = sorted(expression.args, key=lambda term: [letter in str(term) for letter in LAST_TERMS])
    terms = [typeset(term, style) for term in in_order]
    terms.sort(key=lambda term: term.startswith(style.minus))
    text = " + ".join(terms)
    return text.replace(f"+ {style.minus}", f"{style.minus} ")


def _product(expression: Expression, style: TypesetStyle) -> str:
    """A product, with its numbers and n gathered in front."""
    coefficient = sympy.S.One
    above = []
    below = []
    for factor in _factors_of(expression):
        if not factor.is_Matrix and factor.free_symbols <= {N}:
            coefficient *= factor
        elif not factor.is_Matrix and factor.is_Pow and factor.exp.is_negative:
            below.append(factor.base**-factor.exp)
        else:
            above.append(factor)
    if not expression.is_Matrix:
        above.sort(key=_place_in_product)
    if not below:
        return _coefficient(coefficient, style) + _side_by_side(above, style)

    if coefficient.is_negative and len(above) == 1 and above[0].is_Add:  # (1 − y)/u, and not −(y − 1)/u
        coefficient = -coefficient
        above = [-above[0]]
    below.sort(key=_place_in_product)
    numerator = _side_by_side(above, style) or "1"
    denominator = _side_by_side(below, style)
    if style.brackets_quotients and len(below) > 1:
        denominator = style.brackets.format(denominator)
    if not style.brackets_quotients:  # a fraction's line does the work of brackets
        numerator = typeset(above[0], style) if len(above) == 1 else numerator
        denominator = typeset(below[0], style) if len(below) == 1 else denominator
    return _coefficient(coefficient, style) + style.quotient.format(numerator, denominator)


def _place_in_product(factor: Expression) -> int:
    text = "(" if factor.is_Add else str(factor)
    start = max((start for start in FACTOR_ORDER if text.startswith(start)), key=len)
    return FACTOR_ORDER.index(start)


def _side_by_side(factors: list[Expression], style: TypesetStyle) -> str:
    text = ""
    for factor in factors:
        gap = style.between_factors or ("·" if isinstance(factor, sympy.log) else "")
        text += (gap if text else "") + _as_factor(factor, style)
    return text


def _factors_of(product: Expression) -> list[Expression]:
    factors = []
    for part in product.args if isinstance(product, sympy.Mul) else [product]:
        if part.is_Matrix:
            factors.append(part)
        else:
            factors += sympy.Mul.make_args(part)
    return factors


def _coefficient(coefficient: Expression, style: TypesetStyle) -> str:
    """What stands in front of a product. A 1 is not written."""
    sign = style.minus if coefficient.is_negative else ""
    above, below = sympy.fraction(abs(coefficient))
    if below.is_Mul:
        side_by_side = "".join(map(str, below.args))
        below = style.product_below.format(side_by_side)
    if below != 1:
        return sign + style.fraction.format(above, below)
    if above != 1:
        return f"{sign}{above}{style.between_factors}"
    return sign


def _as_factor(expression: Expression, style: TypesetStyle) -> str:
    """The expression, in brackets if it is a sum."""
    text = typeset(expression, style)
    if isinstance(expression, sympy.Add):
        return style.brackets.format(text)
    return text


def _subscript(indices: list[Expression], style: TypesetStyle) -> str:
    letters = ""
    for letter in map(str, indices):
        letters += style.index_letters.get(letter, letter)
    return style.subscript.format(letters)
