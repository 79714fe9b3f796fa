"""What `gdlab check` prints: where you are, what to fix, and what comes next."""

import os
import re
from pathlib import Path
from typing import Any

import click
import msgspec

from gdlab.errors import InputError
from gdlab.text import change_folder_command, command_line, counted, listed, paragraphs, printable
from grader.marking.terminal import result_text, wrapped
from grader.records.result import Result, TaskResult
from grader.student.advice import action_on, bundle_caveat, has_task_with_status, to_fix_next, unjudged_advice
from grader.student.checker import Checked, CheckedFile, FinishedCourse
from grader.student.course import CourseEntry
from grader.student.hints import next_hint
from grader.student.progress import finished_file, hidden_folder, read_progress, save_progress

PRINTED_LINES = 12  # of what the learner's code printed
PRINTED_WIDTH = 200

# What to style, and how. Where two patterns match, the first wins.
STYLES: dict[str, tuple[str, dict[str, Any]]] = {
    "right": (r"(?<!\S)✓(?!\S)", {"fg": "green"}),
    "wrong": (r"(?<!\S)✗(?!\S)", {"fg": "red"}),
    "underline": (r"(?<=^    ) *~+$", {"fg": "red"}),
    "label": (r"^(Score|Next|Hand in|Replay it|Ask yourself|Hint \d+ of \d+):", {"bold": True}),
    "title": (r"\A.+", {"bold": True}),
    "aside": (r"^  │.*|Not written yet\..*", {"dim": True}),
}


def check_text(checked: Checked, how_to_ask: str | None = None) -> str:
    """The whole report. `how_to_ask` is how to get a hint, where that is not `gdlab hint`."""
    if isinstance(checked, FinishedCourse):
        return finished_text(checked.course)
    result = checked.result
    explained = tasks_to_explain(checked)
    names = [task.name for task in explained]
    parts = [
        heading(checked),
        result_text(result, names),
        wrapped(bundle_caveat(checked.exercise, result), ""),
        printed_text(result),
    ]
    for task in explained:
        parts.append(replay_command(task, checked.path.parent))
    if checked.passed:
        parts.append(hand_in_text(checked))
    else:
        parts.append(fix_next_text(checked, how_to_ask or hint_command(checked)))
    return paragraphs(*parts)


def finished_text(course: list[CourseEntry]) -> str:
    lines = ["You have finished every exercise. These are the files to hand in:", ""]
    for entry in course:
        path = finished_file(entry.folder)
        if path:
            lines.append(f"✓ {short_path(path)}")
    return "\n".join(lines)


def tasks_to_explain(checked: CheckedFile) -> list[TaskResult]:
    """In a course, the one to fix next. For a file that was asked for by name, all."""
    if not checked.course:
        return list(checked.result.tasks)
    task = to_fix_next(checked.result)
    return [task] if task else []


def heading(checked: CheckedFile) -> str:
    """The exercise and the file and, in a course, how much is finished."""
    title = f"{checked.exercise.title}  ({short_path(checked.path)})"
    course = checked.course
    if len(course) < 2:
        return title
    folders = [entry.folder for entry in course]
    number = folders.index(checked.exercise.folder) + 1
    marks = ["✓" if is_finished(entry, checked) else "○" for entry in course]
    finished = marks.count("✓")
    return f"Exercise {number}: {title}\n{' '.join(marks)}  {finished} of {len(course)} finished"


def is_finished(entry: CourseEntry, checked: CheckedFile) -> bool:
    if entry.folder == checked.exercise.folder:
        return checked.passed
    return finished_file(entry.folder) is not None


def printed_text(result: Result) -> str:
    """The first lines that the learner's code printed. They help to debug; once nothing fails, they are noise."""
    if not result.output.strip() or not has_task_with_status(result, "failed"):
        return ""
    printed = result.output.strip("\n").splitlines()
    lines = ["Your code printed:"]
    for line in printed[:PRINTED_LINES]:
        lines.append(f"  │ {line[:PRINTED_WIDTH]}")
    left_out = len(printed) - PRINTED_LINES
    if left_out > 0:
        lines.append(f"  │ … and {counted(left_out, 'more line')}")
    return "\n".join(lines)


