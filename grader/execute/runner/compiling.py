"""Compile a learner's code so that a misspelt type hint costs nothing, and a right one is what Python makes of it.

Hints are compiled as text. Each function with hints then gets a decorator that evaluates those that can be.
"""

import __future__

import ast
import copy
import marshal
import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from types import CodeType, FunctionType

HINTS_AS_TEXT = __future__.annotations.compiler_flag
DECORATOR = f"__import__({__name__!r}, fromlist=['_']).with_hints_evaluated"
MAY_READ_HINTS = re.compile(r"annotation|^\s*@", re.MULTILINE)


def compiled(nodes: Sequence[ast.stmt], file: str) -> bytes:
    """Statements as marshalled code."""
    return marshal.dumps(code_of(nodes, file))


@lru_cache(maxsize=64)  # an edit leaves most pieces as they were
def compiled_text(text: str, file: str) -> CodeType:
    if MAY_READ_HINTS.search(text):
        return code_of(ast.parse(text, file).body, file)
    return compile(text, file, "exec", flags=HINTS_AS_TEXT)  # the quicker way


def code_of(nodes: Sequence[ast.stmt], file: str) -> CodeType:
    tree = ast.Module([decorated(node) for node in nodes], type_ignores=[])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return compile(tree, file, "exec", flags=HINTS_AS_TEXT)


def decorated(node: ast.stmt) -> ast.stmt:
    """A function with hints, or a class, as a copy that has the decorator. Other statements stay as they are."""
    if isinstance(node, ast.ClassDef):
        node = copy.copy(node)
        node.body = [decorated(member) for member in node.body]
    elif isinstance(node, ast.FunctionDef) and has_hints(node):
        decorator = ast.parse(DECORATOR, mode="eval").body
        for part in ast.walk(decorator):
            ast.copy_location(part, node)
        node = copy.copy(node)
        node.decorator_list = [*node.decorator_list, decorator]
    return node


def has_hints(function: ast.FunctionDef) -> bool:
    parameters = [part for part in ast.iter_child_nodes(function.args) if isinstance(part, ast.arg)]
    return bool(function.returns) or any(parameter.annotation for parameter in parameters)


def with_hints_evaluated(function: FunctionType) -> FunctionType:
    hints = function.__annotations__
    for name, text in hints.items():
        with suppress(Exception):
            hints[name] = eval(text, function.__globals__)
    return function
