"""The gradient of an objective's cost, step by step, and the checks of the optimizer against it."""

import re
import textwrap
from dataclasses import dataclass

from gdlab.core.objective import Model, Objective
from gdlab.core.rule import RuleName
from gdlab.optimizer.options import rule_for
from gdlab.symbolic.audit import AuditCheck, check_matrix_form, check_optimizer, check_rule, course_variants, safe_alpha
from gdlab.symbolic.exact import ExactConvention, chosen_objective
from gdlab.symbolic.steps.common import J, Sections
from gdlab.symbolic.steps.least_squares import least_squares_steps
from gdlab.symbolic.steps.logistic import logistic_steps
from gdlab.symbolic.steps.penalty import L, penalty_steps
from gdlab.symbolic.steps.rules import rule_steps
from gdlab.symbolic.typeset import LATEX, TEXT, Expression, sentence_in_latex, typeset

EQUATION_WIDTH = 52
COMBINING_MARK = re.compile("[\u0300-\u036f]")  # such as the tilde of θ̃, which takes no room


@dataclass(frozen=True)
class Derivation:
    """The steps from the cost to its gradient, and the checks of the result."""

    sections: Sections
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
                width = EQUATION_WIDTH + len(COMBINING_MARK.findall(written))
                lines.append(f"  {written:<{width}} {equation.why}")
            lines.append("")
        lines.append("Checks")
        for check in self.checks:
            mark = "✓" if check.holds else "✗"
            lines.append(_list_item(mark, check.claim))
        if self.variants:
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
            lines.append(rf"\item {sentence_in_latex(sentence)}")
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
                rows.append(rf"{written} && \text{{{sentence_in_latex(equation.why)}}}")
        body = " \\\\\n".join(rows)
        return "\\begin{aligned}\n" + body + "\n\\end{aligned}"


def derive(
    objective: Objective | None = None,
    *,
    model: Model = "linear",
    l2: float = 0.0,
    rule: RuleName = "plain",
    beta: float | None = None,
    convention: ExactConvention = "2/n",
) -> Derivation:
    """Differentiate the cost for any n and d, and check the optimizer against the result.

    The cost is the mean squared error, unless the options say otherwise. They are those of `gdlab.fit`.

    >>> typeset(derive().gradient, TEXT)
    '(2/n)·Xᵀ(Xθ − y)'
    >>> typeset(derive(convention="1/(2n)").gradient, TEXT)
    '(1/n)·Xᵀ(Xθ − y)'
    >>> typeset(derive(model="logistic", l2=0.1).gradient, TEXT)
    '(1/n)·Xᵀ(σ(Xθ) − y) + 2λθ̃'
    """
    objective = chosen_objective(objective, convention, model, l2)
    update_rule = rule_for(rule, safe_alpha(objective), beta)

    data_steps = logistic_steps if objective.model == "logistic" else least_squares_steps
    sections = data_steps(objective, L if objective.l2 else J)
    if objective.l2:
        sections |= penalty_steps(objective, _result_of(sections))
    gradient = _result_of(sections)

    checks = [check_matrix_form(objective, typeset(gradient, TEXT)), *check_optimizer(objective)]
    if update_rule.remembers:
        sections |= rule_steps(update_rule)
        checks.append(check_rule(objective, update_rule))
    return Derivation(sections, gradient, checks, course_variants(objective))


def _result_of(sections: Sections) -> Expression:
    *_, last_section = sections.values()
    return last_section[-1].right


def _list_item(mark: str, sentence: str) -> str:
    return textwrap.fill(sentence, 100, initial_indent=f"  {mark} ", subsequent_indent="    ")
