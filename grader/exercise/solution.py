"""The staff's solution as text: with a known mistake put in, or cut down to stand in for a learner's function."""

import ast
import copy
import textwrap
from collections.abc import Collection
from pathlib import Path

from gdlab.errors import InputError
from gdlab.source.names import is_import
from gdlab.source.outline import Outline, is_docstring
from gdlab.text import with_plain_newlines

WHOLE_FILE = slice(None)


class Solution:
    """The solution's text, parsed. Raises InputError if it has a syntax error."""

    def __init__(self, text: str, path: Path, made_by: str = "") -> None:
        """`made_by` is the label of the known mistake that has been put into the text, if one has."""
        self.text = with_plain_newlines(text)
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
        self.bodies: dict[str, slice] = {}  # each function's lines, and each method's
        for name, function in self.outline.functions.items():
            self.bodies[name] = body_lines(function)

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

    def stand_ins(
        self, names: Collection[str], withheld: Collection[str], tasks: Collection[str], helper_prefix: str
    ) -> ast.Module:
        """Just these definitions and what they use, and never one that is withheld.

        Methods will be put into the learner's class. So its helpers among them get a prefix, to tell them apart.
        """
        whole_classes = [name for name in self.bodies if name.partition(".")[0] in names]
        others = {name for name in tasks if "." in name and name not in names}  # the learner's own are called
        needed = {*names, *whole_classes}
        for name in list(needed):
            needed |= self.outline.reach(name, stop_at={*withheld, *others})
        needed -= {*withheld, *others}
        owners = {name.partition(".")[0] for name in tasks if "." in name}
        needed |= self.outline.needed_by(owners & {name.partition(".")[0] for name in names}) - {*withheld, *others}

        kept = []
        for node, bound, _ in self.outline.statements:
            is_wanted = bound & needed and bound.isdisjoint(withheld)
            if is_wanted and isinstance(node, ast.ClassDef) and node.name in owners:
                kept.append(only_methods(node, needed, tasks, helper_prefix))
            elif is_import(node) or is_wanted:
                kept.append(node)
        return ast.Module(kept, type_ignores=[])


def only_methods(node: ast.ClassDef, needed: set[str], tasks: Collection[str], helper_prefix: str) -> ast.stmt:
    """A copy of a class with only the methods that are needed, and with a prefix on those that are no tasks."""
    node = copy.deepcopy(node)
    methods = [member for member in node.body if isinstance(member, ast.FunctionDef)]
    spare = [method for method in methods if f"{node.name}.{method.name}" not in needed]
    node.body = [member for member in node.body if member not in spare]
    helpers = {method.name for method in methods if f"{node.name}.{method.name}" not in tasks}
    helpers = {name for name in helpers if not name.endswith("__")}
    for part in ast.walk(node):
        match part:
            case ast.FunctionDef(name) if name in helpers and part in methods:
                part.name = helper_prefix + name
            case ast.Attribute(ast.Name("self" | "cls" | node.name), name) if name in helpers:
                part.attr = helper_prefix + name
    return node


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
