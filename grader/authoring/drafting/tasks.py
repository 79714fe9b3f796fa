"""A task for each function, method and variable that has a marked part."""

import ast
from typing import Any

from gdlab.errors import InputError
from gdlab.source.names import bound_names, nested_statements, unpacked
from gdlab.source.outline import spans
from grader.authoring.drafting.marking import with_answers_marked
from grader.authoring.markers import gaps
from grader.exercise.solution import Solution

FIRST_ITEMS = 10  # of an endless generator

DraftTask = dict[str, Any]  # as in exercise.yaml


def with_markers(solution: Solution) -> tuple[Solution, bool]:
    """The solution with markers, and whether it had any of its own."""
    if gaps(solution):
        return solution, True
    return Solution(with_answers_marked(solution.text), solution.path), False


def tasks_of(solution: Solution, priced: list[tuple[str, float]]) -> dict[str, DraftTask]:
    """In the order of the text. `priced` has pieces of its code, each with the points that it is worth."""
    marked_lines = {line for gap in gaps(solution) for line in range(gap.first, gap.last + 1)}
    functions = solution.outline.functions
    tasks: dict[str, DraftTask] = {}
    for node in solution.tree.body:
        own = {name: function for name, function in functions.items() if spans(node, function.lineno)}
        for name, function in own.items():
            is_marked = any(spans(function, line) for line in marked_lines)
            if is_marked and not function.name.startswith("_") and function.name != "main":
                tasks[name] = method_task(name, functions) if "." in name else function_task(function)
        if isinstance(node, ast.Assign) and node.lineno in marked_lines:
            tasks |= assigned_task(node)
    if not tasks:
        raise InputError(
            f"{solution.path} has no function, and no marked variable.", "Give the file with your solution."
        )

    for code, points in priced:
        defined = bound_names(*ast.parse(code).body)
        sharing = [name for name in tasks if name.partition(".")[0] in defined]
        for name in sharing if points else []:
            share = round(points / len(sharing), 4)
            tasks[name]["points"] = int(share) if share % 1 == 0 else share
    return tasks


def assigned_task(node: ast.Assign) -> dict[str, DraftTask]:
    names = sorted(bound_names(*node.targets) - {"_"})
    if isinstance(node.value, ast.Lambda):
        return {name: {"args": [parameter.arg for parameter in node.value.args.args]} for name in names}
    return {names[0]: {"variables": names}} if names else {}


def function_task(function: ast.FunctionDef) -> DraftTask:
    task: DraftTask = {"args": parameters_of(function)}
    if function.args.kwonlyargs:
        named = [parameter.arg for parameter in function.args.kwonlyargs]
        task["call"] = f"{function.name}({', '.join([*task['args'], *(f'{name}={name}' for name in named)])})"
        task["args"] += named
    if may_yield_for_ever(function):
        call = task.get("call") or f"{function.name}({', '.join(task['args'])})"
        task["call"] = f"[item for item, _ in zip({call}, range({FIRST_ITEMS}))]"
    return task | returns_of(function)


def may_yield_for_ever(function: ast.FunctionDef) -> bool:
    loops = [node for node in nested_statements(function) if isinstance(node, ast.While)]
    endless = [loop for loop in loops if isinstance(loop.test, ast.Constant)]
    return any(isinstance(part, ast.Yield) for loop in endless for part in ast.walk(loop))


def method_task(name: str, functions: dict[str, ast.FunctionDef]) -> DraftTask:
    """Its call makes an object, fits it if that must come first, and ends in what the method gives or sets."""
    owner, _, _ = name.partition(".")
    method = functions[name]
    constructor = functions.get(f"{owner}.__init__")
    settings = parameters_of(constructor) if constructor else []
    arguments = list(settings)
    lines = [f"model = {owner}({', '.join(settings)})"]
    for other, fit in functions.items():
        if other.startswith(f"{owner}.fit") and fit is not method and attributes_set_by(fit):
            if not attributes_set_by(fit).keys() <= attributes_set_by(constructor).keys():
                arguments += parameters_of(fit)
                lines.append(f"model.{fit.name}({', '.join(parameters_of(fit))})")
            break

    lines.append(f"model.{method.name}({', '.join(parameters_of(method))})")
    task: DraftTask = {"args": list(dict.fromkeys(arguments + parameters_of(method)))}
    attributes = list(attributes_set_by(method))
    if attributes and not any(ast.unparse(value) != "self" for value in returned_by(method)):
        lines.append(", ".join(f"model.{attribute}" for attribute in attributes))
        task |= {"returns": attributes} if len(attributes) > 1 else {}
    else:
        task |= returns_of(method)
    return task | {"call": "\n".join(lines) + "\n"}


def parameters_of(function: ast.FunctionDef) -> list[str]:
    names = [parameter.arg for parameter in [*function.args.posonlyargs, *function.args.args]]
    return [name for name in names if name not in ("self", "cls")]


def returns_of(function: ast.FunctionDef) -> DraftTask:
    """A name for each value, if every `return` has as many."""
    values = [unpacked(value) if isinstance(value, ast.Tuple) else [value] for value in returned_by(function)]
    if len({len(items) for items in values}) != 1 or len(values[-1]) == 1:
        return {}
    names = [getattr(item, "id", f"value_{position}") for position, item in enumerate(values[-1], start=1)]
    return {"returns": names} if len(set(names)) == len(names) else {}


def returned_by(function: ast.FunctionDef) -> list[ast.expr]:
    statements = list(nested_statements(function))
    inner = {part for node in statements if isinstance(node, ast.FunctionDef) for part in nested_statements(node)}
    return [node.value for node in statements if isinstance(node, ast.Return) and node.value and node not in inner]


def attributes_set_by(method: ast.FunctionDef | None) -> dict[str, None]:
    """The public ones, in order."""
    names = []
    for node in ast.walk(method) if method else []:
        match node:
            case ast.Attribute(ast.Name("self"), name, ast.Store()) if not name.startswith("_"):
                names.append(name)
    return dict.fromkeys(names)
