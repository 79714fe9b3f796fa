"""Put a method into the terms of a trace's `Run`, at the script's own scale."""

import numpy as np

from gdlab.capture.search.costs import COST_SCALES, CostForm
from gdlab.capture.search.hints import PENALTY, RATE
from gdlab.capture.search.match import MatchedFit
from gdlab.capture.search.methods import Method, l2_of
from gdlab.capture.search.probe import Probe
from gdlab.capture.sink import Array, RunSettings
from gdlab.core.scales import SCALES, Scale, factor

AS_A_MEAN: dict[Scale, Scale] = {"1": "1/n", "1/2": "1/(2n)"}


def method_settings(method: Method, cost_scale: Scale, batch_size: int, y: Array) -> RunSettings:
    settings = RunSettings(
        model=method.model,
        cost_scale=cost_scale,
        l2=l2_of(method, cost_scale, batch_size),
        l2_on_bias=method.on_bias,
        update=method.rule,
        beta=method.beta,
        beta2=method.beta2,
        epsilon=method.epsilon,
    )
    if method.model == "logistic":
        settings["classes"] = ["-1" if y.min() < 0 else "0", "1"]
    return settings


def cost_scale_of(fit: MatchedFit, form: CostForm | None) -> Scale:
    """The script's own, if it has one. A batch's penalty and cost carry over to all the rows only beside a mean."""
    if form is None or form.scale is None:
        return "1/n"
    if form.totals.on_batch or (fit.method.pull and not fit.pool.is_fixed):
        return AS_A_MEAN.get(form.scale, form.scale)
    return form.scale


def possible_strengths(probe: Probe) -> list[float]:
    """The numbers that may be the script's λ: those named like one, or else any but the rate."""
    constants = probe.constant_places
    named = [constants[place] for place in constants if PENALTY.search(place.name)]
    others = [constants[place] for place in constants if not RATE.search(place.name)]
    typed = [number for number in probe.code.literals if number not in (1, 2)]
    return [float(number) for number in named or others + typed if number > 0]


def written_penalty(probe: Probe, l2: float, rows: int) -> tuple[float, Scale] | None:
    """The script's λ, and the scale that turns it into l2."""
    if not l2:
        return None
    scales: tuple[Scale, ...] = (*COST_SCALES, "2/n", "2")
    for strength in possible_strengths(probe):
        for scale in scales:
            if strength != rows and np.isclose(strength * factor(scale, rows), l2, rtol=1e-9, atol=0):
                return strength, scale
    return None


def divides_penalty(probe: Probe, fit: MatchedFit, convention: Scale) -> bool:
    """Whether the pull is the same on a short batch. If none was seen, λ/n beside a mean says so, or λ beside a sum."""
    method = fit.method
    if fit.pool.is_fixed or not method.pull:
        return False
    if len(set(fit.pool.rows)) > 1:
        return not method.pull_follows_rows
    _, is_mean = SCALES[convention]
    pulls = np.outer(possible_strengths(probe), (0.5, 1, 2))
    return not is_mean or bool(np.isclose(pulls, method.pull, rtol=1e-9, atol=0).any())
