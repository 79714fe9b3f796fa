"""Load the pages' templates, with the small functions that they call."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup, escape

from gdlab.text import counted, listed, printable
from grader.classroom.records import StudentRecord
from grader.classroom.reports.concerns import KINDS, URGENT, concerns_about
from grader.classroom.reports.groups import title_of
from grader.classroom.reports.wording import changes_to_mark, lead_of, rounded, status_of
from grader.classroom.results.filenames import file_stem
from grader.records.result import TaskResult
from grader.records.wording import TASK_STATUS, leaning_on, sentences_of, where_text

TEMPLATES = Path(__file__).with_name("templates")
MOST_SIDE_BY_SIDE = 100  # pairs of copies


def template(name: str) -> Template:
    """Load a template. Whatever it shows is escaped, unless that is marked as HTML."""
    return environment().get_template(name)


@cache
def environment() -> Environment:
    jinja = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=with_controls_shown,
    )
    jinja.filters.update(rounded=rounded, listed=listed, counted=counted, file_stem=file_stem, prose=prose)
    of_tasks = [hue_of, leaning_on, sentences_of, status_of, where_text]
    of_records = [changes_to_mark, concerns_about, lead_of, marked_by, mistakes_of, task_cells]
    functions: list[Any] = [*of_tasks, *of_records, percent_of]
    jinja.globals.update({function.__name__: function for function in functions})
    jinja.globals.update(TASK_STATUS=TASK_STATUS, KINDS=KINDS, URGENT=URGENT, MOST_SIDE_BY_SIDE=MOST_SIDE_BY_SIDE)
    return jinja


def write_page(path: Path, name: str, **values: Any) -> None:
    """Write a page bit by bit, so that a large one is never in memory."""
    with path.open("w", encoding="utf-8") as file:
        file.writelines(template(name).generate(values))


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


def percent_of(part: int, whole: int) -> int:
    """To the nearest, but 100 only for all and 0 only for none.

    >>> percent_of(52, 60), percent_of(999, 1000), percent_of(1, 1000)
    (87, 99, 1)
    """
    if part in (0, whole):
        return 100 * part // whole
    return min(99, max(1, round(100 * part / whole)))


def hue_of(task: TaskResult, record: StudentRecord) -> str:
    """The status whose colour a task has. Where staff have set its score, that decides."""
    if all(adjustment.task != task.name for adjustment in record.adjustments):
        return task.status
    return "passed" if task.score >= task.max_score else "failed"


def task_cells(record: StudentRecord, names: Iterable[str]) -> list[tuple[str, str]]:
    """The hue and the text of each task's cell in a table."""
    hues = {task.name: hue_of(task, record) for task in record.tasks}
    texts = {name: rounded(score) for name, score in record.task_scores.items()}
    return [(hues.get(name, ""), texts.get(name, "?" if name in hues else "")) for name in names]


def mistakes_of(record: StudentRecord) -> str:
    titles = [title_of(task.diagnosis) for task in record.tasks if task.diagnosis and not task.optional]
    return ", ".join(dict.fromkeys(titles))


def marked_by(record: StudentRecord) -> str:
    """Such as "Ann (discussion, comment); Bo (cost)"."""
    things = defaultdict(list)
    for what, who in record.marked_by.items():
        things[who].append(what)
    return "; ".join(f"{who} ({', '.join(set_by_them)})" for who, set_by_them in things.items())
