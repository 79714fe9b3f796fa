"""`gdlab check --watch`: check again whenever a file is saved."""

import math
import shutil
import sys
import time
from contextlib import suppress
from dataclasses import dataclass

import click

from gdlab.errors import InputError
from grader.execute.executor import ExecutorFault
from grader.student.checker import Checked, Checker, stamps_of
from grader.student.keyboard import Keyboard
from grader.student.report import check_text, coloured, fault_text, hint_for
from grader.student.short_report import fitted_check_text, height

POLL_SECONDS = 0.015  # between looks at the files and the keyboard
RETRY_SECONDS = 0.5  # between tries at a file that cannot be read
HINT_KEYS = "type h and Enter"
FOOTER = "Watching. Save to check again, or type h (hint) or q (quit) and Enter."
FOOTER_WITHOUT_KEYS = "Watching. Save to check again. Ctrl-C quits."


@dataclass(frozen=True)
class WatchScreen:
    """What one check puts on the screen."""

    text: str
    checked: Checked | None = None  # None if nothing could be checked
    is_locked: bool = False  # a file could not be read, which may pass without a save


def check_on_each_save(checker: Checker) -> bool:
    """Check after every save, until the learner quits. Returns whether the last check passed."""
    keyboard = Keyboard()
    screen = WatchScreen("")
    command = ""
    with suppress(KeyboardInterrupt):
        while command != "q":
            previous = screen
            screen = check_once(checker, keyboard)
            is_still_locked = screen.is_locked and screen == previous
            if not is_still_locked:
                draw(screen, keyboard)
            command = give_hints(checker, keyboard, screen)
    return screen.checked is not None and screen.checked.passed


def check_once(checker: Checker, keyboard: Keyboard) -> WatchScreen:
    """Check, and turn any error that a save could put right into text."""
    how_to_ask = HINT_KEYS if keyboard.is_open else None
    try:
        checked = checker.check()
        text = screen_text(checked, how_to_ask)
        return WatchScreen(text, checked)
    except ExecutorFault as fault:
        checker.close()  # the next save starts afresh
        return WatchScreen(fault_text(fault))
    except (InputError, OSError) as error:
        if not checker.watched:  # there is no file whose saving could put it right
            raise
        # On Windows, an editor, a virus scanner or OneDrive may hold a file for a while after it is saved.
        is_locked = isinstance(error, PermissionError)
        return WatchScreen(f"Error: {error}", is_locked=is_locked)


def screen_text(checked: Checked, how_to_ask: str | None) -> str:
    """In a terminal, no more than fits above the footer, or the diagnosis would scroll out of sight."""
    if not sys.stdout.isatty():
        return check_text(checked, how_to_ask)
    columns, rows = shutil.get_terminal_size()
    footer_rows = height(f"\n{FOOTER}\n", columns)  # with the row on which the learner types
    return fitted_check_text(checked, how_to_ask, columns, rows - footer_rows)


def draw(screen: WatchScreen, keyboard: Keyboard) -> None:
    footer = FOOTER if keyboard.is_open else FOOTER_WITHOUT_KEYS
    click.clear()
    click.echo(coloured(f"{screen.text}\n\n{footer}"))


def give_hints(checker: Checker, keyboard: Keyboard, screen: WatchScreen) -> str:
    """Answer each "h" with a hint. Returns the first other command."""
    seconds = RETRY_SECONDS if screen.is_locked else math.inf
    while True:
        command = next_command(checker, keyboard, seconds)
        if command != "h":
            return command
        if screen.checked:
            hint = hint_for(screen.checked, HINT_KEYS)
            click.echo(coloured(f"{hint}\n"))


def next_command(checker: Checker, keyboard: Keyboard, seconds: float) -> str:
    """Wait for the first letter of a line that the learner types. Returns "" when it is time to check again.

    That is once a file has changed and its editor has finished with it, or after so many seconds.
    """
    deadline = time.monotonic() + seconds
    last_look = checker.watched
    while time.monotonic() < deadline:
        line = keyboard.next_line()
        if line is not None:
            return line.strip().lower()[:1]
        has_changed = last_look != checker.watched
        time.sleep(POLL_SECONDS / 2 if has_changed else POLL_SECONDS)
        this_look = stamps_of(checker.watched)
        if has_changed and this_look == last_look:
            break
        last_look = this_look
    return ""
