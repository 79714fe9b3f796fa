"""Cases from the calls of a task whose arguments are all typed in."""

import ast
from contextlib import suppress
from typing import Any

from gdlab.source.names import bound_names, in_running_order, last_name
from grader.authoring.drafting.tasks import DraftTask
from grader.exercise.spec_checks import shape_of

MAX_CASES = 8  # for one task

DraftCase = dict[str, Any]  # as in exercise.yaml


class NotTyped(Exception):
    """A value is worked out, and not written down."""


def cases_in(
    texts: list[str], tasks: dict[str, DraftTask], prefix: str, but_for: dict[str, DraftCase] | None = None
) -> dict[str, DraftCase]:
    """`texts` are pieces of code in the order that they run."""
    found: list[DraftCase] = []
    variables: dict[str, Any] = {}
    for text in texts:
        with suppress(SyntaxError, ValueError):  # a cell of tests may hold a magic
            found += calls_in(ast.parse(text), tasks, variables)

    cases: dict[str, DraftCase] = {}
    for case in found:
        is_new = case not in [*cases.values(), *(but_for or {}).values()]
        if is_new and sum(other["tasks"] == case["tasks"] for other in cases.values()) < MAX_CASES:
            cases[f"{prefix}-{len(cases) + 1}"] = case
    return cases


def calls_in(tree: ast.Module, tasks: dict[str, DraftTask], variables: dict[str, Any]) -> list[DraftCase]:
    """`variables` has the inputs that earlier lines gave names to, and is kept up to date."""
    cases = []
    for statement in tree.body:
        if isinstance(statement, ast.FunctionDef) and statement.name.startswith("test"):
            cases += calls_in(ast.Module(statement.body, []), tasks, dict(variables))
        elif isinstance(statement, ast.If):
            cases += calls_in(ast.Module(statement.body, []), tasks, variables)
        elif not isinstance(statement, ast.FunctionDef | ast.ClassDef | ast.Try | ast.With):  # those may expect errors
            for node in in_running_order(statement):
                if isinstance(node, ast.Call) and getattr(node.func, "id", None) in tasks:
                    with suppress(NotTyped):
                        cases.append(case_of(node, tasks, variables))
            note_assignment(statement, variables)
    return cases


def note_assignment(statement: ast.stmt, variables: dict[str, Any]) -> None:
    new = {}
    match statement:
        case ast.Assign([ast.Name(name)], value):
            with suppress(NotTyped):
                new[name] = input_of(value, variables)
    for name in bound_names(statement):
        variables.pop(name, None)
    variables.update(new)


def case_of(call: ast.Call, tasks: dict[str, DraftTask], variables: dict[str, Any]) -> DraftCase:
    name = last_name(call.func)
    if "variables" in tasks[name]:
        raise NotTyped
    parameters = tasks[name]["args"]
    nodes = dict(zip(parameters, call.args)) | {keyword.arg: keyword.value for keyword in call.keywords}
    if set(nodes) != set(parameters) or len(call.args) > len(parameters):
        raise NotTyped
    return {"tasks": [name], "inputs": {parameter: input_of(nodes[parameter], variables) for parameter in parameters}}


def input_of(node: ast.expr, variables: dict[str, Any]) -> Any:
    """A value as the YAML spells it."""
    match node:
        case ast.Name(name) if name in variables:
            return variables[name]
        case ast.Call(ast.Attribute(attr="array" | "asarray"), [rows], []):
            value = literal_in(rows)
            if isinstance(value, list) and shape_of(value) is not None:
                return value
        case ast.Call(ast.Attribute(attr="DataFrame"), [columns], []):
            value = literal_in(columns)
            if isinstance(value, dict) and all(
                type(key) is str and type(cells) is list for key, cells in value.items()
            ):
                return {"table": value}
    value = literal_in(node)
    is_simple = value is None or isinstance(value, str) or (not isinstance(value, list) and shape_of(value) == ())
    return value if is_simple else {"literal": ast.unparse(node)}


def literal_in(node: ast.expr) -> Any:
    try:
        return ast.literal_eval(node)
    except (ValueError, TypeError):
        raise NotTyped from None
