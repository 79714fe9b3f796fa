"""A scene: all that the playground's element shows, as plain data. The page asks for one after every change."""

import re
from dataclasses import replace
from typing import Any

import msgspec
from msgspec import Struct

from gdlab.errors import InputError
from gdlab.playground.charts import CHART_MAKERS
from gdlab.playground.controls import Control, controls_of
from gdlab.playground.data import LIMITS, MOST_BYTES, is_lab, sheet_of
from gdlab.playground.frame import Frame
from gdlab.playground.gestures import GESTURES
from gdlab.playground.runs import planned_steps
from gdlab.playground.settings import CONTROLS, changed, read_settings, settings_text, text_of
from gdlab.playground.stage import Stage, short_number
from gdlab.replay.page import player_html
from gdlab.replay.page.charts import Json
from gdlab.trace.trace import quietly
from gdlab.trace.verdict import brief_verdict

# The table reader's remedies name the command line's options. These are the controls that do the same.
CONTROL_FOR_OPTION = {"target": "target", "model": "model", "features": "features", "drop": "features"}


class Reading(Struct):
    """What the scene comes to, in words."""

    status: str  # a verdict's, or "by-hand"
    headline: str
    text: str
    suggested_alpha: str = ""


class Scene(Struct):
    settings: str
    whole_page_settings: str  # the same run, with every chart and control
    offers: tuple[str, ...]
    controls: list[Control]
    problem: str = ""  # why these settings give no run. There are then no charts
    charts: dict[str, Json] = {}
    frame: Frame | None = None
    reading: Reading | None = None
    run_labels: list[str] = []  # of this run, and any that is pinned
    notes: list[str] = []
    player: str = ""  # its HTML, if it was asked for
    file_limits: str = LIMITS
    most_bytes: int = MOST_BYTES


@quietly
def scene(
    settings: str,
    files: dict[str, str] | None = None,
    changes: list[tuple[str, Any]] | None = None,
    frame: Any = None,
    quick: bool = False,
    player: bool = False,
) -> Scene:
    """The scene after some changes. Nothing is remembered between calls, so Python may be restarted at any time.

    `files` holds each CSV in base 64. A change is a setting and its text, or one of GESTURES and its numbers.
    `frame` is an earlier scene's, whose axes are to stay. A `quick` scene does not try other rates for its verdict.
    """
    stage = Stage(read_settings(settings), tuple((files or {}).items()), msgspec.convert(frame, Frame | None))
    for name, value in changes or ():
        after = GESTURES[name](stage, *value) if name in GESTURES else changed(stage.settings, name, value)
        if name == "data":
            sheet_of(after.data, stage.files)  # a file that cannot be read is refused, and the scene stays
        stage = Stage(after, stage.files, stage.held_frame)

    result = Scene(settings_text(stage.settings), "", stage.settings.controls, controls_of(stage))
    try:
        result.charts = {name: CHART_MAKERS[name](stage) for name in stage.settings.charts}
    except InputError as error:
        result.problem = in_terms_of_controls(error)
        return result
    result.whole_page_settings = whole_page_settings(stage)
    result.frame = stage.frame
    result.reading = line_reading(stage) if stage.settings.is_by_hand else verdict_reading(stage, quick)
    result.run_labels = stage.run_labels()
    result.notes = notes_on(stage)
    if player:
        result.player = player_html(stage.trace, is_brief=stage.settings.verdict == "short")
    return result


def in_terms_of_controls(error: InputError) -> str:
    option = re.compile(f"--({'|'.join(CONTROL_FOR_OPTION)})")
    remedy = option.sub(lambda match: f"“{CONTROL_FOR_OPTION[match[1]]}”", error.remedy)
    return f"{error.cause} {remedy}"


def whole_page_settings(stage: Stage) -> str:
    settings = replace(stage.settings, show=None, controls=CONTROLS, verdict="full")
    if stage.settings.is_by_hand:  # descent then starts from that line
        settings = replace(settings, scale=stage.trace.run.is_scaled)
    return settings_text(settings)


def verdict_reading(stage: Stage, quick: bool) -> Reading:
    is_brief = quick or stage.settings.verdict == "short"
    verdict = brief_verdict(stage.trace) if is_brief else stage.trace.verdict
    suggested = verdict.suggested_alpha if "alpha" in stage.settings.controls else None
    return Reading(verdict.status, verdict.headline, verdict.cause, text_of(suggested))


def line_reading(stage: Stage) -> Reading:
    landscape = stage.backdrop.landscape
    is_best = landscape.cost_is_lowest(stage.trace.theta_at(0))
    cost = landscape.best_cost if is_best else stage.start_cost
    aim = "No line does better." if is_best else f"The best possible is {short_number(landscape.best_cost)}."
    return Reading("by-hand", f"Cost {short_number(cost)}.", f"{aim}\nYour line: {stage.line_equation()}")


def notes_on(stage: Stage) -> list[str]:
    settings = stage.settings
    notes = []
    if "data" in settings.controls and not is_lab(settings.data, stage.files):
        notes += stage.trace.run.notes
    steps = planned_steps(stage.trace)
    if not settings.is_by_hand and steps < (settings.steps or 0):
        notes.append(f"With this many rows, the playground takes up to {steps:,} steps.")
    return notes
