"""`gdlab check --watch`: check again whenever a file is saved."""

import math
import time
from contextlib import suppress
from dataclasses import dataclass

import click

from gdlab.errors import InputError
from grader.execute.executor import ExecutorFault
from grader.student.checker import Check, Checker, stamps
from grader.student.course import Lesson
from grader.student.hints import hint_for
from grader.student.keyboard import Keyboard
from grader.student.report import check_text, coloured, fault_text, passed

GLANCE = 0.015  # seconds between looks at the files and the keyboard
RETRY = 0.5  # seconds between tries at a file that cannot be read
HINT_KEYS = "type h and Enter"
FOOTER = "Watching. Save to check again, or type h (hint) or q (quit) and Enter."
FOOTER_WITHOUT_KEYS = "Watching. Save to check again. Ctrl-C quits."


@dataclass(frozen=True)
class Report:
    """What one check puts on the screen."""

    text: str
    found: Check | list[Lesson] | None = None  # None if nothing could be checked
    is_locked: bool = False  # a file could not be read, which may pass without a save


def watch(checker: Checker) -> bool:
    """Check after every save, until the learner quits. Returns whether the last check passed."""
    keyboard = Keyboard()
    report = Report("")
    with suppress(KeyboardInterrupt):
        while True:
            previous = report
            report = check_once(checker, HINT_KEYS if keyboard.is_open else None)
            if not (report.is_locked and report == previous):
                footer = FOOTER if keyboard.is_open else FOOTER_WITHOUT_KEYS
                click.clear()
                click.echo(coloured(f"{report.text}\n\n{footer}"))
            patience = RETRY if report.is_locked else math.inf
            while (command := wait(checker, keyboard, patience)) == "h":
                if report.found:
                    click.echo(coloured(f"{hint_for(report.found, HINT_KEYS)}\n"))
            if command == "q":
                break
    return report.found is not None and passed(report.found)


def check_once(checker: Checker, hint: str | None) -> Report:
    """Check, and turn whatever a save could put right into a report."""
    try:
        found = checker.check()
        return Report(check_text(found, hint), found)
    except ExecutorFault as fault:
        checker.close()  # the next save starts afresh
        return Report(fault_text(fault))
    except (InputError, OSError) as error:
        if not checker.seen:  # there is no file whose saving could put it right
            raise
        # On Windows, an editor, a virus scanner or OneDrive may hold a file for a while after it is saved.
        return Report(f"Error: {error}", is_locked=isinstance(error, PermissionError))


def wait(checker: Checker, keyboard: Keyboard, patience: float) -> str:
    """The first letter of a line that the learner typed, or "" when it is time to check again.

    That is once a file has changed and its editor has finished with it, or after `patience` seconds.
    """
    deadline = time.monotonic() + patience
    before = checker.seen
    while time.monotonic() < deadline:
        line = keyboard.next_line()
        if line is not None:
            return line.strip().lower()[:1]
        time.sleep(GLANCE if before == checker.seen else GLANCE / 2)
        now = stamps(list(checker.seen))
        if now == before and now != checker.seen:
            break
        before = now
    return ""
