"""When to stop descending."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gdlab.core.landscape import Landscape
from gdlab.core.objective import Array
from gdlab.core.rule import PlainDescent
from gdlab.model import Convention
from gdlab.trace.records import Stop

BLOW_UP = 1e12  # a cost this many times its start has made its point
DIGITS = 1e-7  # relative error that leaves six digits correct, with room to spare
STALLED = np.finfo(float).eps / 8  # of theta's largest entry: a smaller move is lost in the predictions' rounding

SHORT_RUN = 1_000  # steps: enough to show the crawl of a run that cannot get there
LONG_RUN = 10_000  # steps: past this, each is much like the one before
WORTH_WAITING = 100_000  # steps, for a run that will converge but never have six digits


def step_cap(rows: int, columns: int) -> int:
    """The most steps of a run that was given no count: a million, or fewer on data past 20,000 cells."""
    return max(1_000, min(1_000_000, 2 * 10**10 // (rows * columns)))


def six_digits(landscape: Landscape, in_data_units: Callable[[Array], Array]) -> Callable[[Array], Array]:
    """A test of thetas: do all the coefficients agree with least squares?"""
    best = in_data_units(landscape.best_theta)
    noise = landscape.noise(in_data_units)
    allowed = np.where(np.abs(best) > noise, DIGITS * np.abs(best), noise)  # a zero has no digits to get right
    return lambda thetas: (np.abs(in_data_units(thetas) - best) <= allowed).all(axis=1) & landscape.converged(thetas)


@dataclass
class Stopper:
    """Watches the steps go by, a block at a time, and finds the first that need not be taken."""

    ceiling: float
    target_cost: float | None
    tolerance: float | None
    accurate: Callable[[Array], Array] | None
    last_cost: float = np.inf

    def first_stop(self, theta: Array, steps: Array) -> tuple[int, Stop] | None:
        """`theta` is where the block starts. Returns how many of its steps to keep, and why."""
        costs = steps["cost"]
        reasons: dict[Stop, Array] = {"diverged": ~(costs <= self.ceiling)}
        if self.target_cost is not None:
            reasons["target"] = costs <= self.target_cost
        if self.tolerance is not None:
            reasons["flat"] = np.abs(np.diff(costs, prepend=self.last_cost)) < self.tolerance
        if self.accurate is not None:
            thetas = thetas_before(theta, steps)
            reasons["digits"] = self.accurate(thetas)
            moves = np.abs(steps["next_theta"] - thetas).max(axis=1)
            reasons["rounding"] = moves <= STALLED * np.abs(thetas).max(axis=1)
        self.last_cost = costs[-1]
        return min(((int(met.argmax()), stop) for stop, met in reasons.items() if met.any()), default=None)


def thetas_before(theta: Array, steps: Array) -> Array:
    return np.vstack([theta, steps["next_theta"][:-1]])


@dataclass(frozen=True)
class Forecast:
    """What the bowl says of a run before its first step."""

    is_long: bool
    is_hopeless: bool  # it cannot get there within the cap


def forecast(
    landscape: Landscape, theta: Array, alpha: float, convention: Convention, cap: int, stopper: Stopper
) -> Forecast:
    """Look ahead to see whether a run that was given no count will meet one of the stopper's goals."""
    if stopper.accurate is None or stopper.tolerance is not None or alpha > landscape.alpha_limit():
        return Forecast(is_long=False, is_hopeless=False)  # it has a count, or will stop as flat or diverged
    counts = np.minimum([LONG_RUN, WORTH_WAITING, cap], cap)
    thetas = landscape.thetas_after(counts, theta, PlainDescent(alpha))
    assert thetas is not None
    arrived = stopper.accurate(thetas)
    if stopper.target_cost is not None:
        arrived |= landscape.cost(thetas) <= stopper.target_cost
    is_hopeless = not arrived[-1] and not landscape.converged(thetas[1])
    return Forecast(is_long=not arrived[0], is_hopeless=is_hopeless)
