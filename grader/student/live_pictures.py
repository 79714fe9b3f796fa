"""A lesson's live picture in each of its forms: a playground, a still picture, and a notebook's call of gdlab."""

import inspect
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from textwrap import indent
from typing import Any

from gdlab.errors import InputError
from gdlab.labs import lab_names, lab_settings
from gdlab.optimizer.fit import fit
from gdlab.playground import element_html, still_picture
from gdlab.playground.data import files_in
from gdlab.playground.runs import arguments_of
from gdlab.playground.settings import Settings, read_settings
from grader.student.course import CourseEntry
from grader.student.lesson_source import LivePicture

# The options of `fit` that a picture can set, each with the playground's name for it.
OPTIONS = {
    "model": "model", "degree": "degree", "test": "test", "seed": "seed", "scale": "scale", "start": "start",
    "alpha": "alpha", "iterations": "steps", "batch_size": "batch", "l2": "l2", "rule": "rule", "beta": "beta",
    "convention": "convention",
}  # fmt: skip
LONGEST_LINE = 100

ABOUT_A_RUN = """\
# The run in the picture. Run this cell, and press Play.
# Then change a number, and run it again. `iterations` counts the steps."""
ABOUT_A_LINE = """\
# `start` is your line: its intercept and its slope. Change them, and run this cell again.
# Look only at the first chart, which shows your line, and at J, which is its cost."""


@contextmanager
def checked_settings(picture: LivePicture, entry: CourseEntry) -> Iterator[Settings]:
    """The picture's settings. Whatever is said against them within the block gets the file and line."""
    try:
        settings = read_settings(picture.settings)
        handed_out = {PurePosixPath(name).as_posix() for name in entry.spec.files}
        for name in files_named_by(settings):
            if name not in handed_out:  # the site would publish it
                remedy = f"List it under `files` in exercise.yaml, or choose a lab: {', '.join(lab_names())}."
                raise InputError(f"{name} is neither a lab nor a file that students get.", remedy)
        yield settings
    except InputError as error:
        raise InputError(f"{picture.place}: {error.cause}", error.remedy) from None


def files_named_by(settings: Settings) -> list[str]:
    return [name for name in (settings.data, settings.test) if isinstance(name, str) and name not in lab_names()]


def playground_of(picture: LivePicture, entry: CourseEntry) -> str:
    with checked_settings(picture, entry):
        return element_html(picture.settings, entry.folder)


def still_of(picture: LivePicture, entry: CourseEntry) -> bytes:
    with checked_settings(picture, entry):
        return still_picture(picture.settings, entry.folder)


def files_of(picture: LivePicture, entry: CourseEntry) -> list[str]:
    with checked_settings(picture, entry) as settings:
        return files_named_by(settings)


def player_code(picture: LivePicture, entry: CourseEntry) -> str | None:
    """A cell that shows the picture's run in the player. None if its data is one that no short call can name.

    It is a bare call, so it sets none of the learner's names. A grader refuses it gdlab, and takes that for no mistake.
    """
    with checked_settings(picture, entry) as settings:
        is_lab = settings.data in lab_names()
        has_chosen_columns = settings.target or settings.features
        if settings.moved or (is_lab and has_chosen_columns):
            return None
        options = options_text(settings, arguments_of(settings, files_in(entry.folder, settings)))
    if is_lab:
        call = call_text("gdlab.run_lab", [literal(settings.data), *options])
    else:
        call = call_text("gdlab.fit", [table_text(settings), *options])
    if settings.is_by_hand or settings.verdict == "short":
        call = call_text("gdlab.BriefPlayer", [call])
    comment = ABOUT_A_LINE if settings.is_by_hand else ABOUT_A_RUN
    return f"{comment}\nimport gdlab\n\n{call}"


def options_text(settings: Settings, arguments: dict[str, Any]) -> list[str]:
    """The options that the call must give, and those that the picture has a control for."""
    of_fit = {name: parameter.default for name, parameter in inspect.signature(fit).parameters.items()}
    of_lab = lab_settings(settings.data) if settings.data in lab_names() else {}
    offered = ["start"] if settings.is_by_hand else ["alpha", "steps", *settings.controls]
    texts = []
    for name, control in OPTIONS.items():
        value = arguments.get(name, of_fit[name])
        is_needed = value != of_lab.get(name, of_fit[name])
        if is_needed or (control in offered and value is not None):
            texts.append(f"{name}={literal(value)}")
    return texts


def table_text(settings: Settings) -> str:
    columns = {"target": settings.target, "features": settings.features}
    arguments = [literal(settings.data)]
    arguments += [f"{name}={literal(value)}" for name, value in columns.items() if value]
    if settings.model == "logistic":
        arguments.append("labels=True")
    return f"gdlab.read_table({', '.join(arguments)})"


def call_text(function: str, arguments: list[str]) -> str:
    line = f"{function}({', '.join(arguments)})"
    if len(line) <= LONGEST_LINE and "\n" not in line:
        return line
    lines = "".join(indent(f"{argument},\n", "    ") for argument in arguments)
    return f"{function}(\n{lines})"


def literal(value: Any) -> str:
    """A value as a person would type it in Python.

    >>> print(literal((0.0, 1.5)), literal("road.csv"), literal(False))
    [0, 1.5] "road.csv" False
    """
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, tuple | list):
        return f"[{', '.join(map(literal, value))}]"
    return repr(value).removesuffix(".0")
