"""`fit`: prepare the data, descend, and log every step."""

import math
import os
from collections.abc import Sequence
from functools import cache, partial
from numbers import Integral, Real
from typing import Any, Literal, get_args

import numpy as np

from gdlab import model
from gdlab.core.descent import descend, descend_in_batches, shuffled_batches
from gdlab.core.landscape import landscape_of
from gdlab.core.objective import Array, LeastSquares
from gdlab.data.arrays import numbers, require_independent, training_data
from gdlab.data.labels import as_table, column_names, entry_names, positions_by_name
from gdlab.data.scaling import add_bias, standardize, unscale
from gdlab.errors import InputError
from gdlab.model import Convention
from gdlab.optimizer.stopping import BLOW_UP, SHORT_RUN, Stopper, forecast, six_digits, step_cap, thetas_before
from gdlab.text import printable
from gdlab.trace import LogWriter, Run, Trace
from gdlab.trace.records import Stop

BATCH_EPOCHS = 50  # batches never settle on six digits, so with no count they stop after this many passes


def fit(
    X: Any,
    y: Any,
    alpha: float | None = None,
    iterations: int | None = None,
    *,
    scale: bool = True,
    convention: Convention = "2/n",
    start: Any = "zeros",
    seed: int = 0,
    batch_size: int | None = None,
    target_cost: float | None = None,
    tolerance: float | None = None,
    trace: str | os.PathLike[str] | None = None,
    name: str = "run",
    features: Sequence[str] | None = None,
    target: str | None = None,
    cost_history: Literal["before", "after", "none"] = "before",
    notes: Sequence[str] = (),
) -> Trace:
    """Fit y ≈ θ₀ + θ₁x₁ + … by gradient descent. X is raw: this scales it and adds the bias.

    With no `alpha`, a stable one is chosen. With no `iterations`, the run goes on until every
    coefficient has six correct digits. docs/python-api.md describes the other options.

    >>> fit([1, 2, 3], [5, 7, 9]).coefficients.round(5)
    array([3., 2.])
    """
    check_options(alpha, iterations, convention, seed, batch_size, target_cost, tolerance)
    if cost_history not in ("before", "after", "none"):
        raise InputError(f"cost_history is {cost_history!r}.", "Use 'before', 'after' or 'none'.")
    target = str(target or getattr(y, "name", None) or "y")
    X, y, features, own_names = training_data(X, y, features)
    standardized, mean, std = standardize(X)
    require_independent(standardized, features)
    X = add_bias(standardized if scale else X)
    del standardized
    n, d = X.shape

    rng = cache(lambda: np.random.default_rng(seed))  # made only if needed: numpy.random is slow to import
    is_random = isinstance(start, str) and start == "random"
    theta = rng().standard_normal(d) if is_random else given_start(start, ["bias", *features])
    batch_size = None if batch_size is None else min(int(batch_size), n)
    landscape = cache(lambda: landscape_of(LeastSquares(gradient_scale=convention), X, y))
    if alpha is None:
        alpha = batch_alpha(X, convention, batch_size) if batch_size else landscape().good_alpha()
    accurate = None
    if iterations is None and batch_size:
        iterations = min(BATCH_EPOCHS * math.ceil(n / batch_size), step_cap(batch_size, d))
    elif iterations is None:
        iterations = step_cap(n, d)
        accurate = six_digits(landscape(), partial(unscale, mean=mean, std=std) if scale else np.asarray)
    with np.errstate(all="ignore"):
        stopper = Stopper(BLOW_UP * max(model.cost(X, y, theta), y @ y / n), target_cost, tolerance, accurate)
        ahead = forecast(landscape(), theta, alpha, convention, iterations, stopper) if accurate else None
    out_of_steps: Stop = "cap" if accurate else "limit"
    if ahead and ahead.is_hopeless:
        iterations, out_of_steps = min(iterations, SHORT_RUN), "too-slow"

    run = Run(
        name=printable(str(name)),
        features=features,
        column_names=own_names,
        target=target,
        alpha=float(alpha),
        convention=convention,
        mean=mean.tolist() if scale else None,
        std=std.tolist() if scale else None,
        batch_size=batch_size,
        cost_history=cost_history,
        notes=[notes] if isinstance(notes, str) else list(notes),
    )
    recorded = ["prediction", "error", "gradient", "cost", *(["batch"] if batch_size else [])]
    log = LogWriter(trace, run, X, y, theta, recorded, brief=bool(ahead and ahead.is_long))
    batches = shuffled_batches(n, batch_size, rng()) if batch_size else None
    block = log.blank_block(min(iterations, 1024))
    stop: Stop = "limit"
    with np.errstate(all="ignore"):  # the stopper notices overflow, and the verdict explains it
        while log.steps < iterations and stop == "limit":
            steps = block[: iterations - log.steps]
            if batches is None:
                descend(X, y, theta, alpha, convention, steps)
            else:
                descend_in_batches(X, y, theta, alpha, convention, steps, batches)
                steps["cost"] = landscape().cost(thetas_before(theta, steps))
            keep, stop = stopper.first_stop(theta, steps) or (len(steps), "limit")
            log.append(steps[:keep])
            theta = steps["next_theta"][-1].copy()
    return Trace(log.finish(out_of_steps if stop == "limit" else stop))


def given_start(start: Any, parameters: list[str]) -> Array:
    d = len(parameters)
    remedy = f"Use 'zeros', 'random' or {d} finite numbers, the bias first."
    if isinstance(start, str):
        if start != "zeros":
            raise InputError(f"start is {start!r}.", remedy)
        return np.zeros(d)
    start = as_table(start)
    theta = numbers(start, "start").ravel()
    names = entry_names(start) or column_names(start)
    if names and len(names) == len(theta) == d:
        theta = theta[positions_by_name(names, parameters, "start", may_rename=True)]
    if len(theta) != d or not np.isfinite(theta).all():
        raise InputError(f"start is {theta.tolist()}.", remedy)
    return theta


def batch_alpha(X: Array, convention: Convention, batch_size: int) -> float:
    """A rate that no batch can overshoot with: none is steeper than its longest rows make it."""
    longest = np.sort(np.einsum("ij,ij->i", X, X))[-batch_size:]
    last = len(X) % batch_size or batch_size  # the short batch that ends an epoch averages over fewer rows
    steepest = max(model.gradient_scale(convention, size) * longest[-size:].sum() for size in (batch_size, last))
    return float(f"{1 / steepest:.1g}")


def check_options(
    alpha: Any, iterations: Any, convention: Any, seed: Any, batch_size: Any, target_cost: Any, tolerance: Any
) -> None:
    if alpha is not None and not (isinstance(alpha, Real) and 0 < float(alpha) < math.inf):
        raise InputError(f"alpha is {alpha!r}.", "Give a number above 0, such as 0.1, or leave it out.")
    for name, count, least in [("iterations", iterations, 1), ("batch_size", batch_size, 1), ("seed", seed, 0)]:
        if count is not None and not (isinstance(count, Integral) and int(count) >= least):
            raise InputError(f"{name} is {count!r}.", f"Give a whole number, {least} or more.")
    for name, cost in [("target_cost", target_cost), ("tolerance", tolerance)]:
        if cost is not None and not (isinstance(cost, Real) and 0 <= float(cost) < math.inf):
            raise InputError(f"{name} is {cost!r}.", "Give a number, 0 or more.")
    if convention not in get_args(Convention):
        raise InputError(f"convention is {convention!r}.", "Use '2/n' or '1/n'.")
