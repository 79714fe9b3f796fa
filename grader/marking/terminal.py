"""A result as plain text."""

import shutil
import textwrap
from collections.abc import Collection

from grader.records.result import Diagnosis, Notice, Result, TaskResult
from grader.records.wording import sentences_of, underlined, where_text

WIDTH = 100
LABEL_WIDTH = 10  # of the first column in lines such as "you get   [1, 2]"
SYMBOLS = {
    "passed": "✓",
    "follow-through": "✓",
    "failed": "✗",
    "todo": "○",
    "blocked": "○",
    "unjudged": "?",
    "unmarked": "–",
    "marked": "–",
}


def result_text(result: Result, explain: Collection[str] | None = None) -> str:
    """Every task, the notices and the score. `explain` names the failures to show in full; by default, all."""
    name_lengths = [len(task.name) for task in result.tasks]
    width = max(name_lengths, default=0)
    lines = []
    for task in result.tasks:
        lines += task_lines(task, width, in_full=explain is None or task.name in explain)

    if result.notices:
        lines.append("")
    for notice in result.notices:
        lines.append(notice_text(notice))
    lines += ["", score_line(result)]
    return "\n".join(lines).strip("\n")


def task_lines(task: TaskResult, name_width: int, in_full: bool) -> list[str]:
    row = f"{task.name:<{name_width}}  {SYMBOLS[task.status]}  {headline(task)}"
    lines = [row.rstrip()]
    if task.diagnosis and task.status in ("failed", "unjudged") and not task.same_as:
        lines += explanation(task.diagnosis, in_full)
    elif task.diagnosis and task.status == "todo":  # its message is in the headline
        lines += map(wrapped, task.diagnosis.remarks)
    return lines


def notice_text(notice: Notice) -> str:
    text = notice.message
    if notice.where:
        text = f"{notice.where}: {text}"
    return wrapped(text, indent="")


def score_line(result: Result) -> str:
    if result.score is None:
        return f"Not graded: {result.status}"
    unmarked = sum(task.max_score for task in result.tasks if task.status == "unmarked")
    text = f"Score: {result.score:g} of {result.max_score - unmarked:g}"
    return f"{text}, and staff will mark {unmarked:g} more" if unmarked else text


def headline(task: TaskResult) -> str:
    """What stands beside a task's name."""
    optional = " (optional)" if task.optional else ""
    roots = " and ".join(task.after)
    verb = "is" if len(task.after) == 1 else "are"
    if task.status == "follow-through":
        return f"right once {roots} {verb} fixed{optional}"
    if task.status == "blocked":
        return f"cannot be judged until {roots} {verb} right{optional}"
    if task.status == "unmarked":
        return "staff will mark this"
    if task.status == "marked":
        return f"marked by staff  ({task.score:g} of {task.max_score:g})"
    if task.diagnosis is None:
        return task.proof + optional
    if task.status == "unjudged":
        return f"gdlab cannot judge this{optional}  {task.diagnosis.where}"
    if task.status == "todo":
        return f"{task.diagnosis.message}{optional}  {task.diagnosis.where}"

    text = f"for the same reason as {task.same_as}" if task.same_as else where_text(task.diagnosis)
    if task.score:
        text += f"  ({task.score:.3g} of {task.max_score:g})"
    return text + optional


def explanation(diagnosis: Diagnosis, in_full: bool) -> list[str]:
    """The lines under a failed task: its message, and in full also the code, the details and the question."""
    if not in_full:
        return [wrapped(diagnosis.message)]
    lines = place_lines(diagnosis)
    for detail in diagnosis.details:
        has_columns = "  " in detail
        hanging = LABEL_WIDTH if has_columns else 0
        lines.append(wrapped(detail, hanging=hanging))
    if shown_question(diagnosis):
        lines.append(wrapped(diagnosis.question))
    return lines


def shown_question(diagnosis: Diagnosis) -> str:
    """The question that goes in a report. A place's question is kept back, as its first hint."""
    return diagnosis.question if diagnosis.known or not diagnosis.place else ""


def quotes_code(diagnosis: Diagnosis) -> bool:
    """Whether a report shows the diagnosis's line. A `def` only says where the task is."""
    return bool(diagnosis.code and (diagnosis.place or not diagnosis.code.startswith("def ")))


def place_lines(diagnosis: Diagnosis) -> list[str]:
    """The code, underlined, and what is said of it."""
    lines = []
    if quotes_code(diagnosis):
        lines = [f"    {line}" for line in underlined(diagnosis, text_width() - 4)]
    return lines + [wrapped(sentence) for sentence in sentences_of(diagnosis)]


def text_width() -> int:
    terminal = shutil.get_terminal_size(fallback=(WIDTH, 24))
    return min(WIDTH, terminal.columns)


def wrapped(text: str, indent: str = "  ", hanging: int = 0) -> str:
    """The text broken to fit the terminal. Lines after the first are indented by `hanging` more."""
    return textwrap.fill(
        text,
        width=text_width(),
        initial_indent=indent,
        subsequent_indent=indent + " " * hanging,
        break_on_hyphens=False,
    )
