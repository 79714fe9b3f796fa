"""The symbols of a derivation, its lines, and the steps that both models share."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np
import sympy

from gdlab.core.objective import Array, LeastSquares
from gdlab.core.symbols.number import symbolic_array
from gdlab.symbolic.exact import N
from gdlab.symbolic.typeset import Expression, TypesetStyle, typeset

D = sympy.Symbol("d", integer=True, positive=True)  # the number of parameters
J = sympy.Symbol("J")

# Whole arrays, and then their single entries.
X = sympy.MatrixSymbol("X", N, D)
Y = sympy.MatrixSymbol("y", N, 1)
THETA = sympy.MatrixSymbol("θ", D, 1)
x, y, theta = map(sympy.IndexedBase, "xyθ")
i, j, k = sympy.symbols("i j k", integer=True)
ROWS = (i, 1, N)


class DerivationLine(NamedTuple):
    """An equation, and the reason for it."""

    left: Expression
    right: Expression
    why: str

    def written(self, style: TypesetStyle, equals_sign: str) -> str:
        left = typeset(self.left, style)
        right = typeset(self.right, style)
        return f"{left} {equals_sign} {right}"


Sections = dict[str, list[DerivationLine]]  # by title. The last line is the result


class ExpressionAlgebra:
    """SymPy's own arithmetic, with which an objective's NumPy code gives a formula."""

    exp = staticmethod(sympy.exp)
    log = staticmethod(sympy.log)

    def number(self, value: Fraction) -> Expression:
        return sympy.Rational(value.numerator, value.denominator)

    def multiply(self, a: Expression, b: Expression) -> Expression:
        return a * b

    def reciprocal(self, value: Expression) -> Expression:
        return 1 / value


def for_numpy(expressions: Sequence[Expression]) -> Array:
    """A flat array of these expressions, which an objective's code can compute with."""
    values = np.empty(len(expressions), dtype=object)
    values[:] = expressions
    return symbolic_array(values, ExpressionAlgebra())


def nabla(cost: Expression) -> Expression:
    return sympy.Symbol(f"∇{cost}")


def row_score() -> Expression:
    """Row i of Xθ, written with xᵢₖ and θₖ."""
    score = LeastSquares().predict(X, THETA)[i, 0]
    (counter,) = score.atoms(sympy.Dummy)  # SymPy's own name for k
    return score.xreplace({X[i, counter]: x[i, k], THETA[counter, 0]: theta[k], counter: k})


def slope_by_parameter(expression: Expression) -> Expression:
    """The derivative by θⱼ."""
    slope = expression.diff(theta[j]).doit()
    # SymPy adds "if 0 ≤ j < d", which is so for every parameter.
    return slope.subs({j >= 0: True, j <= D - 1: True})


def factored(expression: Expression, p: Expression) -> Expression:
    """As a product, with 1 − p where SymPy would write −(p − 1)."""
    rest = sympy.Dummy()
    product = sympy.factor(expression).xreplace({p - 1: -rest})
    return product.xreplace({rest: 1 - p})
