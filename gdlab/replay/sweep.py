"""The same data under several learning rates, scaled or not."""

from dataclasses import dataclass
from typing import Any

from gdlab.core.objective import Array
from gdlab.errors import InputError
from gdlab.optimizer.fit import fit
from gdlab.replay.explanation.timeline import cost_curve, events_of
from gdlab.trace import Trace
from gdlab.trace.summary import summary_record

MOST_RUNS = 24  # more curves than this cannot be told apart


@dataclass(frozen=True)
class SweptRun:
    """What is kept of a run, so that a sweep holds only one log at a time."""

    label: str
    curve: Array  # the cost before each step, and after the last
    best_cost: float
    result: dict[str, Any]  # what --json prints
    notes: list[str]  # on the data


def run_sweep(settings: dict[str, Any], rates: list[float], scalings: list[bool]) -> list[SweptRun]:
    """One run for each scaling and rate. `settings` are the arguments of `fit`. With no rates, it picks some."""
    run_count = len(rates) * len(scalings)
    if run_count > MOST_RUNS:
        raise InputError(f"That makes {run_count} runs.", f"A sweep takes up to {MOST_RUNS}.")

    runs = []
    for scale in scalings:
        scaled_settings = dict(settings, scale=scale)
        is_one_scaling = len(scalings) == 1
        alphas = rates or default_rates(scaled_settings, several=is_one_scaling)
        for alpha in alphas:
            arguments: dict[str, Any] = dict(scaled_settings, alpha=alpha)
            runs.append(swept_run(fit(**arguments)))
    return runs


def default_rates(settings: dict[str, Any], several: bool) -> list[float]:
    """A good rate; or a tiny one, a small one, the good one and one just too large."""
    one_step: dict[str, Any] = dict(settings, alpha=None, iterations=1)
    probe = fit(**one_step)
    good = probe.run.alpha or 0
    rates = [good]
    if several:
        too_large = 1.1 * probe.landscape.alpha_limit()
        rates = [good / 100, good / 10, good, too_large]
    return [float(f"{rate:.2g}") for rate in rates]


def swept_run(trace: Trace) -> SweptRun:
    step_of = {event.kind: event.step for event in events_of(trace)}
    result = summary_record(trace)
    result["scaled"] = trace.run.is_scaled
    result["converged_at"] = step_of.get("converged")
    scaling = "scaled" if trace.run.is_scaled else "unscaled"
    label = f"α {trace.run.alpha:g}, {scaling}"
    best_cost = trace.landscape.best_cost
    return SweptRun(label, cost_curve(trace), best_cost, result, trace.run.notes)


def table(runs: list[SweptRun]) -> list[str]:
    """The lines of a table with a row for each run."""
    heading = f"{'alpha':>9}  scaled  stable below     steps    final cost  verdict"
    rows = [table_row(run) for run in runs]
    best = f"The best possible cost is {runs[0].best_cost:.6g}."
    return [heading, *rows, "", best]


def table_row(run: SweptRun) -> str:
    result = run.result
    scaled = "yes" if result["scaled"] else "no"
    verdict = result["verdict"].replace("-", " ")
    if verdict == "converged":
        verdict += f" at step {result['converged_at']}"
    settings = (
        f"{result['alpha']:>9g}  {scaled:<6}{result['alpha_limit'] or float('nan'):>14.4g}{result['iterations']:>10}"
    )
    return f"{settings}{run.curve[-1]:>14.6g}  {verdict}"
