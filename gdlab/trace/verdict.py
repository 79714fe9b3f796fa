"""Did a run get there? If not, why not?"""

import math
from dataclasses import dataclass
from itertools import islice
from typing import Literal

import numpy as np

from gdlab.core.landscape import COST_TOLERANCE, NEARLY_NOTHING, PERFECT_FIT, Landscape, dependent_columns
from gdlab.core.objective import Array
from gdlab.data.labels import listed
from gdlab.model import gradient_scale
from gdlab.text import counted
from gdlab.trace.records import Run, Stop

ILL_CONDITIONED = 30  # from about here, the flat direction takes hundreds of steps at any stable rate
MOST_NAMED = 5

EARLY_ENDS = {
    "target": "It stopped at the target cost.",
    "flat": "It stopped because the cost changed by less than the tolerance.",
    "crashed": "The script ended early.",
    "cut-off": "The log is cut off: the run was stopped, or is still going.",
}


@dataclass(frozen=True)
class Verdict:
    status: Literal["converged", "not-converged", "diverged"]
    cause: str

    def __str__(self) -> str:
        return f"{self.status.replace('-', ' ').capitalize()}. {self.cause}"


def verdict_of(run: Run, landscape: Landscape, thetas: Array, steps: int, stop: Stop) -> Verdict:
    """`thetas` holds the first theta, the last but one, and the last."""
    first, previous, last = landscape.cost(thetas)
    limit = landscape.alpha_limit()
    stable = f"Descent on this data is stable for α < {limit:.6g}."
    if landscape.converged(thetas[-1]):
        near = f"within {COST_TOLERANCE:.4%} of the best possible"
        exact = f"the best possible, to within {PERFECT_FIT:g} of y's variance"
        is_near = landscape.excess(thetas[-1]) <= COST_TOLERANCE * landscape.best_cost
        return Verdict("converged", f"The cost is {near if is_near else exact}. {stable}")

    too_fast = run.alpha is not None and run.alpha >= limit
    noise = 10 if run.batch_size else 1  # a step on a batch may raise the cost and still be sound
    blown_up = stop == "diverged" or not last <= noise * first * (1 + 1e-9)
    if blown_up or (too_fast and last > previous and not run.batch_size):
        return Verdict("diverged", why_diverged(run, landscape, too_fast))

    gap = f"After {counted(steps, 'step')} the cost is {last:.6g}, and the best possible is {landscape.best_cost:.6g}."
    if landscape.cost_is_lowest(thetas[-1]):
        gap = (
            f"After {counted(steps, 'step')} the cost is near its best, but the slopes are not those of least squares."
        )
    cause = (
        why_diverged(run, landscape, too_fast) if too_fast else f"{why_slow(run, landscape, thetas, steps)} {stable}"
    )
    return Verdict("not-converged", " ".join(filter(None, [gap, EARLY_ENDS.get(stop), cause.strip()])))


def why_diverged(run: Run, landscape: Landscape, too_fast: bool) -> str:
    limit = landscape.alpha_limit()
    if too_fast:
        remedy = ", or scale the features" if needs_scaling(run, landscape) else ""
        return (
            f"α = {run.alpha:g} is past this data's stability limit of {limit:.6g}, so each step overshoots "
            f"the minimum and lands no nearer. Try α = {landscape.good_alpha():g}{remedy}."
        )
    if run.batch_size:
        return f"Single batches are steeper than the whole data, whose limit is α < {limit:.6g}. Try a smaller α."
    return f"The cost rose, though a true descent is stable here for α < {limit:.6g}. Check the update."


def why_slow(run: Run, landscape: Landscape, thetas: Array, steps: int) -> str:
    in_batches = run.batch_size is not None and run.batch_size < landscape.rows
    if in_batches and (steps_needed(run, landscape, thetas[0]) or 0) <= 3 * steps:  # it has had time to get near
        return "Each batch pulls towards its own best fit, so theta keeps jittering; a smaller α jitters less."
    if not is_descent_step(run, landscape, thetas[1], thetas[2]):
        return "Its last update was not a step of gradient descent, so check the update before the rate."
    reasons = []
    good = landscape.good_alpha()
    if run.alpha is not None and 0 < run.alpha < good / 3:
        reasons.append(f"α = {run.alpha:g} is small: {good:g} would be faster.")
    if ILL_CONDITIONED < landscape.condition < math.inf:
        reasons += why_narrow(run, landscape)
    more = None if in_batches else steps_needed(run, landscape, thetas[-1])
    if more:
        reasons.append(f"At this rate it needs about {float(f'{more:.2g}'):,.0f} more steps.")
    return " ".join(reasons)


def is_descent_step(run: Run, landscape: Landscape, theta: Array, next_theta: Array) -> bool:
    if run.origin == "optimizer" or run.alpha is None or run.batch_size:
        return True
    gradient = (
        gradient_scale(run.convention, landscape.rows) * landscape.R.T @ landscape.R @ (theta - landscape.best_theta)
    )
    return bool(
        np.linalg.norm(theta - run.alpha * gradient - next_theta) <= 1e-3 * np.linalg.norm(run.alpha * gradient)
    )


def why_narrow(run: Run, landscape: Landscape) -> list[str]:
    valley = f"The cost is a long narrow valley (condition number {landscape.condition:.3g})"
    duplicates = near_duplicates(run, landscape)
    if needs_scaling(run, landscape):
        return [f"{valley}: the features differ in size or are far from zero, so scale them.", *duplicates]
    if duplicates:
        return [f"{valley}.", *duplicates]
    flattest = np.abs(landscape.axes[-1])
    names = [run.parameters[j] for j in sorted(np.argsort(flattest)[-2:])]
    return [f"{valley}: {' and '.join(names)} move together."]


def near_duplicates(run: Run, landscape: Landscape) -> list[str]:
    """A sentence for each feature that says almost nothing new, and then the remedy."""
    spreads = landscape.R[1:, 1:] if run.bias else landscape.R
    if not spreads.size or not landscape.has_one_minimum:
        return []
    sentences = []
    for column, sources in islice(dependent_columns(spreads, NEARLY_NOTHING), MOST_NAMED):
        others = listed([run.features[j] for j in sources])
        sentences.append(f"{run.features[column]!r} can almost be computed from {others}.")
    if sentences:
        sentences.append("The data can hardly tell their slopes apart: leave out a column that repeats others.")
    return sentences


def needs_scaling(run: Run, landscape: Landscape) -> bool:
    """Whether standardizing would round the bowl out. R's first row holds the means; the rest, the spreads."""
    spreads = landscape.R[1:, 1:] if run.bias else landscape.R
    lengths = np.linalg.norm(spreads, axis=0)
    if run.mean is not None or not lengths.size or not lengths.all():
        return False
    return bool(np.linalg.cond(spreads / lengths) ** 2 < landscape.condition / 3)


def steps_needed(run: Run, landscape: Landscape, theta: Array) -> int | None:
    """About how many more steps it takes to converge, or None if there is no end in sight."""
    if not run.alpha:
        return None
    counts = np.ceil(np.logspace(0, 15, 601))
    ahead = landscape.thetas_after(counts, theta, run.alpha)
    enough = counts[landscape.converged(ahead)]
    return math.ceil(enough[0]) if len(enough) else None
