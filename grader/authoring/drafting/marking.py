"""Put SOLUTION markers into code that has none."""

import ast
import textwrap


def with_answers_marked(code: str) -> str:
    """With markers round each function's body. If there is no function, each assignment is marked."""
    tree = ast.parse(code)
    functions = functions_in(tree)
    lines = code.split("\n")
    for function in reversed(functions):
        lines[function.lineno - 1 : function.end_lineno] = marked_function(lines, function)
    for node in [] if functions else reversed(tree.body):
        if isinstance(node, ast.Assign):
            lines[(node.end_lineno or node.lineno) - 1] += "  # SOLUTION"
    return "\n".join(lines)


def functions_in(tree: ast.Module) -> list[ast.FunctionDef]:
    """From the top, with the methods, but not those that Python itself calls."""
    functions = []
    for node in tree.body:
        members = node.body if isinstance(node, ast.ClassDef) else [node]
        functions += [member for member in members if isinstance(member, ast.FunctionDef)]
    return [function for function in functions if not function.name.endswith("__")]


def marked_function(lines: list[str], function: ast.FunctionDef) -> list[str]:
    """Its lines, from the `def`."""
    own_lines = lines[function.lineno - 1 : function.end_lineno]
    body = function.body[1:] if ast.get_docstring(function) is not None else function.body
    if not body:
        return own_lines
    first = min(node.lineno for node in [body[0], *getattr(body[0], "decorator_list", [])])
    text = lines[first - 1]
    indent = text.removesuffix(text.lstrip())
    if len(indent) != body[0].col_offset:  # the body shares a line with the `def`
        function.decorator_list = []  # which stand above these lines
        return textwrap.indent(with_answers_marked(ast.unparse(function)), indent).split("\n")
    while lines[first - 2].lstrip().startswith("#"):
        first -= 1
    cut = first - function.lineno
    return [*own_lines[:cut], f"{indent}# BEGIN SOLUTION", *own_lines[cut:], f"{indent}# END SOLUTION"]
