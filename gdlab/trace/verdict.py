"""Judge a run: did it reach the optimum? If not, why not?"""

import math
from dataclasses import dataclass
from itertools import islice
from typing import Literal

import numpy as np

from gdlab.core.landscape import COST_TOLERANCE, PERFECT_FIT, Landscape
from gdlab.core.objective import Array
from gdlab.data.labels import quoted_names
from gdlab.text import counted
from gdlab.trace.departure import Comparison, first_wrong_value
from gdlab.trace.records import Run, Stop

ILL_CONDITIONED = 30  # from about here, the flat direction takes hundreds of steps at any stable rate
MOST_NAMED = 5
BATCH_NOISE = 10  # a step on a batch may raise the cost this many times, and still be sound
MOVE_TOLERANCE = 1e-3  # of a move's length

EARLY_ENDS = {
    "target": "It stopped at the target cost.",
    "flat": "It stopped because the cost changed by less than the tolerance.",
    "crashed": "The script ended early.",
    "cut-off": "The log is cut off: the run was stopped, or is still going.",
}


@dataclass(frozen=True)
class Verdict:
    """How a run ended, and the reason in words."""

    status: Literal["converged", "not-converged", "diverged"]
    cause: str

    def __str__(self) -> str:
        status = self.status.replace("-", " ")
        return f"{status.capitalize()}. {self.cause}"


@dataclass(frozen=True)
class RunProgress:
    """How far a run went: all that the verdict needs of its steps."""

    first_theta: Array
    previous_theta: Array  # before the last update
    last_theta: Array
    steps: int
    stop: Stop


def verdict_of(run: Run, landscape: Landscape, progress: RunProgress) -> Verdict:
    if landscape.converged(progress.last_theta):
        return Verdict("converged", how_near(landscape, progress.last_theta))
    if has_diverged(run, landscape, progress):
        return Verdict("diverged", why_diverged(run, landscape))
    return Verdict("not-converged", why_not_converged(run, landscape, progress))


def stable_rates(landscape: Landscape) -> str:
    return f"Descent on this data is stable for α < {landscape.alpha_limit():.6g}."


def how_near(landscape: Landscape, theta: Array) -> str:
    if landscape.excess(theta) <= COST_TOLERANCE * landscape.best_cost:
        nearness = f"within {COST_TOLERANCE:.4%} of the best possible"
    else:
        nearness = f"the best possible, to within {PERFECT_FIT:g} of y's variance"
    return f"The cost is {nearness}. {stable_rates(landscape)}"


def is_too_fast(run: Run, landscape: Landscape) -> bool:
    if run.alpha is None:
        return False
    return run.alpha >= landscape.alpha_limit()


def has_diverged(run: Run, landscape: Landscape, progress: RunProgress) -> bool:
    """Whether the cost ended above its start, or is rising at a rate past the limit."""
    if progress.stop == "diverged":
        return True
    last_cost = landscape.cost(progress.last_theta)
    ceiling = landscape.cost(progress.first_theta) * (1 + 1e-9)
    if run.batch_size:
        ceiling *= BATCH_NOISE
    if not last_cost <= ceiling:  # written so that NaN counts
        return True
    if run.batch_size:
        return False
    is_rising = last_cost > landscape.cost(progress.previous_theta)
    return bool(is_rising) and is_too_fast(run, landscape)


def why_diverged(run: Run, landscape: Landscape) -> str:
    limit = landscape.alpha_limit()
    if is_too_fast(run, landscape):
        remedy = f"Try α = {landscape.good_alpha():g}"
        if needs_scaling(run, landscape):
            remedy += ", or scale the features"
        return (
            f"α = {run.alpha:g} is past this data's stability limit of {limit:.6g}, so each step overshoots "
            f"the minimum and lands no nearer. {remedy}."
        )
    if run.batch_size:
        return f"Single batches are steeper than the whole data, whose limit is α < {limit:.6g}. Try a smaller α."
    return f"The cost rose, though a true descent is stable here for α < {limit:.6g}. Check the update."


def why_not_converged(run: Run, landscape: Landscape, progress: RunProgress) -> str:
    sentences = [distance_left(landscape, progress)]
    if progress.stop in EARLY_ENDS:
        sentences.append(EARLY_ENDS[progress.stop])
    if is_too_fast(run, landscape):
        sentences.append(why_diverged(run, landscape))
    else:
        sentences += why_slow(run, landscape, progress)
        sentences.append(stable_rates(landscape))
    return " ".join(sentences)


