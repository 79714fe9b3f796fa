"""Run a script or notebook as `python` would, and trace it."""

import builtins
import linecache
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from gdlab.capture.crash import show_crash
from gdlab.capture.instrument.runner import run_tree
from gdlab.capture.search.probe import Pointers
from gdlab.capture.sink import FileLine
from gdlab.capture.verify.build import TraceBuilder
from gdlab.errors import InputError
from gdlab.source import read_source
from gdlab.trace import CodeLine

INTERRUPTED = 130  # what a shell reports after Ctrl-C


def trace_script(
    path: Path, arguments: Sequence[str], trace: Path | None, pointers: Pointers
) -> tuple[TraceBuilder, int]:
    """Run a script. Returns what was captured, and the status that the script would have exited with."""
    source = read_source(path)
    file = str(path.absolute())
    if source.problems:
        problem = source.problems[0]
        raise InputError(f"{source.where(problem.line)}: {problem.message}", "Mend it: nothing was run.")

    def code_at(line: FileLine) -> CodeLine:
        line_file, number = line
        if line_file != file:
            return code_in_file(line)
        text = source.lines[number - 1]
        return CodeLine(source.where(number), text.strip())

    builder = TraceBuilder(path.stem, code_at, trace)
    whole_drive = Path(path.resolve().anchor)  # the script may import from anywhere, as from ../src
    with as_main(path, arguments) as main:
        namespace = vars(main)
        if source.cells:  # tracebacks must quote a notebook's code, and not its JSON
            lines = [f"{line}\n" for line in source.lines]
            linecache.cache[file] = (0, None, lines, file)
            namespace["display"] = print
        try:
            run_tree(source.tree, file, namespace, builder, pointers, whole_drive)
        except SystemExit as request:
            return builder, status_of(request)
        except BaseException as error:
            show_crash(error, source, file)
            status = INTERRUPTED if isinstance(error, KeyboardInterrupt) else 1
            return builder, status
    return builder, 0


def code_in_file(line: FileLine) -> CodeLine:
    file, number = line
    text = linecache.getline(file, number)
    return CodeLine(f"{Path(file).name}:{number}", text.strip())


@contextmanager
def as_main(path: Path, arguments: Sequence[str]) -> Iterator[ModuleType]:
    """Set up a `__main__` module, sys.argv and sys.path, as `python path arguments` would."""
    main = ModuleType("__main__")
    file = str(path.absolute())
    vars(main).update(__file__=file, __builtins__=builtins, __cached__=None)
    own_argv = sys.argv
    own_path = sys.path.copy()
    own_stdout = sys.stdout
    own_stderr = sys.stderr

    sys.argv = [str(path), *arguments]
    sys.path[0] = str(path.resolve().parent)
    sys.modules["__main__"] = main  # it stays: the script's threads and exit handlers may still need it
    try:
        yield main
    finally:
        sys.argv = own_argv
        sys.path[:] = own_path
        sys.stdout = own_stdout
        sys.stderr = own_stderr


def status_of(request: SystemExit) -> int:
    """The status for a sys.exit(). Like Python, print its argument if that is no number."""
    if request.code is None:
        return 0
    if isinstance(request.code, int):
        return request.code
    print(request.code, file=sys.stderr)
    return 1
