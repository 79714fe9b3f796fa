"""A method is a model, a penalty and an update rule. Given a fit's steps, work out which method takes them.

The penalty and β are first estimated from the moves. Then the nearest numbers that the script itself holds are tried,
and must give every move to within rounding. So a bug that is only somewhat like a penalty is not taken for one.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Literal

import numpy as np

from gdlab.capture.search.models import Model
from gdlab.capture.search.rates import GRADIENT_SCALES, Mask, common_rate
from gdlab.capture.search.written import WrittenNumbers
from gdlab.capture.sink import Array
from gdlab.core.scales import Scale, factor

SPARE_MOVES = 2  # the least that must be left over, to confirm the numbers that were read off the others
LOOSELY = 100  # times rounding: how far the estimate may miss a move
ROUGHLY = 0.02  # of the largest move: how far Adam may miss one, before its ε is known
ADAM_ENTRIES = 6  # of theta, on which Adam's settings are compared
ADAM_FINALISTS = 8


@dataclass(frozen=True)
class Method:
    """The scale and the rate are not known yet, so the gradient here is Xᵀe + pull·θ."""

    model: Model = "linear"
    pull: float = 0.0  # of the penalty, on a batch of the full size
    on_bias: bool = False
    is_mean: bool = False  # whether a short batch was seen to be averaged
    pull_follows_rows: bool = False  # whether a short batch was seen to have a smaller pull
    rule: Literal["plain", "momentum", "adam"] = "plain"
    beta: float = 0.9
    beta2: float = 0.999
    epsilon: float = 1e-8
    scale: Scale = "1/n"  # only Adam's moves show it, through ε
    held: tuple[int, ...] = ()  # the entries of theta that the script never moves

    @property
    def is_plain_least_squares(self) -> bool:
        return self == Method(is_mean=self.is_mean)


@dataclass(frozen=True)
class SeenSteps:
    """Steps, one per row, beside Xᵀe. Until one layout is chosen, the last three have an axis of layouts in front."""

    theta: Array
    move: Array
    tolerance: Array
    rows: Array  # a column: how many each step sees
    sums: Array
    noise: Array
    is_weight: Mask  # a row: false for the bias

    @property
    def is_still(self) -> Mask:
        return ~self.move.any(axis=0)

    @property
    def shares(self) -> Array:
        """Each step's rows, as a share of a full batch."""
        return self.rows / self.rows.max()

    def of_layout(self, number: int) -> "SeenSteps":
        return replace(self, sums=self.sums[number], noise=self.noise[number], is_weight=self.is_weight[number])


def l2_of(method: Method, cost_scale: Scale, batch_size: int) -> float:
    """The penalty on a cost of this scale, whose derivative is a multiple of Xᵀe + pull·θ."""
    loss_slope = 2 if method.model == "linear" else 1
    l2 = method.pull * loss_slope * factor(cost_scale, batch_size) / 2
    return float(f"{l2:.15g}")


def method_of(model: Model, steps: SeenSteps, written: WrittenNumbers) -> Method | None:
    """The simplest method that takes these steps at one rate, downhill or up."""
    for plain in plain_methods(model, steps):
        for method in methods_to_try(plain, steps, written):
            if takes_the_steps(method, steps):
                return method
            held = tuple(np.flatnonzero(steps.is_still).tolist())
            if held and takes_the_steps(replace(method, held=held), steps):
                return replace(method, held=held)
    return None


def plain_methods(model: Model, steps: SeenSteps) -> list[Method]:
    """Plain descent, with each way in which it may treat a short batch."""
    if np.ptp(steps.rows) == 0:
        return [Method(model)]
    ways = product((True, False), repeat=2)
    return [Method(model, is_mean=is_mean, pull_follows_rows=follows) for is_mean, follows in ways]


def methods_to_try(plain: Method, steps: SeenSteps, written: WrittenNumbers) -> Iterator[Method]:
    yield replace(plain, pull_follows_rows=False)
    if len(steps.move) < 2:
        return
    (rate, weight_decay, _, beta), is_near = estimate(plain, steps)
    if is_near:
        rules = [plain] + [replace(plain, rule="momentum", beta=near) for near in written.betas_near(beta)]
        yield from rules[1:]
        pulls = written.pulls_near(weight_decay / rate, weight_decay)
        if (~steps.is_still).sum() == 1 and not written.takes_any_pull:
            pulls = []  # for one parameter, almost any wrong gradient is the true one with some penalty
        for rule, pull, on_bias in product(rules, pulls, (False, True)):
            yield replace(rule, pull=pull, on_bias=on_bias)
    if written.beta_pairs and starts_like_adam(steps):
        yield from nearest_adams(plain, steps, written)


