"""A SymPy expression as the course writes it, in plain text or LaTeX."""

from typing import Any, NamedTuple

import sympy

from gdlab.symbolic.exact import N

Expression = Any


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


TEXT = TypesetStyle(
    symbols={},
    index_letters={"i": "ᵢ", "j": "ⱼ", "k": "ₖ"},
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
)
LATEX = TypesetStyle(
    symbols={"θ": r"\theta", "∇J": r"\nabla J"},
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
    name = str(expression)
    return style.symbols.get(name, name)


def _terms(expression: Expression, style: TypesetStyle) -> str:
    """A sum, with the terms that are subtracted last."""
    terms = [typeset(term, style) for term in expression.args]
    terms.sort(key=lambda term: term.startswith(style.minus))
    text = " + ".join(terms)
    return text.replace(f"+ {style.minus}", f"{style.minus} ")


def _product(expression: Expression, style: TypesetStyle) -> str:
    """A product, with its numbers and n gathered in front."""
    coefficient = sympy.S.One
    others = []
    for factor in _factors_of(expression):
        if not factor.is_Matrix and factor.free_symbols <= {N}:
            coefficient *= factor
        else:
            others.append(factor)
    if not expression.is_Matrix:
        others.sort(key=lambda factor: str(factor).startswith("θ"))  # xθ, as in Xθ
    texts = [_as_factor(factor, style) for factor in others]
    return _coefficient(coefficient, style) + style.between_factors.join(texts)


def _factors_of(product: Expression) -> list[Expression]:
    factors = []
    for part in product.args:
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
