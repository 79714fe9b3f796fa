"""The result of a run, as text for a person and as a record for a program."""

import textwrap
from typing import Any

import numpy as np

from gdlab.text import counted, printable
from gdlab.trace.log import BULKY
from gdlab.trace.trace import Trace
from gdlab.trace.verdict import limit_of, near_duplicates

WIDTH = 80
MANY_STEPS = 10_000

SCORE_NAMES = {"mse": "MSE", "r2": "R²", "log_loss": "Log loss", "accuracy": "Accuracy"}
STOP_NOTES = {
    "digits": "Stopped when every coefficient agreed with {best} to six digits.",
    "rounding": "Stopped short of six digits: the steps became smaller than the rounding in the predictions.",
    "cap": "Stopped at the cap on steps, before every coefficient had six correct digits.",
    "too-slow": "Kept short: six digits would take more steps than the cap. Give --iterations to go on.",
    "no-best": "Kept short, since there is no best theta to reach. Give --iterations to go on.",
}


def summary(trace: Trace) -> str:
    """What `gdlab run` prints: the settings, the coefficients, the scores and the verdict."""
    lines = [heading(trace)]
    for note in notes_on(trace):
        wrapped = textwrap.fill(note, WIDTH, initial_indent="  ", subsequent_indent="    ")
        lines.append(wrapped)
    lines += ["", *coefficient_table(trace), ""]
    lines += score_lines(trace)
    lines.append(textwrap.fill(str(trace.verdict), WIDTH))
    return "\n".join(lines)


def heading(trace: Trace) -> str:
    run = trace.run
    settings = [counted(len(trace.y), "row")]
    if run.model == "logistic":
        settings.append("logistic")
    if run.is_scaled:
        settings.append("scaled")
    if run.alpha is not None:
        settings.append(f"α {run.alpha:g}")
    if run.update != "plain":
        settings.append(f"{'Adam' if run.update == 'adam' else 'momentum'} with β {run.beta:g}")
    if run.cost_scale != "1/n":
        settings.append(f"cost ({run.cost_scale})·Σ{'e²' if run.model == 'linear' else 'loss'}")
    if run.l2:
        settings.append(f"penalty {run.l2:g}·Σθⱼ²")
    pull = f" + {run.objective.decay(run.batch_size or len(trace.y)):g}·θⱼ" if run.l2 else ""
    if run.alpha is not None or "gradient" in trace.recorded:  # or nothing has shown its scale
        settings.append(f"gradient ({run.objective.gradient_scale})·Xᵀe{pull}")
    if run.batch_size:
        settings.append(f"batches of {run.batch_size}")
    settings.append(counted(len(trace), "step"))
    return f"{run.name}: {', '.join(settings)}"


def score_lines(trace: Trace) -> list[str]:
    landscape = trace.landscape
    best = "" if landscape.separation else f" (best possible {landscape.best_cost:.12g})"
    first, second = score_texts(trace.scores)
    is_the_cost = trace.run.cost_scale == "1/n" and not trace.run.l2
    lines = [f"{first}{best}   {second}"]
    if not is_the_cost:
        lines = [f"Cost {trace.cost:.12g}{best}", f"{first}   {second}"]
    if trace.test:
        lines.append(f"On {counted(len(trace.test.y), 'test row')}: {'   '.join(score_texts(trace.test.scores))}")
    return lines


def score_texts(scores: dict[str, float]) -> list[str]:
    return [
        f"{SCORE_NAMES[name]} {'undefined' if np.isnan(value) else f'{value:.12g}'}" for name, value in scores.items()
    ]


def coefficient_table(trace: Trace) -> list[str]:
    columns = {"theta": trace.theta}
    if trace.run.is_scaled:
        columns["in data units"] = trace.coefficients
    if not trace.landscape.separation:
        columns[trace.run.best_name] = trace.least_squares

    names = trace.run.parameters
    name_width = max(len(name) for name in names)
    titles = "".join(f"{title:>18}" for title in columns)
    lines = [" " * name_width + titles]
    for j, name in enumerate(names):
        cells = [f"{column[j]:>18.10g}" for column in columns.values()]
        lines.append(name.ljust(name_width) + "".join(cells))
    if not trace.landscape.separation:
        lines.append(textwrap.fill(how_best_is_found(trace), WIDTH))
    return lines


def how_best_is_found(trace: Trace) -> str:
    """What the table's last column is."""
    if not trace.landscape.has_one_minimum:
        return "The last column is one of many thetas with the lowest cost, since some columns can be made from others."
    how = "solved for directly by setting the gradient to zero"
    if trace.run.model == "logistic":
        how = "found by Newton's method"
    return f"The last column is where descent is heading: the lowest cost, {how}."


def notes_on(trace: Trace) -> list[str]:
    """The run's own notes, and whatever else a reader should know about how it went."""
    notes = list(trace.run.notes)
    if trace.stop in STOP_NOTES:
        notes.append(STOP_NOTES[trace.stop].format(best=trace.run.best_name))
    if trace.verdict.status == "converged" and len(trace) > MANY_STEPS:
        notes += near_duplicates(trace.run, trace.landscape)
    first_slim = trace.log.header.full_steps
    if len(trace) > first_slim and trace.recorded.intersection(BULKY):
        notes.append(f"To keep the log small, prediction and error are derived on reading from step {first_slim:,} on.")
    return notes


def held_out_record(trace: Trace) -> dict[str, Any]:
    if not trace.test:
        return {}
    [cost] = trace.test.costs_at(trace.theta[None]).tolist()
    return {"test": {"rows": len(trace.test.y), "cost": cost, **trace.test.scores}}


def summary_record(trace: Trace) -> dict[str, Any]:
    """What `gdlab run --json` prints."""
    return {
        "theta": trace.theta,
        "coefficients": trace.coefficients,
        "least_squares": None if trace.landscape.separation else trace.least_squares,
        "features": trace.run.features,
        "target": trace.run.target,
        "rows": len(trace.y),
        "iterations": len(trace),
        "alpha": trace.run.alpha,
        "alpha_limit": limit_of(trace),
        "suggested_alpha": trace.verdict.suggested_alpha,
        "model": trace.run.model,
        "l2": trace.run.l2,
        "rule": trace.run.update,
        "beta": trace.run.beta if trace.run.remembers else None,
        "classes": trace.run.classes,
        "condition": trace.landscape.condition,
        "convention": trace.run.objective.gradient_scale,
        "cost_scale": trace.run.objective.cost_scale,
        "cost": trace.cost,
        "mse": None,
        "r2": None,
        **trace.scores,
        **held_out_record(trace),
        "verdict": trace.verdict.status,
        "cause": trace.verdict.cause,
        "stop": trace.stop,
        "notes": notes_on(trace),
        "trace": trace.path and printable(str(trace.path)),
    }
