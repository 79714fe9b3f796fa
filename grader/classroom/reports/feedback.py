"""Write a student's feedback: one page that needs nothing installed, and the traces of a loop that went wrong."""

from pathlib import Path

from markupsafe import Markup
from msgspec import Struct

from gdlab.text import command_line
from grader.classroom.records import StudentRecord
from grader.classroom.reports.filenames import file_stem
from grader.classroom.reports.pages import template
from grader.records.result import WrongStep


class LoopReplay(Struct, frozen=True):
    """A student's run beside the right one: as a player for the page, and as traces with a command to open them."""

    player: Markup
    files: list[str]
    command: str


def write_feedback(folder: Path, record: StudentRecord, title: str) -> list[str]:
    """Write the page and any traces. Return the names of the files, the page first."""
    stem = file_stem(record.student)
    page_name = f"{stem}.html"
    names = [page_name]
    replays = {}
    for task in record.tasks:
        wrong_step = task.diagnosis.wrong_step if task.diagnosis else None
        if wrong_step and not task.same_as:
            task_stem = f"{stem}.{file_stem(task.name)}"
            replay = save_replay(folder, task_stem, task.name, wrong_step)
            replays[task.name] = replay
            names += replay.files
    page = template("feedback.html").render(record=record, title=title, replays=replays)
    (folder / page_name).write_text(page, encoding="utf-8")
    return names


def save_replay(folder: Path, stem: str, task: str, wrong_step: WrongStep) -> LoopReplay:
    """Save the traces of the student's run and the right one, and make the player that shows both."""
    from gdlab.replay.page import player_html
    from grader.tasks.wrong_step import traces

    yours, right = traces(wrong_step, task)
    yours_file = f"{stem}.yours.gdtrace"
    right_file = f"{stem}.right.gdtrace"
    yours.save(folder / yours_file)
    right.save(folder / right_file)
    player = Markup(player_html(yours, against=right))
    command = command_line("gdlab", "replay", yours_file, "--against", right_file)
    return LoopReplay(player, [yours_file, right_file], command)
