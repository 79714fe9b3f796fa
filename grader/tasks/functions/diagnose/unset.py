"""A task whose variables are still missing or None, and where a call puts its results instead."""

import ast
import re
from collections.abc import Iterator

from gdlab.source.names import bound_names, unpacked
from gdlab.text import with_and
from grader.execute.attempt import Attempt
from grader.exercise.spec import Task
from grader.records.result import Diagnosis


def unset_variables(attempt: Attempt, task: Task, unset: list[str]) -> Diagnosis:
    names = " or ".join(f"`{name}`" for name in unset)
    line = attempt.code.outline.line_of(unset[0])
    remarks = []
    calls = list(calls_that_go_elsewhere(attempt, task, unset))
    if calls:
        line, remark = calls[-1]
        remarks.append(remark)
    line = line_of_todo(attempt, unset[0]) or line
    return Diagnosis("todo", f"The script has put no result in {names} yet.", line, remarks=remarks)


def line_of_todo(attempt: Attempt, name: str) -> int | None:
    """That of the starter's `name = ...`, or else of its first `raise NotImplementedError`, if one is left."""
    line = attempt.code.outline.line_of(name)
    if line and re.search(r"= *\.\.\.", attempt.code.source.lines[line - 1]):
        return line
    return next((failure.line for failure in attempt.load_failures.values() if failure.kind == "todo"), None)


def calls_that_go_elsewhere(attempt: Attempt, task: Task, unset: list[str]) -> Iterator[tuple[int, str]]:
    """The top-level calls that could give the task's variables, each with its line and what it does."""
    tasks = attempt.exercise.spec.tasks
    for_other_tasks = {name for other in tasks.values() if other is not task for name in other.variables}
    for node, _ in attempt.code.statements:
        if node.lineno in attempt.load_failures or bound_names(node) & {*unset, *for_other_tasks}:
            continue
        match node:
            case ast.Expr(ast.Call(ast.Name(function))):
                outcome = "keeps no result: it has no `=`, with names on the left"
            case ast.Assign([target], ast.Call(ast.Name(function))):
                names = [f"`{ast.unparse(item)}`" for item in unpacked(target)]
                outcome = f"puts what it returns in {with_and(names)}"
            case _:
                continue
        if function in tasks and could_give(tasks[function], task):
            yield node.lineno, f"The call of `{function}` at {attempt.code.source.where(node.lineno)} {outcome}."


def could_give(function: Task, task: Task) -> bool:
    """Whether a function returns something by the name of one of a task's variables, or several for as many."""
    if function.kind != "function":
        return False
    return not set(function.parts).isdisjoint(task.variables) or len(function.parts) == len(task.variables) > 1
