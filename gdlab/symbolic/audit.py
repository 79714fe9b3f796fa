"""Hold the optimizer's own NumPy code to the derived gradient: on symbols, and by finite differences."""

from typing import NamedTuple

import numpy as np
import sympy

from gdlab import model
from gdlab.core.objective import Array
from gdlab.data.scaling import add_bias
from gdlab.optimizer.fit import fit
from gdlab.symbolic.compare import check_formula
from gdlab.symbolic.polynomials import derived_gradient, symbols
from gdlab.symbolic.shapes import SHAPES, describe

NUDGE = 1e-4
TOLERANCE = 1e-7  # a central difference is exact for a quadratic, so only rounding is left
STEPS = 5

COURSE_VARIANTS = {
    "2(XᵀXθ − Xᵀy)": "it leaves out the cost's 1/n",
    "(1/n)·Xᵀ(Xθ − y)": "as an update, it is the same descent at half the learning rate",
}


class Check(NamedTuple):
    holds: bool
    claim: str


def check_matrix_form(gradient: str) -> Check:
    claim = f"The matrix form equals the derivatives taken one by one, on symbols, for {describe(SHAPES)}."
    return Check(check_formula(gradient).kind == "equal", claim)


def course_variants() -> list[str]:
    return [
        f"{formula} is {check_formula(formula).factor} times the gradient: {why}."
        for formula, why in COURSE_VARIANTS.items()
    ]


def check_optimizer() -> list[Check]:
    rng = np.random.default_rng(0)
    features, y, start = rng.normal(size=(20, 3)), rng.normal(size=20), rng.normal(size=4)
    X = add_bias(features)
    trace = fit(features, y, alpha=0.1, iterations=STEPS, scale=False, start=start)
    steps = [trace[k] for k in range(len(trace))]
    formula_gap = _gap(model.gradient(X, y, start), finite_differences(X, y, start))
    loop_gap = max(_gap(step.gradient, finite_differences(X, y, step.theta)) for step in steps)
    return [
        Check(
            all(_agrees_on_symbols(n, d) for n, d in SHAPES),
            "gdlab.model.gradient, run on symbols, returns the same polynomials for those shapes.",
        ),
        Check(
            formula_gap < TOLERANCE,
            f"It matches finite differences of gdlab.model.cost (relative gap {formula_gap:.0e}).",
        ),
        Check(
            loop_gap < TOLERANCE,
            f"So do the gradients in {len(steps)} steps of gdlab.fit (relative gap {loop_gap:.0e}).",
        ),
    ]


def finite_differences(X: Array, y: Array, theta: Array) -> Array:
    """Nudge each parameter both ways, and see how the cost moves."""
    nudges = NUDGE * np.eye(len(theta))
    rises = [model.cost(X, y, theta + nudge) - model.cost(X, y, theta - nudge) for nudge in nudges]
    return np.array(rises) / (2 * NUDGE)


def _gap(gradient: Array, estimate: Array) -> float:
    return float(np.linalg.norm(gradient - estimate) / np.linalg.norm(estimate))


def _agrees_on_symbols(n: int, d: int) -> bool:
    as_expressions = np.frompyfunc(lambda polynomial: polynomial.as_expr(), 1, 1)
    inputs = symbols(n, d)
    computed = model.gradient(*map(as_expressions, inputs))
    # The code's 2/n is a float: read it as the fraction that it stands for.
    exact = [inputs.ring(sympy.nsimplify(entry, rational=True)) for entry in computed]
    return exact == list(derived_gradient(inputs))
