"""Steps in which each entry of theta has a rate of its own, and perhaps a penalty of its own."""

from dataclasses import replace

import numpy as np

from gdlab.capture.search.match import MatchedFit
from gdlab.capture.search.methods import penalised_sums
from gdlab.capture.search.probe import Probe
from gdlab.capture.search.rates import GRADIENT_SCALES
from gdlab.capture.search.variables import names_of
from gdlab.capture.search.written import written_numbers
from gdlab.capture.sink import Array
from gdlab.core.scales import factor

FEWEST_STEPS = 5  # two numbers are read off each entry's moves, and the rest must confirm them
EXACTLY = 1e-9  # of an entry's largest move
SAME = 1e-5  # how near two numbers that were read off the moves must be


def own_pulls(probe: Probe, fit: MatchedFit) -> Array | None:
    """Each entry's pull, if its moves are −rate·(Xᵀe + pull·θ) with a penalty that the script has written."""
    steps = fit.steps
    if len(steps.move) < FEWEST_STEPS or not np.isfinite(steps.sums).all() or steps.is_still.any():
        return None
    written = written_numbers(probe, names_of(fit.variables), max(fit.pool.rows), list(fit.data.rows))
    pulls = []
    for sums, theta, moves in zip(steps.sums.T, steps.theta.T, steps.move.T):
        terms = np.column_stack([sums, theta])
        lengths = np.linalg.norm(terms, axis=0).clip(min=1e-300)
        rate, decay = np.linalg.pinv(terms / lengths) @ -moves / lengths
        negligible = EXACTLY * np.abs(moves).max()
        if rate <= 0 or np.abs(terms @ [rate, decay] + moves).max() > negligible:
            return None
        if np.abs(decay * theta).max() < 10 * negligible:
            pulls.append(0.0)
            continue
        near = [pull for pull in written.pulls_near(decay / rate, decay) if abs(pull * rate / decay - 1) < SAME]
        if decay < 0 or not near:
            return None
        pulls.append(near[0])
    return np.array(pulls) if any(pulls) else None


def with_own_rates(probe: Probe, fit: MatchedFit) -> MatchedFit:
    """The fit with its penalty, if it has one penalty and a rate for each entry. Otherwise the fit as it is."""
    pulls = own_pulls(probe, fit)
    if pulls is None:
        return fit
    pull = float(pulls.max())
    for on_bias in (False, True):
        if np.allclose(pulls, pull * (fit.steps.is_weight[0] | on_bias), rtol=SAME, atol=0):
            return replace(fit, evidence="own-rates", method=replace(fit.method, pull=pull, on_bias=on_bias))
    return fit


def are_rates_chosen(fit: MatchedFit) -> bool:
    """Whether all the entries go downhill, at rates that no forgotten 2, n or α would give."""
    sums = penalised_sums(fit.method, fit.steps)
    moves = fit.steps.move
    rates = -(moves * sums).sum(axis=0) / (sums * sums).sum(axis=0)
    if not (rates > 0).all():
        return False
    rows = max(fit.pool.rows)
    scales = [factor(scale, rows) for scale in GRADIENT_SCALES]
    slips = [1, 2, 4, rows / 2, rows, 2 * rows]
    lacks_a_rate = np.isclose(rates[:, None], scales, rtol=SAME, atol=0).any()
    differs_by_a_slip = np.isclose(rates[:, None] / rates.min(), slips, rtol=SAME, atol=0).any(axis=1).all()
    return not lacks_a_rate and not differs_by_a_slip
