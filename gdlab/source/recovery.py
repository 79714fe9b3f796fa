"""Parse code one top-level block at a time, so that a syntax error costs only the block that holds it."""

import ast
import re
import sys
import warnings
from contextlib import suppress
from dataclasses import dataclass

from gdlab.errors import InputError
from gdlab.source.fstrings import parse_with_new_fstrings
from gdlab.source.newer import older_spellings
from gdlab.source.scanner import indent, is_blank, size_of, statement_end

MAX_DEPTH = 200  # levels of the syntax tree: shallow enough for any recursive walk of it
MAX_PROBLEMS = 200
MAX_REREAD = 4_000_000  # characters; an unclosed bracket or string is read to the end of the file each time

DEFINES = re.compile(r"\s*(?:async\s+)?(?:def|class)\s+(\w+)")
OPENS_BLOCK = re.compile(r"\s|@|(async|def|class|if|for|while|try|with|match)\b|.*:\s*$")
CONTINUES = re.compile(r"\s|[)\]}]|(else|elif|except|finally)\b")
FSTRING = re.compile(r"""\b(f|fr|rf)["']""", re.IGNORECASE)
DEEPENS = re.compile(r"[-+*/@%&|^~<>.:(\[{]|not|if")
RETURNS = re.compile(r"\s*return\b")


@dataclass(frozen=True)
class Problem:
    """A top-level block that has a syntax error, and is left out of the tree."""

    line: int
    message: str
    defines: str | None  # the function or class that it would have defined
    needs: str = ""  # what would accept the block, such as "Python 3.12", if it is no mistake
    as_older: ast.Module | None = None  # then, the block in older syntax: to see its names, and never to run


class TooMuch(InputError):
    """A limit of gdlab's own was passed. Inside this package, the cause is worded to follow the file's name."""


