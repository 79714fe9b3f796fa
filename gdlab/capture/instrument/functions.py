"""Put hooks into functions that already exist, such as those of a notebook's earlier cells."""

import ast
import linecache
from collections.abc import Iterator
from contextlib import contextmanager
from types import CodeType, FunctionType
from typing import Any

from gdlab.capture import HOOKS
from gdlab.capture.instrument.rewrite import compile_with_hooks

HookedCodes = dict[tuple[str, int], CodeType]  # of one file's functions, by name and first line


@contextmanager
def hooked_functions(namespace: dict[str, Any], *others: FunctionType) -> Iterator[None]:
    """For a while, give the functions and methods defined in this namespace code with hooks in it."""
    originals = {}
    for function in [*functions_in(namespace), *others]:
        if HOOKS not in function.__code__.co_names:
            originals[function] = function.__code__
    by_file: dict[str, HookedCodes] = {}
    try:
        for function, code in originals.items():
            file = code.co_filename
            if file not in by_file:
                by_file[file] = hooked_codes(source_of(function), file)
            key = code.co_name, code.co_firstlineno
            hooked = by_file[file].get(key)
            if hooked and is_same_function(code, hooked):
                function.__code__ = hooked
        yield
    finally:
        for function, code in originals.items():
            function.__code__ = code


def is_same_function(original: CodeType, hooked: CodeType) -> bool:
    """Whether both use the same names. If a file was edited since it ran, its text is no longer the function's."""
    has_all_names = set(original.co_names) <= set(hooked.co_names)
    return has_all_names and hooked.co_freevars == original.co_freevars


def functions_in(namespace: dict[str, Any]) -> Iterator[FunctionType]:
    """The functions and methods that were defined in a namespace, and not imported into it."""
    for value in list(namespace.values()):
        members = [value]
        if isinstance(value, type):
            members = list(vars(value).values())
        for member in members:
            is_wrapped = isinstance(member, staticmethod | classmethod)
            function = member.__func__ if is_wrapped else member
            if isinstance(function, FunctionType) and function.__globals__ is namespace:
                yield function


def source_of(function: FunctionType) -> str:
    """The text of the whole file or cell that defines a function, or "" if it cannot be read."""
    file = function.__code__.co_filename
    lines = linecache.getlines(file, function.__globals__)
    return "".join(lines)


def hooked_codes(source: str, file: str) -> HookedCodes:
    try:
        tree = ast.parse(source, file)
        waiting = [compile_with_hooks(tree, file)]
    except SyntaxError:  # such as a cell with `await` at its top level
        return {}
    codes = {}
    while waiting:
        code = waiting.pop()
        if HOOKS in code.co_names:
            codes[code.co_name, code.co_firstlineno] = code
        for constant in code.co_consts:
            if isinstance(constant, CodeType):
                waiting.append(constant)
    return codes
