"""The report of a check, cut to fit one screen. What to fix is always on it, and what the code printed comes last."""

import math

from grader.marking.terminal import SYMBOLS, notice_text, score_line, task_lines, wrapped
from grader.student.advice import to_fix_next
from grader.student.checker import Checked, CheckedFile
from grader.student.report import check_text, fix_next_text, heading, hint_command, printed_text, replay_command

CUT = "  …"
LEAST_PRINTED = 3  # rows, with the heading, for what the code printed to be worth showing


def fitted_check_text(checked: Checked, how_to_ask: str | None, columns: int, rows: int) -> str:
    """The whole report if it fits, and otherwise its most useful part."""
    whole = check_text(checked, how_to_ask)
    if not isinstance(checked, CheckedFile) or height(whole, columns) <= rows:
        return whole
    result = checked.result
    task = to_fix_next(result)
    if task is None:
        return whole

    marks = "  ".join(f"{other.name}\xa0{SYMBOLS[other.status]}" for other in result.tasks)
    title = heading(checked).partition("\n")[0]
    top = [title, wrapped(marks, indent="").replace("\xa0", " "), ""]
    next_step = fix_next_text(checked, how_to_ask or hint_command(checked))
    bottom = ["", f"{score_line(result)}. {next_step}"]
    room = rows - height("\n".join(top + bottom), columns)

    diagnosis = "\n".join(task_lines(task, len(task.name), in_full=True)).split("\n")
    middle = first_rows(diagnosis, columns, room)
    extras = [*map(notice_text, result.notices), replay_command(task, checked.path.parent)]
    for extra in filter(None, extras):
        if height("\n".join([*middle, extra]), columns) <= room:
            middle.append(extra)
    room -= height("\n".join(middle), columns)
    if room >= LEAST_PRINTED and printed_text(result):
        middle += first_rows(printed_text(result).split("\n"), columns, room)
    return "\n".join(top + middle + bottom)


def first_rows(lines: list[str], columns: int, rows: int) -> list[str]:
    """As many lines as fit, with a mark in place of the rest."""
    if height("\n".join(lines), columns) <= rows:
        return lines
    kept: list[str] = []
    for line in lines:
        if height("\n".join([*kept, line, CUT]), columns) > rows:
            break
        kept.append(line)
    return [*kept, CUT]


def height(text: str, columns: int) -> int:
    r"""How many rows of a terminal a text takes.

    >>> height("abcde\n\nab", columns=4)
    4
    """
    return sum(max(math.ceil(len(line.expandtabs()) / columns), 1) for line in text.split("\n"))
