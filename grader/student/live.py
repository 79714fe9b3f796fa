"""What is live in a kernel, as a small program that a Grader can run elsewhere.

Functions come as their source, so that a diagnosis can point at a line. The data that they use comes as it
stands. Only the statements that lead to a script task's variables are run again.
"""

import ast
import json
import marshal
import pickle
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from types import CodeType, ModuleType
from typing import Any

from gdlab.errors import InputError
from gdlab.source import parse_source
from gdlab.source.magics import magic_of
from gdlab.source.names import bound_names, nested_statements, used_names
from gdlab.source.outline import DEFINITIONS
from grader.execute.runner.program import compiled
from grader.exercise.spec import Spec

VALUES_FILE = "kernel.pickle"  # it goes only into the learner's own process, and nothing comes back as a pickle
MAX_VALUE_BYTES = 20 * 2**20  # a larger value is made again instead
LOAD_VALUES = f"globals().update(__import__('pickle').loads(__import__('pathlib').Path({VALUES_FILE!r}).read_bytes()))"
OURS = {"check", "hint", "set_up_gdlab", "gdlab", "get_ipython"}
IN_PLACE = {"append", "extend", "insert", "pop", "remove", "clear", "update", "sort", "reverse", "fill", "resize"}


@dataclass(frozen=True)
class Statement:
    count: int  # its cell is In [count]
    node: ast.stmt
    text: str  # with blank lines above it, so that it keeps its line number

    @cached_property
    def binds(self) -> set[str]:
        return bound_names(self.node)


@dataclass(frozen=True)
class Program:
    statements: list[Statement]
    values: dict[str, Any]

    def as_notebook(self) -> bytes:
        """Statement k is cell k + 2."""
        return notebook_of([LOAD_VALUES if self.values else "", *(each.text for each in self.statements)])


def notebook_of(texts: list[str]) -> bytes:
    return json.dumps({"cells": [{"cell_type": "code", "source": text} for text in texts]}).encode()


@lru_cache(maxsize=10_000)
def statements_in(count: int, cell: str) -> list[Statement]:
    try:
        source = parse_source("cell.ipynb", notebook_of([cell]))
    except InputError:
        return []
    found = []
    for node in [] if source.problems else source.tree.body:  # a cell with a syntax error never ran
        first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
        lines = source.lines[first - 1 : node.end_lineno]
        shares_a_line = sum(other.lineno <= first <= (other.end_lineno or 0) for other in source.tree.body) > 1
        text = ast.unparse(node) if shares_a_line or lines[0].startswith((">>>", "In [")) else "\n".join(lines)
        if (magic := magic_of(node)) and magic.body is not None:
            text = f"{magic.text}\n{magic.body}"
        found.append(Statement(count, node, "\n" * (first - 1) + text))
    return found


def live_program(spec: Spec, cells: list[str], namespace: dict[str, Any]) -> Program:
    """`cells[k]` is the text of In [k]."""
    history = [statement for count, cell in enumerate(cells) for statement in statements_in(count, cell)]
    functions = {name for name, task in spec.tasks.items() if task.is_function}
    remake = {name for task in spec.tasks.values() for name in task.variables} & namespace.keys()
    if spec.is_script:  # any of its variables may be an answer
        assigned = {name for each in history for name in surely_assigned(each.node)}
        remake = {name for name in assigned & namespace.keys() if not is_code(namespace[name])}
    definitions: set[Statement] = {statement for statement in history if sets_the_scene(statement)}
    values: dict[str, Any] = {}
    settled: set[str] = set()
    while True:
        script, outside = leading_to(remake, history, namespace)
        if spec.is_script:
            script = with_output(script, history, remake)
            outside = {name for each in script for name in used_names(each.node) if is_code(namespace.get(name))}
        used = functions.union(outside, *(globals_of(each.node) for each in definitions))
        if not (new := (used & namespace.keys()) - settled):
            break
        settled |= new
        for name in new:
            if is_code(namespace[name]) or name in functions:
                definitions.update(definition_of(name, namespace[name], history))
            elif can_carry(namespace[name]):
                values[name] = namespace[name]
            else:
                remake.add(name)
    # Every definition comes before the script, as it would after "Run all", whenever it was last changed.
    return Program([*(each for each in history if each in definitions and each not in script), *script], values)


def sets_the_scene(statement: Statement) -> bool:
    """Whether it may define names, or tell Python where to look, in a way that we cannot follow."""
    if magic := magic_of(statement.node):
        return magic.name in ("run", "cd", "writefile", "file")
    is_a_call = isinstance(statement.node, ast.Expr)
    return "*" in statement.binds or (is_a_call and statement.text.lstrip().startswith(("sys.path.", "os.chdir(")))


def with_output(script: list[Statement], history: list[Statement], variables: set[str]) -> list[Statement]:
    """Add the calls, prints and plots that use these variables as they now stand."""
    kept, bound = [], set[str]()
    for each in history:
        if each in script:
            kept.append(each)
            bound |= each.binds
        elif only_calls(each.node):
            used = used_names(each.node)
            if used & variables <= bound and used.isdisjoint(OURS):
                kept.append(each)
    return kept


def only_calls(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) or (isinstance(node, ast.For | ast.If) and all(map(only_calls, node.body)))


