"""When to stop descending: how many steps a run may take, and what ends it sooner."""

import math
from dataclasses import dataclass

import numpy as np

from gdlab.core.objective import Array
from gdlab.core.rule import Rule
from gdlab.optimizer.problem import FitProblem
from gdlab.trace.records import Stop

BLOW_UP = 1e12  # a cost this many times its start has diverged
DIGITS = 1e-7  # relative error that leaves six digits correct, with room to spare
STALLED = np.finfo(float).eps / 8  # of theta's largest entry: a smaller move is lost in the predictions' rounding

BATCH_EPOCHS = 50  # batches never settle on six digits, so with no count they stop after this many passes
SHORT_RUN = 1_000  # steps: enough to show the crawl of a run that cannot get there
LONG_RUN = 10_000  # steps: past this, each is much like the one before
BLIND_SHARE = 25  # a run whose end cannot be foreseen gets the cap divided by this
WORTH_WAITING = 100_000  # steps, for a run that will converge but never have six digits


class SixDigits:
    """The goal of a run that was given no count: every coefficient agrees with the optimum to six digits."""

    def __init__(self, problem: FitProblem) -> None:
        self.problem = problem
        self.best = problem.in_data_units(problem.landscape.best_theta)
        sizes = np.abs(self.best)
        noise = problem.landscape.noise(problem.in_data_units)
        self.allowed = np.where(sizes > noise, DIGITS * sizes, noise)  # a zero has no digits to get right

    def is_met(self, thetas: Array) -> Array:
        coefficients = self.problem.in_data_units(thetas)
        is_near = (np.abs(coefficients - self.best) <= self.allowed).all(axis=1)
        is_near[is_near] = self.problem.landscape.converged(thetas[is_near])
        return is_near


@dataclass
class Stopper:
    """Watches the steps go by, a block at a time, and finds the first that need not be taken."""

    most_steps: int
    ceiling: float  # of the cost
    target_cost: float | None
    tolerance: float | None
    six_digits: SixDigits | None = None
    out_of_steps: Stop = "limit"  # why the run stopped, if it takes all of `most_steps`
    expects_long_run: bool = False
    can_stall: bool = True  # with a memory, theta may stand still for a step and then move on
    last_cost: float = math.inf

    def first_stop(self, thetas: Array, next_thetas: Array, costs: Array) -> tuple[int, Stop] | None:
        """How many of these steps to keep, and why no more. None to keep them all and go on."""
        reasons = self._reasons(thetas, next_thetas, costs)
        self.last_cost = costs[-1]
        stops = []
        for stop, applies in reasons.items():
            if applies.any():
                first_step = int(applies.argmax())
                stops.append((first_step, stop))
        return min(stops, default=None)

    def _reasons(self, thetas: Array, next_thetas: Array, costs: Array) -> dict[Stop, Array]:
        """Each reason to stop, and whether it applies at each step."""
        reasons: dict[Stop, Array] = {}
        reasons["diverged"] = ~(costs <= self.ceiling)  # written so that NaN counts
        if self.target_cost is not None:
            reasons["target"] = costs <= self.target_cost
        if self.tolerance is not None:
            changes = np.diff(costs, prepend=self.last_cost)
            reasons["flat"] = np.abs(changes) < self.tolerance
        if self.six_digits is not None:
            reasons["digits"] = self.six_digits.is_met(thetas)
            if self.can_stall:
                reasons["rounding"] = has_stalled(thetas, next_thetas)
        return reasons


def has_stalled(thetas: Array, next_thetas: Array) -> Array:
    moves = np.abs(next_thetas - thetas).max(axis=1)
    sizes = np.abs(thetas).max(axis=1)
    return moves <= STALLED * sizes


def step_cap(rows: int, columns: int) -> int:
    """The most steps of a run that was given no count: a million, or fewer on data past 20,000 cells."""
    affordable = 2 * 10**10 // (rows * columns)
    return max(1_000, min(1_000_000, affordable))


def most_steps(problem: FitProblem, iterations: int | None, batch_size: int | None) -> int:
    rows, columns = problem.X.shape
    if iterations is not None:
        return int(iterations)
    if batch_size is None:
        return step_cap(rows, columns)
    steps_per_epoch = math.ceil(rows / batch_size)
    return min(BATCH_EPOCHS * steps_per_epoch, step_cap(batch_size, columns))


def cost_ceiling(problem: FitProblem, start: Array) -> float:
    """The cost that shows divergence. The cost at zero counts too, since a lucky start may cost nothing."""
    start_cost = problem.cost_at(start)
    zero_cost = problem.cost_at(np.zeros_like(start))
    return BLOW_UP * max(start_cost, zero_cost)


def aim_for_six_digits(stopper: Stopper, problem: FitProblem, rule: Rule, start: Array) -> None:
    """Give the stopper that goal. Then look ahead, and cut the run short if it cannot get there."""
    landscape = problem.landscape
    cap = stopper.most_steps
    if landscape.separation:
        stopper.most_steps = min(cap, SHORT_RUN)
        stopper.out_of_steps = "no-best"
        return
    stopper.six_digits = SixDigits(problem)
    stopper.out_of_steps = "cap"
    stopper.can_stall = not rule.remembers
    can_look_ahead = landscape.thetas_after(np.ones(1), start, rule) is not None
    if not can_look_ahead:
        stopper.most_steps = max(SHORT_RUN, cap // BLIND_SHARE)
        stopper.expects_long_run = True
        return
    if stopper.tolerance is not None or rule.alpha > landscape.alpha_limit():
        return  # it will stop as flat, or as diverged

    counts = np.minimum([LONG_RUN, WORTH_WAITING, cap], cap)
    thetas = landscape.thetas_after(counts, start, rule)
    assert thetas is not None
    has_arrived = stopper.six_digits.is_met(thetas)
    if stopper.target_cost is not None:
        has_arrived |= landscape.cost(thetas) <= stopper.target_cost

    arrives_soon, _, arrives_by_cap = has_arrived
    _, theta_after_waiting, _ = thetas
    stopper.expects_long_run = not arrives_soon
    if not arrives_by_cap and not landscape.converged(theta_after_waiting):
        stopper.most_steps = min(cap, SHORT_RUN)
        stopper.out_of_steps = "too-slow"
