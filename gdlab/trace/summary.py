"""The result of a run, as text for a person and as a record for a program."""

import textwrap
from typing import Any

from gdlab.text import counted, printable
from gdlab.trace.log import BULKY
from gdlab.trace.trace import Trace
from gdlab.trace.verdict import near_duplicates

WIDTH = 80
MANY_STEPS = 10_000

STOP_NOTES = {
    "digits": "Stopped when every coefficient agreed with least squares to six digits.",
    "rounding": "Stopped short of six digits: the steps became smaller than the rounding in the predictions.",
    "cap": "Stopped at the cap on steps, before every coefficient had six correct digits.",
    "too-slow": "Kept short: six digits would take more steps than the cap. Give --iterations to go on.",
}


def summary(trace: Trace) -> str:
    """What `gdlab run` prints: the settings, the coefficients, the scores and the verdict."""
    lines = [heading(trace)]
    for note in notes_on(trace):
        wrapped = textwrap.fill(note, WIDTH, initial_indent="  ", subsequent_indent="    ")
        lines.append(wrapped)
    lines += ["", *coefficient_table(trace), ""]
    lines.append(scores(trace))
    lines.append(textwrap.fill(str(trace.verdict), WIDTH))
    return "\n".join(lines)


def heading(trace: Trace) -> str:
    run = trace.run
    settings = [counted(len(trace.y), "row")]
    if run.is_scaled:
        settings.append("scaled")
    if run.alpha is not None:
        settings.append(f"α {run.alpha:g}")
    if not run.cost_is_mse:
        settings.append(f"cost ({run.objective.cost_scale})·Σe²")
    settings.append(f"gradient ({run.objective.gradient_scale})·Xᵀe")
    if run.batch_size:
        settings.append(f"batches of {run.batch_size}")
    settings.append(counted(len(trace), "step"))
    return f"{run.name}: {', '.join(settings)}"


def scores(trace: Trace) -> str:
    mse = f"MSE {trace.mse:.12g}"
    r2 = f"R² {trace.r2:.12g}"
    best = f"(best possible {trace.landscape.best_cost:.12g})"
    if trace.run.cost_is_mse:
        return f"{mse} {best}   {r2}"
    return f"Cost {trace.cost:.12g} {best}\n{mse}   {r2}"


def coefficient_table(trace: Trace) -> list[str]:
    columns = {"theta": trace.theta}
    if trace.run.is_scaled:
        columns["in data units"] = trace.coefficients
    columns["least squares"] = trace.least_squares

    names = trace.run.parameters
    name_width = max(len(name) for name in names)
    titles = "".join(f"{title:>18}" for title in columns)
    lines = [" " * name_width + titles]
    for j, name in enumerate(names):
        cells = [f"{column[j]:>18.10g}" for column in columns.values()]
        lines.append(name.ljust(name_width) + "".join(cells))
    return lines


def notes_on(trace: Trace) -> list[str]:
    """The run's own notes, and whatever else a reader should know about how it went."""
    notes = list(trace.run.notes)
    if trace.stop in STOP_NOTES:
        notes.append(STOP_NOTES[trace.stop])
    if trace.verdict.status == "converged" and len(trace) > MANY_STEPS:
        notes += near_duplicates(trace.run, trace.landscape)
    first_slim = trace.log.header.full_steps
    if len(trace) > first_slim and trace.recorded.intersection(BULKY):
        notes.append(f"To keep the log small, prediction and error are derived on reading from step {first_slim:,} on.")
    return notes


def summary_record(trace: Trace) -> dict[str, Any]:
    """What `gdlab run --json` prints."""
    return {
        "theta": trace.theta,
        "coefficients": trace.coefficients,
        "least_squares": trace.least_squares,
        "features": trace.run.features,
        "target": trace.run.target,
        "rows": len(trace.y),
        "iterations": len(trace),
        "alpha": trace.run.alpha,
        "alpha_limit": trace.landscape.alpha_limit(),
        "condition": trace.landscape.condition,
        "convention": trace.run.objective.gradient_scale,
        "cost_scale": trace.run.objective.cost_scale,
        "cost": trace.cost,
        "mse": trace.mse,
        "r2": trace.r2,
        "verdict": trace.verdict.status,
        "cause": trace.verdict.cause,
        "stop": trace.stop,
        "notes": notes_on(trace),
        "trace": trace.path and printable(str(trace.path)),
    }
