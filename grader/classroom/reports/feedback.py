"""A student's feedback: one page that needs nothing installed, and the traces of a loop that went wrong."""

from pathlib import Path

from markupsafe import Markup
from msgspec import Struct

from gdlab.text import command_line
from grader.classroom.records import StudentRecord
from grader.classroom.reports.filenames import file_stem
from grader.classroom.reports.pages import template
from grader.records.result import WrongStep


class Comparison(Struct, frozen=True):
    player: Markup
    files: list[str]
    command: str


def write_feedback(folder: Path, record: StudentRecord, title: str) -> list[str]:
    """Return the names of the files, the page first."""
    stem = file_stem(record.student)
    comparisons = {
        task.name: save_comparison(folder, f"{stem}.{file_stem(task.name)}", task.name, task.diagnosis.wrong_step)
        for task in record.tasks
        if task.diagnosis and task.diagnosis.wrong_step and not task.same_as
    }
    page = template("feedback.html").render(record=record, title=title, comparisons=comparisons)
    (folder / f"{stem}.html").write_text(page, encoding="utf-8")
    return [f"{stem}.html", *(name for comparison in comparisons.values() for name in comparison.files)]


def save_comparison(folder: Path, stem: str, task: str, wrong_step: WrongStep) -> Comparison:
    from gdlab.replay.page import player_html
    from grader.tasks.wrong_step import traces

    mine, right = traces(wrong_step, task)
    files = [f"{stem}.yours.gdtrace", f"{stem}.right.gdtrace"]
    for trace, name in zip((mine, right), files):
        trace.save(folder / name)
    command = command_line("gdlab", "replay", files[0], "--against", files[1])
    return Comparison(Markup(player_html(mine, against=right)), files, command)
