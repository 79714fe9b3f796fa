"""Judge a run: did it reach the optimum? If not, why not? Any rate that it names has been tried: see advice.py."""

import math
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Literal

import numpy as np

from gdlab.core.landscape import COST_TOLERANCE, Landscape
from gdlab.core.objective import Array
from gdlab.core.scales import SCALES
from gdlab.data.labels import quoted_names
from gdlab.text import counted
from gdlab.trace.advice import TriedRate, better_rate, follows_its_rule
from gdlab.trace.records import Run

if TYPE_CHECKING:
    from gdlab.trace.trace import Trace

ILL_CONDITIONED = 30  # from about here, the flat direction takes hundreds of steps at any stable rate
MOST_NAMED = 5
LOOKS = 6  # at the cost of a run in batches, to tell a fall from jitter
UNEVEN = 10  # with batches, momentum or Adam, a sound run may end at this many times its first cost

EARLY_ENDS = {
    "target": "It stopped at the target cost.",
    "flat": "It stopped because the cost changed by less than the tolerance.",
    "crashed": "The script ended early.",
    "cut-off": "The log is cut off: the run was stopped, or is still going.",
}
WRONG_UPDATE = "Its updates are not steps of gradient descent, so check the update before the rate."

Status = Literal["converged", "not-converged", "diverged", "separable"]


@dataclass(frozen=True)
class Verdict:
    """How a run ended, and the reason in words."""

    status: Status
    cause: str
    suggested_alpha: float | None = None

    @property
    def headline(self) -> str:
        return self.status.replace("-", " ").capitalize() + "."

    def __str__(self) -> str:
        return f"{self.headline} {self.cause}"


def status_of(trace: "Trace") -> Status:
    if trace.landscape.converged(trace.theta):
        return "converged"
    if has_diverged(trace):
        return "diverged"
    return "separable" if trace.landscape.separation and follows_its_rule(trace) else "not-converged"


def brief_verdict(trace: "Trace") -> Verdict:
    """How the run ended, with no reasons. It is quick, since no other rate is tried."""
    status = status_of(trace)
    if status == "converged":
        return Verdict(status, how_near(trace.landscape, trace.theta))
    if status == "separable":
        return Verdict(status, "The cost falls for ever as theta grows, and no theta is the best.")
    return Verdict(status, "The cost rose." if status == "diverged" else distance_left(trace))


def verdict_of(trace: "Trace") -> Verdict:
    brief = brief_verdict(trace)
    status = brief.status
    if status == "converged":
        limit = stable_rates(trace) if follows_its_rule(trace) else ""
        return verdict(status, [brief.cause, limit])
    if not follows_its_rule(trace):
        return verdict(status, [brief.cause, WRONG_UPDATE])
    if status == "separable":
        return verdict(status, [why_no_minimum(trace)])

    tried = better_rate(trace)
    if status == "diverged":
        return with_advice(trace, status, why_diverged(trace, tried), tried)
    sentences = [brief.cause, EARLY_ENDS.get(trace.stop, "")]
    if is_past_limit(trace):
        return with_advice(trace, status, sentences + why_diverged(trace, tried), tried)
    if tried and not is_worth_changing(trace, tried):
        tried = None
    return with_advice(trace, status, [*sentences, *why_slow(trace, tried), stable_rates(trace)], tried)


def verdict(status: Status, sentences: list[str], tried: TriedRate | None = None) -> Verdict:
    cause = " ".join(sentence for sentence in sentences if sentence)
    return Verdict(status, cause, tried.alpha if tried else None)


def with_advice(trace: "Trace", status: Status, sentences: list[str], tried: TriedRate | None) -> Verdict:
    """A verdict that may name a rate. If α is no number in the script, it says what to multiply theirs by instead."""
    run = trace.run
    if tried is None or run.alpha_is_written or not run.alpha:
        return verdict(status, sentences, tried)
    multiple = tried.alpha / run.alpha
    advice = f"The script's own rate is at another scale than α: multiply it by {multiple:.3g}."
    return verdict(status, [*sentences, advice])


def is_in_batches(trace: "Trace") -> bool:
    return trace.run.batch_size is not None and trace.run.batch_size < len(trace.y)


def limit_of(trace: "Trace") -> float | None:
    """The rate below which this run's kind of step is sure to converge, if one is known. None is, for batches."""
    rule = trace.run.rule
    if rule is None or is_in_batches(trace) or trace.run.update_is_right is False:
        return None
    return trace.landscape.limit_for(rule)


def stable_rates(trace: "Trace") -> str:
    limit = limit_of(trace)
    if limit is None:
        return ""
    if trace.run.model == "logistic":
        return f"Any α < {limit:.6g} lowers the cost at every step."
    if trace.run.update == "momentum":
        return f"Momentum with β = {trace.run.beta:g} is stable on this data for α < {limit:.6g}."
    return f"Descent on this data is stable for α < {limit:.6g}."


def is_past_limit(trace: "Trace") -> bool:
    """Whether the rate is sure not to converge. Only a quadratic cost has such a sharp edge."""
    limit = limit_of(trace)
    if limit is None or trace.run.alpha is None or trace.run.model != "linear":
        return False
    return trace.run.alpha >= limit


def how_near(landscape: Landscape, theta: Array) -> str:
    if landscape.excess(theta) <= COST_TOLERANCE * landscape.best_cost:
        return f"The cost is within {COST_TOLERANCE:.4%} of the best possible."
    return "The cost is the best possible, or too close to it to matter."


