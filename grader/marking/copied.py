"""gdlab's own source does linear regression too, and every student has it. Staff are told of code taken from it."""

import ast
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from gdlab.source.names import nested_statements
from gdlab.source.outline import is_docstring
from gdlab.text import listed
from grader.execute.code import Code

MATHEMATICS = [
    "gdlab.model",
    "gdlab.core.objective",
    "gdlab.core.descent",
    "gdlab.core.landscape",
    "gdlab.core.scores",
    "gdlab.data.scaling",
]  # the modules whose functions could answer a task
LONG_SENTENCE = 8  # words
LONG_BODY = 28  # syntax nodes; shorter right answers are alike by nature
SOLUTION_MARKER = "# BEGIN SOLUTION"


def copy_remarks(code: Code) -> list[str]:
    """For staff to look at. They never change a mark."""
    copies: dict[str, list[str]] = {}
    for function in learner_functions(code):
        originals = {our_files().get(sign) for sign in signs_of(function)}
        for original in filter(None, originals):
            copies.setdefault(original, []).append(function.name)
    remarks = [f"It has the code or docstring of gdlab's own {file}, in {listed(copies[file])}." for file in copies]
    if any(line.lstrip().startswith(SOLUTION_MARKER) for line in code.source.lines):
        remarks.append(f"It has a `{SOLUTION_MARKER}` line, which solutions have and starters do not.")
    return remarks


def learner_functions(code: Code) -> list[ast.FunctionDef]:
    trees = [code.outline.tree]
    for name, content in code.files.items():
        if name.endswith(".py") and name != code.source.name:
            with suppress(SyntaxError, ValueError, RecursionError, MemoryError):  # then it is no copy of ours
                trees.append(ast.parse(content))
    return [function for tree in trees for function in functions_in(tree)]


def functions_in(tree: ast.Module) -> list[ast.FunctionDef]:
    return [node for node in nested_statements(tree) if isinstance(node, ast.FunctionDef)]


def file_of(module: str) -> str:
    return module.replace(".", "/") + ".py"


@cache
def our_files() -> dict[str, str]:
    """Each sign of one of our functions, and the file that it is in."""
    files = {}
    for module in MATHEMATICS:
        spec = find_spec(module)
        assert spec and spec.origin
        for function in functions_in(ast.parse(Path(spec.origin).read_bytes())):
            files.update(dict.fromkeys(signs_of(function), file_of(module)))
    return files


def signs_of(function: ast.FunctionDef) -> list[str]:
    """What nobody writes by chance: a sentence of its docstring, or a long body, whatever its names."""
    signs = []
    sentence = (ast.get_docstring(function) or "").partition("\n")[0]
    if len(sentence.split()) >= LONG_SENTENCE:
        signs.append(sentence)
    nodes = [node for statement in function.body if not is_docstring(statement) for node in ast.walk(statement)]
    words = [word_for(node) for node in nodes if not isinstance(node, ast.expr_context)]
    if len(words) >= LONG_BODY:
        signs.append(" ".join(words))
    return signs


def word_for(node: ast.AST) -> str:
    if isinstance(node, ast.Attribute):
        return node.attr
    if isinstance(node, ast.Constant):
        return str(node.value)[:20] if isinstance(node.value, str) else type(node.value).__name__
    return type(node).__name__