def parse(lines: list[str]) -> list[ast.stmt]:
    """Parse lines into statements that are sure to compile, or raise SyntaxError."""
    text = "\n".join(lines) + "\n"
    with suppress(RecursionError, MemoryError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        body = _compiling_tree(text).body
        if not any(_too_deep(statement, lines) for statement in body):
            return body
    raise TooMuch(f"has a statement that nests more than {MAX_DEPTH} deep", "Split it into several steps.")


def _compiling_tree(text: str) -> ast.Module:
    """The tree of a text that compiles, with Python 3.12's f-strings allowed on any version."""
    try:
        compile(text, "<source>", "exec", dont_inherit=True)  # finds what parsing cannot: a stray `break`
    except SyntaxError:
        if sys.version_info >= (3, 12) or not FSTRING.search(text):
            raise
        tree = parse_with_new_fstrings(text)
        compile(tree, "<source>", "exec", dont_inherit=True)
        return tree
    return ast.parse(text)


def _too_deep(statement: ast.stmt, lines: list[str]) -> bool:
    """Whether a statement's tree has more than MAX_DEPTH levels."""
    # Every level takes an operator, a bracket or a colon, and counting those is far cheaper than the walk.
    start = first_line(statement) - 1
    text = "".join(lines[start : statement.end_lineno])
    is_short = len(text) < 20 * MAX_DEPTH
    if is_short and len(DEEPENS.findall(text)) < MAX_DEPTH:
        return False
    level: list[ast.AST] = [statement]
    for _ in range(MAX_DEPTH):
        next_level: list[ast.AST] = []
        for node in level:
            next_level += ast.iter_child_nodes(node)
        if not next_level:
            return False
        level = next_level
    return True


def first_line(statement: ast.stmt) -> int:
    """The line that a statement begins on, its decorators included."""
    decorators = getattr(statement, "decorator_list", [])
    return min(node.lineno for node in [statement, *decorators])


def with_future_imports_first(body: list[ast.stmt]) -> list[ast.stmt]:
    """The statements in an order that compiles. Any cell may import from __future__, but a module must do it first."""
    future_imports = []
    others = []
    for node in body:
        if getattr(node, "module", None) == "__future__":
            future_imports.append(node)
        else:
            others.append(node)
    return future_imports + others


def parse_leniently(lines: list[str], before: int, problems: list[Problem], in_notebook: bool) -> list[ast.stmt]:
    """The sound statements of a cell that has `before` lines above it. The others go into `problems`."""
    with suppress(SyntaxError):
        return _moved_down(parse(lines), before)

    body: list[ast.stmt] = []
    start = 0
    reread = 0
    while start < len(lines):
        if is_blank(lines[start]):
            start += 1
            continue
        end, is_closed = _block_end(lines, start)
        block = lines[start:end]
        try:
            body += _moved_down(parse(block), before + start)
        except SyntaxError as error:
            reread += size_of(block)
            if len(problems) == MAX_PROBLEMS or reread > MAX_REREAD:
                raise TooMuch("has too many syntax errors to be Python", "Is it the right file?") from None
            end = _resume_at(lines, start, end, is_closed)
            block = lines[start:end]
            line_in_block = max(error.lineno or 1, 1)
            line = before + min(start + line_in_block, end)
            message = _message(error, start)
            defines = _defined_name(block) or _take_cut_off_function(body, block)
            needs, as_older = _as_older_python(block, in_notebook)
            problems.append(Problem(line, message, defines, needs, as_older))
        start = end
    return body


def _as_older_python(block: list[str], in_notebook: bool) -> tuple[str, ast.Module | None]:
    """What would accept a block that is only too new, and the block in older syntax."""
    text = "\n".join(block)
    for needs, older_text in older_spellings(text, in_notebook):
        with suppress(SyntaxError):
            body = parse(older_text.split("\n"))
            return needs, ast.Module(body, [])
    return "", None


def _block_end(lines: list[str], start: int) -> tuple[int, bool]:
    """Where the top-level statement at `start` ends, and whether its brackets and strings are all closed."""
    end, is_closed = statement_end(lines, start)
    if not OPENS_BLOCK.match(lines[start]):
        return end, is_closed
    previous = lines[start]
    body_indent = None
    while end < len(lines):
        line = lines[end]
        if not is_blank(line):
            if not _is_decorator(previous):
                if body_indent is None:
                    body_indent = len(indent(line))
                if _begins_another_block(line, body_indent):
                    break
            previous = line
        end, is_also_closed = statement_end(lines, end)
        is_closed = is_closed and is_also_closed
    return end, is_closed


def _begins_another_block(line: str, body_indent: int) -> bool:
    if not CONTINUES.match(line):
        return True
    # A `def` left of the body is the next function, indented by mistake.
    is_left_of_body = len(indent(line)) < body_indent
    return is_left_of_body and DEFINES.match(line) is not None


def _resume_at(lines: list[str], start: int, end: int, is_closed: bool) -> int:
    """Where to go on parsing after a broken block.

    An unclosed bracket or string swallows what follows it, so there the left margin decides.
    """
    while start + 1 < end and lines[start].startswith("@"):
        start += 1
    inside = range(start + 1, end)
    at_margin = [index for index in inside if _is_at_margin(lines[index])]
    if not at_margin:
        return end
    swallows_a_definition = any(DEFINES.match(lines[index]) for index in at_margin)
    if is_closed and not swallows_a_definition:
        return end
    return at_margin[0]


def _is_at_margin(line: str) -> bool:
    return not is_blank(line) and not CONTINUES.match(line)


def _is_decorator(line: str) -> bool:
    return line.lstrip().startswith("@")


def _defined_name(block: list[str]) -> str | None:
    """The function or class that a block begins to define."""
    for line in block:
        if not _is_decorator(line):
            definition = DEFINES.match(line)
            return definition[1] if definition else None
    return None


def _take_cut_off_function(body: list[ast.stmt], block: list[str]) -> str | None:
    """Remove from `body` the function that a lost indent cut short, and return its name.

    The sign of that is a `return` in `block`, outside any function.
    """
    has_return = any(map(RETURNS.match, block))
    has_definition = any(map(DEFINES.match, block))
    if not has_return or has_definition:
        return None
    for node in reversed(body):
        if isinstance(node, ast.FunctionDef):
            if isinstance(node.body[-1], ast.Return):
                return None
            body.remove(node)
            return node.name
    return None


def _message(error: SyntaxError, start: int) -> str:
    """Python's message, with its lines counted from the top of the cell, and not of the block."""

    def from_top_of_cell(number: re.Match[str]) -> str:
        return str(start + int(number[0]))

    message = re.sub(r" \(detected at line \d+\)", "", error.msg)
    return re.sub(r"(?<=on line )\d+", from_top_of_cell, message)


def _moved_down(body: list[ast.stmt], lines: int) -> list[ast.stmt]:
    if lines == 0:
        return body
    return [ast.increment_lineno(statement, lines) for statement in body]
