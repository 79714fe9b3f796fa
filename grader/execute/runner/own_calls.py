"""A task's `call`: a few lines of the instructor's, which use the learner's code and end in the result."""

import ast
import builtins
from collections.abc import Collection
from functools import cache
from types import CodeType
from typing import Any

import numpy as np

from grader.execute.runner.stand_ins import Function

CALL_FILE = "<call>"


def function_of_call(text: str, parameters: list[str], namespace: dict[str, Any], tasks: Collection[str]) -> Function:
    """The call as a function of the task's arguments. It sees the learner's names as they are when it runs."""
    statements, result, names = compiled_call(text)

    def call(*arguments: Any) -> Any:
        # A learner's `sum = 0` must not spoil the instructor's `sum(...)`.
        own = {name for name in names if name in tasks or not hasattr(builtins, name)}
        variables = {name: namespace[name] for name in own if name in namespace}
        variables.update(np=np)
        variables.update(zip(parameters, arguments))
        exec(statements, variables)
        return eval(result, variables)

    return call


@cache
def compiled_call(text: str) -> tuple[CodeType, CodeType, set[str]]:
    """All but its last statement, that last expression, and the names in both."""
    tree = ast.parse(text)
    *statements, last = tree.body
    assert isinstance(last, ast.Expr)
    names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    first_part = compile(ast.Module(statements, type_ignores=[]), CALL_FILE, "exec")
    return first_part, compile(ast.Expression(last.value), CALL_FILE, "eval"), names
