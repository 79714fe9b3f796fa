"""The same data under several learning rates, scaled or not."""

from dataclasses import dataclass
from typing import Any

from gdlab.core.objective import Array
from gdlab.errors import InputError
from gdlab.optimizer.fit import fit
from gdlab.replay.timeline import cost_curve, events
from gdlab.trace import Trace
from gdlab.trace.summary import summary_record

MOST_RUNS = 24  # more curves than this cannot be told apart


@dataclass(frozen=True)
class Outcome:
    """What is kept of a run, so that a sweep holds only one log at a time."""

    label: str
    curve: Array
    best_cost: float
    result: dict[str, Any]


def run_sweep(settings: dict[str, Any], rates: list[float], scalings: list[bool]) -> list[Outcome]:
    """`settings` are the arguments of `fit`. With no rates, it picks some that tell a story."""
    if len(rates) * len(scalings) > MOST_RUNS:
        raise InputError(f"That makes {len(rates) * len(scalings)} runs.", f"A sweep takes up to {MOST_RUNS}.")

    def run(**changes: Any) -> Trace:
        return fit(**{**settings, **changes})

    return [
        outcome_of(run(scale=scale, alpha=alpha))
        for scale in scalings
        for alpha in rates or telling_rates(run(scale=scale, alpha=None, iterations=1), len(scalings) == 1)
    ]


def telling_rates(probe: Trace, several: bool) -> list[float]:
    """A good rate; or a tiny one, a small one, the good one and one just too large."""
    good, limit = probe.run.alpha or 0, probe.landscape.alpha_limit()
    return [float(f"{rate:.2g}") for rate in ([good / 100, good / 10, good, 1.1 * limit] if several else [good])]


def outcome_of(trace: Trace) -> Outcome:
    scaled = trace.run.mean is not None
    converged_at = next((event.step for event in events(trace) if event.kind == "converged"), None)
    result = {**summary_record(trace), "scaled": scaled, "converged_at": converged_at}
    label = f"α {trace.run.alpha:g}, {'scaled' if scaled else 'unscaled'}"
    return Outcome(label, cost_curve(trace), trace.landscape.best_cost, result)


def table(outcomes: list[Outcome]) -> list[str]:
    lines = [f"{'alpha':>9}  scaled  stable below     steps    final cost  verdict"]
    for result in (outcome.result for outcome in outcomes):
        verdict = result["verdict"].replace("-", " ")
        when = f" at step {result['converged_at']}" if verdict == "converged" else ""
        lines.append(
            f"{result['alpha']:>9g}  {'yes' if result['scaled'] else 'no':<6}{result['alpha_limit']:>14.4g}"
            f"{result['iterations']:>10}{result['mse']:>14.6g}  {verdict}{when}"
        )
    return [*lines, "", f"The best possible cost is {outcomes[0].best_cost:.6g}."]
