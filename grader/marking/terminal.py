"""A result as plain text."""

import shutil
import textwrap
from collections.abc import Collection

from grader.records.result import Diagnosis, Result, TaskResult

WIDTH = 100
MARKS = {"passed": "✓", "follow-through": "✓", "failed": "✗", "todo": "○", "blocked": "○", "unjudged": "?"}


def result_text(result: Result, explain: Collection[str] | None = None) -> str:
    """`explain` names the tasks whose failures are shown in full; by default, all."""
    width = max((len(task.name) for task in result.tasks), default=0)
    lines = []
    for task in result.tasks:
        lines.append(f"{task.name:<{width}}  {MARKS[task.status]}  {headline(task)}".rstrip())
        if task.status in ("failed", "unjudged") and task.diagnosis:
            lines += explanation(task.diagnosis, in_full=explain is None or task.name in explain)
    if result.notices:
        lines += ["", *(wrapped(f"{n.where}: {n.message}".removeprefix(": "), "") for n in result.notices)]
    score = (
        f"Not graded: {result.status}" if result.score is None else f"Score: {result.score:g} of {result.max_score:g}"
    )
    return "\n".join([*lines, "", score]).strip("\n")


def headline(task: TaskResult) -> str:
    optional = " (optional)" if task.optional else ""
    roots = f"{' and '.join(task.after)} {'is' if len(task.after) == 1 else 'are'}"
    if task.status == "follow-through":
        return f"right once {roots} fixed{optional}"
    if task.status == "blocked":
        return f"cannot be judged until {roots} right{optional}"
    if task.diagnosis is None:
        return task.proof + optional
    if task.status == "unjudged":
        return f"gdlab cannot judge this{optional}  {task.diagnosis.where}"
    if task.status == "todo":
        return f"{task.diagnosis.message}{optional}  {task.diagnosis.where}"
    partial = f"  ({task.score:.3g} of {task.max_score:g})" if task.score else ""
    shared = f"  shares a helper with {task.same_as}" if task.same_as else ""
    return f"{task.diagnosis.where}{partial}{shared}{optional}"


def explanation(diagnosis: Diagnosis, in_full: bool) -> list[str]:
    lines = [wrapped(diagnosis.message)]
    if in_full:
        lines += [f"    {diagnosis.code}"] if diagnosis.code and not diagnosis.code.startswith("def ") else []
        lines += [wrapped(detail, hanging=10 * ("  " in detail)) for detail in diagnosis.details]
        lines += [wrapped(diagnosis.question)] if diagnosis.question else []
    return lines


def wrapped(text: str, indent: str = "  ", hanging: int = 0) -> str:
    following = indent + " " * hanging
    width = min(WIDTH, shutil.get_terminal_size((WIDTH, 24)).columns)
    return textwrap.fill(text, width, initial_indent=indent, subsequent_indent=following, break_on_hyphens=False)
