"""The result of a run, for a person and for a program."""

import textwrap
from typing import Any

from gdlab.text import counted, printable
from gdlab.trace.trace import Trace
from gdlab.trace.verdict import near_duplicates

WIDTH = 80
MANY_STEPS = 10_000


def summary(trace: Trace) -> str:
    run = trace.run
    settings = [
        counted(len(trace.y), "row"),
        "scaled" if run.mean else "",
        "" if run.alpha is None else f"α {run.alpha:g}",
        f"gradient ({run.convention})·Xᵀe",
        f"batches of {run.batch_size}" if run.batch_size else "",
        counted(len(trace), "step"),
    ]
    heading = f"{run.name}: {', '.join(filter(None, settings))}"
    scores = f"MSE {trace.mse:.12g} (best possible {trace.landscape.best_cost:.12g})   R² {trace.r2:.12g}"
    notes = [textwrap.fill(note, WIDTH, initial_indent="  ", subsequent_indent="    ") for note in notes_on(trace)]
    return "\n".join([heading, *notes, "", *table(trace), "", scores, textwrap.fill(str(trace.verdict), WIDTH)])


def table(trace: Trace) -> list[str]:
    columns = {"theta": trace.theta, "in data units": trace.coefficients, "least squares": trace.least_squares}
    if trace.run.mean is None:
        del columns["in data units"]
    width = max(map(len, trace.run.parameters))
    lines = [" " * width + "".join(f"{title:>18}" for title in columns)]
    for name, *values in zip(trace.run.parameters, *columns.values()):
        lines.append(name.ljust(width) + "".join(f"{value:>18.10g}" for value in values))
    return lines


def notes_on(trace: Trace) -> list[str]:
    notes = list(trace.run.notes)
    if trace.stop == "digits":
        notes.append("Stopped when every coefficient agreed with least squares to six digits.")
    if trace.stop == "rounding":
        notes.append("Stopped short of six digits: the steps became smaller than the rounding in the predictions.")
    if trace.stop == "cap":
        notes.append("Stopped at the cap on steps, before every coefficient had six correct digits.")
    if trace.stop == "too-slow":
        notes.append("Kept short: six digits would take more steps than the cap. Give --iterations to go on.")
    if trace.verdict.status == "converged" and len(trace) > MANY_STEPS:
        notes += near_duplicates(trace.run, trace.landscape)
    if len(trace) > trace.log.header.full_steps and {"prediction", "error"} & trace.recorded:
        first = trace.log.header.full_steps
        notes.append(f"To keep the log small, prediction and error are derived on reading from step {first:,} on.")
    return notes


def summary_record(trace: Trace) -> dict[str, Any]:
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
        "convention": trace.run.convention,
        "mse": trace.mse,
        "r2": trace.r2,
        "verdict": trace.verdict.status,
        "cause": trace.verdict.cause,
        "stop": trace.stop,
        "notes": notes_on(trace),
        "trace": trace.path and printable(str(trace.path)),
    }
