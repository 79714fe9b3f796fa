"""The statements that a kernel has run, and which of them led to a value."""

import ast
import json
import marshal
from dataclasses import dataclass
from functools import cached_property, lru_cache
from types import CodeType, ModuleType
from typing import Any

from gdlab.errors import InputError
from gdlab.source import Source, parse_source
from gdlab.source.magics import magic_of
from gdlab.source.names import (
    bound_names,
    changed_objects,
    declared_global,
    is_import,
    nested_statements,
    read_first,
    used_names,
)
from gdlab.source.outline import DEFINITIONS, spans
from gdlab.source.recovery import first_line
from grader.execute.runner.compiling import compiled

Namespace = dict[str, Any]

# The methods that change their object.
IN_PLACE = {"append", "extend", "insert", "pop", "remove", "clear", "update", "sort", "reverse", "fill", "resize"}


@dataclass(frozen=True)
class CellStatement:
    """A top-level statement of a cell that was run."""

    execution_count: int  # the k of its cell's In [k]
    node: ast.stmt
    text: str  # with blank lines above it, so that it keeps its line number

    @cached_property
    def binds(self) -> set[str]:
        return bound_names(self.node)


History = list[CellStatement]  # oldest first


def history_of(cells: list[str]) -> History:
    """The statements of these cells. `cells[k]` is the text of In [k]."""
    history = []
    for execution_count, cell in enumerate(cells):
        history += statements_in(execution_count, cell)
    return history


def notebook_of(texts: list[str]) -> bytes:
    """A notebook with a code cell for each text."""
    cells = [{"cell_type": "code", "source": text} for text in texts]
    return json.dumps({"cells": cells}).encode()


@lru_cache(maxsize=10_000)
def statements_in(execution_count: int, cell: str) -> History:
    try:
        source = parse_source("cell.ipynb", notebook_of([cell]))
    except InputError:
        return []
    if source.problems:  # a cell with a syntax error never ran
        return []
    statements = []
    for node in source.tree.body:
        blank_lines = "\n" * (first_line(node) - 1)
        text = blank_lines + text_of(node, source)
        statements.append(CellStatement(execution_count, node, text))
    return statements


def text_of(node: ast.stmt, cell: Source) -> str:
    """A statement as it was typed, where that can stand alone."""
    magic = magic_of(node)
    if magic and magic.body is not None:
        return f"{magic.text}\n{magic.body}"
    first = first_line(node)
    lines = cell.lines[first - 1 : node.end_lineno]
    on_first_line = [other for other in cell.tree.body if spans(other, first)]
    if len(on_first_line) > 1 or lines[0].startswith((">>>", "In [")):
        return ast.unparse(node)
    return "\n".join(lines)


def is_code(value: Any) -> bool:
    """Whether a value is a function, a class or a module, and not data."""
    return callable(value) or isinstance(value, ModuleType)


def names_of_code(names: set[str], namespace: Namespace) -> set[str]:
    """Those of the names that now hold code."""
    return {name for name in names if is_code(namespace.get(name))}


def definition_of(name: str, value: Any, history: History) -> History:
    """The statements that made a live function, class or module."""
    newest_first = [statement for statement in reversed(history) if name in statement.binds]
    if isinstance(value, ModuleType):
        return distinct_imports(newest_first)
    if not callable(value):  # as after `f = f(x)`
        for statement in newest_first:
            if isinstance(statement.node, ast.FunctionDef):
                return [statement]
        return []
    # The newest `def` is not the live one if its cell failed before reaching it.
    for statement in newest_first:
        if compiles_to(statement.node, value):
            return [statement]
    return newest_first[:1]


def distinct_imports(statements: History) -> History:
    """Each import among these, once. `import a.b` and `import a.c` both count, though they bind the same name."""
    by_text = {}
    for statement in statements:
        nodes = [statement.node, *nested_statements(statement.node)]
        if any(is_import(node) for node in nodes):
            by_text[statement.text.strip()] = statement
    return list(by_text.values())


def compiles_to(node: ast.stmt, function: Any) -> bool:
    """Whether this `def` makes a function with the same code."""
    if not isinstance(node, ast.FunctionDef) or not hasattr(function, "__code__"):
        return False
    module = marshal.loads(compiled([node], ""))
    candidates = map(without_positions, module.co_consts)
    return without_positions(function.__code__) in candidates


def without_positions(code: Any) -> Any:
    """What compiled code does, apart from where it stands in its file. Any other constant stays as it is."""
    if not isinstance(code, CodeType):
        return code
    constants = [without_positions(constant) for constant in code.co_consts]
    return code.co_code, code.co_names, constants


def leading_to(names: set[str], history: History, namespace: Namespace) -> History:
    """The statements that gave these variables their values.

    It goes backwards, and keeps track of the variables whose values are still to be explained.
    """
    if not names:
        return []
    needed = set(names)
    mutating = mutating_functions(history)
    newest_first: History = []
    for statement in reversed(history):
        node = statement.node
        if isinstance(node, DEFINITIONS):
            continue
        changed = statement.binds | changed_by_calls(node, mutating)
        seeds_later_code = newest_first and sets_seed(node)
        if changed & needed or seeds_later_code:
            newest_first.append(statement)
            inputs = read_first(node)
            needed -= surely_assigned(node)
            needed |= inputs - names_of_code(inputs, namespace)
    return newest_first[::-1]


def changed_by_calls(node: ast.stmt, mutating: dict[str, set[str]]) -> set[str]:
    """What may be changed by the calls that are there only for their effect, such as `rows.append(row)`."""
    changed: set[str] = set()
    for statement in [node, *nested_statements(node)]:
        if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call):
            changed |= changed_by_call(statement.value, mutating)
    return changed


def changed_by_call(call: ast.Call, mutating: dict[str, set[str]]) -> set[str]:
    function = call.func
    if isinstance(function, ast.Name) and function.id in mutating:
        return used_names(call) | mutating[function.id]
    if not isinstance(function, ast.Attribute):
        return set()
    if function.attr == "shuffle":
        return used_names(*call.args)
    if any(keyword.arg == "inplace" for keyword in call.keywords):
        return used_names(function.value)
    return changed_objects(function, IN_PLACE)


def mutating_functions(history: History) -> dict[str, set[str]]:
    """The functions that may change an argument or a global, each with the globals that it uses."""
    latest = {}
    for statement in history:
        if isinstance(statement.node, ast.FunctionDef):
            latest[statement.node.name] = statement.node
    mutating = {}
    for name, function in latest.items():
        if any(map(is_mutation, ast.walk(function))):
            mutating[name] = globals_of(function)
    return mutating


def is_mutation(node: ast.AST) -> bool:
    match node:
        case ast.AugAssign() | ast.Global():
            return True
        case ast.Subscript(ctx=ast.Store()):
            return True
        case ast.Attribute(attr=method):
            return method in IN_PLACE
    return False


def globals_of(node: ast.stmt) -> set[str]:
    """The kernel's variables that a definition reads or sets."""
    return used_names(node) | declared_global(node)


def sets_seed(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and ".seed" in used_names(node)


def surely_assigned(node: ast.stmt) -> set[str]:
    """The names that a statement assigns whatever happens, if its loops run at all."""
    if isinstance(node, ast.Assign):
        return bound_names(node)
    names: set[str] = set()
    for statement in body_that_runs(node):
        names |= surely_assigned(statement)
    return names


def body_that_runs(node: ast.stmt) -> list[ast.stmt]:
    if isinstance(node, ast.For | ast.While | ast.With):
        return node.body
    if isinstance(node, ast.If) and "__name__" in used_names(node.test):
        return node.body
    return []
