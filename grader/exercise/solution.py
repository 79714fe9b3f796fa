"""The staff's solution as text: with a known mistake put in, or cut down to stand in for a learner's function."""

import ast
import textwrap
from collections.abc import Collection
from pathlib import Path

from gdlab.errors import InputError
from gdlab.source.names import is_import
from gdlab.source.outline import Outline, is_docstring

WHOLE_FILE = slice(None)


class Solution:
    """The solution's text, parsed. Raises InputError if it has a syntax error."""

    def __init__(self, text: str, path: Path, made_by: str = "") -> None:
        """`made_by` is the label of the known mistake that has been put into the text, if one has."""
        self.text = text.replace("\r\n", "\n")
        self.path = path
        self.lines = self.text.split("\n")
        try:
            self.tree = ast.parse(self.text)
        except SyntaxError as error:
            if made_by:
                cause = f"With the mistake {made_by} put in, {path} has a syntax error: {error.msg}."
                raise InputError(cause, "Correct it.") from None
            raise InputError(f"{path}, line {error.lineno}: {error.msg}.", "Correct the solution.") from None
        self.outline = Outline(self.tree)
        self.bodies: dict[str, slice] = {}  # each function's lines
        for node in self.tree.body:
            if isinstance(node, ast.FunctionDef):
                self.bodies[node.name] = body_lines(node)

    def region(self, task: str) -> str:
        """The text that a mistake in this task may change: its function's body, or else the whole file."""
        place = self.bodies.get(task, WHOLE_FILE)
        return "\n".join(self.lines[place])

    def changed(self, task: str, old: str | None, new: str) -> str:
        """The whole solution, with `new` in place of `old`, or of the function's body."""
        region = self.region(task)
        position = region.index(old) if old else 0
        indent = indent_at(region, position)
        indented = textwrap.indent(new.rstrip(), indent)
        new_region = region.replace(old, indented.lstrip()) if old else indented

        place = self.bodies.get(task, WHOLE_FILE)
        lines = list(self.lines)
        lines[place] = [new_region]
        return "\n".join(lines)

    def stand_ins(self, names: Collection[str], withheld: Collection[str]) -> ast.Module:
        """Just these definitions and what they use, and never one that is withheld."""
        needed = set(names)
        for name in names:
            needed |= self.outline.reach(name, stop_at=withheld)
        needed -= set(withheld)

        kept = []
        for node, bound, _ in self.outline.statements:
            is_wanted = bound & needed and bound.isdisjoint(withheld)
            if is_import(node) or is_wanted:
                kept.append(node)
        return ast.Module(kept, type_ignores=[])


def indent_at(text: str, position: int) -> str:
    """The blanks that begin the line on which this position lies."""
    line_start = text.rfind("\n", 0, position) + 1
    rest = text[line_start:]
    return rest.removesuffix(rest.lstrip())


def body_lines(function: ast.FunctionDef) -> slice:
    """The lines of a function's body, after any docstring."""
    first = function.body[0]
    if is_docstring(first) and len(function.body) > 1:
        first = function.body[1]
    return slice(first.lineno - 1, function.end_lineno)
