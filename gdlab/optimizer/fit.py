"""`fit`: prepare the data, descend, and log every step."""

import os
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from gdlab.core.batches import full_batches, mini_batches
from gdlab.core.descent import descend
from gdlab.core.objective import objective_for
from gdlab.core.rule import PlainDescent
from gdlab.core.scales import Scale
from gdlab.data.arrays import training_data
from gdlab.optimizer import options, stopping
from gdlab.optimizer.problem import prepare
from gdlab.optimizer.storing import store
from gdlab.text import printable
from gdlab.trace import Run, Trace
from gdlab.trace.records import CostHistory


def fit(
    X: Any,
    y: Any,
    alpha: float | None = None,
    iterations: int | None = None,
    *,
    scale: bool = True,
    convention: Scale = "2/n",
    start: Any = "zeros",
    seed: int = 0,
    batch_size: int | None = None,
    target_cost: float | None = None,
    tolerance: float | None = None,
    trace: str | os.PathLike[str] | None = None,
    name: str = "run",
    features: Sequence[str] | None = None,
    target: str | None = None,
    cost_history: CostHistory = "before",
    notes: Sequence[str] = (),
) -> Trace:
    """Fit y ≈ θ₀ + θ₁x₁ + … by gradient descent. X is raw: this scales it and adds the bias.

    With no `alpha`, a stable one is chosen. With no `iterations`, the run goes on until every
    coefficient has six correct digits. docs/python-api.md describes the other options.

    >>> fit([1, 2, 3], [5, 7, 9]).coefficients.round(5)
    array([3., 2.])
    """
    options.check_alpha(alpha)
    options.check_whole_number("iterations", iterations, least=1)
    options.check_whole_number("batch_size", batch_size, least=1)
    options.check_whole_number("seed", seed, least=0)
    options.check_cost("target_cost", target_cost)
    options.check_cost("tolerance", tolerance)
    options.check_cost_history(cost_history)

    @cache
    def rng() -> "np.random.Generator":
        """Made only if needed, since numpy.random is slow to import."""
        return np.random.default_rng(seed)

    # What to minimise.
    objective = objective_for(convention)
    data = training_data(X, y, features)
    problem = prepare(objective, data, scale)

    # Where to start.
    parameters = ["bias", *data.features]
    if isinstance(start, str) and start == "random":
        theta = rng().standard_normal(len(parameters))
    else:
        theta = options.given_start(start, parameters)

    # Which rows each step sees.
    if batch_size is None:
        batches = full_batches(problem.X, problem.y)
    else:
        batch_size = min(int(batch_size), len(problem.y))
        batches = mini_batches(problem.X, problem.y, batch_size, rng())

    # How theta moves.
    if alpha is None:
        alpha = problem.stable_alpha(batch_size)
    rule = PlainDescent(float(alpha))

    if isinstance(notes, str):
        notes = [notes]
    run = Run(
        name=printable(str(name)),
        features=data.features,
        column_names=data.column_names,
        target=str(target or getattr(y, "name", None) or "y"),
        alpha=rule.alpha,
        convention=objective.gradient_scale,
        cost_scale=objective.cost_scale,
        mean=problem.mean,
        std=problem.std,
        batch_size=batch_size,
        cost_history=cost_history,
        notes=list(notes),
    )

    with np.errstate(all="ignore"):  # the stopper notices overflow, and the verdict explains it
        most_steps = stopping.most_steps(problem, iterations, batch_size)
        ceiling = stopping.cost_ceiling(problem, theta)
        stopper = stopping.Stopper(most_steps, ceiling, target_cost, tolerance)
        if iterations is None and batch_size is None:
            stopping.aim_for_six_digits(stopper, problem, rule, theta)

        steps = descend(objective, rule, theta, batches)
        return store(steps, problem, run, theta, stopper, trace)
