"""Trace a function call or a notebook cell, from inside Python."""

import ast
import linecache
import os
import re
import shlex
import sys
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from inspect import unwrap
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

from gdlab.capture.instrument import hooks
from gdlab.capture.instrument.rewrite import compile_with_hooks
from gdlab.capture.instrument.runner import run_tree
from gdlab.capture.pointers import pointers_from
from gdlab.capture.report import IN_PYTHON, ON_THE_COMMAND_LINE, captures_of, findings, remedy_for
from gdlab.capture.script import line_of_file
from gdlab.capture.sink import FileLine
from gdlab.capture.verify.build import TraceBuilder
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
    plain = unwrap(getattr(function, "__func__", function))
    if not isinstance(plain, FunctionType) or not source_of(plain):
        raise InputError(
            f"The source of {getattr(function, '__name__', function)!r} cannot be read.",
            "Give a function or method from a file or a notebook cell, or use gdlab.Recorder.",
        )
    pointers = pointers_from(theta, x, y)

    def call(*arguments: Any, **keywords: Any) -> Trace:
        builder = TraceBuilder(plain.__name__, code_at, None if trace is None else Path(trace))
        with hooked_functions(plain.__globals__, plain), hooks.capturing(builder, plain.__globals__, pointers):
            function(*arguments, **keywords)
        return captures_of(builder, remedy_for(pointers, IN_PYTHON))[0].trace

    return call


def load_ipython_extension(shell: Any) -> None:
    """`%load_ext gdlab` adds the cell magic `%%gdtrace`."""
    parser = ArgumentParser("%%gdtrace", description="Run the cell, and trace the gradient descent in it.")
    parser.add_argument("variable", nargs="?", default="trace", help="gets the trace (default: trace)")
    parser.add_argument("-o", "--output", type=Path, help="a file to keep it in")
    for option in ("--theta", "--x", "--y"):
        parser.add_argument(option, metavar="NAMES")

    def gdtrace(line: str, cell: str) -> Trace | None:
        python = shell.transform_cell(cell)
        file = shell.compile.cache(python, shell.execution_count)
        try:
            options = parser.parse_args(words_of(line))
            require_usable(options.variable, options.output)
            builder = TraceBuilder("cell", code_at, options.output)
            pointers = pointers_from(options.theta, options.x, options.y)
            try:
                with hooked_functions(shell.user_ns):
                    run_tree(ast.parse(python, file), file, shell.user_ns, builder, pointers)
            finally:  # a crash or an interrupt keeps the steps so far
                if builder.captures:
                    shell.user_ns[options.variable] = builder.captures[0].trace
            captures = captures_of(builder, remedy_for(pointers, ON_THE_COMMAND_LINE))
        except InputError as error:
            print(spelled_for(sys.stderr, printable(str(error))), file=sys.stderr)
            return None
        report = "\n\n".join(map(findings, captures))
        print(spelled_for(sys.stdout, printable(report)))
        return captures[0].trace

    shell.register_magic_function(gdtrace, "cell")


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
    """A notebook's cells have file names that mean nothing to their author."""
    code = line_of_file(line)
    return code if os.path.exists(line[0]) else CodeLine(f"line {line[1]}", code.text)


@contextmanager
def hooked_functions(namespace: dict[str, Any], *others: FunctionType) -> Iterator[None]:
    """For a while, give the functions and methods defined in this namespace code with hooks in it."""
    originals = {f: f.__code__ for f in (*functions_in(namespace), *others) if hooks.HOOKS not in f.__code__.co_names}
    hooked: dict[str, dict[tuple[str, int], CodeType]] = {}
    try:
        for function, code in originals.items():
            if code.co_filename not in hooked:
                hooked[code.co_filename] = hooked_codes(source_of(function), code.co_filename)
            twin = hooked[code.co_filename].get((code.co_name, code.co_firstlineno))
            # If the file was edited since it ran, its text is no longer this function's.
            if twin and twin.co_freevars == code.co_freevars and {*code.co_names} <= {*twin.co_names}:
                function.__code__ = twin
        yield
    finally:
        for function, code in originals.items():
            function.__code__ = code


def functions_in(namespace: dict[str, Any]) -> Iterator[FunctionType]:
    for value in list(namespace.values()):
        for member in vars(value).values() if isinstance(value, type) else [value]:
            function = member.__func__ if isinstance(member, staticmethod | classmethod) else member
            if isinstance(function, FunctionType) and function.__globals__ is namespace:
                yield function


def source_of(function: FunctionType) -> str:
    return "".join(linecache.getlines(function.__code__.co_filename, function.__globals__))


def hooked_codes(source: str, file: str) -> dict[tuple[str, int], CodeType]:
    try:
        waiting = [compile_with_hooks(ast.parse(source, file), file)]
    except SyntaxError:  # such as a cell with `await` at its top level
        return {}
    codes = {}
    while waiting:
        code = waiting.pop()
        if hooks.HOOKS in code.co_names:
            codes[code.co_name, code.co_firstlineno] = code
        waiting += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return codes
