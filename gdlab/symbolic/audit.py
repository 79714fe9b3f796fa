"""Check the optimizer's own NumPy code against the derived gradient: on symbols, and by finite differences."""

from collections.abc import Callable
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import sympy

from gdlab import model
from gdlab.core.batches import full_batches
from gdlab.core.descent import descend
from gdlab.core.objective import CONVENTIONS, Array, LeastSquares, Objective
from gdlab.core.rule import PlainDescent
from gdlab.data.scaling import add_bias
from gdlab.optimizer.fit import fit
from gdlab.symbolic.compare import check_formula
from gdlab.symbolic.exact import ExactCost, gradient_polynomials
from gdlab.symbolic.polynomials import symbolic_inputs
from gdlab.symbolic.shapes import SHAPES, describe_shapes

NUDGE = 1e-4
TOLERANCE = 1e-7  # a central difference is exact for a quadratic, so only rounding is left
STEPS = 5
ALPHA = 0.1

# Gradients that course notes often give.
UNSCALED_VARIANT = "2(XᵀXθ − Xᵀy)"
SCALED_VARIANTS = ["(1/n)·Xᵀ(Xθ − y)", "(2/n)·Xᵀ(Xθ − y)"]
FACTOR_WORDS = {"1/2": "half", "2": "twice"}

ModelFunction = Callable[[Array, Array, Array], Any]  # of X, y and theta


class AuditCheck(NamedTuple):
    """A claim that was tried, and whether it holds."""

    holds: bool
    claim: str


class AuditedCode(NamedTuple):
    """An objective's NumPy functions, and what a learner knows them as."""

    cost: ModelFunction
    gradient: ModelFunction
    cost_name: str
    gradient_name: str


class ShortRun(NamedTuple):
    """The first steps of a descent, and the function that took them."""

    name: str
    steps: list[tuple[Array, Array]]  # each theta, and the gradient there


def check_matrix_form(objective: Objective, gradient: str) -> AuditCheck:
    """Check the derivation's last line, as it is printed, against the derivatives of the objective's cost."""
    verdict = check_formula(gradient, objective=objective)
    claim = f"The matrix form equals the derivatives taken one by one, on symbols, for {describe_shapes(SHAPES)}."
    return AuditCheck(verdict.kind == "equal", claim)


def course_variants(objective: Objective) -> list[str]:
    """A sentence for each common formula that is a multiple of this objective's gradient."""
    sentences = []
    for formula in [UNSCALED_VARIANT, *SCALED_VARIANTS]:
        factor = check_formula(formula, objective=objective).factor
        if factor is None:
            continue
        if formula == UNSCALED_VARIANT:
            why = f"it leaves out the cost's {objective.cost_scale}"
        else:
            times = FACTOR_WORDS.get(factor, f"{factor} times")
            why = f"as an update, it is the same descent at {times} the learning rate"
        sentences.append(f"{formula} is {factor} times the gradient: {why}.")
    return sentences


def check_optimizer(objective: Objective) -> list[AuditCheck]:
    """Check the gradient function on symbols and on random numbers, and then the gradients of a short run."""
    code = _code_of(objective)
    agrees = all(_agrees_on_symbols(code, objective, shape) for shape in SHAPES)

    rng = np.random.default_rng(0)
    features = rng.normal(size=(20, 3))
    y = rng.normal(size=20)
    start = rng.normal(size=4)
    X = add_bias(features)

    estimate = finite_differences(code.cost, X, y, start)
    function_gap = _relative_gap(code.gradient(X, y, start), estimate)

    run = _short_run(objective, features, y, start)
    step_gaps = []
    for theta, gradient in run.steps:
        estimate = finite_differences(code.cost, X, y, theta)
        step_gaps.append(_relative_gap(gradient, estimate))
    loop_gap = max(step_gaps)

    return [
        AuditCheck(agrees, f"{code.gradient_name}, run on symbols, returns the same polynomials for those shapes."),
        AuditCheck(
            function_gap < TOLERANCE,
            f"It matches finite differences of {code.cost_name} (relative gap {function_gap:.0e}).",
        ),
        AuditCheck(
            loop_gap < TOLERANCE,
            f"So do the gradients in {len(run.steps)} steps of {run.name} (relative gap {loop_gap:.0e}).",
        ),
    ]


def finite_differences(cost: ModelFunction, X: Array, y: Array, theta: Array) -> Array:
    """Estimate the gradient: nudge each parameter both ways, and see how the cost moves."""
    slopes = []
    for nudge in NUDGE * np.eye(len(theta)):
        cost_above = cost(X, y, theta + nudge)
        cost_below = cost(X, y, theta - nudge)
        slopes.append((cost_above - cost_below) / (2 * NUDGE))
    return np.array(slopes)


def _short_run(objective: Objective, features: Array, y: Array, theta: Array) -> ShortRun:
    """Take a few steps with `fit`, or with the bare loop if no convention of `fit` names this objective."""
    for convention, named_objective in CONVENTIONS["linear"].items():
        if named_objective == objective:
            trace = fit(features, y, ALPHA, STEPS, scale=False, start=theta, convention=convention)
            recorded = [trace[k] for k in range(len(trace))]
            return ShortRun("gdlab.fit", [(step.theta, step.gradient) for step in recorded])

    batches = full_batches(add_bias(features), y)
    descent = descend(objective, PlainDescent(ALPHA), theta, batches)
    steps = []
    for step in islice(descent, STEPS):
        steps.append((theta, step.gradient))
        theta = step.next_theta
    return ShortRun("descend", steps)


def _code_of(objective: Objective) -> AuditedCode:
    """The functions to check. Learners call those of the default objective through gdlab.model."""
    if objective == LeastSquares():
        return AuditedCode(model.cost, model.gradient, "gdlab.model.cost", "gdlab.model.gradient")
    name = type(objective).__name__
    return AuditedCode(objective.cost_at, objective.gradient_at, f"{name}.cost_at", f"{name}.gradient_at")


def _relative_gap(gradient: Array, estimate: Array) -> float:
    gap = np.linalg.norm(gradient - estimate)
    return float(gap / np.linalg.norm(estimate))


def _agrees_on_symbols(code: AuditedCode, objective: Objective, shape: tuple[int, int]) -> bool:
    inputs = symbolic_inputs(*shape)
    as_expressions = np.frompyfunc(lambda polynomial: polynomial.as_expr(), 1, 1)
    X, y, theta = map(as_expressions, inputs.arrays)
    polynomials = []
    for entry in code.gradient(X, y, theta):
        exact = sympy.nsimplify(entry, rational=True)  # the code's scale is a float, which stands for a fraction
        polynomials.append(inputs.ring(exact))
    return polynomials == gradient_polynomials(ExactCost(objective), *shape)
