"""What the environment did for the code, or refused it. The code may hide an exception, but not these."""

import sys
import traceback
from typing import Any

from grader.records.events import EventKind

MAX_EVENTS = 50
MAX_PATH = 200

# The text of each refusal's exception. Libraries keep it when they wrap the exception in one of their own.
REFUSALS: dict[EventKind, str] = {
    "several": "gdlab cannot tell which of your files this means",
    "left-out": "gdlab left this file out, for its size",
    "network": "gdlab lets no code use the network",
    "process": "gdlab lets no code start another process",
}

main_file = ""
noted: list[dict[str, Any]] = []


def note(kind: EventKind, path: str = "", own_file: str = "") -> None:
    """Keep an event, once, with the lines of the main file that led to it."""
    lines = _running_lines()
    if not lines or len(noted) >= MAX_EVENTS:
        return
    event = {
        "kind": kind,
        "path": _plain_path(path),
        "own_file": _plain_path(own_file),
        "statement": lines[-1],
        "line": lines[0],
    }
    if event not in noted:
        noted.append(event)


def _running_lines() -> list[int]:
    """The main file's lines on the stack, the innermost first."""
    lines = []
    for frame, line in traceback.walk_stack(sys._getframe()):
        if line and frame.f_code.co_filename == main_file:
            lines.append(line)
    return lines


def _plain_path(path: str) -> str:
    return path[:MAX_PATH].encode(errors="replace").decode()
