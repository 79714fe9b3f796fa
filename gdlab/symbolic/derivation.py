"""The gradient of an objective's cost, step by step. SymPy computes every right-hand side after the definitions."""

import textwrap
from dataclasses import dataclass
from typing import NamedTuple

import sympy

from gdlab.core.objective import Objective
from gdlab.symbolic.audit import AuditCheck, check_matrix_form, check_optimizer, course_variants
from gdlab.symbolic.exact import ExactConvention, N, chosen_objective, exact_scale
from gdlab.symbolic.typeset import LATEX, TEXT, Expression, TypesetStyle, typeset

D = sympy.Symbol("d", integer=True, positive=True)  # the number of parameters
J = sympy.Symbol("J")

# Whole arrays, and then their single entries.
X = sympy.MatrixSymbol("X", N, D)
Y = sympy.MatrixSymbol("y", N, 1)
THETA = sympy.MatrixSymbol("θ", D, 1)
x, y, theta, e = map(sympy.IndexedBase, "xyθe")
i, j, k = sympy.symbols("i j k", integer=True)

COST_NAMES = {"1/n": "the mean squared error", "1/(2n)": "half the mean squared error"}

# The checks are sentences with some mathematics in them; these are its few special signs.
SIGNS_IN_LATEX = str.maketrans(
    {"θ": r"$\theta$", "×": r"$\times$", "ᵀ": r"$^\top$", "−": "$-$", "·": r"$\cdot$", "_": r"\_"}
)


class DerivationLine(NamedTuple):
    """An equation, and the reason for it."""

    left: Expression
    right: Expression
    why: str

    def written(self, style: TypesetStyle, equals_sign: str) -> str:
        left = typeset(self.left, style)
        right = typeset(self.right, style)
        return f"{left} {equals_sign} {right}"


@dataclass(frozen=True)
class Derivation:
    """The steps from the cost to its gradient, and the checks of the result."""

    sections: dict[str, list[DerivationLine]]
    gradient: Expression  # in matrix form
    checks: list[AuditCheck]
    variants: list[str]  # how other formulas in the course relate to it

    @property
    def holds(self) -> bool:
        return all(check.holds for check in self.checks)

    def text(self) -> str:
        """The derivation, for a terminal."""
        lines = []
        for title, equations in self.sections.items():
            lines.append(title)
            for equation in equations:
                written = equation.written(TEXT, "=")
                lines.append(f"  {written:<52} {equation.why}")
            lines.append("")
        lines.append("Checks")
        for check in self.checks:
            mark = "✓" if check.holds else "✗"
            lines.append(_list_item(mark, check.claim))
        lines += ["", "Other forms that you will meet"]
        for variant in self.variants:
            lines.append(_list_item("-", variant))
        return "\n".join(lines)

    def latex(self) -> str:
        """The derivation, to paste into a document that uses amsmath."""
        sentences = []
        for check in self.checks:
            result = "Holds" if check.holds else "FAILS"
            sentences.append(f"{result}: {check.claim}")
        lines = [r"\[", self._aligned_equations(), r"\]", r"\begin{itemize}"]
        for sentence in sentences + self.variants:
            item = sentence.translate(SIGNS_IN_LATEX)
            item = item.replace("$$", "")  # two signs side by side share one pair of dollars
            lines.append(rf"\item {item}")
        lines.append(r"\end{itemize}")
        return "\n".join(lines)

    def _repr_latex_(self) -> str:
        return f"$$\n{self._aligned_equations()}\n$$"

    def __repr__(self) -> str:
        return self.text()

    def _aligned_equations(self) -> str:
        rows = []
        for title, equations in self.sections.items():
            rows.append(rf"&\textbf{{{title}}}")
            for equation in equations:
                written = equation.written(LATEX, "&=")
                rows.append(rf"{written} && \text{{{equation.why}}}")
        body = " \\\\\n".join(rows)
        return "\\begin{aligned}\n" + body + "\n\\end{aligned}"


