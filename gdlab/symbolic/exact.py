"""An objective's cost and gradient, exactly: its own code is run on symbols, and SymPy differentiates the result."""

from functools import cache
from typing import Any, Literal

import numpy as np
import sympy

from gdlab.core.objective import Array, Objective, objective_for
from gdlab.core.scales import factor
from gdlab.errors import InputError
from gdlab.symbolic.polynomials import FormulaInputs, Polynomial, substitute, symbolic_inputs

N = sympy.Symbol("n", integer=True, positive=True)  # the number of rows

# The conventions whose gradient is the derivative of their cost. That of "1/n" is half of it.
ExactConvention = Literal["2/n", "1/(2n)"]


def chosen_objective(objective: Objective | None, convention: ExactConvention) -> Objective:
    """The objective that a caller gave, or else the one that the convention names."""
    if convention not in ("2/n", "1/(2n)"):
        raise InputError(
            f"A gradient cannot be derived for the convention {convention!r}.",
            "Use '2/n' for the mean squared error, or '1/(2n)' for half of it, whose gradient has 1/n.",
        )
    if objective is None:
        return objective_for(convention)
    if convention != "2/n":
        raise InputError("Both an objective and a convention were given.", "Leave one out.")
    return objective


def exact_scale(objective: Objective) -> Any:
    """What stands in front of the cost's sum, as an expression in n with fractions for floats."""
    scale = factor(objective.cost_scale, N)
    return sympy.nsimplify(scale, rational=True)


@cache
def cost_polynomial(objective: Objective, n: int, d: int) -> Polynomial:
    """J, with a symbol for every entry of X, y and theta."""
    X, y, theta = symbolic_inputs(n, d)
    prediction = objective.predict(X, theta)
    losses = objective.losses(prediction, y)
    scale = exact_scale(objective).subs(N, n)
    return losses.sum() * sympy.QQ.from_sympy(scale)


def gradient_polynomials(objective: Objective, n: int, d: int) -> list[Polynomial]:
    """∂J/∂θⱼ, for each j."""
    cost = cost_polynomial(objective, n, d)
    theta = symbolic_inputs(n, d).theta
    return [cost.diff(parameter) for parameter in theta]


def derived_gradient(objective: Objective, inputs: FormulaInputs) -> Array:
    """The cost's derivatives, at these inputs."""
    n, d = inputs.X.shape
    derivatives = gradient_polynomials(objective, n, d)
    values = [substitute(derivative, inputs) for derivative in derivatives]
    return np.array(values, dtype=object)
