"""Each quantity's formula and line of code, and where the gradient comes from. They hold for every step."""

from msgspec import Struct

from gdlab.replay.explanation.own_ways import sum_sign
from gdlab.replay.explanation.penalty import Multiple, penalty_of
from gdlab.replay.explanation.rules import worked_rule
from gdlab.replay.explanation.scales import WORDINGS
from gdlab.trace import Trace

PHASES = ("predict", "error", "gradient", "update")
PHASE_OF = {
    "prediction": "predict",
    "error": "error",
    "cost": "error",
    "gradient": "gradient",
    "next_theta": "update",
}

SCORE = "z = Xθ"
SIGMOID = "σ(z) = 1/(1 + exp(−z))"
LOG_LOSS = "loss = −ln ŷ if y is 1, else −ln(1 − ŷ)"

Derivation = list[tuple[str, str]]  # each line, and the reason for it


class Definition(Struct):
    """How one quantity is computed, in mathematics and in Python."""

    formula: str
    parts: list[str] = []  # the formulas of the symbols that it brings in
    code: str = ""
    where: str = ""  # the place of the learner's own line; empty when the line is ours
    name: str = ""  # what the learner calls the quantity


class Formulas:
    """The formulas of one run: with its model, scales, penalty and rule, and in its author's signs."""

    def __init__(self, trace: Trace) -> None:
        self.run = trace.run
        self.objective = trace.run.objective
        self.is_logistic = trace.run.model == "logistic"
        self.penalty = penalty_of(trace)
        self.rule = worked_rule(trace.run)
        self.loss = "loss" if self.is_logistic else "e²"

    def expression(self, quantity: str) -> str:
        """The right-hand side of a quantity's formula. For `next_theta` it is the move."""
        expressions = {
            "prediction": "σ(Xθ)" if self.is_logistic else "Xθ",
            "error": "ŷ − y" if self.run.error_sign == 1 else "y − ŷ",
            "cost": self.cost_expression(),
            "gradient": self.gradient_expression(),
            "next_theta": self.rule.move_formula,
        }
        for memory in self.rule.memory_formulas:
            expressions[memory.field] = memory.formula.partition(" ← ")[2]
        return expressions[quantity]

    def cost_expression(self) -> str:
        of_data = f"{WORDINGS[self.objective.cost_scale].in_formula}Σ {self.loss}"
        if self.penalty is None:
            return of_data
        return f"{of_data} + {self.penalty.in_cost.formula()} Σ θ²"

    def gradient_expression(self) -> str:
        scale = WORDINGS[self.objective.gradient_scale].in_formula
        pull = self.penalty.in_gradient if self.penalty else None
        return slope_expression(sum_sign(self.run), scale, self.run.gradient_sign, pull)

    def definitions(self) -> dict[str, Definition]:
        """The definition of each quantity, with the learner's own line where the run has it."""
        definitions = {
            "prediction": Definition("ŷ = Xθ"),
            "error": Definition(f"e = {self.expression('error')}"),
            "cost": Definition(f"J = {self.cost_expression()}"),
            "gradient": Definition(f"g = {self.gradient_expression()}"),
            "next_theta": Definition(self.rule.update_formula, [line.formula for line in self.rule.memory_formulas]),
        }
        if self.is_logistic:
            definitions["prediction"] = Definition("ŷ = σ(z)", [SCORE, SIGMOID])
            definitions["cost"].parts = [LOG_LOSS]

        # Beside a script our line would pass for the learner's, and beside a submission it would be the answer.
        our_code = self.code() if self.run.origin == "optimizer" else {}
        for quantity, definition in definitions.items():
            definition.name = self.run.names.get(quantity, "")
            definition.code = our_code.get(quantity, "")
            own_line = self.run.code.get(quantity)
            if own_line:
                definition.code = own_line.text.strip()
                definition.where = own_line.where
        return definitions

    def code(self) -> dict[str, str]:
        """Python that takes one of gdlab's own steps."""
        prediction = "prediction = X @ theta"
        cost = ""
        total = "error @ error"
        if self.is_logistic:
            prediction = "prediction = 1 / (1 + np.exp(-X @ theta))"
            cost = "loss = -np.log(np.where(y, prediction, 1 - prediction))\n"
            total = "loss.sum()"
        on_paper = WORDINGS[self.objective.cost_scale].applied.format(sum=total, n="n")
        cost += f"cost = {on_paper.replace('×', '*')}"
        gradient = f"gradient = {WORDINGS[self.objective.gradient_scale].in_code}X.T @ error"
        if self.penalty:
            penalised = f"[{self.objective.free}:]"
            cost += f" + l2 * sum(theta{penalised} ** 2)"
            gradient += f"\ngradient{penalised} += {self.penalty.in_gradient.code()} * theta{penalised}"
        return {
            "prediction": prediction,
            "error": "error = prediction - y",
            "cost": cost,
            "gradient": gradient,
            "next_theta": self.rule.code(),
        }

    def derivation(self) -> Derivation:
        """Where the gradient comes from."""
        cost = WORDINGS[self.objective.cost_scale]
        losses = "log losses" if self.is_logistic else "squared errors"
        plus_penalty = ", plus the penalty" if self.penalty else ""
        lines = [(f"J = {self.cost_expression()}", f"The cost is {cost.of_losses} of the {losses}{plus_penalty}.")]
        lines += self.logistic_links() if self.is_logistic else self.linear_links()
        pull = None
        if self.penalty:
            pull = self.penalty.in_derivative
            but_bias = ", but for the bias, which has no penalty" if self.objective.free else ""
            lines.append(("∂θ²/∂θ = 2θ", f"So the penalty pulls each parameter towards 0{but_bias}."))

        scale = self.objective.cost_scale if self.is_logistic else cost.twice
        is_derivative = scale == self.objective.gradient_scale
        scale_text = WORDINGS[self.objective.gradient_scale].in_formula if is_derivative else f"({scale}) "
        derivative = slope_expression(self.run.error_sign, scale_text, 1, pull)
        lines.append((f"∂J/∂θ = {derivative}", "The chain rule joins these, row by row."))

        reasons = []
        if not is_derivative:
            reasons.append(f"This run puts {self.objective.gradient_scale} for {scale}, which changes only g's size.")
        if self.run.gradient_sign == -1:
            reasons.append("This run's g has the opposite sign: it points downhill.")
        if reasons:
            lines.append((f"g = {self.gradient_expression()}", " ".join(reasons)))
        return lines

    def linear_links(self) -> Derivation:
        slope = "x" if self.run.error_sign == 1 else "−x"
        return [
            ("∂e²/∂e = 2e", "The power rule."),
            (f"∂e/∂θ = {slope}", f"In e = {self.expression('error')}, each parameter multiplies only its own x."),
        ]

    def logistic_links(self) -> Derivation:
        error = "e" if self.run.error_sign == 1 else "−e"
        return [
            (f"∂loss/∂ŷ = {error}/(ŷ(1 − ŷ))", "The slope of the logarithm, for either class."),
            ("∂ŷ/∂z = ŷ(1 − ŷ)", "The slope of the sigmoid, which cancels that divisor."),
            ("∂z/∂θ = x", "In z = Xθ, each parameter multiplies only its own x."),
        ]


def slope_expression(sign: int, scale: str, pull_sign: int, pull: Multiple | None) -> str:
    """A scaled sum of e·x, and any pull of the penalty, each with its sign.

    >>> slope_expression(-1, "(2/n) ", 1, Multiple.of("2"))
    '−(2/n) Σ e·x + 2λθ'
    """
    minus = "" if sign == 1 else "−"
    of_data = f"{minus}{scale}Σ e·x"
    if pull is None:
        return of_data
    operator = "+" if pull_sign == 1 else "−"
    return f"{of_data} {operator} {pull.formula()}θ"
