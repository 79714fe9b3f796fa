"""Parse code into statements that compile, and record the blocks that do not."""

import ast
import re
import sys
import warnings
from contextlib import suppress
from dataclasses import dataclass, replace

from gdlab.errors import InputError
from gdlab.source.fstrings import parse_with_new_fstrings

MAX_DEPTH = 200  # levels of the syntax tree: shallow enough for any recursive walk of it
MAX_TRIED = 600_000  # characters that the search for mends may read, in one file

FSTRING = re.compile(r"""\b(f|fr|rf)["']""", re.IGNORECASE)
DEEPENS = re.compile(r"[-+*/@%&|^~<>.:(\[{]|not|if")


Span = tuple[int, int]  # a slice of one line, in characters


@dataclass(frozen=True)
class MendedBlock:
    """Whole top-level statements of the learner's file, changed so that they compile."""

    first: int  # the first and last line that it replaces
    last: int
    lines: list[str]  # as many as it replaces, with no magics. `parse` accepts them, newer f-strings included
    line: int  # of the cause; of the earliest, if several slips were mended
    message: str
    span: Span | None = None  # what to underline in that line
    kind: str = ""


@dataclass(frozen=True)
class Problem:
    """A top-level block that has a syntax error, and is left out of the tree."""

    line: int  # of the cause if a mend shows it, and otherwise where the parser stopped
    message: str  # in whole sentences, and true whichever of the mends was meant
    defines: str | None  # the function or class that it would have defined
    needs: str = ""  # what would accept the block, such as "Python 3.12", if it is no mistake
    as_older: ast.Module | None = None  # then, the block in older syntax: to see its names, and never to run
    kind: str = "unreadable"  # a stable id of the cause, such as "missing-colon"
    span: Span | None = None  # what to underline in the line
    mends: tuple[MendedBlock, ...] = ()  # the likeliest first

    def moved_down(self, lines: int) -> "Problem":
        """The same problem, in a file with that many more lines above it."""
        mends = []
        for mend in self.mends:
            mends.append(replace(mend, first=mend.first + lines, last=mend.last + lines, line=mend.line + lines))
        return replace(self, line=self.line + lines, mends=tuple(mends))


@dataclass
class Budget:
    """What is left for trying mends in one file. It counts text, not time, so that load cannot change a message."""

    characters: int = MAX_TRIED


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


def moved_down(body: list[ast.stmt], lines: int) -> list[ast.stmt]:
    """The statements, numbered for a file with that many more lines above them."""
    if lines == 0:
        return body
    return [ast.increment_lineno(statement, lines) for statement in body]
