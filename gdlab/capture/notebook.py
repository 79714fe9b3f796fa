"""Trace a function call or a notebook cell, from inside Python."""

import ast
import os
import re
import shlex
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from inspect import unwrap
from pathlib import Path
from types import FunctionType
from typing import Any, TextIO

from gdlab.capture.instrument.functions import hooked_functions, source_of
from gdlab.capture.instrument.hooks import capturing
from gdlab.capture.instrument.runner import run_tree
from gdlab.capture.pointers import pointers_from
from gdlab.capture.report import IN_PYTHON, ON_THE_COMMAND_LINE, captures_of, findings, remedy_for
from gdlab.capture.script import code_in_file
from gdlab.capture.sink import FileLine
from gdlab.capture.verify.build import Capture, TraceBuilder
from gdlab.errors import InputError
from gdlab.text import printable, spelled_for
from gdlab.trace import CodeLine, Trace


def traced(
    function: Callable[..., Any],
    trace: str | os.PathLike[str] | None = None,
    *,
    theta: str | None = None,
    x: str | None = None,
    y: str | None = None,
) -> Callable[..., Trace]:
    """A function that calls this one, and returns the trace of its first fit instead of its result."""
    unbound = getattr(function, "__func__", function)
    undecorated = unwrap(unbound)
    if not isinstance(undecorated, FunctionType) or not source_of(undecorated):
        name = getattr(function, "__name__", function)
        raise InputError(
            f"The source of {name!r} cannot be read.",
            "Give a function or method from a file or a notebook cell, or use gdlab.Recorder.",
        )
    pointers = pointers_from(theta, x, y)
    path = None if trace is None else Path(trace)
    namespace = undecorated.__globals__

    def call(*arguments: Any, **keywords: Any) -> Trace:
        builder = TraceBuilder(undecorated.__name__, code_at, path)
        with hooked_functions(namespace, undecorated), capturing(builder, namespace, pointers):
            function(*arguments, **keywords)
        captures = captures_of(builder, remedy_for(pointers, IN_PYTHON))
        return captures[0].trace

    return call


def load_ipython_extension(shell: Any) -> None:
    """Add the cell magic `%%gdtrace`. IPython calls this on `%load_ext gdlab`."""
    parser = ArgumentParser("%%gdtrace", description="Run the cell, and trace the gradient descent in it.")
    parser.add_argument("variable", nargs="?", default="trace", help="gets the trace (default: trace)")
    parser.add_argument("-o", "--output", type=Path, help="a file to keep it in")
    for option in ("--theta", "--x", "--y"):
        parser.add_argument(option, metavar="NAMES")

    def gdtrace(line: str, cell: str) -> Trace | None:
        try:
            options = parser.parse_args(words_of(line))
            captures = trace_cell(shell, cell, options)
        except InputError as error:
            show(str(error), sys.stderr)
            return None
        reports = [findings(capture) for capture in captures]
        show("\n\n".join(reports), sys.stdout)
        return captures[0].trace

    shell.register_magic_function(gdtrace, "cell")


def trace_cell(shell: Any, cell: str, options: Namespace) -> list[Capture]:
    """Run a cell in the notebook's namespace, and store its first trace there."""
    require_usable(options.variable, options.output)
    pointers = pointers_from(options.theta, options.x, options.y)
    python = shell.transform_cell(cell)
    file = shell.compile.cache(python, shell.execution_count)
    tree = ast.parse(python, file)
    builder = TraceBuilder("cell", code_at, options.output)
    namespace = shell.user_ns
    try:
        with hooked_functions(namespace):
            run_tree(tree, file, namespace, builder, pointers)
    finally:  # a crash or an interrupt keeps the steps so far
        if builder.captures:
            namespace[options.variable] = builder.captures[0].trace
    return captures_of(builder, remedy_for(pointers, ON_THE_COMMAND_LINE))


def show(text: str, stream: TextIO) -> None:
    print(spelled_for(stream, printable(text)), file=stream)


def words_of(line: str) -> list[str]:
    r"""Split a magic's line at the spaces outside quotes. A backslash is part of a path, on every system.

    >>> print(*words_of(r'-o "my runs\a.gdtrace" --x data[:,0]'), *words_of(r"-o C:\O'Neil\a.gdtrace"), sep=" | ")
    -o | my runs\a.gdtrace | --x | data[:,0] | -o | C:\O'Neil\a.gdtrace
    """
    words = shlex.shlex(line, posix=True)
    words.whitespace_split = True
    words.commenters = ""
    words.escape = ""
    if not re.search(r"(^|[\s=])'", line):  # no word opens with one, so any ' belongs to its word
        words.quotes = '"'
    try:
        return list(words)
    except ValueError:
        raise InputError(f"A quote is not closed in: {line}", "Close it, or put the word in double quotes.") from None


def require_usable(variable: str, output: Path | None) -> None:
    """Refuse a magic's line before its cell runs."""
    if not variable.isidentifier():
        raise InputError(
            f"{variable} cannot be the name of a variable.",
            'A file goes after -o, in quotes if its path has a space: -o "my runs/a.gdtrace".',
        )
    if output and not output.parent.is_dir():
        raise InputError(f"There is no folder {output.parent}.", "Create it, or put the trace elsewhere.")


def code_at(line: FileLine) -> CodeLine:
    """A line of code. One in a notebook's cell goes by its number alone: the file name means nothing to its author."""
    file, number = line
    code = code_in_file(line)
    if os.path.exists(file):
        return code
    return CodeLine(f"line {number}", code.text)
