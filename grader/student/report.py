"""What `gdlab check` prints: where you are, what to fix, and what comes next."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from gdlab.errors import InputError
from gdlab.text import change_folder_command, command_line, counted, printable
from grader.marking.terminal import result_text, wrapped
from grader.records.result import Result, TaskResult
from grader.records.wording import listed
from grader.student.checker import Check, to_fix_next
from grader.student.course import Lesson
from grader.student.memory import finished_file, own_folder

PRINTED_LINES = 12
STYLES: dict[str, dict[str, Any]] = {
    r"(?<!\S)✓(?!\S)": {"fg": "green"},
    r"(?<!\S)✗(?!\S)": {"fg": "red"},
    r"^(Score|Next|Hand in|Replay it|Ask yourself|Hint \d+ of \d+):": {"bold": True},
    r"\A.+": {"bold": True},
    r"^  │.*|Not written yet\..*": {"dim": True},
}


def check_text(check: Check | list[Lesson], hint: str | None = None) -> str:
    """`hint` is how to ask for one, where that is not `gdlab hint`."""
    if isinstance(check, list):
        files = [f"✓ {shown(path)}" for lesson in check if (path := finished_file(lesson.folder))]
        return "\n".join(["You have finished every exercise. These are the files to hand in:", "", *files])
    result, task = check.result, to_fix_next(check.result)
    # In a course, one thing at a time. A file that was asked for by name gets the whole story.
    explained = [each for each in result.tasks if each is task or not check.course]
    parts = [
        heading(check),
        result_text(result, [each.name for each in explained]),
        bundle_text(check),
        printed_text(result),
        *(replay_command(each, check.path.parent) for each in explained),
        what_next(check, hint or hint_command(check)),
    ]
    return "\n\n".join(filter(None, parts))


def heading(check: Check) -> str:
    title = f"{check.exercise.title}  ({shown(check.path)})"
    if len(check.course) < 2:
        return title
    done = [is_done(lesson, check) for lesson in check.course]
    place = [lesson.folder for lesson in check.course].index(check.exercise.folder) + 1
    marks = " ".join("✓" if each else "○" for each in done)
    return f"Exercise {place}: {title}\n{marks}  {sum(done)} of {len(done)} finished"


def is_done(lesson: Lesson, check: Check) -> bool:
    return check.result.passed if lesson.folder == check.exercise.folder else bool(finished_file(lesson.folder))


def bundle_text(check: Check) -> str:
    """Where this score may not be the instructor's, and why."""
    if check.exercise.solution or not check.result.score:
        return ""
    blocked = any(task.status == "blocked" for task in check.result.tasks)
    higher = " It is higher if a task that cannot be judged here is right." if blocked else ""
    return wrapped(f"Your instructor also tries other inputs, so your mark is lower if it fails on those.{higher}", "")


def printed_text(result: Result) -> str:
    """A learner debugs with print. Once nothing fails, what was printed is only noise."""
    lines = result.output.strip("\n").splitlines()
    if not result.output.strip() or not any(task.status == "failed" for task in result.tasks):
        return ""
    more = [f"  │ … and {counted(len(lines) - PRINTED_LINES, 'more line')}"] if lines[PRINTED_LINES:] else []
    return "\n".join(["Your code printed:", *(f"  │ {line[:200]}" for line in lines[:PRINTED_LINES]), *more])


def replay_command(task: TaskResult, folder: Path) -> str:
    """Save a failed loop's run and the right one, and say how to step through them."""
    if not task.diagnosis or not (wrong := task.diagnosis.wrong_step):
        return ""
    from grader.tasks.wrong_step import traces

    with suppress(OSError, InputError):  # a read-only folder costs only the replay
        paths = [own_folder(folder) / f"{task.name}{ending}.gdtrace" for ending in ("", "-right")]
        for trace, path in zip(traces(wrong, task.name), paths):
            trace.save(path)
        mine, right = map(shown, paths)
        return f"Replay it: {command_line('gdlab', 'replay', mine, '--against', right, '--step', wrong.step)}"
    return ""


def what_next(check: Check, hint: str) -> str:
    if not check.result.passed:
        task = to_fix_next(check.result)
        if not task:
            return ""
        if task.status == "unjudged":
            return f"Next: change {task.name} so that gdlab can judge it. As it is, staff must mark it by hand."
        lesson = check.exercise.folder / "README.md"
        unread = check.course and check.result.score == 0 and task.status == "todo" and lesson.is_file()
        reading = f"read {shown(lesson)}, then " if unread else ""
        return f"Next: {reading}{'write' if task.status == 'todo' else 'fix'} {task.name}. For a hint: {hint}"
    also = f", with {listed(check.beside)}" if check.beside else ""
    lines = [f"Hand in: {shown(check.path)}{also}"]
    if any(notice.line for notice in check.result.notices):
        lines.insert(0, "Every task passes, but first read the note above: the file may not run as you mean it to.")
    waiting = [lesson for lesson in check.course if not is_done(lesson, check)]
    if waiting:
        lesson_file, script = shown(waiting[0].folder / "README.md"), shown(waiting[0].script)
        lines.append(f"Next: {waiting[0].spec.title or waiting[0].name}. Read {lesson_file}, then edit {script}.")
        if Path.cwd().is_relative_to(check.exercise.folder):
            lines.append(f"Go there with: {change_folder_command(shown(waiting[0].folder))}")
    elif len(check.course) > 1:
        lines.append("You have finished every exercise.")
    return "\n".join(lines)


def hint_command(check: Check) -> str:
    return command_line("gdlab", "hint", *check.arguments)


def passed(check: Check | list[Lesson]) -> bool:
    return isinstance(check, list) or check.result.passed


def fault_text(fault: Exception) -> str:
    return f"gdlab could not run the check. The fault is in gdlab or this machine, not in your code.\n{fault}"


def shown(path: Path) -> str:
    """The shorter way to write a path from here."""
    with suppress(ValueError):  # Windows has no way from one drive to another
        return min(os.path.relpath(path), str(path), key=len)
    return str(path)


def coloured(text: str) -> str:
    """Safe to print, and styled unless NO_COLOR is set. Click drops the styles where there is no terminal."""
    text = printable(text)
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return text
    styles = {f"style{number}": style for number, style in enumerate(STYLES.values())}
    pattern = "|".join(f"(?P<{name}>{each})" for name, each in zip(styles, STYLES))
    return re.sub(pattern, lambda found: click.style(found[0], **styles[found.lastgroup or ""]), text, flags=re.M)


def public_record(result: Result) -> dict[str, Any]:
    """What --json prints."""
    tasks = [
        {
            **fields(task, "name", "status", "score", "max_score"),
            "diagnosis": task.diagnosis and fields(task.diagnosis, "id", "message", "line"),
        }
        for task in result.tasks
    ]
    return {**fields(result, "student", "status", "score", "max_score"), "tasks": tasks}


def fields(record: object, *names: str) -> dict[str, Any]:
    return {name: getattr(record, name) for name in names}
