"""gdlab's own source does linear regression too, and every student has it. Staff are told of code taken from it."""

import ast
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from gdlab.source.names import all_nodes, nested_statements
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
    """The signs of copying in a submission, for staff to look at. They never change a mark."""
    remarks = []
    for file, functions in copied_functions(code).items():
        remarks.append(f"It has the code or docstring of gdlab's own {file}, in {listed(functions)}.")
    if has_solution_marker(code):
        remarks.append(f"It has a `{SOLUTION_MARKER}` line, which solutions have and starters do not.")
    return remarks


def has_solution_marker(code: Code) -> bool:
    lines = code.source.lines
    return any(line.lstrip().startswith(SOLUTION_MARKER) for line in lines)


def copied_functions(code: Code) -> dict[str, list[str]]:
    """For each file of gdlab's, the learner's functions that share a fingerprint with one of its own."""
    copies: dict[str, list[str]] = {}
    for function in learner_functions(code):
        originals = set()
        for fingerprint in fingerprints_of(function):
            if fingerprint in our_fingerprints():
                originals.add(our_fingerprints()[fingerprint])
        for file in sorted(originals):
            copies.setdefault(file, []).append(function.name)
    return copies


def learner_functions(code: Code) -> list[ast.FunctionDef]:
    """Those of the main file, and of every module beside it."""
    functions = functions_in(code.outline.tree)
    for name, content in code.files.items():
        if not name.endswith(".py") or name == code.source.name:
            continue
        try:
            tree = ast.parse(content)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue  # then it is no copy of ours
        functions += functions_in(tree)
    return functions


def functions_in(tree: ast.Module) -> list[ast.FunctionDef]:
    return [node for node in nested_statements(tree) if isinstance(node, ast.FunctionDef)]


def file_of(module: str) -> str:
    return module.replace(".", "/") + ".py"


@cache
def our_fingerprints() -> dict[str, str]:
    """Each fingerprint of one of gdlab's functions, and the file that it is in."""
    files = {}
    for module in MATHEMATICS:
        spec = find_spec(module)
        assert spec and spec.origin
        source = Path(spec.origin).read_bytes()
        for function in functions_in(ast.parse(source)):
            for fingerprint in fingerprints_of(function):
                files[fingerprint] = file_of(module)
    return files


def fingerprints_of(function: ast.FunctionDef) -> list[str]:
    """What nobody writes by chance: a sentence of its docstring, or a long body, whatever its names."""
    fingerprints = []
    docstring = ast.get_docstring(function) or ""
    sentence, _, _ = docstring.partition("\n")
    if len(sentence.split()) >= LONG_SENTENCE:
        fingerprints.append(sentence)
    words = body_as_words(function)
    if len(words) >= LONG_BODY:
        fingerprints.append(" ".join(words))
    return fingerprints


def body_as_words(function: ast.FunctionDef) -> list[str]:
    """One word for each syntax node of the body."""
    words = []
    for statement in function.body:
        if is_docstring(statement):
            continue
        for node in all_nodes(statement):
            if not isinstance(node, ast.expr_context):
                words.append(word_for(node))
    return words


def word_for(node: ast.AST) -> str:
    """What stays of a node when its variables are renamed and its numbers changed."""
    if isinstance(node, ast.Attribute):
        return node.attr
    if not isinstance(node, ast.Constant):
        return type(node).__name__
    if isinstance(node.value, str):
        return node.value[:20]
    return type(node.value).__name__
