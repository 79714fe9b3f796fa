"""The staff's solution as text: with a known mistake put in, or cut down to stand in for a learner's function."""

import ast
import textwrap
from collections.abc import Collection
from pathlib import Path

from gdlab.errors import InputError
from gdlab.source.outline import Outline, is_docstring


class Solution:
    def __init__(self, text: str, path: Path) -> None:
        self.text, self.path = text.replace("\r\n", "\n"), path
        self.lines = self.text.split("\n")
        try:
            self.tree = ast.parse(self.text)
        except SyntaxError as error:
            raise InputError(f"{path}, line {error.lineno}: {error.msg}.", "Correct the solution.") from None
        self.outline = Outline(self.tree)
        self.bodies = {node.name: body_lines(node) for node in self.tree.body if isinstance(node, ast.FunctionDef)}

    def region(self, task: str) -> str:
        """The text that a mistake in this task may change: its function's body, or else the whole file."""
        return "\n".join(self.lines[self.bodies.get(task, slice(None))])

    def changed(self, task: str, old: str | None, new: str) -> str:
        """The whole solution, with `new` in place of `old`, or of the function's body."""
        region, lines = self.region(task), list(self.lines)
        at = region.index(old) if old else 0
        line = region[region.rfind("\n", 0, at) + 1 :]
        indent = line[: len(line) - len(line.lstrip())]
        indented = textwrap.indent(new.rstrip(), indent)
        lines[self.bodies.get(task, slice(None))] = [region.replace(old, indented.lstrip()) if old else indented]
        return "\n".join(lines)

    def stand_ins(self, names: Collection[str], withheld: Collection[str]) -> ast.Module:
        """Just these definitions and what they use, and never one that is withheld."""
        outline = self.outline
        needed = {*names}.union(*(outline.reach(name, stop_at=withheld) for name in names)) - set(withheld)
        kept = [
            node
            for node, bound, _ in outline.statements
            if isinstance(node, ast.Import | ast.ImportFrom) or (bound & needed and bound.isdisjoint(withheld))
        ]
        return ast.Module(kept, type_ignores=[])


def body_lines(function: ast.FunctionDef) -> slice:
    first = function.body[1 if is_docstring(function.body[0]) and function.body[1:] else 0]
    return slice(first.lineno - 1, function.end_lineno)
