"""Run a script or notebook as `python` would, and trace it."""

import builtins
import linecache
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType, TracebackType

from gdlab.capture.instrument import hooks, runner
from gdlab.capture.search.probe import Pointers
from gdlab.capture.sink import FileLine
from gdlab.capture.verify.build import TraceBuilder
from gdlab.errors import InputError
from gdlab.source import Source, read_source
from gdlab.trace import CodeLine

INTERRUPTED = 130  # what a shell reports after Ctrl-C


def trace_script(
    path: Path, arguments: Sequence[str], trace: Path | None, pointers: Pointers
) -> tuple[TraceBuilder, int]:
    """Returns what was captured, and the status that the script would have exited with."""
    source, file = read_source(path), str(path.absolute())
    for problem in source.problems[:1]:
        raise InputError(f"{source.where(problem.line)}: {problem.message}", "Mend it: nothing was run.")

    def code_at(line: FileLine) -> CodeLine:
        if line[0] == file:
            return CodeLine(source.where(line[1]), source.lines[line[1] - 1].strip())
        return line_of_file(line)

    builder = TraceBuilder(path.stem, code_at, trace)
    with as_main(path, arguments) as main:
        if source.cells:
            linecache.cache[file] = (0, None, [f"{line}\n" for line in source.lines], file)
            vars(main)["display"] = print
        try:
            runner.run_tree(source.tree, file, vars(main), builder, pointers, path.resolve().parent)
        except SystemExit as request:
            return builder, status_of(request)
        except BaseException as error:
            show_crash(error, source, file)
            return builder, INTERRUPTED if isinstance(error, KeyboardInterrupt) else 1
    return builder, 0


def line_of_file(line: FileLine) -> CodeLine:
    return CodeLine(f"{Path(line[0]).name}:{line[1]}", linecache.getline(*line).strip())


@contextmanager
def as_main(path: Path, arguments: Sequence[str]) -> Iterator[ModuleType]:
    main = ModuleType("__main__")
    vars(main).update(__file__=str(path.absolute()), __builtins__=builtins, __cached__=None)
    saved = sys.argv, sys.path[:], sys.stdout, sys.stderr
    sys.argv = [str(path), *arguments]
    sys.path[0] = str(path.resolve().parent)
    sys.modules["__main__"] = main  # it stays: the script's threads and exit handlers may still need it
    try:
        yield main
    finally:
        sys.argv, sys.path[:], sys.stdout, sys.stderr = saved


def status_of(request: SystemExit) -> int:
    if request.code is None or isinstance(request.code, int):
        return request.code or 0
    print(request.code, file=sys.stderr)
    return 1


def show_crash(error: BaseException, source: Source, file: str) -> None:
    """Python's own traceback, without gdlab's frames."""
    entries: list[TracebackType] = []
    entry = error.__traceback__
    while entry and entry.tb_frame.f_code.co_filename != hooks.__file__:
        if hooks.HOOKS in entry.tb_frame.f_globals or (entries and not is_plumbing(entry)):
            entries.append(entry)
        entry = entry.tb_next
    cleaned = None
    for entry in reversed(entries):
        cleaned = TracebackType(cleaned, entry.tb_frame, entry.tb_lasti, line_of_entry(entry))
    error = error.with_traceback(cleaned)
    if not source.cells:
        sys.excepthook(type(error), error, cleaned)
        return
    text = "".join(traceback.format_exception(error))
    for line in {entry.tb_lineno for entry in entries if entry.tb_frame.f_code.co_filename == file}:
        text = text.replace(f'File "{file}", line {line},', f"{source.where(line)},")
    print(text, end="", file=sys.stderr)


def line_of_entry(entry: TracebackType) -> int:
    """Ctrl-C may land on the jump that follows a hook, which has no line. The nearest one before it will do."""
    code = entry.tb_frame.f_code
    lines = [line for start, _, line in code.co_lines() if line and start <= entry.tb_lasti]
    return lines[-1] if lines else code.co_firstlineno


def is_plumbing(entry: TracebackType) -> bool:
    file = entry.tb_frame.f_code.co_filename
    return file == runner.__file__ or file.startswith("<frozen importlib")