def why_no_minimum(trace: "Trace") -> str:
    if trace.landscape.separation == "complete":
        cause = "A boundary separates the two classes, with no row on the wrong side."
    else:
        cause = "A boundary sets some rows of one class apart from all of the other, as a category with one label does."
    return (
        f"{cause} So the cost falls for ever as theta grows, and no theta is the best. "
        "More steps only make the probabilities more extreme. A penalty, such as l2 = 0.01, gives the cost a minimum."
    )


def has_diverged(trace: "Trace") -> bool:
    """Whether the cost ended above its start, or is rising at a rate past the limit."""
    if trace.stop == "diverged":
        return True
    thetas = [trace.theta_at(0), trace.theta_at(max(len(trace) - 1, 0)), trace.theta]
    first_cost, previous_cost, last_cost = trace.landscape.cost(np.array(thetas))
    if is_past_limit(trace) and last_cost > min(first_cost, previous_cost):
        return True
    ceiling = first_cost * (1 + 1e-9)
    if trace.run.batch_size or trace.run.update != "plain":
        ceiling *= UNEVEN
    return not last_cost <= ceiling  # written so that NaN counts


def why_diverged(trace: "Trace", tried: TriedRate | None) -> list[str]:
    run = trace.run
    if is_past_limit(trace):
        kind = "" if run.update == "plain" else f" for momentum with β = {run.beta:g}"
        cause = (
            f"α = {run.alpha:g} is past this data's stability limit of {limit_of(trace):.6g}{kind}, "
            "so each step overshoots the minimum and lands no nearer."
        )
    elif tried and run.alpha and tried.alpha < run.alpha:
        cause = f"At α = {run.alpha:g} the steps overshoot, and the cost ends above its start."
    else:
        cause = "The cost ends above its start."
    sentences = [cause, sum_not_mean(trace)]
    if tried:
        or_scale = ", or scale the features" if needs_scaling(run, trace.landscape) else ""
        sentences.append(f"Try α = {tried.alpha:g}{or_scale}.")
    return sentences


def sum_not_mean(trace: "Trace") -> str:
    _, is_per_row = SCALES[trace.run.convention]
    rows = trace.run.batch_size or len(trace.y)
    if is_per_row or rows == 1:
        return ""
    return f"The gradient is a sum, never divided by n, so each step is {rows:,} times that of a mean."


def distance_left(trace: "Trace") -> str:
    landscape = trace.landscape
    steps = counted(len(trace), "step")
    if landscape.cost_is_lowest(trace.theta):
        return f"After {steps} the cost is near its best, but the slopes are not those of {trace.run.best_name}."
    cost = landscape.cost(trace.theta)
    best = landscape.best_cost
    digits = 6 if f"{cost:.6g}" != f"{best:.6g}" else 9  # enough to tell them apart
    return f"After {steps} the cost is {cost:.{digits}g}, and the best possible is {best:.{digits}g}."


def is_worth_changing(trace: "Trace", tried: TriedRate) -> bool:
    """A rate within three times of the run's own is much the same advice as a longer run."""
    alpha = trace.run.alpha or 0
    return tried.alpha > 3 * alpha or tried.alpha < alpha / 2


def why_slow(trace: "Trace", tried: TriedRate | None) -> list[str]:
    run = trace.run
    landscape = trace.landscape
    reasons = []
    if tried and run.alpha and tried.alpha < run.alpha:
        jitters = "Each batch pulls towards its own best fit, so theta keeps jittering"
        cause = jitters if is_in_batches(trace) else "Theta swings to and fro past the minimum"
        return [f"{cause}. With α = {tried.alpha:g}, the same run ends at {tried.cost:.6g}."]
    if tried:
        reasons.append(f"α = {run.alpha:g} is small: {tried.alpha:g} would be faster, and end at {tried.cost:.6g}.")
    elif is_in_batches(trace) and is_still_falling(trace):
        reasons.append("The cost was still falling when the run ended.")
    elif is_in_batches(trace):
        reasons.append("Each batch pulls towards its own best fit, so at a fixed rate theta never quite settles.")
    if ILL_CONDITIONED < landscape.condition < math.inf:
        reasons += why_narrow(run, landscape)
    more_steps = None if is_in_batches(trace) else steps_needed(run, landscape, trace.theta)
    if more_steps:
        rounded = float(f"{more_steps:.2g}")
        reasons.append(f"At this rate it needs about {rounded:,.0f} more steps.")
    return reasons


def is_still_falling(trace: "Trace") -> bool:
    """Whether the cost fell from each of a few looks to the next, in the run's second half. Jitter seldom does."""
    steps = np.unique(np.linspace(len(trace) // 2, len(trace), LOOKS, dtype=int))
    excesses = trace.landscape.excess(np.array([trace.theta_at(step) for step in steps.tolist()]))
    return len(steps) > 1 and bool(np.all(np.diff(excesses) < 0))


def why_narrow(run: Run, landscape: Landscape) -> list[str]:
    valley = f"The cost is a long narrow valley (condition number {landscape.condition:.3g})"
    duplicates = near_duplicates(run, landscape)
    if needs_scaling(run, landscape):
        return [f"{valley}: the features differ in size or are far from zero, so scale them.", *duplicates]
    are_correlated = landscape.condition_if_scaled(run.bias) > ILL_CONDITIONED / 3
    if duplicates or not are_correlated:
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
        has_powers = run.encoding is not None and run.encoding.powers
        remedy = "use a lower degree, or a penalty" if has_powers else "leave out a column that repeats others"
        sentences.append(f"The data can hardly tell their slopes apart: {remedy}.")
    return sentences


def needs_scaling(run: Run, landscape: Landscape) -> bool:
    """Whether standardizing the features would make the landscape much rounder."""
    if run.is_scaled:
        return False
    return landscape.condition_if_scaled(run.bias) < min(landscape.condition, landscape.condition_of_data) / 3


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
