"""A learning rate for a run that was given none."""

import numpy as np

from gdlab.core.landscape import Landscape
from gdlab.core.landscape.basin import STEEPEST_SIGMOID
from gdlab.core.objective import Array, Objective
from gdlab.core.rule import Adam, Momentum, Rule
from gdlab.core.scales import factor

ADAM_STEPS = 20  # Adam moves by about α at each step, so this many take it to the optimum


def usual_alpha(rule: Rule, landscape: Landscape, X: Array, start: Array, batch_size: int | None) -> float:
    """The rule's own `alpha` plays no part."""
    if isinstance(rule, Adam):
        distance = np.abs(landscape.best_theta - start).max() or 1.0
        steps = ADAM_STEPS * (5 if batch_size else 1)  # the noise of batches wants shorter moves
        return float(f"{distance / steps:.1g}")

    alpha = batch_alpha(landscape.objective, X, batch_size) if batch_size else landscape.good_alpha()
    if not isinstance(rule, Momentum):
        return alpha
    alpha *= (1 - rule.beta) if batch_size else 0.5  # the velocity adds up the batches' noise too
    if rule.averages:
        alpha /= 1 - rule.beta
    return float(f"{alpha:.2g}")


def batch_alpha(objective: Objective, X: Array, batch_size: int) -> float:
    """A rate that no batch can overshoot with: none is steeper than its longest rows make it."""
    squared_lengths = np.einsum("ij,ij->i", X, X)
    squared_lengths.sort()
    if objective.model == "logistic":
        squared_lengths *= STEEPEST_SIGMOID
    # The short batch that ends an epoch averages over fewer rows.
    last_size = len(X) % batch_size or batch_size
    steepest = 0.0
    for size in (batch_size, last_size):
        longest_rows = squared_lengths[-size:]
        curvature = factor(objective.gradient_scale, size) * longest_rows.sum() + objective.decay(size)
        steepest = max(steepest, curvature)
    return float(f"{1 / steepest:.1g}") if steepest else np.inf
