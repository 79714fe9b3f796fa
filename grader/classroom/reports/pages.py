"""Write the class report, and load the templates that it shares with the feedback page."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup, escape

from gdlab.text import counted, listed, printable
from grader.classroom.records import ClassRun, StudentRecord
from grader.classroom.reports.concerns import URGENT
from grader.classroom.reports.filenames import file_stem
from grader.classroom.reports.overview import ClassOverview
from grader.records.wording import TASK_STATUS, leaning_on, points, sentences_of, where_text

TEMPLATES = Path(__file__).with_name("templates")


@cache
def template(name: str) -> Template:
    """Load a template. Whatever it shows is escaped, unless that is marked as HTML."""
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=with_controls_shown,
    )
    environment.filters.update(
        points=points,
        listed=listed,
        counted=counted,
        file_stem=file_stem,
        prose=prose,
    )
    environment.globals.update(leaning_on=leaning_on, sentences_of=sentences_of, where_text=where_text)
    environment.globals.update(TASK_STATUS=TASK_STATUS, URGENT=URGENT)
    return environment.get_template(name)


def with_controls_shown(value: object) -> object:
    """Make plain text printable. Markup, which is a subclass of str, stays as it is."""
    return printable(value) if type(value) is str else value


def prose(message: str) -> Markup:
    """A message as HTML, with what is between backticks as code.

    >>> prose("Is `a < b`?")
    Markup('Is <code>a &lt; b</code>?')
    """
    escaped = str(escape(printable(message)))
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", escaped))


def write_class_report(path: Path, run: ClassRun, overview: ClassOverview, records: Iterable[StudentRecord]) -> None:
    pieces = template("class.html").generate(run=run, overview=overview, records=records)
    with path.open("w", encoding="utf-8") as file:
        file.writelines(pieces)
