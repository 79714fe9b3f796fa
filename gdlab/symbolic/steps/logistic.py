"""From the log loss to its gradient. The sigmoid's slope cancels the logarithm's, which leaves the error."""

import sympy

from gdlab.core.objective import Objective
from gdlab.symbolic.exact import N, exact_scale, row_losses
from gdlab.symbolic.steps.common import (
    ROWS,
    DerivationLine,
    Sections,
    X,
    Y,
    factored,
    for_numpy,
    i,
    j,
    nabla,
    row_score,
    slope_by_parameter,
    theta,
    y,
)
from gdlab.symbolic.typeset import Expression

Z, SIGMA = sympy.symbols("z σ")
z, y_hat, loss = map(sympy.IndexedBase, "zŷℓ")
PREDICTIONS = sympy.MatrixSymbol("σ(Xθ)", N, 1)


def logistic_steps(objective: Objective, J: Expression) -> Sections:
    """`J` is the letter for the cost."""
    sigmoid = _sigmoid(objective)
    one_row = _one_row(objective, sigmoid_slope=sigmoid[-1].right)
    score_slope = one_row[-1].right
    return {
        "The sigmoid": sigmoid,
        "One row": one_row,
        "One parameter at a time": _one_parameter(objective, J, score_slope),
        "All parameters at once": _all_parameters(objective, J, score_slope),
    }


def _sigmoid(objective: Objective) -> list[DerivationLine]:
    """σ′ = σ(1 − σ). σ is what the objective predicts for a row whose score is z."""
    [prediction] = objective.predict(for_numpy([Z])[:, None], for_numpy([sympy.S.One]))
    sigmoid = prediction.value
    slope = sigmoid.diff(Z)
    [exponential] = sympy.solve(sigmoid - SIGMA, sympy.exp(-Z))
    slope_in_sigma = slope.subs(sympy.exp(-Z), exponential)
    return [
        DerivationLine(SIGMA, sigmoid, "turns a score z into a probability"),
        DerivationLine(sympy.Derivative(SIGMA, Z), slope, "the chain rule"),
        DerivationLine(sympy.exp(-Z), factored(exponential, SIGMA), "the first line, turned round"),
        DerivationLine(sympy.Derivative(SIGMA, Z), factored(slope_in_sigma, SIGMA), "with that put in"),
    ]


def _one_row(objective: Objective, sigmoid_slope: Expression) -> list[DerivationLine]:
    """∂ℓᵢ/∂zᵢ by the chain rule: the score moves the prediction, and the prediction moves the loss."""
    [row_loss] = row_losses(objective, for_numpy([y_hat[i]]), for_numpy([y[i]]))
    loss_slope = row_loss.value.diff(y_hat[i])
    prediction_slope = sigmoid_slope.subs(SIGMA, y_hat[i])
    score_slope = sympy.cancel(loss_slope * prediction_slope)
    by_prediction = sympy.Derivative(loss[i], y_hat[i])
    return [
        DerivationLine(z[i], row_score(), "the row's score"),
        DerivationLine(y_hat[i], sympy.Function("σ")(z[i]), "the probability that its y is 1"),
        DerivationLine(loss[i], row_loss.value, "its log loss"),
        DerivationLine(by_prediction, loss_slope, "the slope of ln u is 1/u"),
        DerivationLine(by_prediction, factored(loss_slope, y_hat[i]), "over one denominator"),
        DerivationLine(sympy.Derivative(y_hat[i], z[i]), prediction_slope, "the sigmoid's slope, from above"),
        DerivationLine(sympy.Derivative(loss[i], z[i]), score_slope, "their product: the denominator cancels"),
    ]


def _one_parameter(objective: Objective, J: Expression, score_slope: Expression) -> list[DerivationLine]:
    scale = exact_scale(objective.cost_scale)
    parameter_slope = slope_by_parameter(row_score())
    cost_slope = scale * sympy.Sum(score_slope * parameter_slope, ROWS)
    cost_name = "the mean log loss" if objective.cost_scale == "1/n" else "the cost"
    return [
        DerivationLine(J, scale * sympy.Sum(loss[i], ROWS), cost_name),
        DerivationLine(sympy.Derivative(z[i], theta[j]), parameter_slope, "only the term with k = j changes"),
        DerivationLine(sympy.Derivative(J, theta[j]), cost_slope, "the chain rule, row by row"),
    ]


def _all_parameters(objective: Objective, J: Expression, score_slope: Expression) -> list[DerivationLine]:
    """A sum over the rows against column j of X, for every j, is a product with Xᵀ. The audit checks that."""
    score_slopes = score_slope.coeff(y_hat[i]) * PREDICTIONS + score_slope.coeff(y[i]) * Y
    gradient = sympy.MatMul(exact_scale(objective.cost_scale), X.T, score_slopes)
    return [DerivationLine(nabla(J), gradient, "that sum, for every column of X")]
