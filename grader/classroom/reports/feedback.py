"""Write a student's page, which needs nothing installed, the traces of a loop that went wrong, and the staff's page."""

from pathlib import Path
from typing import Any

from markupsafe import Markup
from msgspec import Struct
from msgspec.structs import replace

from gdlab.text import command_line
from grader.classroom.records import StudentRecord
from grader.classroom.reports.listing import faults_in, work_html
from grader.classroom.reports.pages import template
from grader.classroom.results.filenames import file_stem
from grader.classroom.results.store import FEEDBACK, STAFF
from grader.classroom.work.pieces import Work
from grader.records.result import WrongStep


class LoopReplay(Struct, frozen=True):
    """A student's run beside the right one: as a player for the page, and as traces with a command to open them."""

    player: Markup
    files: list[str]
    command: str


def write_pages(folder: Path, record: StudentRecord, work: Work, title: str) -> StudentRecord:
    """Write the two pages and any traces, into `folder`'s feedback/ and staff/. The record gains their names."""
    stem = file_stem(record.student)
    page_name = f"{stem}.html"
    names = [page_name]
    replays = {}
    for task in record.tasks:
        wrong_step = task.diagnosis.wrong_step if task.diagnosis else None
        if wrong_step and not task.same_as:
            task_stem = f"{stem}.{file_stem(task.name)}"
            replay = save_replay(folder / FEEDBACK, task_stem, task.name, wrong_step)
            replays[task.name] = replay
            names += replay.files
    record = replace(record, feedback=names, staff_page=page_name)
    values = {"title": title, **page_values(record, work)}
    (folder / FEEDBACK / page_name).write_text(template("feedback.html").render(values, replays=replays), "utf-8")
    (folder / STAFF / page_name).write_text(template("staff.html").render(values), "utf-8")
    return record


def page_values(record: StudentRecord, work: Work) -> dict[str, Any]:
    """What any page about one student is made from."""
    faults = faults_in(work.files[0], record) if work.files else {}
    marked_lines = {task.name for tasks in faults.values() for task in tasks}
    return {"record": record, "work": work, "listing": work_html(work, faults), "marked_lines": marked_lines}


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
