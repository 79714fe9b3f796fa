"""Check the optimizer's own NumPy code against the derived gradient: on symbols, and by finite differences."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import sympy

from gdlab import model
from gdlab.core.batches import full_batches
from gdlab.core.descent import descend
from gdlab.core.objective import CONVENTIONS, Array, LeastSquares, Objective
from gdlab.core.rule import PlainDescent, Rule
from gdlab.core.symbols.number import SymbolicNumber, symbolic_array, value_of
from gdlab.data.scaling import add_bias
from gdlab.optimizer.fit import fit
from gdlab.symbolic.compare import check_formula
from gdlab.symbolic.exact import ExactCost, derived_gradient, gradient_polynomials
from gdlab.symbolic.polynomials import constant_value, inputs_from_entries, symbolic_inputs, to_coefficient
from gdlab.symbolic.shapes import SHAPES, describe_shapes
from gdlab.symbolic.steps import rules

NUDGE = 1e-4
TOLERANCE = 1e-7  # a central difference is exact for a quadratic, and off by about NUDGE² for the log loss
STEPS = 5
ALPHA = 0.1

# Gradients that course notes often give.
UNSCALED_VARIANT = "2(XᵀXθ − Xᵀy)"
SCALED_VARIANTS = ["(1/n)·Xᵀ(Xθ − y)", "(2/n)·Xᵀ(Xθ − y)"]
LOGISTIC_VARIANT = "Xᵀ(σ(Xθ) − y)"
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
    steps: list[tuple[Array, Array, Array]]  # each theta, the gradient there, and the next theta


class PenaltySymbol(SymbolicNumber):
    """A λ that is known not to be 0, for code that asks."""

    def __bool__(self) -> Any:
        return True


def safe_alpha(objective: Objective) -> float:
    """A rate at which the penalty cannot make a short run blow up."""
    return ALPHA / (1 + objective.l2)


def check_matrix_form(objective: Objective, gradient: str) -> AuditCheck:
    """Check the derivation's last line, as it is printed, against the derivatives of the objective's cost."""
    verdict = check_formula(gradient, objective=objective)
    claim = f"The matrix form equals the derivatives taken one by one, on symbols, for {describe_shapes(SHAPES)}."
    return AuditCheck(verdict.kind == "equal", claim)


def course_variants(objective: Objective) -> list[str]:
    """A sentence for each common formula that is a multiple of this objective's gradient."""
    if objective.l2:
        return ["Many courses write the penalty as (λ/(2n))·Σθ², whose λ is 2n times this one."]
    sentences = []
    for formula in [LOGISTIC_VARIANT] if objective.model == "logistic" else [UNSCALED_VARIANT, *SCALED_VARIANTS]:
        factor = check_formula(formula, objective=objective).factor
        if factor is None:
            continue
        if formula in (UNSCALED_VARIANT, LOGISTIC_VARIANT):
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

    features, y, start = _random_problem(objective, rows=20, features=3)
    X = add_bias(features)

    estimate = finite_differences(code.cost, X, y, start)
    function_gap = _relative_gap(code.gradient(X, y, start), estimate)

    run = _short_run(objective, PlainDescent(safe_alpha(objective)), features, y, start)
    step_gaps = []
    for theta, gradient, _ in run.steps:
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


def check_rule(objective: Objective, rule: Rule) -> AuditCheck:
    """Follow the rule's printed equations with the derived gradient, and check that a short run does the same."""
    features, y, start = _random_problem(objective, rows=8, features=1)
    X = add_bias(features)
    run = _short_run(objective, rule, features, y, start)

    values: dict[Any, Any] = dict.fromkeys(rules.CARRIED_OVER, 0.0) | rules.settings_of(rule)
    values[rules.THETA] = start
    gaps = []
    for count, (theta, _, next_theta) in enumerate(run.steps, start=1):
        values[rules.T] = count
        values[rules.G] = _derived_gradient_at(objective, X, y, values[rules.THETA])
        for line in rules.definitions(rule):
            letters = list(line.right.free_symbols)
            equation = sympy.lambdify(letters, line.right, modules=[{"sqrt": np.sqrt}], dummify=True)
            values[line.left] = equation(*(values[letter] for letter in letters))
        gaps.append(_relative_gap(next_theta - theta, values[rules.NEXT_THETA] - values[rules.THETA]))
        for letter, next_letter in rules.CARRIED_OVER.items():
            values[letter] = values.get(next_letter)

    claim = f"{len(gaps)} steps of {run.name} with {rule.name} follow those equations, on the derived gradient"
    return AuditCheck(max(gaps) < TOLERANCE, f"{claim} (relative gap {max(gaps):.0e}).")


def _derived_gradient_at(objective: Objective, X: Array, y: Array, theta: Array) -> Array:
    ring = symbolic_inputs(*X.shape).ring
    *entries, l2 = (ring(to_coefficient(Fraction(number))) for number in [*X.flat, *y, *theta, objective.l2])
    inputs = inputs_from_entries(len(y), len(theta), entries)._replace(l2=l2, model=objective.model)
    gradient = derived_gradient(ExactCost(objective), inputs)
    return np.array([float(constant_value(entry)) for entry in gradient])


def _random_problem(objective: Objective, rows: int, features: int) -> tuple[Array, Array, Array]:
    """Features, targets, and a theta to start from."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, features))
    y = rng.normal(size=rows)
    if objective.model == "logistic":
        y = (y > np.median(y)).astype(float)
    return X, y, rng.normal(size=features + 1)


def finite_differences(cost: ModelFunction, X: Array, y: Array, theta: Array) -> Array:
    """Estimate the gradient: nudge each parameter both ways, and see how the cost moves."""
    slopes = []
    for nudge in NUDGE * np.eye(len(theta)):
        cost_above = cost(X, y, theta + nudge)
        cost_below = cost(X, y, theta - nudge)
        slopes.append((cost_above - cost_below) / (2 * NUDGE))
    return np.array(slopes)


def _short_run(objective: Objective, rule: Rule, features: Array, y: Array, theta: Array) -> ShortRun:
    """Take a few steps with `fit`, or with the bare loop if no convention of `fit` names this objective."""
    for convention, named_objective in CONVENTIONS[objective.model].items():
        if replace(named_objective, l2=objective.l2) == objective:
            options: dict[str, Any] = {"model": objective.model, "l2": objective.l2, "convention": convention}
            options |= {"rule": rule.name, "beta": getattr(rule, "beta", None)}
            trace = fit(features, y, rule.alpha, STEPS, scale=False, start=theta, **options)
            return ShortRun("gdlab.fit", [(step.theta, step.gradient, step.next_theta) for step in trace])

    batches = full_batches(add_bias(features), y)
    steps = []
    for step in islice(descend(objective, rule, theta, batches), STEPS):
        steps.append((theta, step.gradient, step.next_theta))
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
    algebra = inputs.algebra()
    gradient = code.gradient
    if objective.l2:
        l2: Any = PenaltySymbol(inputs.l2, algebra)
        gradient = replace(objective, l2=l2).gradient_at
    entries = gradient(*(symbolic_array(array, algebra) for array in inputs.arrays))
    polynomials = [value_of(entry, algebra) for entry in entries]
    return polynomials == gradient_polynomials(ExactCost(objective), *shape)
