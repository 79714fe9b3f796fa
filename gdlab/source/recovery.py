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
from gdlab.source.scanner import indent, is_blank, statement_end

MAX_DEPTH = 200  # levels of the syntax tree: shallow enough for any recursive walk of it
MAX_PROBLEMS = 200
MAX_REREAD = 4_000_000  # characters; an unclosed bracket or string is read to the end of the file each time

DEFINES = re.compile(r"\s*(?:async\s+)?(?:def|class)\s+(\w+)")
OPENS_BLOCK = re.compile(r"\s|@|(async|def|class|if|for|while|try|with|match)\b|.*:\s*$")
CONTINUES = re.compile(r"\s|[)\]}]|(else|elif|except|finally)\b")
FSTRING = re.compile(r"""\b(f|fr|rf)["']""", re.IGNORECASE)
DEEPENS = re.compile(r"[-+*/@%&|^~<>.:(\[{]|not|if")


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
    """Statements that are sure to compile, or SyntaxError."""
    text = "\n".join(lines) + "\n"
    with suppress(RecursionError, MemoryError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        body = _compiling_tree(text).body
        if not any(_too_deep(statement, lines) for statement in body):
            return body
    raise TooMuch(f"has a statement that nests more than {MAX_DEPTH} deep", "Split it into several steps.")


def _compiling_tree(text: str) -> ast.Module:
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
    # Every level takes an operator, a bracket or a colon, and counting those is far cheaper than the walk.
    first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
    text = "".join(lines[first - 1 : statement.end_lineno])
    if len(text) < 20 * MAX_DEPTH and len(DEEPENS.findall(text)) < MAX_DEPTH:
        return False
    level: list[ast.AST] = [statement]
    for _ in range(MAX_DEPTH):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
        if not level:
            return False
    return True


def parse_leniently(lines: list[str], before: int, problems: list[Problem], in_notebook: bool) -> list[ast.stmt]:
    """The sound statements of a cell that has `before` lines above it. The others go into `problems`."""
    with suppress(SyntaxError):
        return _moved(parse(lines), before)
    body: list[ast.stmt] = []
    start = reread = 0
    while start < len(lines):
        if is_blank(lines[start]):
            start += 1
            continue
        end, closed = _block_end(lines, start)
        try:
            body += _moved(parse(lines[start:end]), before + start)
        except SyntaxError as error:
            reread += sum(len(line) + 1 for line in lines[start:end])
            if len(problems) == MAX_PROBLEMS or reread > MAX_REREAD:
                raise TooMuch("has too many syntax errors to be Python", "Is it the right file?") from None
            end = _resume_at(lines, start, end, closed)
            defines = _name(lines[start:end]) or _take_cut_off_function(body, lines[start:end])
            line = min(start + max(error.lineno or 1, 1), end)
            needs, as_older = _as_older_python(lines[start:end], in_notebook)
            problems.append(Problem(before + line, _message(error, start), defines, needs, as_older))
        start = end
    return body


def _as_older_python(block: list[str], in_notebook: bool) -> tuple[str, ast.Module | None]:
    for needs, text in older_spellings("\n".join(block), in_notebook):
        with suppress(SyntaxError):
            return needs, ast.Module(parse(text.split("\n")), [])
    return "", None


def _block_end(lines: list[str], start: int) -> tuple[int, bool]:
    """Where the top-level statement at `start` ends, and whether its brackets and strings are all closed."""
    end, closed = statement_end(lines, start)
    if not OPENS_BLOCK.match(lines[start]):
        return end, closed
    previous, margin = lines[start], None
    while end < len(lines):
        line = lines[end]
        if not is_blank(line):
            if not previous.lstrip().startswith("@"):
                margin = len(indent(line)) if margin is None else margin
                # A `def` left of the body is the next function, indented by mistake.
                if not CONTINUES.match(line) or (DEFINES.match(line) and len(indent(line)) < margin):
                    break
            previous = line
        end, also_closed = statement_end(lines, end)
        closed = closed and also_closed
    return end, closed


def _resume_at(lines: list[str], start: int, end: int, closed: bool) -> int:
    """An unclosed bracket or string swallows what follows it, so there the left margin decides."""
    while start + 1 < end and lines[start].startswith("@"):
        start += 1
    margin = [index for index in range(start + 1, end) if _at_margin(lines[index])]
    if closed and not any(DEFINES.match(lines[index]) for index in margin):
        return end
    return margin[0] if margin else end


def _at_margin(line: str) -> bool:
    return not is_blank(line) and not CONTINUES.match(line)


def _name(block: list[str]) -> str | None:
    found = DEFINES.match(next((line for line in block if not line.lstrip().startswith("@")), ""))
    return found[1] if found else None


def _take_cut_off_function(body: list[ast.stmt], block: list[str]) -> str | None:
    """A `return` outside any function belongs to the one above, if a lost indent cut that one short."""
    if not any(re.match(r"\s*return\b", line) for line in block) or any(map(DEFINES.match, block)):
        return None
    function = next((node for node in reversed(body) if isinstance(node, ast.FunctionDef)), None)
    if function is None or isinstance(function.body[-1], ast.Return):
        return None
    body.remove(function)
    return function.name


def _message(error: SyntaxError, start: int) -> str:
    """Python counts lines from the top of the block; the learner, from the top of the cell."""
    message = re.sub(r" \(detected at line \d+\)", "", error.msg)
    return re.sub(r"(?<=on line )\d+", lambda found: str(start + int(found[0])), message)


def _moved(body: list[ast.stmt], lines: int) -> list[ast.stmt]:
    return [ast.increment_lineno(statement, lines) for statement in body] if lines else body
