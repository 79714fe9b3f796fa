"""A SymPy expression as the course writes it, in plain text or LaTeX."""

from typing import Any, NamedTuple

import sympy

Expression = Any

N = sympy.Symbol("n", integer=True, positive=True)  # the number of rows
LOWERED = str.maketrans("ijk", "ᵢⱼₖ")


class Style(NamedTuple):
    letters: dict[str, str]
    subscript: str
    square: str
    transpose: str
    total: str
    fraction: str
    brackets: str
    minus: str
    beside: str  # between two factors
    partial: str


TEXT = Style({}, "{}", "{}²", "{}ᵀ", "Σ{} {}", "({}/{})·", "({})", "−", "", "∂{}/∂{}")
LATEX = Style(
    {"θ": r"\theta", "∇J": r"\nabla J"},
    "_{{{}}}",
    "{}^2",
    r"{}^\top",
    r"\sum{} {}",
    r"\frac{{{}}}{{{}}} ",
    r"\left({}\right)",
    "-",
    " ",
    r"\frac{{\partial {}}}{{\partial {}}}",
)


def typeset(expression: Expression, style: Style) -> str:
    """SymPy's own printers would write −y + Xθ.

    >>> X, y = sympy.MatrixSymbol("X", 3, 2), sympy.MatrixSymbol("y", 3, 1)
    >>> typeset(X.T * (X * sympy.MatrixSymbol("θ", 2, 1) - y) / 2, TEXT)
    '(1/2)·Xᵀ(Xθ − y)'
    """
    match expression:
        case sympy.Add():
            terms = sorted((typeset(term, style) for term in expression.args), key=lambda term: term[0] == style.minus)
            return " + ".join(terms).replace(f"+ {style.minus}", f"{style.minus} ")
        case sympy.Mul():
            return _product(expression, style)
        case sympy.Transpose():
            return style.transpose.format(_factor(expression.arg, style))
        case sympy.Pow() if expression.exp == 2:
            return style.square.format(_factor(expression.base, style))
        case sympy.Sum():
            return style.total.format(_subscript(expression.variables, style), _factor(expression.function, style))
        case sympy.Derivative():
            return style.partial.format(typeset(expression.expr, style), typeset(expression.variables[0], style))
        case sympy.Indexed():
            return typeset(expression.base, style) + _subscript(expression.indices, style)
    return style.letters.get(str(expression), str(expression))


def _product(expression: Expression, style: Style) -> str:
    factors = [
        factor for part in expression.args for factor in ([part] if part.is_Matrix else sympy.Mul.make_args(part))
    ]
    scalars = [factor for factor in factors if not factor.is_Matrix and factor.free_symbols <= {N}]
    coefficient = sympy.Mul(*scalars)
    above, below = sympy.fraction(abs(coefficient))
    others = [factor for factor in factors if factor not in scalars]
    if not expression.is_Matrix:
        others.sort(key=lambda factor: str(factor).startswith("θ"))  # xθ, as in Xθ
    size = style.fraction.format(above, below) if below != 1 else f"{above}{style.beside}" * (above != 1)
    sign = style.minus if coefficient.is_negative else ""
    return sign + size + style.beside.join(_factor(factor, style) for factor in others)


def _factor(expression: Expression, style: Style) -> str:
    text = typeset(expression, style)
    return style.brackets.format(text) if isinstance(expression, sympy.Add) else text


def _subscript(indices: list[Expression], style: Style) -> str:
    letters = "".join(map(str, indices))
    return style.subscript.format(letters.translate(LOWERED) if style is TEXT else letters)