def replay_command(task: TaskResult, folder: Path) -> str:
    """Save a failed loop's run and the right one, and say how to step through them."""
    wrong_step = task.diagnosis.wrong_step if task.diagnosis else None
    if not wrong_step:
        return ""
    from grader.tasks.wrong_step import traces

    try:
        own_path = hidden_folder(folder) / f"{task.name}.gdtrace"
        right_path = own_path.with_name(f"{task.name}-right.gdtrace")
        own_trace, right_trace = traces(wrong_step, task.name)
        own_trace.save(own_path)
        right_trace.save(right_path)
    except (OSError, InputError):  # a read-only folder costs only the replay
        return ""
    command = command_line("gdlab", "replay", short_path(own_path), "--against", short_path(right_path))
    return f"Replay it: {command}"


def fix_next_text(checked: CheckedFile, how_to_ask: str) -> str:
    """What to do about a file that does not pass yet."""
    task = to_fix_next(checked.result)
    if task is None:
        return ""
    if task.status == "unjudged":
        return unjudged_advice(task)
    action = action_on(task)
    lesson = checked.exercise.folder / "README.md"
    is_unstarted = checked.result.score == 0 and task.status == "todo"
    if checked.course and is_unstarted and lesson.is_file():
        action = f"read {short_path(lesson)}, then {action}"
    return f"Next: {action}. For a hint: {how_to_ask}"


def hand_in_text(checked: CheckedFile) -> str:
    """What to hand in, and which exercise comes next."""
    lines = []
    if any(notice.line for notice in checked.result.notices):
        lines.append("Every task passes, but first read the note above: the file may not run as you mean it to.")
    files = short_path(checked.path)
    if checked.beside:
        files += f", with {listed(checked.beside)}"
    lines.append(f"Hand in: {files}")

    unfinished = [entry for entry in checked.course if not is_finished(entry, checked)]
    if unfinished:
        entry = unfinished[0]
        lines.append(f"Next: {entry.title}. Read {short_path(entry.lesson)}, then edit {short_path(entry.script)}.")
        if Path.cwd().is_relative_to(checked.exercise.folder):
            command = change_folder_command(short_path(entry.folder))
            lines.append(f"Go there with: {command}")
    elif len(checked.course) > 1:
        lines.append("You have finished every exercise.")
    return "\n".join(lines)


def hint_for(checked: Checked, how_to_ask: str | None = None) -> str:
    """The next hint for a checked file. `how_to_ask` is how to get another, where that is not `gdlab hint`."""
    if isinstance(checked, FinishedCourse):
        return "You have finished every exercise."
    folder = checked.path.parent
    how_to_ask = how_to_ask or hint_command(checked)
    progress = read_progress(folder)
    text = next_hint(checked.exercise.spec, checked.result, progress, how_to_ask)
    save_progress(folder, progress)
    return text


def hint_command(checked: CheckedFile) -> str:
    return command_line("gdlab", "hint", *checked.arguments)


def fault_text(fault: Exception) -> str:
    return f"gdlab could not run the check. The fault is in gdlab or this machine, not in your code.\n{fault}"


def short_path(path: Path) -> str:
    """The shorter way to write a path from here: relative, or as it is."""
    try:
        relative = os.path.relpath(path)
    except ValueError:  # Windows has no way from one drive to another
        return str(path)
    return min(relative, str(path), key=len)


def coloured(text: str) -> str:
    """Make text safe to print, and style it unless NO_COLOR is set. Click drops the styles outside a terminal."""
    text = printable(text)
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return text
    groups = []
    for name, (pattern, _) in STYLES.items():
        groups.append(f"(?P<{name}>{pattern})")
    return re.sub("|".join(groups), styled, text, flags=re.MULTILINE)


def styled(match: re.Match[str]) -> str:
    assert match.lastgroup
    _, style = STYLES[match.lastgroup]
    return click.style(match[0], **style)


def public_record(result: Result) -> dict[str, Any]:
    """What --json prints."""
    return {
        "student": result.student,
        "status": result.status,
        "score": result.score,
        "max_score": result.max_score,
        "tasks": [public_task_record(task) for task in result.tasks],
    }


def public_task_record(task: TaskResult) -> dict[str, Any]:
    diagnosis = None
    if task.diagnosis:
        diagnosis = {
            "id": task.diagnosis.id,
            "message": task.diagnosis.message,
            "line": task.diagnosis.line,
            "located": task.diagnosis.located,
            "place": msgspec.to_builtins(task.diagnosis.place),
        }
    return {
        "name": task.name,
        "status": task.status,
        "score": task.score,
        "max_score": task.max_score,
        "diagnosis": diagnosis,
        "same_as": task.same_as,
    }