def distance_left(landscape: Landscape, progress: RunProgress) -> str:
    steps = counted(progress.steps, "step")
    if landscape.cost_is_lowest(progress.last_theta):
        return f"After {steps} the cost is near its best, but the slopes are not those of least squares."
    cost = landscape.cost(progress.last_theta)
    return f"After {steps} the cost is {cost:.6g}, and the best possible is {landscape.best_cost:.6g}."


def why_slow(run: Run, landscape: Landscape, progress: RunProgress) -> list[str]:
    in_batches = run.batch_size is not None and run.batch_size < landscape.rows
    if in_batches and has_had_time(run, landscape, progress):
        return ["Each batch pulls towards its own best fit, so theta keeps jittering; a smaller α jitters less."]
    if not last_update_is_descent(run, landscape, progress):
        return ["Its last update was not a step of gradient descent, so check the update before the rate."]

    reasons = []
    good_alpha = landscape.good_alpha()
    if run.alpha is not None and 0 < run.alpha < good_alpha / 3:
        reasons.append(f"α = {run.alpha:g} is small: {good_alpha:g} would be faster.")
    if ILL_CONDITIONED < landscape.condition < math.inf:
        reasons += why_narrow(run, landscape)
    if in_batches:
        return reasons
    more_steps = steps_needed(run, landscape, progress.last_theta)
    if more_steps:
        rounded = float(f"{more_steps:.2g}")
        reasons.append(f"At this rate it needs about {rounded:,.0f} more steps.")
    return reasons


def has_had_time(run: Run, landscape: Landscape, progress: RunProgress) -> bool:
    """Whether the run took enough steps to get near the optimum."""
    needed = steps_needed(run, landscape, progress.first_theta)
    return needed is None or needed <= 3 * progress.steps


def last_update_is_descent(run: Run, landscape: Landscape, progress: RunProgress) -> bool:
    """Whether a learner's last update follows their rule. True if that cannot be checked."""
    rule = run.rule
    if run.origin == "optimizer" or rule is None or run.batch_size:
        return True
    theta = progress.previous_theta
    gradient = landscape.gradient(theta)
    move, _ = rule.move(gradient, rule.first_state(theta))

    # The move is judged as a whole: by how far it lands from where it should, which is 0 when it is right.
    miss = np.linalg.norm(theta + move - progress.last_theta)
    allowed = MOVE_TOLERANCE * float(np.linalg.norm(move))
    landing = Comparison("next_theta", np.array([miss]), np.zeros(1), allowed)
    return first_wrong_value([landing]) is None


def why_narrow(run: Run, landscape: Landscape) -> list[str]:
    valley = f"The cost is a long narrow valley (condition number {landscape.condition:.3g})"
    duplicates = near_duplicates(run, landscape)
    if needs_scaling(run, landscape):
        return [f"{valley}: the features differ in size or are far from zero, so scale them.", *duplicates]
    if duplicates:
        return [f"{valley}.", *duplicates]

    flattest_axis = np.abs(landscape.axes[-1])
    two_largest = np.argsort(flattest_axis)[-2:]
    names = [run.parameters[j] for j in sorted(two_largest)]
    return [f"{valley}: {' and '.join(names)} move together."]


def near_duplicates(run: Run, landscape: Landscape) -> list[str]:
    """A sentence for each feature that says almost nothing new, and then the remedy."""
    duplicates = landscape.near_duplicates(run.bias)
    sentences = []
    for column, sources in islice(duplicates, MOST_NAMED):
        others = [run.features[j] for j in sources]
        sentences.append(f"{run.features[column]!r} can almost be computed from {quoted_names(others)}.")
    if sentences:
        sentences.append("The data can hardly tell their slopes apart: leave out a column that repeats others.")
    return sentences


def needs_scaling(run: Run, landscape: Landscape) -> bool:
    """Whether standardizing the features would make the landscape much rounder."""
    if run.is_scaled:
        return False
    return landscape.condition_if_scaled(run.bias) < landscape.condition / 3


def steps_needed(run: Run, landscape: Landscape, theta: Array) -> int | None:
    """About how many more steps it takes to converge, or None if there is no end in sight."""
    rule = run.rule
    if rule is None or rule.alpha == 0:
        return None
    counts = np.ceil(np.logspace(0, 15, 601))
    thetas = landscape.thetas_after(counts, theta, rule)
    if thetas is None:
        return None
    enough = counts[landscape.converged(thetas)]
    if len(enough) == 0:
        return None
    return math.ceil(enough[0])
