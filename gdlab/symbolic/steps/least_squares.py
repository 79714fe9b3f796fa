"""From the squared error to its gradient."""

import sympy

from gdlab.core.objective import Objective
from gdlab.symbolic.exact import exact_scale
from gdlab.symbolic.steps.common import (
    ROWS,
    THETA,
    DerivationLine,
    Sections,
    X,
    Y,
    i,
    j,
    nabla,
    row_score,
    slope_by_parameter,
    theta,
    y,
)
from gdlab.symbolic.typeset import Expression

e = sympy.IndexedBase("e")

COST_NAMES = {"1/n": "the mean squared error", "1/(2n)": "half the mean squared error"}


def least_squares_steps(objective: Objective, J: Expression) -> Sections:
    """`J` is the letter for the cost."""
    return {
        "One parameter at a time": _one_parameter(objective, J),
        "All parameters at once": _all_parameters(objective, J),
    }


def _one_parameter(objective: Objective, J: Expression) -> list[DerivationLine]:
    """∂J/∂θⱼ by the chain rule: θⱼ moves each error, and each error moves its row's loss."""
    scale = exact_scale(objective.cost_scale)
    error = row_score() - y[i]
    loss: Expression = objective.losses(y[i] + e[i], y[i])  # ŷ = y + e, which gives the loss in terms of e
    cost = scale * sympy.Sum(loss, ROWS)

    error_slope = slope_by_parameter(error)
    loss_slope = loss.diff(e[i])
    total_slope = sympy.Sum(loss_slope * error_slope, ROWS)
    cost_slope = scale * sympy.factor_terms(total_slope)

    cost_name = COST_NAMES.get(objective.cost_scale, "the cost")
    return [
        DerivationLine(e[i], error, "prediction minus target"),
        DerivationLine(J, cost, cost_name),
        DerivationLine(sympy.Derivative(e[i], theta[j]), error_slope, "only the term with k = j changes"),
        DerivationLine(sympy.Derivative(loss, e[i]), loss_slope, "the power rule"),
        DerivationLine(sympy.Derivative(J, theta[j]), cost_slope, "the chain rule, row by row"),
    ]


def _all_parameters(objective: Objective, J: Expression) -> list[DerivationLine]:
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
    nabla_J = nabla(J)
    return [
        DerivationLine(J, cost, "the same cost"),
        DerivationLine(J, sympy.MatMul(scale, terms), "multiplied out"),
        DerivationLine(nabla_J, sympy.MatMul(scale, term_slopes), "differentiated term by term"),
        DerivationLine(nabla_J, gradient, "its gradient" if objective.l2 else "the gradient"),
    ]
