"""An objective's cost and gradient, exactly: its own code is run on symbols, and SymPy differentiates the result."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Literal

import numpy as np
import sympy

from gdlab.core.objective import Array, Model, Objective, objective_for
from gdlab.core.scales import Scale, factor
from gdlab.core.symbols.algebra import Polynomial, symbols_for
from gdlab.core.symbols.number import symbolic_array
from gdlab.errors import InputError
from gdlab.symbolic.polynomials import FormulaInputs, substitute, symbolic_inputs

N = sympy.Symbol("n", integer=True, positive=True)  # the number of rows
LARGEST_L2 = 1e12

# The conventions whose gradient is the derivative of their cost. That of "1/n" is half of it.
ExactConvention = Literal["2/n", "1/(2n)"]


@dataclass(frozen=True)
class ExactCost:
    """An objective's cost. If it has a penalty, that is penalty_scale·λ·Σθⱼ², where λ is a symbol."""

    objective: Objective
    penalty_scale: Scale = "1"


def chosen_objective(objective: Objective | None, convention: ExactConvention, model: Model, l2: float) -> Objective:
    """The objective that a caller gave, or else the one that the options name."""
    if convention not in ("2/n", "1/(2n)"):
        raise InputError(
            f"A gradient cannot be derived for the convention {convention!r}.",
            "Use '2/n' for the mean squared error, or '1/(2n)' for half of it, whose gradient has 1/n.",
        )
    if isinstance(l2, bool) or not isinstance(l2, int | float) or not 0 <= l2 <= LARGEST_L2:
        raise InputError(f"l2 is {l2!r}.", f"Give a number from 0 to {LARGEST_L2:g}, such as 0.1.")
    if objective is None:
        return objective_for(None if convention == "2/n" else convention, model, l2)
    if (convention, model, l2) != ("2/n", "linear", 0):
        raise InputError("Both an objective and a convention, model or l2 were given.", "Leave one out.")
    return objective


def exact_scale(scale: Scale) -> Any:
    """What stands in front of a sum, as an expression in n with fractions for floats."""
    return sympy.nsimplify(factor(scale, N), rational=True)


def row_losses(objective: Objective, prediction: Array, y: Array) -> Array:
    """The objective's losses, for symbolic numbers.

    The log loss asks whether y is 1, which a symbol cannot say. So it is run for both classes, and y picks one.
    """
    if objective.model == "linear":
        return objective.losses(prediction, y)
    if_one = objective.losses(prediction, np.ones(len(y)))
    if_zero = objective.losses(prediction, np.zeros(len(y)))
    return y * if_one + (1 - y) * if_zero


@cache
def cost_polynomial(cost: ExactCost, n: int, d: int) -> Polynomial:
    """J, with a symbol for every entry of X, y and theta."""
    objective = cost.objective
    inputs = symbolic_inputs(n, d)
    algebra = inputs.algebra()
    X, y, theta = (symbolic_array(array, algebra) for array in inputs.arrays)
    losses = row_losses(objective, objective.predict(X, theta), y)
    total = losses.sum() * factor(objective.cost_scale, n)
    if not objective.l2:
        return total.value
    penalty = replace(objective, l2=factor(cost.penalty_scale, n)).penalty(theta)
    return total.value + inputs.l2 * penalty.value


@cache
def gradient_polynomials(cost: ExactCost, n: int, d: int) -> list[Polynomial]:
    """∂J/∂θⱼ, for each j. J holds θⱼ itself, and through each row's σ and ln σ."""
    J = cost_polynomial(cost, n, d)
    inputs = symbolic_inputs(n, d)
    score_slopes = []
    for row in symbols_for(n, d).rows:
        through_log = J.diff(row.log_sigmoid) * (1 - row.sigmoid)
        through_sigmoid = J.diff(row.sigmoid) * row.sigmoid * (1 - row.sigmoid)
        score_slopes.append(through_log + through_sigmoid)
    through_scores = inputs.X.T @ np.array(score_slopes, dtype=object)
    return [J.diff(parameter) + slope for parameter, slope in zip(inputs.theta, through_scores)]


def derived_gradient(cost: ExactCost, inputs: FormulaInputs) -> Array:
    """The cost's derivatives, at these inputs."""
    n, d = inputs.X.shape
    derivatives = gradient_polynomials(cost, n, d)
    values = [substitute(derivative, inputs) for derivative in derivatives]
    return np.array(values, dtype=object)
