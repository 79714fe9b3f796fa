"""Read a solution's SOLUTION comments, which mark the parts that students write."""

import ast
import io
import re
import tokenize
from collections.abc import Iterator
from dataclasses import dataclass

from gdlab.errors import InputError
from gdlab.source.outline import spans
from grader.exercise.solution import Solution

# Generous about spelling, because a marker that goes unseen leaves the answer in the starter.
MARKER = re.compile(r"#+\s*(?:(?P<edge>BEGIN|END)[\s_-]*)?SOLUTION\b[:\s]*(?P<prompt>.*)", re.IGNORECASE)
PLACEHOLDER = "raise NotImplementedError"


@dataclass(frozen=True)
class Marker:
    """One SOLUTION comment."""

    line: int
    edge: str  # "BEGIN", "END", or "" for one that marks a single statement
    prompt: str
    is_alone: bool  # it has its line to itself


@dataclass(frozen=True)
class Gap:
    """Lines of the solution that students write themselves, and what stands there meanwhile."""

    first: int
    last: int
    indent: str
    prompt: str
    placeholder: str


def gaps(solution: Solution) -> list[Gap]:
    """The marked parts of a solution, from the top. A misplaced marker is refused."""
    marked: list[Gap] = []
    begin: Marker | None = None  # of the block that is open
    for marker in markers(solution):
        line = marker.line
        if marker.edge and not marker.is_alone:
            raise bad_marker(solution, line, f"{marker.edge} SOLUTION follows code.", "Give it a line of its own.")
        if begin and marker.edge != "END":
            raise bad_marker(solution, line, f"the block from line {begin.line} is still open.", "Add # END SOLUTION.")
        if marker.edge == "BEGIN":
            begin = marker
        elif marker.edge == "END":
            if not begin:
                raise bad_marker(solution, line, "END SOLUTION ends nothing.", "Add # BEGIN SOLUTION above it.")
            marked.append(block_gap(solution, begin, marker))
            begin = None
        elif not marked or marked[-1].last < line:  # a long statement may have a marker on each line
            marked.append(statement_gap(solution, marker))
    if begin:
        raise bad_marker(solution, begin.line, "BEGIN SOLUTION is never ended.", "Add # END SOLUTION.")
    return marked


def markers(solution: Solution) -> Iterator[Marker]:
    """The markers, from the top. Python's tokenizer finds them, so that text in a string is never one."""
    stream = io.StringIO(solution.text)
    for token in tokenize.generate_tokens(stream.readline):
        if token.type != tokenize.COMMENT:
            continue
        match = MARKER.search(token.string)
        is_alone = token.line.lstrip().startswith("#")
        if match and not is_prose(match, is_alone):
            line, _ = token.start
            edge = (match["edge"] or "").upper()
            yield Marker(line, edge, match["prompt"].strip(), is_alone)


def is_prose(match: re.Match[str], is_alone: bool) -> bool:
    """Whether a comment only happens to hold the word, as in "# solution of the normal equations"."""
    text = match[0]
    if match["edge"] or "SOLUTION" in text:
        return False
    if is_alone:
        return True
    return bool(match["prompt"]) and ":" not in text


def block_gap(solution: Solution, begin: Marker, end: Marker) -> Gap:
    """The gap between a BEGIN and its END, which must hold whole statements."""
    first = begin.line
    last = end.line
    inside = [node for node in statements(solution) if first < node.lineno < last]
    if not inside:
        raise bad_marker(solution, first, "this block holds no statement.", "Put the markers around whole statements.")
    column = inside[0].col_offset
    begins_mid_statement = simple_statement_at(solution, first) is not None
    ends_mid_statement = any(last_line(node) > last for node in inside)
    leaves_its_block = any(node.col_offset < column for node in inside)
    if begins_mid_statement or ends_mid_statement or leaves_its_block:
        raise bad_marker(solution, first, "this block cuts a statement in two.", "Put the markers around all of it.")
    indent = indent_of(solution, inside[0])
    return Gap(first, last, indent, begin.prompt, PLACEHOLDER)


def statement_gap(solution: Solution, marker: Marker) -> Gap:
    """The gap for the statement that a marker follows, which must be simple and begin its line."""
    node = simple_statement_at(solution, marker.line)
    indent = indent_of(solution, node) if node else ""
    if node is None or node.col_offset != len(indent):
        raise bad_marker(
            solution,
            marker.line,
            "# SOLUTION belongs after one simple statement, such as `name = value`.",
            "For anything else use # BEGIN SOLUTION and # END SOLUTION.",
        )
    names = assigned_names(node)
    placeholder = " = ".join([*names, "..."]) if names else PLACEHOLDER
    return Gap(node.lineno, last_line(node), indent, marker.prompt, placeholder)


def assigned_names(node: ast.stmt) -> list[str]:
    """The names left of a statement's `=`, in order. Empty unless they are all plain names."""
    if isinstance(node, ast.Assign):
        targets = node.targets
    elif isinstance(node, ast.AnnAssign | ast.AugAssign):
        targets = [node.target]
    else:
        return []
    names = []
    for target in targets:
        for element in getattr(target, "elts", [target]):
            if not isinstance(element, ast.Name):
                return []
            names.append(element.id)
    return names


def simple_statement_at(solution: Solution, line: int) -> ast.stmt | None:
    """The last statement on this line that has no statements inside it."""
    for node in reversed(statements(solution)):
        is_compound = hasattr(node, "body") or hasattr(node, "cases")
        if not is_compound and spans(node, line):
            return node
    return None


def statements(solution: Solution) -> list[ast.stmt]:
    """Every statement, at any depth, in the order of the text."""
    nodes = ast.walk(solution.tree)
    unordered = [node for node in nodes if isinstance(node, ast.stmt)]
    return sorted(unordered, key=lambda node: (node.lineno, node.col_offset))


def last_line(node: ast.stmt | ast.expr) -> int:
    return node.end_lineno or node.lineno


def indent_of(solution: Solution, node: ast.stmt) -> str:
    line = solution.lines[node.lineno - 1]
    width = len(line) - len(line.lstrip())
    return line[:width]


def bad_marker(solution: Solution, line: int, cause: str, remedy: str) -> InputError:
    return InputError(f"{solution.path}, line {line}: {cause}", remedy)
