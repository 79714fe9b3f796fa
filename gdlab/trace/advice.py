"""Advise a learning rate, but only one that has been tried: the same run is made again with it, and must do better."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from gdlab.core.batches import Batch, full_batches, mini_batches
from gdlab.core.descent import descend
from gdlab.core.objective import Array, Logistic, sigmoid
from gdlab.core.rates import usual_alpha
from gdlab.core.rule import Rule

if TYPE_CHECKING:
    from gdlab.trace.trace import Trace

FACTORS = 10 ** np.arange(-3, 2.1, 0.5)  # of the usual rate
MOST_WORK = 4e8  # steps times cells, in one trial. A longer run gets no advice, rather than an untried one
CELLS_PER_STEP = 8_000  # what Python's own work on a step is worth
CHECKED_STEPS = 20  # at the start of a script's run
MOVE_TOLERANCE = 1e-3  # of a move's length


@dataclass(frozen=True)
class TriedRate:
    """A rate, and the cost that the same run ended at with it."""

    alpha: float
    cost: float


def better_rate(trace: "Trace") -> TriedRate | None:
    """A rate with which the run, from the same start and on the same batches, ends clearly nearer its best."""
    rule = trace.run.rule
    if rule is None or len(trace) == 0 or trace.stop in ("target", "flat"):  # another rate would stop elsewhere
        return None
    steps = max(len(trace), trace.run.planned_steps or 0) if trace.stop == "diverged" else len(trace)
    tried = by_formula(trace, rule, steps) or by_running(trace, rule, steps)
    if tried is None or tried.alpha == rule.alpha:
        return None

    landscape = trace.landscape
    excess = tried.cost - landscape.best_cost
    own_excess, first_excess = landscape.excess(np.array([trace.theta, trace.theta_at(0)]))
    is_better = excess < first_excess and not excess >= own_excess / 2  # written so that a NaN of their own counts
    # In a long valley the cost hardly shows it, though a rate that is three times larger gets three times as far.
    is_far_faster = tried.alpha > 3 * rule.alpha and excess < own_excess * (1 - 1e-6)
    return tried if is_better or is_far_faster else None


def by_formula(trace: "Trace", rule: Rule, steps: int) -> TriedRate | None:
    """Where the landscape can say exactly where a run ends, that is the trial, however long the run."""
    if trace.run.batch_size:
        return None
    landscape = trace.landscape
    alpha = landscape.good_alpha()
    thetas = landscape.thetas_after(np.array([steps]), trace.theta_at(0), replace(rule, alpha=alpha))
    if thetas is None or not math.isfinite(alpha):
        return None
    return TriedRate(alpha, float(landscape.cost(thetas[0])))


def by_running(trace: "Trace", rule: Rule, steps: int) -> TriedRate | None:
    """Run many rates side by side, and then the best by itself, with the very arithmetic of a real run."""
    run = trace.run
    start = trace.theta_at(0)
    cells = (run.batch_size or len(trace.y)) * len(start)
    if steps * (cells + CELLS_PER_STEP) > MOST_WORK:
        return None
    usual = usual_alpha(rule, trace.landscape, trace.X, start, run.batch_size)
    if not 0 < usual < math.inf:
        return None
    alphas = np.array([float(f"{alpha:.1g}") for alpha in usual * FACTORS])
    excesses = late_excesses(trace, rule, alphas, steps)
    if not np.isfinite(excesses.min()):
        return None
    # Of those that do about as well as the best, the smallest is the furthest from the edge.
    good_enough = max(1.1 * excesses.min(), 1e-9 * trace.landscape.baseline_cost)
    alpha = float(alphas[np.argmax(excesses <= good_enough)])

    theta = start
    for step in islice(descend(run.objective, replace(rule, alpha=alpha), start, same_batches(trace)), steps):
        theta = step.next_theta
    return TriedRate(alpha, float(trace.landscape.cost(theta)))


def late_excesses(trace: "Trace", rule: Rule, alphas: Array, steps: int) -> Array:
    """For each rate, the worst of a few looks at the cost near the end. One look could catch a lucky step."""
    objective = trace.run.objective
    rules = replace(rule, alpha=alphas[:, None])  # type: ignore[arg-type]  # a rate for each row of `thetas`
    thetas = np.tile(trace.theta_at(0), (len(alphas), 1))
    memory = rules.first_memory(thetas)
    looks = {steps - round(share * steps) for share in (0, 0.03, 0.07, 0.1)} | {max(1, steps - 1)}
    worst = np.zeros(len(alphas))
    for count, (_, X, y) in enumerate(islice(same_batches(trace), steps), start=1):
        scores = thetas @ X.T
        predictions = sigmoid(scores) if isinstance(objective, Logistic) else scores
        moves, memory = rules.move(objective.gradient(X, predictions - y, thetas), memory, count)
        thetas = thetas + moves
        if count in looks:
            worst = np.maximum(worst, trace.landscape.excess(thetas))
    return np.nan_to_num(worst, nan=np.inf, posinf=np.inf)


def same_batches(trace: "Trace") -> Iterator[Batch]:
    """The rows of each step. The optimizer's are drawn again, since a run that diverged did not use them all."""
    run = trace.run
    if not run.batch_size:
        return full_batches(trace.X, trace.y)
    if run.seed is None:
        return (Batch(rows, trace.X[rows], trace.y[rows]) for rows in trace.batches())
    rng = np.random.default_rng(run.seed)
    if run.random_start:
        rng.standard_normal(len(run.parameters))
    return mini_batches(trace.X, trace.y, run.batch_size, rng)


def follows_its_rule(trace: "Trace") -> bool:
    """Whether a learner's first and last updates are those of their rule. If not, no rate is to blame."""
    run = trace.run
    if run.update_is_right is not None:  # capture has checked every step
        return run.update_is_right
    if run.origin == "optimizer" or len(trace) == 0:
        return True
    if run.rule is None:  # there is no one rate to check them with
        return True
    if run.rule.alpha <= 0:
        return False
    for step in [*trace.steps(0, min(len(trace), CHECKED_STEPS)), trace[-1]]:
        rows = slice(None) if step.batch is None else step.batch
        gradient = run.objective.gradient_at(trace.X[rows], trace.y[rows], step.theta)
        move, _ = run.rule.move(gradient, step.memory, step.index + 1)
        miss = np.linalg.norm(step.theta + move - step.next_theta)
        rounding = 1e-6 if is_single_precision(step.next_theta) else 1e-12
        allowed = MOVE_TOLERANCE * np.linalg.norm(move) + rounding * np.linalg.norm(step.theta)
        if np.isfinite(miss) and miss > allowed:
            return False
    return True


def is_single_precision(theta: Array) -> bool:
    return bool((theta == theta.astype(np.float32)).all())
