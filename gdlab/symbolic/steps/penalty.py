"""From the penalty on large parameters to its term in the gradient."""

from dataclasses import replace

import sympy

from gdlab.core.objective import Objective
from gdlab.errors import InputError
from gdlab.symbolic.steps.common import THETA, D, DerivationLine, J, Sections, for_numpy, j, k, nabla, theta
from gdlab.symbolic.typeset import Expression

L, P, LAMBDA = sympy.symbols("L P λ")  # J = L + P: the loss on the data, and the penalty
THETA_TILDE = sympy.MatrixSymbol("θ̃", D, 1)


def penalty_steps(objective: Objective, data_gradient: Expression) -> Sections:
    """The penalty's derivatives, and their sum with the data's."""
    if objective.free > 1:
        raise InputError(f"The objective spares {objective.free} parameters.", "Spare only the bias, or none.")
    # The objective's own penalty, on the bias and one other parameter.
    penalty = LAMBDA * replace(objective, l2=1).penalty(for_numpy([theta[0], theta[k]])).value
    one_term = penalty.subs(theta[0], 0) / LAMBDA
    total = LAMBDA * sympy.Sum(one_term, (k, objective.free, D - 1))
    weight_slope = penalty.subs(theta[0], 0).diff(theta[k]).subs(k, j)
    bias_slope = penalty.subs(theta[k], 0).diff(theta[0])

    spares_bias = bias_slope == 0
    penalised = THETA_TILDE if spares_bias else THETA
    gradient = sympy.MatMul(weight_slope / theta[j], penalised)
    first = "k from 1" if spares_bias else "k from 0"
    return {
        "The penalty": [
            DerivationLine(P, total, f"{first}; λ is l2, here {objective.l2:g}"),
            DerivationLine(sympy.Derivative(P, theta[j]), weight_slope, "for j ≥ 1: only the term with k = j changes"),
            DerivationLine(sympy.Derivative(P, theta[0]), bias_slope, "the bias is not in P" if spares_bias else ""),
            DerivationLine(nabla(P), gradient, "θ̃ is θ, with 0 in place of the bias" if spares_bias else ""),
        ],
        "Both together": [
            DerivationLine(J, L + P, "the cost that descent minimises"),
            DerivationLine(nabla(J), sympy.MatAdd(data_gradient, gradient), "the gradient"),
        ],
    }
