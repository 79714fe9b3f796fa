"""The gradient of the cost, step by step. SymPy computes every right-hand side after the definitions."""

import textwrap
from dataclasses import dataclass
from typing import NamedTuple

import sympy

from gdlab.symbolic.audit import Check, check_matrix_form, check_optimizer, course_variants
from gdlab.symbolic.typeset import LATEX, TEXT, Expression, N, Style, typeset

# The checks are sentences with some mathematics in them; these are its few special signs.
IN_LATEX = {"θ": r"$\theta$", "×": r"$\times$", "ᵀ": r"$^\top$", "−": "$-$", "·": r"$\cdot$", "_": r"\_"}


class Line(NamedTuple):
    why: str
    sides: list[Expression]  # all equal to one another

    def equation(self, style: Style, equals: str) -> str:
        first, *others = (typeset(side, style) for side in self.sides)
        return f"{first} {equals} {' = '.join(others)}"


@dataclass(frozen=True)
class Derivation:
    sections: dict[str, list[Line]]
    gradient: Expression  # in matrix form
    checks: list[Check]
    variants: list[str]  # how other formulas in the course relate to it

    @property
    def holds(self) -> bool:
        return all(check.holds for check in self.checks)

    def text(self) -> str:
        parts = []
        for title, lines in self.sections.items():
            parts.append([title, *(f"  {line.equation(TEXT, '='):<52} {line.why}" for line in lines)])
        parts.append(["Checks", *(_item("✓" if check.holds else "✗", check.claim) for check in self.checks)])
        parts.append(["Other forms that you will meet", *(_item("-", variant) for variant in self.variants)])
        return "\n\n".join("\n".join(part) for part in parts)

    def latex(self) -> str:
        """To paste into a document that uses amsmath."""
        sentences = [f"{'Holds' if check.holds else 'FAILS'}: {check.claim}" for check in self.checks]
        items = [rf"\item {text.translate(str.maketrans(IN_LATEX))}" for text in sentences + self.variants]
        listed = "\n".join([r"\begin{itemize}", *items, r"\end{itemize}"]).replace("$$", "")
        return f"\\[\n{self._aligned()}\n\\]\n{listed}"

    def _repr_latex_(self) -> str:
        return f"$$\n{self._aligned()}\n$$"

    def __repr__(self) -> str:
        return self.text()

    def _aligned(self) -> str:
        rows = []
        for title, lines in self.sections.items():
            rows.append(rf"&\textbf{{{title}}}")
            rows += [rf"{line.equation(LATEX, '&=')} && \text{{{line.why}}}" for line in lines]
        return "\\begin{aligned}\n" + " \\\\\n".join(rows) + "\n\\end{aligned}"


def derive() -> Derivation:
    """Differentiate the mean squared error for any n and d, and check the optimizer against the result.

    >>> typeset(derive().gradient, TEXT)
    '(2/n)·Xᵀ(Xθ − y)'
    """
    d = sympy.Symbol("d", integer=True, positive=True)
    matrix_lines = _matrix_form(d)
    gradient = matrix_lines[-1].sides[1]
    return Derivation(
        {"One parameter at a time": _one_parameter(d), "All parameters at once": matrix_lines},
        gradient,
        [check_matrix_form(typeset(gradient, TEXT)), *check_optimizer()],
        course_variants(),
    )


def _one_parameter(d: Expression) -> list[Line]:
    i, j, k = sympy.symbols("i j k", integer=True)
    x, y, theta, e = map(sympy.IndexedBase, "xyθe")
    J = sympy.Symbol("J")

    error = sympy.Sum(x[i, k] * theta[k], (k, 0, d - 1)) - y[i]
    cost = sympy.Sum(e[i] ** 2, (i, 1, N)) / N
    # SymPy adds "if 0 ≤ j < d", which is so for every parameter.
    inner = error.diff(theta[j]).doit().subs({j >= 0: True, j <= d - 1: True})
    outer = (e[i] ** 2).diff(e[i])
    slope = sympy.factor_terms(sympy.Sum(outer * inner, (i, 1, N))) / N
    return [
        Line("prediction minus target", [e[i], error]),
        Line("the mean squared error", [J, cost]),
        Line("only the term with k = j changes", [sympy.Derivative(e[i], theta[j]), inner]),
        Line("the power rule", [sympy.Derivative(e[i] ** 2, e[i]), outer]),
        Line("the chain rule, row by row", [sympy.Derivative(J, theta[j]), slope]),
    ]


def _matrix_form(d: Expression) -> list[Line]:
    X, y, theta = sympy.MatrixSymbol("X", N, d), sympy.MatrixSymbol("y", N, 1), sympy.MatrixSymbol("θ", d, 1)
    J, nabla_J = sympy.symbols("J ∇J")

    error = X * theta - y
    cost = sympy.MatMul(1 / N, sympy.Transpose(error), error)
    return [
        Line("the same cost", [J, cost]),
        Line("multiplied out", [J, _over_n((N * cost).doit().expand())]),
        Line("differentiated term by term", [nabla_J, _over_n((N * cost).doit().expand().diff(theta))]),
        Line("the gradient", [nabla_J, cost.doit().diff(theta)]),
    ]


def _over_n(matrix: Expression) -> Expression:
    return sympy.MatMul(1 / N, matrix)


def _item(mark: str, sentence: str) -> str:
    return textwrap.fill(sentence, 100, initial_indent=f"  {mark} ", subsequent_indent="    ")
