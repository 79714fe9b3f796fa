"""The class report, and what it shares with the feedback page. Everything is escaped unless marked."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup, escape

from gdlab.text import counted, printable
from grader.classroom.records import ClassRun, StudentRecord
from grader.classroom.reports.concerns import URGENT
from grader.classroom.reports.filenames import file_stem
from grader.classroom.reports.overview import Overview
from grader.records import wording


@cache
def template(name: str) -> Template:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.filters.update(points=wording.points, listed=wording.listed, counted=counted)
    environment.filters.update(file_stem=file_stem, prose=prose)
    environment.globals.update(leaning_on=wording.leaning_on, TASK_STATUS=wording.TASK_STATUS, URGENT=URGENT)
    return environment.get_template(name)


def prose(message: str) -> Markup:
    """
    >>> prose("Is `a < b`?")
    Markup('Is <code>a &lt; b</code>?')
    """
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(printable(message)))))


def write_class_report(path: Path, run: ClassRun, overview: Overview, records: Iterable[StudentRecord]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(template("class.html").generate(run=run, overview=overview, records=records))