def takes_the_steps(method: Method, steps: SeenSteps) -> bool:
    unknowns = bool(method.pull) + (method.rule != "plain") + bool(method.held)
    if np.count_nonzero(steps.move) < max(2, unknowns + SPARE_MOVES + bool(unknowns)):
        return False
    heading, noise = headings_of(method, steps)
    _, agrees = common_rate(steps.move, heading, noise, 2 * steps.tolerance, axis=(0, 1))
    has_moved = steps.move.any(axis=1, keepdims=True)
    return bool((agrees | ~has_moved).all())


def penalised_sums(method: Method, steps: SeenSteps) -> Array:
    """Xᵀe + pull·θ for each step."""
    return steps.sums + method.pull * pulled_theta(method, steps)


def pulled_theta(method: Method, steps: SeenSteps) -> Array:
    """What the pull multiplies."""
    theta = steps.theta * (steps.is_weight | method.on_bias)
    return theta * steps.shares if method.pull_follows_rows else theta


def headings_of(method: Method, steps: SeenSteps) -> tuple[Array, Array]:
    """What each move is a multiple of, and how far rounding may take that."""
    scale = 1 / steps.shares if method.is_mean else 1.0
    if method.rule == "adam":
        scale = factor(method.scale, steps.rows)
    is_free = np.ones(steps.move.shape[1])
    is_free[list(method.held)] = 0
    gradient = scale * is_free * penalised_sums(method, steps)
    noise = scale * (steps.noise + 1e-9 * np.abs(method.pull * steps.theta))
    if method.rule == "momentum":
        return running_sums(gradient, method.beta), running_sums(noise, method.beta)
    if method.rule == "adam":
        heading, divisor = adam_headings(gradient, method.beta, method.beta2, method.epsilon)
        return heading, adam_noise(np.maximum.accumulate(noise), heading, divisor)
    return gradient, noise


def running_sums(values: Array, beta: Array | float) -> Array:
    """v ← β·v + value, down the steps."""
    total: Array | float = 0.0
    totals = []
    for step in range(values.shape[-2]):
        total = beta * total + values[..., step : step + 1, :]
        totals.append(total)
    return np.concatenate(totals, axis=-2)


def adam_headings(gradient: Array, beta: Array | float, beta2: Array | float, epsilon: float) -> tuple[Array, Array]:
    """Adam's moves at a rate of −1, and what it divided by."""
    ones = np.ones((gradient.shape[-2], 1))
    average = running_sums(gradient, beta) / running_sums(ones, beta)
    squares = running_sums(gradient**2, beta2) / running_sums(ones, beta2)
    divisor = np.sqrt(squares) + epsilon
    return average / divisor, divisor


def adam_noise(gradient_noise: Array, heading: Array, divisor: Array) -> Array:
    """The gradient's noise reaches both the average and the divisor."""
    return gradient_noise * (1 + np.abs(heading)) / divisor


def estimate(plain: Method, steps: SeenSteps) -> tuple[Array, Mask]:
    """Fit move = −a·Xᵀe − b·weights − c·bias + β·(the move before). Returns a, b, c and β, and whether they fit."""
    scale = 1 / steps.shares if plain.is_mean else 1.0
    weights = pulled_theta(plain, steps)
    bias = pulled_theta(replace(plain, on_bias=True), steps) - weights
    move_before = np.vstack([0 * steps.move[0], steps.move[:-1]])
    terms = np.broadcast_arrays(-scale * steps.sums, -scale * weights, -scale * bias, move_before)

    rough_rate = np.linalg.norm(steps.move) / np.linalg.norm(steps.sums, axis=(-2, -1), keepdims=True)
    allowed = rough_rate * steps.noise + 2 * steps.tolerance
    counts = steps.move != 0
    trust = np.nan_to_num(counts / allowed, posinf=0)
    layouts = trust.shape[:-2]
    table = (np.stack(terms, axis=-1) * trust[..., None]).reshape(*layouts, -1, len(terms))
    table = np.nan_to_num(table, posinf=0, neginf=0)
    moves = (steps.move * trust).reshape(*layouts, -1, 1)

    lengths = np.linalg.norm(table, axis=-2, keepdims=True)
    lengths[lengths == 0] = 1
    solution = np.linalg.pinv(table / lengths) @ moves
    misses = np.abs(table / lengths @ solution - moves)
    is_near = (misses.max(axis=(-2, -1)) < LOOSELY) & np.isfinite(steps.sums).all(axis=(-2, -1))
    return solution[..., 0] / lengths[..., 0, :], is_near


