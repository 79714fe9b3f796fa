"""What momentum and Adam do with one entry g of the gradient. A prime marks a value after the step.

The definitions are written here apart from core/rule.py, so that the audit can hold that code to them.
"""

from typing import Any

import sympy

from gdlab.core.rule import Adam, Momentum, Rule
from gdlab.symbolic.steps.common import DerivationLine, Sections, factored

ALPHA, BETA, BETA2, EPSILON, T = sympy.symbols("α β β₂ ε t", positive=True)
G, THETA, V, M, S = sympy.symbols("g θ v m s", real=True)
NEXT_THETA, NEXT_V, NEXT_M, NEXT_S, FAIR_M, FAIR_S = sympy.symbols("θ′ v′ m′ s′ m̂ ŝ", real=True)

CARRIED_OVER = {THETA: NEXT_THETA, V: NEXT_V, M: NEXT_M, S: NEXT_S}  # from one step to the next


def definitions(rule: Rule) -> list[DerivationLine]:
    """One step of momentum or Adam, in the order in which it is worked out."""
    if isinstance(rule, Momentum):
        return [
            DerivationLine(NEXT_V, BETA * V + G, f"the velocity, from 0; β is {rule.beta:g}"),
            DerivationLine(NEXT_THETA, THETA - ALPHA * NEXT_V, "a step against it"),
        ]
    assert isinstance(rule, Adam)
    move = ALPHA * FAIR_M / (sympy.sqrt(FAIR_S) + EPSILON)
    return [
        DerivationLine(NEXT_M, BETA * M + (1 - BETA) * G, f"an average of g, from 0; β is {rule.beta:g}"),
        DerivationLine(NEXT_S, BETA2 * S + (1 - BETA2) * G**2, f"an average of its square; β₂ is {rule.beta2:g}"),
        DerivationLine(FAIR_M, NEXT_M / (1 - BETA**T), "made up for its start at 0; t counts steps from 1"),
        DerivationLine(FAIR_S, NEXT_S / (1 - BETA2**T), "likewise"),
        DerivationLine(NEXT_THETA, THETA - move, f"the step; ε is {rule.epsilon:g}"),
    ]


def settings_of(rule: Rule) -> dict[Any, float]:
    """The value of each of the rule's letters."""
    letters = {"alpha": ALPHA, "beta": BETA, "beta2": BETA2, "epsilon": EPSILON}
    return {letter: getattr(rule, name) for name, letter in letters.items() if hasattr(rule, name)}


def rule_steps(rule: Rule) -> Sections:
    """The rule's definition, and what follows from it."""
    lines = definitions(rule)
    if isinstance(rule, Momentum):
        return {"Momentum, for one entry g of the gradient": lines, "What that comes to": _velocity(lines[0].right)}
    return {"Adam, for one entry g of the gradient": lines, "What that comes to": _first_adam_step(lines)}


def _velocity(next_velocity: Any) -> list[DerivationLine]:
    velocity = sympy.S.Zero
    for gradient in sympy.symbols("g₁ g₂ g₃"):
        velocity = next_velocity.subs({V: velocity, G: gradient}).expand()
    [steady] = sympy.solve(next_velocity - V, V)
    return [
        DerivationLine(sympy.Symbol("v₃"), velocity, "after three steps: old gradients fade"),
        DerivationLine(V, factored(steady, BETA), "where v settles if g stays the same"),
    ]


def _first_adam_step(lines: list[DerivationLine]) -> list[DerivationLine]:
    values = {M: 0, S: 0, T: 1}
    for line in lines:
        values[line.left] = line.right.subs(values)
    return [
        DerivationLine(FAIR_M, values[FAIR_M], "at the first step"),
        DerivationLine(FAIR_S, values[FAIR_S], "at the first step"),
        DerivationLine(NEXT_THETA, values[NEXT_THETA], "so it moves by about α, unless g is tiny"),
    ]