def is_code(value: Any) -> bool:
    return callable(value) or isinstance(value, ModuleType)


def can_carry(value: Any) -> bool:
    with suppress(Exception):  # pickling runs the value's own code, which may raise anything
        data = pickle.dumps(value)
        return len(data) <= MAX_VALUE_BYTES and b"__main__" not in data
    return False


def definition_of(name: str, value: Any, history: list[Statement]) -> list[Statement]:
    """The statement that made a live function, class or module."""
    binders = [each for each in reversed(history) if name in each.binds]
    if isinstance(value, ModuleType):  # `import a.b` and `import a.c` both count
        return list({each.text.strip(): each for each in binders if has_import(each.node)}.values())
    if not callable(value):  # as after `cost = cost(X, y, theta)`
        return [each for each in binders if isinstance(each.node, ast.FunctionDef)][:1]
    # The newest `def` is not the live one if its cell failed before reaching it.
    return [next((each for each in binders if compiles_to(each.node, value)), binders[0])] if binders else []


def has_import(node: ast.stmt) -> bool:
    return any(isinstance(each, ast.Import | ast.ImportFrom) for each in [node, *nested_statements(node)])


def compiles_to(node: ast.stmt, function: Any) -> bool:
    if not isinstance(node, ast.FunctionDef) or not hasattr(function, "__code__"):
        return False
    module = marshal.loads(compiled([node], ""))
    return any(essence(each) == essence(function.__code__) for each in module.co_consts)


def essence(code: Any) -> Any:
    """What a function does, apart from where it stands."""
    return (code.co_code, code.co_names, [*map(essence, code.co_consts)]) if isinstance(code, CodeType) else code


def leading_to(
    names: set[str], history: list[Statement], namespace: dict[str, Any]
) -> tuple[list[Statement], set[str]]:
    """The statements that gave these variables their values, and the functions and modules that they use."""
    needed, used = set(names), set()
    script: list[Statement] = []
    mutating = mutating_functions(history)
    for statement in reversed(history if names else []):
        node = statement.node
        if isinstance(node, DEFINITIONS):
            continue
        if not (statement.binds | may_change(node, mutating)) & needed and not (script and sets_seed(node)):
            continue
        script.append(statement)
        used |= used_names(node)
        needed -= surely_assigned(node)
        needed |= {name for name in read_first(node) if not is_code(namespace.get(name))}
    return script[::-1], {name for name in used if is_code(namespace.get(name))}


def may_change(node: ast.stmt, mutating: dict[str, set[str]]) -> set[str]:
    """What a call that is there only for its effect may change, such as `history.append(cost)`."""
    changed: set[str] = set()
    for inner in [node, *nested_statements(node)]:
        match inner:
            case ast.Expr(ast.Call(ast.Attribute(attr="shuffle"), arguments)):
                changed.update(*map(used_names, arguments))
            case ast.Expr(ast.Call(ast.Attribute(owner, method), keywords=options)):
                if method in IN_PLACE or any(option.arg == "inplace" for option in options):
                    changed |= used_names(owner)
            case ast.Expr(ast.Call(ast.Name(name))) if name in mutating:
                changed |= used_names(inner) | mutating[name]
    return changed


def mutating_functions(history: list[Statement]) -> dict[str, set[str]]:
    """Those that may change an argument or a global, each with the globals that it uses."""
    latest = {each.node.name: each.node for each in history if isinstance(each.node, ast.FunctionDef)}
    return {name: globals_of(node) for name, node in latest.items() if any(map(is_mutation, ast.walk(node)))}


def is_mutation(node: ast.AST) -> bool:
    match node:
        case ast.AugAssign() | ast.Global() | ast.Subscript(ctx=ast.Store()):
            return True
    return isinstance(node, ast.Attribute) and node.attr in IN_PLACE


def globals_of(node: ast.stmt) -> set[str]:
    return used_names(node).union(*(each.names for each in nested_statements(node) if isinstance(each, ast.Global)))


def sets_seed(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and ".seed" in used_names(node)


def surely_assigned(node: ast.stmt) -> set[str]:
    if isinstance(node, ast.For | ast.While | ast.With):
        return set().union(*map(surely_assigned, node.body))
    if isinstance(node, ast.If) and "__name__" in used_names(node.test):
        return set().union(*map(surely_assigned, node.body))
    return bound_names(node) if isinstance(node, ast.Assign) else set()


def read_first(node: ast.stmt) -> set[str]:
    """The names that a statement reads before it assigns them.

    >>> sorted(read_first(ast.parse("for k in steps:\\n  error = X @ theta - y\\n  theta -= error").body[0]))
    ['X', 'steps', 'theta', 'y']
    """
    first: dict[str, bool] = {}
    for name, is_read in names_in_order(node):
        first.setdefault(name, is_read)
    return {name for name, is_read in first.items() if is_read}


def names_in_order(node: ast.AST) -> Iterator[tuple[str, bool]]:
    if isinstance(node, ast.Name):
        yield node.id, isinstance(node.ctx, ast.Load)
    elif isinstance(node, ast.AugAssign):
        yield from ((name, True) for name in used_names(node) | bound_names(node))
    else:
        children = list(ast.iter_child_nodes(node))
        for child in children[::-1] if isinstance(node, ast.Assign | ast.AnnAssign) else children:
            yield from names_in_order(child)