def derive(objective: Objective | None = None, *, convention: ExactConvention = "2/n") -> Derivation:
    """Differentiate the cost for any n and d, and check the optimizer against the result.

    The cost is the mean squared error, unless `objective` or `convention` says otherwise.

    >>> typeset(derive().gradient, TEXT)
    '(2/n)·Xᵀ(Xθ − y)'
    >>> typeset(derive(convention="1/(2n)").gradient, TEXT)
    '(1/n)·Xᵀ(Xθ − y)'
    """
    objective = chosen_objective(objective, convention, "linear", 0.0)
    matrix_equations = _all_parameters(objective)
    sections = {
        "One parameter at a time": _one_parameter(objective),
        "All parameters at once": matrix_equations,
    }
    gradient = matrix_equations[-1].right
    matrix_check = check_matrix_form(objective, typeset(gradient, TEXT))
    checks = [matrix_check, *check_optimizer(objective)]
    return Derivation(sections, gradient, checks, course_variants(objective))


def _one_parameter(objective: Objective) -> list[DerivationLine]:
    """∂J/∂θⱼ by the chain rule: θⱼ moves each error, and each error moves its row's loss."""
    rows = (i, 1, N)
    scale = exact_scale(objective.cost_scale)
    error = _row_prediction(objective) - y[i]
    loss: Expression = objective.losses(y[i] + e[i], y[i])  # ŷ = y + e, which gives the loss in terms of e
    cost = scale * sympy.Sum(loss, rows)

    error_slope = error.diff(theta[j]).doit()
    # SymPy adds "if 0 ≤ j < d", which is so for every parameter.
    error_slope = error_slope.subs({j >= 0: True, j <= D - 1: True})
    loss_slope = loss.diff(e[i])
    total_slope = sympy.Sum(loss_slope * error_slope, rows)
    cost_slope = scale * sympy.factor_terms(total_slope)

    cost_name = COST_NAMES.get(objective.cost_scale, "the cost")
    return [
        DerivationLine(e[i], error, "prediction minus target"),
        DerivationLine(J, cost, cost_name),
        DerivationLine(sympy.Derivative(e[i], theta[j]), error_slope, "only the term with k = j changes"),
        DerivationLine(sympy.Derivative(loss, e[i]), loss_slope, "the power rule"),
        DerivationLine(sympy.Derivative(J, theta[j]), cost_slope, "the chain rule, row by row"),
    ]


def _row_prediction(objective: Objective) -> Expression:
    """ŷᵢ: row i of what the objective predicts, written with xᵢₖ and θₖ."""
    prediction = objective.predict(X, THETA)[i, 0]
    (counter,) = prediction.atoms(sympy.Dummy)  # SymPy's own name for k
    renamed = {X[i, counter]: x[i, k], THETA[counter, 0]: theta[k], counter: k}
    return prediction.xreplace(renamed)


def _all_parameters(objective: Objective) -> list[DerivationLine]:
    """∇J by matrix calculus.

    SymPy cannot run `losses` on a matrix of unknown size, so Σe² is written here as eᵀe.
    `check_matrix_form` then holds the result to the objective's own losses.
    """
    scale = exact_scale(objective.cost_scale)
    error = objective.predict(X, THETA) - Y
    error_transposed = sympy.Transpose(error)
    cost = sympy.MatMul(scale, error_transposed, error)
    terms = (error.T * error).expand()
    term_slopes = terms.diff(THETA)
    gradient = cost.doit().diff(THETA)
    nabla_J = sympy.Symbol("∇J")
    return [
        DerivationLine(J, cost, "the same cost"),
        DerivationLine(J, sympy.MatMul(scale, terms), "multiplied out"),
        DerivationLine(nabla_J, sympy.MatMul(scale, term_slopes), "differentiated term by term"),
        DerivationLine(nabla_J, gradient, "the gradient"),
    ]


def _list_item(mark: str, sentence: str) -> str:
    return textwrap.fill(sentence, 100, initial_indent=f"  {mark} ", subsequent_indent="    ")
