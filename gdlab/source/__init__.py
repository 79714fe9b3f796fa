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
from gdlab.source.recovery import Budget, MendedBlock, Problem, TooMuch, moved_down, parse, with_future_imports_first
from gdlab.source.scanner import size_of

__all__ = [
    "MAX_CODE",
    "MAX_FILE",
    "MendedBlock",
    "Problem",
    "Source",
    "TooMuch",
    "parse_source",
    "read_source",
    "read_up_to_limit",
]

MAX_FILE = 100_000_000  # bytes, a notebook's outputs included
MAX_CODE = 1_000_000  # characters of code

DEFINITION = re.compile(r"[\s>`]*def\s+(\w+)\s*\(")


@dataclass
class Source:
    """A learner's file, as text and as a tree, with what could not be read."""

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
        cells_begun = bisect_left(self.cells, (line, 0))
        before, number = self.cells[max(cells_begun - 1, 0)]
        return _in_cell(self.name, number, line - before)


def read_source(path: str | PathLike[str]) -> Source:
    """Read and parse a script or a notebook."""
    path = Path(path)
    try:
        data = read_up_to_limit(path)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.", "Give a .py or .ipynb file.") from None
    return parse_source(path.name, data)


def read_up_to_limit(path: Path) -> bytes:
    """A file's bytes. Of one that is too large, only enough for `parse_source` to refuse it."""
    with path.open("rb") as file:
        size = min(path.stat().st_size, MAX_FILE)
        return file.read(size + 1)


def parse_source(name: str, data: bytes) -> Source:
    """Parse a script or a notebook, as far as it can be read: a block with a syntax error costs only itself.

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
    """Parse a file that Python itself accepts as it is, as most are. None for any other."""
    with suppress(SyntaxError, ValueError, LookupError):
        text = decode_source(data)
        if not has_exported_magics(text):
            lines = text.removesuffix("\n").split("\n")
            tree = ast.Module(parse(lines), [])
            return Source(name, lines, tree)
    return None


def _from_cells(name: str, cells: list[Cell]) -> Source:
    """Parse the code cells one by one, and join them into one module."""
    code_cells = [cell for cell in cells if cell.is_code]
    _check_size(sum(size_of(cell.lines) for cell in code_cells))

    source = Source(name, [], ast.Module([], []))
    budget = Budget()
    for cell in code_cells:
        _add_cell(source, cell, budget)
    source.tree.body = with_future_imports_first(source.tree.body)
    source.not_code = _defined_only_in_text(source, cells)
    return source


def _add_cell(source: Source, cell: Cell, budget: Budget) -> None:
    before = len(source.lines)
    in_notebook = cell.number is not None
    lines = python_lines(cell.lines, in_notebook)
    try:
        statements = parse(lines)
    except SyntaxError:
        from gdlab.source.broken import parse_leniently  # here, so that sound code does not pay for it

        statements, problems = parse_leniently(lines, cell.lines, in_notebook, len(source.problems), budget)
        source.problems += [problem.moved_down(before) for problem in problems]
    source.tree.body += unwrap_exported_calls(moved_down(statements, before))
    source.lines += cell.lines
    if cell.number is not None:
        source.cells.append((before, cell.number))


def _defined_only_in_text(source: Source, cells: list[Cell]) -> dict[str, str]:
    """The functions that were typed into a text cell and into no code cell, each with its place."""
    in_code = _definitions(source.lines)
    places = {}
    for cell in cells:
        if cell.is_code:
            continue
        for function, line in _definitions(cell.lines).items():
            if function not in in_code:
                places[function] = _in_cell(source.name, cell.number, line)
    return places


def _definitions(lines: list[str]) -> dict[str, int]:
    """The functions that these lines seem to define, each with its line's number."""
    numbers = {}
    for number, line in enumerate(lines, 1):
        definition = DEFINITION.match(line)
        if definition:
            numbers[definition[1]] = number
    return numbers


def _in_cell(name: str, cell: int | None, line: int) -> str:
    return f"{name}, cell {cell}, line {line}"


def _check_size(characters: int) -> None:
    if characters > MAX_CODE:
        raise TooMuch(f"holds more than {MAX_CODE // 10**6} MB of code", "Keep data in a file of its own.")
