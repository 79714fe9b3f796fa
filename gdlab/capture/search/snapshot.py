"""Copy every number that a loop can see, without disturbing the script."""

import ast
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import islice
from types import FunctionType
from typing import Any

import numpy as np

from gdlab.capture.search.places import Namespaces, Place, ScopeKey, evaluate
from gdlab.capture.search.values import (
    MOST_ITEMS,
    SEQUENCES,
    SMALL,
    ScriptValue,
    is_number,
    is_variable_name,
    members,
    size_of,
)
from gdlab.capture.sink import Array

MOST_DEPTH = 3  # model.layer.w

Snapshot = dict[Place, ScriptValue]
Scopes = dict[ScopeKey, Namespaces]

text_of = cache(ast.unparse)
tree_of = cache(ast.parse)


def take_snapshot(scopes: Scopes, slices: dict[ScopeKey, list[str]], large: dict[int, ScriptValue]) -> Snapshot:
    """The numbers in each scope's variables, and in its `slices`, which are expressions such as X[i].

    `large` holds, by id, the values that are too big to copy. Several snapshots share it.
    """
    snapshot: Snapshot = {}
    by_id = dict(large)

    def keep(place: Place, raw: Any, size: int) -> None:
        value = by_id.get(id(raw))
        if value is None:
            value = ScriptValue(raw, size)
            by_id[id(raw)] = value
            if not value.is_small:
                large[id(raw)] = value
        snapshot[place] = value

    for scope, namespaces in scopes.items():
        _, variables = namespaces
        for name, variable in list(variables.items()):
            if not is_variable_name(name):
                continue
            with suppress(Exception):  # one odd object, such as a list that holds itself, must not hide the rest
                for text, raw, size in numeric_parts(name, variable):
                    keep(Place(scope, text), raw, size)

        for text in slices.get(scope, ()):
            if Place(scope, text) in snapshot:
                continue
            with suppress(Exception):  # its index may be unset or out of range just now
                raw = evaluate_if_safe(text, namespaces)
                size = size_of(raw)
                if size:
                    keep(Place(scope, text, is_slice=True), raw, size)
    return snapshot


def numeric_parts(text: str, raw: Any, depth: int = 0) -> Iterator[tuple[str, Any, int]]:
    """Each expression that leads from a variable to numbers, with its value and size."""
    size = size_of(raw)
    if size:
        yield text, raw, size
    has_no_parts = isinstance(raw, np.ndarray | float | int | str)
    if has_no_parts or depth == MOST_DEPTH:
        return
    for suffix, item in contents(raw):
        yield from numeric_parts(text + suffix, item, depth + 1)


def contents(raw: Any) -> list[tuple[str, Any]]:
    """What is worth a look inside a list, dict or object, each with the text that reaches it: "[0]" or ".w"."""
    if isinstance(raw, SEQUENCES):
        return sequence_contents(raw)
    items = []
    record = members(raw) or {}
    for key, item in islice(record.items(), MOST_ITEMS):
        if isinstance(raw, dict):
            if type(key) in (str, int):
                items.append((f"[{key!r}]", item))
        elif is_variable_name(key):
            items.append((f".{key}", item))
    return items


def sequence_contents(raw: Any) -> list[tuple[str, Any]]:
    items = []
    is_short = len(raw) <= 4
    if is_short and not all(map(is_number, raw)):  # such as [weights, bias]
        for index, item in enumerate(raw):
            items.append((f"[{index}]", item))
    if raw and isinstance(raw, list):  # the latest entry of a history
        items.append(("[-1]", raw[-1]))
    return items


def small_arrays_in(raw: Any) -> list[Array]:
    """Flat copies of each small array or number in a value, such as a tuple that a function returns."""
    items = [raw]
    if isinstance(raw, tuple | list):
        items += raw[:MOST_ITEMS]
    arrays = []
    for item in items:
        for _, part, size in numeric_parts("", item):
            if size <= SMALL:
                value = ScriptValue(part, size)
                arrays.append(value.flat_floats())
    return arrays


def lambdas_in(scopes: Iterable[Namespaces]) -> list[FunctionType]:
    """The lambdas that these scopes hold. Unlike other helpers they have no hook, so they must be looked for."""
    lambdas = []
    for _, variables in scopes:
        for raw in list(variables.values()):
            if type(raw) is FunctionType and raw.__name__ == "<lambda>":
                lambdas.append(raw)
    return lambdas


def closures_of(functions: list[FunctionType]) -> Scopes:
    """The variables that each function has kept from where it was made."""
    closures: Scopes = {}
    for function in functions:
        if not function.__closure__:
            continue
        code = function.__code__
        with suppress(ValueError):  # a cell may still be empty
            values = [cell.cell_contents for cell in function.__closure__]
            variables = dict(zip(code.co_freevars, values))
            closures[code] = function.__globals__, variables
    return closures


def evaluate_if_safe(text: str, namespaces: Namespaces) -> Any:
    if is_safe(tree_of(text), namespaces):
        return evaluate(text, namespaces)
    return None


def is_safe(node: ast.AST, namespaces: Namespaces) -> bool:
    """Whether working this expression out would run none of the script's code, and use up or add to nothing."""
    for child in ast.iter_child_nodes(node):
        if not is_safe(child, namespaces):
            return False
    if isinstance(node, ast.Name):
        value = evaluate(node.id, namespaces)
        return not isinstance(value, Iterator)
    if isinstance(node, ast.Call):
        callee = evaluate(text_of(node.func), namespaces)
        return not isinstance(callee, FunctionType)
    if not isinstance(node, ast.Subscript | ast.Attribute):
        return True

    owner = evaluate(text_of(node.value), namespaces)
    if isinstance(node, ast.Attribute):
        attributes = members(owner) or {}
        if node.attr in attributes:
            return True
    if owner is np or type(owner) in (list, tuple, dict):
        return True
    return type(owner).__module__.startswith(("numpy", "pandas"))