def may_have_a_method(steps: SeenSteps) -> Mask:
    """A quick first sieve of many layouts."""
    passed = starts_like_adam(steps)
    for plain in plain_methods("linear", steps):
        _, is_near = estimate(plain, steps)
        passed = passed | is_near
    return passed


def starts_like_adam(steps: SeenSteps) -> Mask:
    """Whether the first move takes most entries equally far, and downhill. Adam's is α for each."""
    first = steps.move[0]
    largest = np.abs(first).max()
    is_full = np.abs(first) > 0.98 * largest
    is_downhill = first * steps.sums[..., 0, :] < 0
    has_equal_moves = is_full.sum() >= np.count_nonzero(first) / 2
    return has_equal_moves & ((is_downhill & is_full).sum(axis=-1) > is_full.sum() / 2)


def nearest_adams(plain: Method, steps: SeenSteps, written: WrittenNumbers) -> Iterator[Method]:
    """Adam with the settings that come nearest to the moves: first with no penalty, then with one."""
    rough = replace(plain, rule="adam", is_mean=True)
    adams = [replace(rough, beta=beta, beta2=beta2) for beta, beta2 in written.beta_pairs]
    yield from with_best_epsilon(adams, steps, written)
    if len(written.pulls) == 0:
        return

    entries = np.argsort(-np.abs(steps.move[0]), kind="stable")[:ADAM_ENTRIES]
    entries = np.array(sorted({*entries.tolist(), int(steps.is_weight.argmin())}))
    ranked = []
    for adam, on_bias in product(adams, (False, True)):
        penalised = replace(adam, on_bias=on_bias)
        pulled = written.pulls[:, None, None] * pulled_theta(penalised, steps)[:, entries]
        gradients = (steps.sums[:, entries] + pulled) / steps.rows
        headings, _ = adam_headings(gradients, adam.beta, adam.beta2, adam.epsilon)
        misses = misses_of(steps.move[:, entries], headings)
        for best in np.argsort(misses)[:2]:
            ranked.append((misses[best], replace(penalised, pull=float(written.pulls[best]))))
    ranked.sort(key=lambda pair: pair[0])
    yield from with_best_epsilon([adam for _, adam in ranked[:ADAM_FINALISTS]], steps, written)


def with_best_epsilon(adams: list[Method], steps: SeenSteps, written: WrittenNumbers) -> Iterator[Method]:
    """The nearest of them to the moves, with its best ε and scale. Nothing, if none is near at all."""

    def miss(adam: Method) -> float:
        headings, noise = headings_of(adam, steps)
        return float(misses_of(steps.move, np.where(noise < 1e-6, headings, 0)))

    near_enough = ROUGHLY * np.abs(steps.move).max()
    adams = [adam for adam in adams if miss(adam) < near_enough]
    settings = product(adams, written.epsilons, ("1/n", *GRADIENT_SCALES))
    if adams:
        yield min((replace(adam, epsilon=epsilon, scale=scale) for adam, epsilon, scale in settings), key=miss)


def misses_of(moves: Array, headings: Array) -> Array:
    """How far the moves are from the nearest multiple of the headings. Entries with either at 0 are left out."""
    both = (-2, -1)
    headings = headings * (moves != 0)
    moves = moves * (headings != 0)
    rate = (moves * headings).sum(both, keepdims=True) / (headings * headings).sum(both, keepdims=True)
    return np.nan_to_num(np.abs(moves - rate * headings).max(both), nan=np.inf)


def penalties_at_any_rate(model: Model, steps: SeenSteps, written: WrittenNumbers) -> Iterator[Method]:
    """The penalties that would put the last move along the gradient. They are for a rate that changes."""
    for on_bias in (False, True):
        method = Method(model, on_bias=on_bias)
        terms = np.column_stack([steps.sums[-1], pulled_theta(method, steps)[-1]])
        if np.isfinite(terms).all():
            rate, decay = np.linalg.pinv(terms) @ -steps.move[-1]
            yield from (replace(method, pull=pull) for pull in written.pulls_near(decay / rate, decay) if pull > 0)
