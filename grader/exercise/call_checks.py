"""What must hold of a task's `call`, as far as that can be told without running it."""

import ast
import builtins

from gdlab.source.names import bound_names
from gdlab.yamlfile import YamlFile, suggest
from grader.exercise.solution import Solution
from grader.exercise.spec import Spec, Task


def check_calls(file: YamlFile, spec: Spec, solution: Solution | None) -> None:
    for name, task in spec.tasks.items():
        owner, _, method = name.partition(".")
        if method and not task.call:
            remedy = f"Add a `call` that makes a {owner}, calls its {method}, and ends in the result."
            raise file.error(["tasks", name], "a method needs an object to be called on.", remedy)
        if method and owner in spec.tasks:
            cause = f"{owner} is a task as a whole, and so is its {method}."
            raise file.error(["tasks", owner], cause, f"For its constructor alone, call it {owner}.__init__.")
        if task.call:
            tree = parsed_call(file, name, task)
            if solution:
                check_names(file, name, task, tree, solution)


def parsed_call(file: YamlFile, name: str, task: Task) -> ast.Module:
    keys = ["tasks", name, "call"]
    try:
        tree = ast.parse(task.call)
        compile(tree, "<call>", "exec")
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        cause = (
            f"line {getattr(error, 'lineno', None) or 1} of this call: {getattr(error, 'msg', 'too deeply nested')}."
        )
        raise file.error(keys, cause, "Correct it. For several lines, begin with `call: |`.") from None
    if not tree.body or not isinstance(tree.body[-1], ast.Expr):
        raise file.error(keys, "a call ends in an expression, which is its result.", "Add one as its last line.")
    for argument in task.args:
        if not argument.isidentifier():
            raise file.error(["tasks", name, "args"], f"a call cannot name `{argument}`.", "Use Python names.")
    return tree


def check_names(file: YamlFile, name: str, task: Task, tree: ast.Module, solution: Solution) -> None:
    defined = solution.outline.last_binding
    if "." in name and name not in solution.bodies:
        methods = [other for other in solution.bodies if "." in other]
        raise file.error(["tasks", name], f"the solution has no method {name}.", suggest(name, methods))
    if "*" in defined:  # any name may come from there
        return
    parameters = {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    known = [*task.args, *defined, *bound_names(*ast.walk(tree)), *parameters, "np"]
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id not in known and not hasattr(builtins, node.id):
            cause = f"line {node.lineno} of this call: `{node.id}` is neither in `args` nor in the solution."
            raise file.error(["tasks", name, "call"], cause, suggest(node.id, list(dict.fromkeys(known))))
