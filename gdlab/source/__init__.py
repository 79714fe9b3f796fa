"""A learner's script or notebook as a syntax tree, with the learner's line numbers. Nothing is run."""

import ast
import re
from bisect import bisect_left
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.util import decode_source
from os import PathLike
from pathlib import Path

from gdlab.errors import InputError
from gdlab.source.cells import Cell, is_notebook, notebook_cells, script_cell
from gdlab.source.magics import has_exported_magics, python_lines, unwrap_exported_calls
from gdlab.source.recovery import Problem, TooMuch, parse, parse_leniently

__all__ = ["MAX_CODE", "MAX_FILE", "Problem", "Source", "TooMuch", "parse_source", "read_source"]

MAX_FILE = 100_000_000  # bytes, a notebook's outputs included
MAX_CODE = 1_000_000  # characters of code

DEFINITION = re.compile(r"[\s>`]*def\s+(\w+)\s*\(")


@dataclass
class Source:
    name: str
    lines: list[str]  # as the learner wrote them; a notebook's code cells one after another
    tree: ast.Module  # every statement compiles; line numbers count `lines` from 1
    problems: list[Problem] = field(default_factory=list)  # blocks left out of the tree
    not_code: dict[str, str] = field(default_factory=dict)  # function -> the text cell that alone defines it
    cells: list[tuple[int, int]] = field(default_factory=list)  # (lines before a code cell, its number)
    included: list[tuple[int, "Source"]] = field(default_factory=list)  # (lines before it, a file that %run runs)

    def where(self, line: int) -> str:
        """The place as the learner's editor shows it.

        >>> parse_source("lab.py", b"x = 1").where(1)
        'lab.py:1'
        """
        for before, other in reversed(self.included):
            if line > before:
                return other.where(line - before)
        if not self.cells:
            return f"{self.name}:{line}"
        before, number = self.cells[max(bisect_left(self.cells, (line, 0)) - 1, 0)]
        return _in_cell(self.name, number, line - before)


def read_source(path: str | PathLike[str]) -> Source:
    path = Path(path)
    try:
        with path.open("rb") as file:
            data = file.read(min(path.stat().st_size, MAX_FILE) + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.", "Give a .py or .ipynb file.") from None
    return parse_source(path.name, data)


def parse_source(name: str, data: bytes) -> Source:
    """Read all that can be read: a block with a syntax error costs only itself.

    >>> source = parse_source("lab.py", b"def cost(:\\n    pass\\ndef predict():\\n    pass")
    >>> [node.name for node in source.tree.body], source.problems[0].defines
    (['predict'], 'cost')
    """
    try:
        if len(data) > MAX_FILE:
            raise TooMuch(f"is larger than {MAX_FILE // 10**6} MB", "Clear the outputs and save it again.")
        if is_notebook(name, data):
            return _from_cells(name, notebook_cells(name, data))
        _check_size(len(data))
        return _plain_python(name, data) or _from_cells(name, [script_cell(data)])
    except TooMuch as error:
        raise TooMuch(f"{name} {error.cause}.", error.remedy) from None


def _plain_python(name: str, data: bytes) -> Source | None:
    """Most files are ones that Python itself accepts as they are."""
    with suppress(SyntaxError, ValueError, LookupError):
        text = decode_source(data)
        if not has_exported_magics(text):
            lines = text.removesuffix("\n").split("\n")
            return Source(name, lines, ast.Module(parse(lines), []))
    return None


def _from_cells(name: str, cells: list[Cell]) -> Source:
    source = Source(name, [], ast.Module([], []))
    code = [cell for cell in cells if cell.is_code]
    _check_size(sum(len(line) + 1 for cell in code for line in cell.lines))
    for cell in code:
        before = len(source.lines)
        in_notebook = cell.number is not None
        lines = python_lines(cell.lines, in_notebook)
        source.tree.body += unwrap_exported_calls(parse_leniently(lines, before, source.problems, in_notebook))
        source.lines += cell.lines
        if cell.number is not None:
            source.cells.append((before, cell.number))
    # Any cell may import from __future__, but a module must do it first.
    source.tree.body.sort(key=lambda node: getattr(node, "module", None) != "__future__")
    source.not_code = _defined_only_in_text(source, cells)
    return source


def _defined_only_in_text(source: Source, cells: list[Cell]) -> dict[str, str]:
    in_code = {found[1] for found in map(DEFINITION.match, source.lines) if found}
    return {
        found[1]: _in_cell(source.name, cell.number, line)
        for cell in cells
        if not cell.is_code
        for line, found in enumerate(map(DEFINITION.match, cell.lines), 1)
        if found and found[1] not in in_code
    }


def _in_cell(name: str, cell: int | None, line: int) -> str:
    return f"{name}, cell {cell}, line {line}"


def _check_size(characters: int) -> None:
    if characters > MAX_CODE:
        raise TooMuch(f"holds more than {MAX_CODE // 10**6} MB of code", "Keep data in a file of its own.")
