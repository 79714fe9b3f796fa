"""The costs whose gradient a `role: formula` may ask for. Importing this loads SymPy."""

from dataclasses import replace
from functools import cache

from gdlab.symbolic.compare import cost_with_gradient
from gdlab.symbolic.exact import ExactCost
from grader.tasks.functions.models.objectives import task_objectives


@cache
def costs_by_label() -> dict[str, ExactCost]:
    """A label is stored with the solution's outcome, and so reaches a bundle. The mean squared error's is empty."""
    costs: dict[str, ExactCost] = {}
    for task_objective in [*task_objectives(None), *task_objectives("λ")]:
        objective = task_objective.unpenalised
        label = f"{objective.model} {objective.cost_scale}"
        if task_objective.l2_argument:
            objective = replace(objective, l2=1.0)  # any penalty at all: λ is a symbol
            label += f", penalty {task_objective.penalty_scale} from θ{objective.free}"
        costs[label if costs else ""] = ExactCost(objective, task_objective.penalty_scale)
    return costs


def label_of(formula: str) -> str:
    """That of the cost whose gradient this is. If there is none, that of the mean squared error."""
    costs = costs_by_label()
    cost = cost_with_gradient(formula, costs.values())
    return next((label for label in costs if costs[label] == cost), "")
