"""Each quantity's formula and line of code, and where the gradient comes from. They hold for every step."""

from msgspec import Struct

from gdlab.core.objective import Objective
from gdlab.replay.explanation.scales import WORDINGS
from gdlab.trace import Run

PHASES = ("predict", "error", "gradient", "update")
PHASE_OF = {
    "prediction": "predict",
    "error": "error",
    "cost": "error",
    "gradient": "gradient",
    "next_theta": "update",
}


class Definition(Struct):
    """How one quantity is computed, in mathematics and in Python."""

    formula: str
    code: str
    where: str = ""  # the place of the learner's own line; empty when the line is ours
    name: str = ""  # what the learner calls the quantity


def cost_expression(objective: Objective) -> str:
    return WORDINGS[objective.cost_scale].in_formula + "Σ e²"


def gradient_expression(objective: Objective) -> str:
    return WORDINGS[objective.gradient_scale].in_formula + "Σ e·x"


def definitions_of(run: Run) -> dict[str, Definition]:
    """The definition of each quantity, with the learner's own line where the run has it."""
    definitions = standard_definitions(run.objective)
    for quantity, definition in definitions.items():
        definition.name = run.names.get(quantity, "")
        own_line = run.code.get(quantity)
        if own_line:
            definition.code = own_line.text.strip()
            definition.where = own_line.where
        elif run.origin == "submission":
            definition.code = ""  # our line would be the answer to the exercise
    return definitions


def standard_definitions(objective: Objective) -> dict[str, Definition]:
    cost_wording = WORDINGS[objective.cost_scale]
    cost_on_paper = cost_wording.applied.format(sum="error @ error", n="n")
    cost_code = cost_on_paper.replace("×", "*")
    gradient_code = WORDINGS[objective.gradient_scale].in_code + "X.T @ error"
    return {
        "prediction": Definition("ŷ = Xθ", "prediction = X @ theta"),
        "error": Definition("e = ŷ − y", "error = prediction - y"),
        "cost": Definition(f"J = {cost_expression(objective)}", f"cost = {cost_code}"),
        "gradient": Definition(f"g = {gradient_expression(objective)}", f"gradient = {gradient_code}"),
        "next_theta": Definition("θ ← θ − α·g", "theta = theta - alpha * gradient"),
    }


def derivation(objective: Objective) -> list[tuple[str, str]]:
    """Where the gradient comes from: each line, and the reason for it."""
    cost = WORDINGS[objective.cost_scale]
    is_derivative = objective.gradient_scale == cost.twice
    derivative = gradient_expression(objective) if is_derivative else f"({cost.twice}) Σ e·x"
    lines = [
        (f"J = {cost_expression(objective)}", f"The cost is {cost.of_squares} of the squared errors."),
        ("∂e²/∂e = 2e", "The power rule."),
        ("∂e/∂θ = x", "In e = ŷ − y, each parameter multiplies only its own x."),
        (f"∂J/∂θ = {derivative}", "The chain rule joins the two, row by row."),
    ]
    if not is_derivative:
        swap = f"This run puts {objective.gradient_scale} for {cost.twice}"
        reason = f"{swap}: the same direction, as if α were another size."
        lines.append((f"g = {gradient_expression(objective)}", reason))
    return lines
