"""Show a traced script's crash as Python would have, without gdlab's own frames."""

import sys
import traceback
from types import TracebackType

from gdlab.capture import HOOKS
from gdlab.capture.instrument import hooks, loop, runner
from gdlab.source import Source

HOOK_FILES = (hooks.__file__, loop.__file__)  # where the script's calls into gdlab arrive


def show_crash(error: BaseException, source: Source, file: str) -> None:
    entries = scripts_entries(error)
    cleaned = None
    for entry in reversed(entries):
        line = line_of_entry(entry)
        cleaned = TracebackType(cleaned, entry.tb_frame, entry.tb_lasti, line)
    error = error.with_traceback(cleaned)
    if not source.cells:
        sys.excepthook(type(error), error, cleaned)
        return

    # A notebook's author counts lines from the start of each cell.
    text = "".join(traceback.format_exception(error))
    for entry in entries:
        if file_of_entry(entry) == file:
            line = entry.tb_lineno
            text = text.replace(f'File "{file}", line {line},', f"{source.where(line)},")
    print(text, end="", file=sys.stderr)


def scripts_entries(error: BaseException) -> list[TracebackType]:
    """The entries of a traceback from the script's first frame to its first call of a hook."""
    entries: list[TracebackType] = []
    entry = error.__traceback__
    while entry and file_of_entry(entry) not in HOOK_FILES:
        is_the_scripts = HOOKS in entry.tb_frame.f_globals
        is_called_by_it = entries and not is_import_machinery(entry)
        if is_the_scripts or is_called_by_it:
            entries.append(entry)
        entry = entry.tb_next
    return entries


def file_of_entry(entry: TracebackType) -> str:
    return entry.tb_frame.f_code.co_filename


def line_of_entry(entry: TracebackType) -> int:
    """The entry's line, or the nearest before it. Ctrl-C may land on the jump that follows a hook, which has none."""
    code = entry.tb_frame.f_code
    nearest = code.co_firstlineno
    for start, _, line in code.co_lines():
        if line and start <= entry.tb_lasti:
            nearest = line
    return nearest


def is_import_machinery(entry: TracebackType) -> bool:
    file = file_of_entry(entry)
    return file == runner.__file__ or file.startswith("<frozen importlib")
