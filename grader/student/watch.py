"""`gdlab check --watch`: check again whenever a file is saved."""

import os
import queue
import sys
import threading
from contextlib import suppress

import click

from gdlab.errors import InputError
from grader.sandbox import SandboxFault
from grader.student.checker import Check, Checker, stamps
from grader.student.course import Lesson
from grader.student.hints import hint_for
from grader.student.report import check_text, coloured, fault_text, passed

GLANCE = 0.015  # seconds between looks at the files
HINT_KEYS = "type h and Enter"


def watch(checker: Checker) -> bool:
    """Until the learner quits. Returns whether the last check passed."""
    typed: queue.SimpleQueue[str] = queue.SimpleQueue()
    footer = "Watching. Save to check again. Ctrl-C quits."
    if has_keyboard := sys.stdin is not None and sys.stdin.isatty():
        footer = "Watching. Save to check again, or type h (hint) or q (quit) and Enter."
        threading.Thread(target=listen, args=[typed], daemon=True).start()
    found: Check | list[Lesson] | None = None
    with suppress(KeyboardInterrupt):
        while True:
            try:
                found = checker.check()
                text = check_text(found, HINT_KEYS if has_keyboard else None)
            except SandboxFault as fault:
                checker.close()  # the next save starts afresh
                found, text = None, fault_text(fault)
            except (InputError, OSError) as error:
                if not checker.seen:  # there is no file whose saving could put it right
                    raise
                found, text = None, f"Error: {error}"
            click.clear()
            click.echo(coloured(f"{text}\n\n{footer}"))
            while (command := wait(checker, typed)) == "h" and found:
                click.echo(coloured(f"{hint_for(found, HINT_KEYS)}\n"))
            if command == "q":
                break
    return found is not None and passed(found)


def listen(typed: "queue.SimpleQueue[str]") -> None:
    with suppress(OSError):
        while line := os.read(0, 1024):  # not sys.stdin, whose lock would hold up the exit
            typed.put(line.decode(errors="replace").strip().lower()[:1])


def wait(checker: Checker, typed: "queue.SimpleQueue[str]") -> str:
    """What the learner typed, or "" once a file has changed and its editor has finished with it."""
    before = checker.seen
    while True:
        with suppress(queue.Empty):
            return typed.get(timeout=GLANCE if before == checker.seen else GLANCE / 2)
        now = stamps(list(checker.seen))
        if now == before != checker.seen:
            return ""
        before = now
