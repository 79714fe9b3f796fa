"""`fit`: prepare the data, descend, and log every step."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from gdlab.core.batches import full_batches, mini_batches
from gdlab.core.descent import descend
from gdlab.core.objective import Model, objective_for
from gdlab.core.rates import usual_alpha
from gdlab.core.rule import Momentum, RuleName
from gdlab.core.scales import Scale
from gdlab.data.training import training_data
from gdlab.optimizer import options, stopping
from gdlab.optimizer.problem import prepare
from gdlab.optimizer.storing import store
from gdlab.text import printable
from gdlab.trace import Run, Trace
from gdlab.trace.records import CostHistory


def fit(
    X: Any,
    y: Any = None,
    alpha: float | None = None,
    iterations: int | None = None,
    *,
    model: Model = "linear",
    l2: float = 0.0,
    rule: RuleName = "plain",
    beta: float | None = None,
    degree: int = 1,
    drop: Sequence[str] = (),
    test: Any = None,
    scale: bool = True,
    convention: Scale | None = None,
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
    options.check_whole_number("degree", degree, least=1)
    options.check_cost("l2", l2)
    options.check_cost("target_cost", target_cost)
    options.check_cost("tolerance", tolerance)
    options.check_cost_history(cost_history)

    @cache
    def rng() -> "np.random.Generator":
        """Made only if needed, since numpy.random is slow to import."""
        return np.random.default_rng(seed)

    # What to minimise.
    objective = objective_for(convention, model, float(l2 or 0))
    data = training_data(X, y, features, model=model, degree=int(degree or 1), drop=drop, test=test, seed=seed)
    problem = prepare(objective, data, scale)

    # Where to start.
    parameters = ["bias", *data.features]
    is_random_start = isinstance(start, str) and start == "random"
    if is_random_start:
        start = rng().standard_normal(len(parameters))
    theta = options.given_start(start, parameters)

    # Which rows each step sees.
    if batch_size is None:
        batches = full_batches(problem.X, problem.y)
    else:
        batch_size = min(int(batch_size), len(problem.y))
        batches = mini_batches(problem.X, problem.y, batch_size, rng())

    # How theta moves.
    update = options.rule_for(rule, float(alpha or 1), beta)
    if alpha is None:
        update = replace(update, alpha=usual_alpha(update, problem.landscape, problem.X, theta, batch_size))

    # When to stop.
    with np.errstate(all="ignore"):
        most_steps = stopping.most_steps(problem, iterations, batch_size)
        ceiling = stopping.cost_ceiling(problem, theta)
        stopper = stopping.Stopper(most_steps, ceiling, target_cost, tolerance)
        if iterations is None and batch_size is None:
            stopping.aim_for_six_digits(stopper, problem, update, theta)

    if isinstance(notes, str):
        notes = [notes]
    run = Run(
        name=printable(str(name)),
        features=data.features,
        column_names=data.column_names,
        target=str(target or data.target),
        alpha=update.alpha,
        convention=objective.gradient_scale,
        cost_scale=objective.cost_scale,
        mean=problem.mean,
        std=problem.std,
        batch_size=batch_size,
        cost_history=cost_history,
        notes=[*notes, *data.notes],
        model=objective.model,
        classes=data.classes,
        l2=objective.l2,
        update=update.name,
        beta=getattr(update, "beta", Momentum.beta),
        encoding=data.encoding,
        seed=None if seed is None else int(seed),
        random_start=is_random_start,
        planned_steps=stopper.most_steps,
    )

    with np.errstate(all="ignore"):  # the stopper notices overflow, and the verdict explains it
        steps = descend(objective, update, theta, batches)
        return store(steps, problem, run, theta, stopper, trace)
