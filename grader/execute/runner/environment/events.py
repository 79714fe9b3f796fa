"""What the environment did for the code, or refused it. The code may hide an exception, but not these."""

import sys
import traceback
from typing import Any, Literal

Kind = Literal["found", "not-handed-in", "several", "left-out", "network", "process"]
MAX_EVENTS = 50

# The text of each refusal's exception. Libraries keep it when they wrap the exception in one of their own.
REFUSALS: dict[Kind, str] = {
    "several": "gdlab cannot tell which of your files this means",
    "left-out": "gdlab left this file out, for its size",
    "network": "gdlab lets no code use the network",
    "process": "gdlab lets no code start another process",
}

main_file = ""
noted: list[dict[str, Any]] = []


def note(kind: Kind, path: str = "", own_file: str = "") -> None:
    stack = traceback.walk_stack(sys._getframe())
    lines = [line for frame, line in stack if frame.f_code.co_filename == main_file and line]
    if lines and len(noted) < MAX_EVENTS:
        event = {"kind": kind, "path": _plain(path), "own_file": _plain(own_file), "statement": lines[-1]}
        event["line"] = lines[0]
        if event not in noted:
            noted.append(event)


def _plain(path: str) -> str:
    return path[:200].encode(errors="replace").decode()
