"""The controls, as data: what each is called, what it holds, and what it may be set to."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Literal

import numpy as np
from msgspec import Struct

from gdlab.core.rates import usual_alpha
from gdlab.core.rule import Adam
from gdlab.errors import InputError
from gdlab.labs import lab_names
from gdlab.playground.data import column_names, is_lab
from gdlab.playground.runs import backdrop_of, most_steps, parameter_count, planned_steps
from gdlab.playground.settings import MOST_DEGREE, changed, text_of
from gdlab.playground.stage import Stage

RATES_PER_DECADE = 40
STEPS = [1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500, 700, 1000, 2000, 3000, 5000, 10_000]
BATCHES = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 64, 128, 256, 512, 1024]
PENALTIES = [0.0] + [float(f"{multiple}e{power}") for power in range(-5, 2) for multiple in (1, 2, 5)] + [100.0]
BETAS = [twentieths / 20 for twentieths in range(20)] + [0.97, 0.99]


class Control(Struct):
    name: str  # of its setting
    label: str
    kind: Literal["slider", "choice", "several"]
    value: str  # of several, with commas between them
    options: list[tuple[str, str]]  # each value, and what it is called
    place: int = 0  # the option at which a slider stands


def slider(name: str, label: str, value: float, stops: Iterable[float]) -> Control:
    """A slider stands at the stop nearest to its value. Its box takes any number."""
    stops = list(stops)
    place = int(np.abs(np.subtract(stops, value)).argmin())
    return Control(name, label, "slider", text_of(value), [(text_of(stop),) * 2 for stop in stops], place)


def choice(name: str, label: str, value: object, options: dict[str, str]) -> Control:
    text = text_of(value)
    if text not in options:
        options = options | {text: text or "choose…"}
    return Control(name, label, "choice", text, list(options.items()))


def controls_of(stage: Stage) -> list[Control]:
    """Those that are on offer. If the settings give no run, there are still those that could mend them."""
    settings = stage.settings
    if settings.is_by_hand:
        return []
    controls = model_controls(stage)
    with suppress(InputError):
        controls = run_controls(stage) + controls
    if not is_lab(settings.data, stage.files):
        controls.append(choice("model", "model", settings.model, {"linear": "linear", "logistic": "logistic"}))
    controls = [control for control in controls if control.name in settings.controls]
    if "data" in settings.controls:
        controls = data_controls(stage) + controls
    return controls


def run_controls(stage: Stage) -> list[Control]:
    settings = stage.settings
    trace = stage.trace
    run = trace.run
    rows = len(trace.y)
    most = most_steps(stage.table)
    batch = slider("batch", "rows in a batch", run.batch_size or rows, [*(n for n in BATCHES if n < rows), rows])
    batch.options[-1] = ("all", "all")
    batch.value = text_of(run.batch_size or "all")
    controls = [
        slider("alpha", "learning rate α", run.alpha or 0, rates_for(stage)),
        slider("steps", "steps", planned_steps(trace), [*(count for count in STEPS if count < most), most]),
        batch,
        choice("scale", "scaling", run.is_scaled, {"no": "off", "yes": "on"}),
        choice("rule", "rule", settings.rule, {"plain": "plain", "momentum": "momentum", "adam": "Adam"}),
    ]
    if settings.rule != "plain":
        controls.append(slider("beta", "memory β", settings.beta, BETAS))
    return controls


def model_controls(stage: Stage) -> list[Control]:
    settings = stage.settings
    shares = {"": "none", "0.1": "a tenth", "0.25": "a quarter", "0.5": "half"}
    other_files = {name: name for name, _ in stage.files if name != settings.data}
    return [
        slider("l2", "penalty λ", settings.l2, PENALTIES),
        slider("degree", "degree", settings.degree, range(1, highest_degree(stage) + 1)),
        choice("test", "test rows", settings.test, shares | other_files),
    ]


def highest_degree(stage: Stage) -> int:
    """Where the slider ends. With no penalty, each parameter needs a training row to settle it."""
    settings = stage.settings
    if settings.l2 or "degree" not in settings.controls:
        return MOST_DEGREE
    with suppress(InputError):
        rows = len(backdrop_of(changed(settings, "degree", "1"), stage.files).y)
        for degree in range(1, MOST_DEGREE):
            if parameter_count(stage.table, degree + 1) > rows:
                return degree
    return MOST_DEGREE


def rates_for(stage: Stage) -> list[float]:
    """Rates on a logarithmic scale, from a crawl to well past what this data allows."""
    backdrop = stage.backdrop
    limit = backdrop.landscape.alpha_limit()
    is_adam = stage.settings.rule == "adam"
    if is_adam:  # its moves are about α long, however steep the cost
        limit = usual_alpha(Adam(1), backdrop.landscape, backdrop.X, backdrop.theta_at(0), None)
    has_sharp_edge = stage.settings.model == "linear" and not is_adam
    decades_above = 0.5 if has_sharp_edge else 2
    powers = np.arange(-3, decades_above, 1 / RATES_PER_DECADE)
    return sorted({float(f"{rate:.2g}") for rate in limit * 10**powers})


def data_controls(stage: Stage) -> list[Control]:
    settings = stage.settings
    sources = [*lab_names(), *dict(stage.files)]
    controls = [choice("data", "data", settings.data, {name: name for name in sources})]
    with suppress(InputError):
        controls += column_controls(stage, column_names(settings.data, stage.files))
    return controls


def column_controls(stage: Stage, names: list[str]) -> list[Control]:
    # A setting gives a column by its number if its name has a comma.
    values = {name: str(place) if "," in name else name for place, name in enumerate(names, start=1)}
    target = stage.settings.target
    features = stage.settings.features
    with suppress(InputError):
        table = stage.table
        target = values[table.target]
        features = tuple(values[column.name] for column in table.encoding.inputs)

    controls = []
    if not is_lab(stage.settings.data, stage.files):
        controls.append(choice("target", "target", target, {value: name for name, value in values.items()}))
    others = [(value, name) for name, value in values.items() if value != target]
    if len(others) > 1:
        controls.append(Control("features", "features", "several", text_of(features), others))
    return controls
