"""Split a cell into top-level blocks, so that a syntax error costs only the block that holds it."""

import ast
import re
from dataclasses import dataclass

from gdlab.source.recovery import TooMuch, moved_down, parse
from gdlab.source.scanner import indent, is_blank, size_of, statement_end

MAX_PROBLEMS = 200
MAX_REREAD = 4_000_000  # characters; an unclosed bracket or string is read to the end of the file each time

DEFINES = re.compile(r"\s*(?:async\s+)?(?:def|class)\s+(\w+)")
OPENS_BLOCK = re.compile(r"\s|@|(async|def|class|if|for|while|try|with|match)\b|.*:\s*(#|$)")
CONTINUES = re.compile(r"\s|[)\]}]|(else|elif|except|finally)\b")


@dataclass
class Block:
    """The lines of a cell from index `start` up to `end`: their statements, or else their error."""

    start: int
    end: int
    statements: list[ast.stmt]  # with lines counted from the top of the cell
    error: SyntaxError | None = None  # with lines counted from the top of the block


def split_into_blocks(lines: list[str], earlier_problems: int) -> list[Block]:
    """Parse each top-level block of a cell by itself."""
    blocks = []
    problems = earlier_problems
    start = 0
    reread = 0
    while start < len(lines):
        if is_blank(lines[start]):
            start += 1
            continue
        end, is_closed = _block_end(lines, start)
        try:
            statements = parse(lines[start:end])
            blocks.append(Block(start, end, moved_down(statements, start)))
        except SyntaxError as error:
            problems += 1
            reread += size_of(lines[start:end])
            if problems > MAX_PROBLEMS or reread > MAX_REREAD:
                raise TooMuch("has too many syntax errors to be Python", "Is it the right file?") from None
            end = _resume_at(lines, start, end, is_closed)
            blocks.append(Block(start, end, [], error))
        start = end
    return blocks


def defined_name(block: list[str]) -> str | None:
    """The function or class that a block begins to define."""
    for line in block:
        if not _is_decorator(line):
            definition = DEFINES.match(line)
            return definition[1] if definition else None
    return None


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
