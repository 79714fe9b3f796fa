"""The same data under several rules and learning rates, scaled or not."""

from dataclasses import dataclass
from itertools import product
from typing import Any

from gdlab.core.objective import Array
from gdlab.errors import InputError
from gdlab.optimizer.fit import fit
from gdlab.replay.explanation.timeline import cost_curve, events_of
from gdlab.trace import Trace
from gdlab.trace.summary import summary_record
from gdlab.trace.verdict import limit_of

MOST_RUNS = 24  # more curves than this cannot be told apart


@dataclass(frozen=True)
class SweptRun:
    """What is kept of a run, so that a sweep holds only one log at a time."""

    label: str
    curve: Array  # the cost before each step, and after the last
    best_cost: float
    result: dict[str, Any]  # what --json prints
    notes: list[str]  # on the data


def run_sweep(settings: dict[str, Any], rules: list[str], rates: list[float], scalings: list[bool]) -> list[SweptRun]:
    """One run for each scaling, rule and rate. `settings` are the arguments of `fit`. With no rates, it picks some."""
    run_count = len(rules) * len(rates) * len(scalings)
    if run_count > MOST_RUNS:
        raise InputError(f"That makes {run_count} runs.", f"A sweep takes up to {MOST_RUNS}.")

    runs = []
    for scale, rule in product(scalings, rules):
        arguments: dict[str, Any] = dict(settings, scale=scale, rule=rule)
        if rule == "plain" and len(rules) > 1:
            arguments.pop("beta", None)
        only_the_rate_varies = len(scalings) == len(rules) == 1
        for alpha in rates or default_rates(arguments, several=only_the_rate_varies):
            arguments["alpha"] = alpha
            trace = fit(**arguments)
            runs.append(swept_run(trace, names_rule=len(rules) > 1))
    return runs


def default_rates(settings: dict[str, Any], several: bool) -> list[float]:
    """A good rate; or a tiny one, a small one, the good one and a large one."""
    one_step: dict[str, Any] = dict(settings, alpha=None, iterations=1)
    probe = fit(**one_step)
    good = probe.run.alpha or 0
    rates = [good]
    if several:
        limit = limit_of(probe) if probe.run.model == "linear" else None
        large = 1.1 * limit if limit else 20 * good
        rates = [good / 100, good / 10, good, large]
    return [float(f"{rate:.2g}") for rate in rates]


def swept_run(trace: Trace, names_rule: bool) -> SweptRun:
    step_of = {event.kind: event.step for event in events_of(trace)}
    result = summary_record(trace)
    result["scaled"] = trace.run.is_scaled
    result["converged_at"] = step_of.get("converged")
    scaling = "scaled" if trace.run.is_scaled else "unscaled"
    label = f"α {trace.run.alpha:g}, {scaling}"
    if names_rule:
        label = f"{trace.run.update}, {label}"
    return SweptRun(label, cost_curve(trace), trace.landscape.best_cost, result, trace.run.notes)


def table(runs: list[SweptRun]) -> list[str]:
    """The lines of a table with a row for each run."""
    has_rules = any(run.result["rule"] != "plain" for run in runs)
    rule = f"{'rule':<9}" if has_rules else ""
    test = "     test cost" if "test" in runs[0].result else ""
    heading = f"{rule}{'alpha':>9}  scaled  stable below     steps    final cost{test}  verdict"
    return [heading, *(table_row(run, has_rules) for run in runs), "", best_cost_text(runs)]


def table_row(run: SweptRun, has_rules: bool) -> str:
    result = run.result
    rule = f"{result['rule']:<9}" if has_rules else ""
    scaled = "yes" if result["scaled"] else "no"
    limit = "–" if result["alpha_limit"] is None else f"{result['alpha_limit']:.4g}"
    test = f"{result['test']['cost']:>14.6g}" if "test" in result else ""
    verdict = result["verdict"].replace("-", " ")
    if verdict == "converged" and result["converged_at"] is not None:
        verdict += f" at step {result['converged_at']}"
    settings = f"{rule}{result['alpha']:>9g}  {scaled:<6}{limit:>14}{result['iterations']:>10}"
    return f"{settings}{run.curve[-1]:>14.6g}{test}  {verdict}"


def best_cost_text(runs: list[SweptRun]) -> str:
    first, last = runs[0], runs[-1]
    if first.result["least_squares"] is None:
        return "A boundary separates the classes, so no cost is the lowest."
    if first.result["l2"] and first.result["scaled"] != last.result["scaled"]:
        costs = f"{first.best_cost:.6g} scaled, and {last.best_cost:.6g} unscaled"
        return f"The best possible cost is {costs}: the penalty is on theta as descended."
    return f"The best possible cost is {first.best_cost:.6g}."
