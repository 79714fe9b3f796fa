"""From settings to runs of `fit`, each of a bounded size."""

from contextlib import nullcontext
from dataclasses import replace
from functools import lru_cache
from typing import Any

from gdlab.data.tables import Table
from gdlab.optimizer.fit import fit
from gdlab.playground.data import Files, is_lab, lab_of, on_disk, require_few_parameters, table_of
from gdlab.playground.settings import MOST_STEPS, Settings
from gdlab.trace import Trace

MOST_WORK = 2_000_000  # steps times rows
STEPS_FOR_A_FILE = 200
STEPS_WITH_NO_BEST = 200  # of a backdrop


@lru_cache(maxsize=2)  # the run on show and the pinned one
def run_of(settings: Settings, files: Files) -> Trace:
    return fit_with(arguments_of(settings, files), files)


@lru_cache(maxsize=4)
def backdrop_run(settings: Settings, files: Files) -> Trace:
    """One step at the usual rate; or where no theta is the best, enough steps to show which way the cost falls."""
    arguments = arguments_of(settings, files) | {"alpha": None, "iterations": 1}
    trace = fit_with(arguments, files)
    if trace.landscape.separation:
        return fit_with(arguments | {"iterations": STEPS_WITH_NO_BEST}, files)
    return trace


def backdrop_of(settings: Settings, files: Files) -> Trace:
    """A run on the same landscape that owes nothing to α, the rule or the start. What holds still is drawn from it."""
    plain = replace(settings, alpha=None, steps=None, start=None, batch=None, rule="plain", beta=0.0, pin="")
    return backdrop_run(plain, files)


def fit_with(arguments: dict[str, Any], files: Files) -> Trace:
    test = arguments["test"]
    with on_disk(test, files) if isinstance(test, str) else nullcontext(test) as test_rows:
        arguments = dict(arguments, test=test_rows)
        return fit(**arguments)


def arguments_of(settings: Settings, files: Files) -> dict[str, Any]:
    """The arguments of `fit`."""
    table = table_of(settings, files)
    parameters = parameter_count(table, settings.degree)
    require_few_parameters(parameters)

    arguments: dict[str, Any] = {"iterations": STEPS_FOR_A_FILE}
    if is_lab(settings.data, files):
        arguments = lab_defaults(settings, parameters)
    if settings.is_by_hand:
        arguments["scale"] = False  # theta is then the line's own intercept and slope
    given = {
        "alpha": settings.alpha,
        "iterations": settings.steps,
        "start": settings.start,
        "scale": settings.scale,
        "convention": settings.convention,
    }
    arguments |= {name: value for name, value in given.items() if value is not None}
    arguments["iterations"] = 1 if settings.is_by_hand else min(arguments["iterations"], most_steps(table))
    return arguments | {
        "X": table,
        "name": settings.data,
        "model": settings.model,
        "degree": settings.degree,
        "test": settings.test,
        "batch_size": settings.batch,
        "l2": settings.l2,
        "rule": settings.rule,
        "beta": None if settings.rule == "plain" else settings.beta,
        "seed": settings.seed,
    }


def lab_defaults(settings: Settings, parameters: int) -> dict[str, Any]:
    """The lab's own settings, as far as they fit the model."""
    lab = lab_of(settings.data)
    names = ["alpha", "iterations", "scale"]
    if settings.model == "linear":
        names.append("convention")
    if isinstance(lab["start"], list) and len(lab["start"]) == parameters:
        names.append("start")
    return {name: lab[name] for name in names}


def parameter_count(table: Table, degree: int) -> int:
    encoding = table.encoding.up_to_degree(degree, table.X) if degree > 1 else table.encoding
    return 1 + len(encoding.feature_names)


def most_steps(table: Table) -> int:
    return min(MOST_STEPS, MOST_WORK // len(table.y))


def planned_steps(trace: Trace) -> int:
    """How many steps were asked for. A run that diverges stops sooner."""
    return trace.run.planned_steps or len(trace)
