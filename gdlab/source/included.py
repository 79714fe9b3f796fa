"""Follow %run and %load: the other file's code takes the magic's place, and keeps its own name and lines."""

import ast
from collections.abc import Callable
from dataclasses import replace
from pathlib import PureWindowsPath

from gdlab.errors import InputError
from gdlab.source import MAX_CODE, Source, parse_source
from gdlab.source.magics import Magic, magic_of

MAX_DEPTH = 5  # files that run one another

Reader = Callable[[str], bytes | None]  # the content of the file that a path means, if there is one


def include_run_files(source: Source, read: Reader) -> None:
    """Change `source` in place. A magic whose file cannot be read stays in the tree, to be reported."""
    source.tree.body = _expanded(source.tree.body, source, read, running=[source.name])
    source.tree.body.sort(key=lambda node: getattr(node, "module", None) != "__future__")


def _expanded(body: list[ast.stmt], source: Source, read: Reader, running: list[str]) -> list[ast.stmt]:
    statements = []
    for node in body:
        magic = magic_of(node)
        other = _file_of(magic, read) if magic and len(running) <= MAX_DEPTH else None
        has_room = other is not None and sum(len(line) + 1 for line in source.lines) < MAX_CODE
        if other and has_room and other.name not in running:
            statements += _expanded(_append(other, source), source, read, [*running, other.name])
        else:
            statements.append(node)
    return statements


def _file_of(magic: Magic, read: Reader) -> Source | None:
    if magic.name not in ("run", "load"):
        return None
    for path in (magic.path, f"{magic.path}.py"):  # %run may leave out the ending
        if (content := read(path)) is not None:
            try:
                return parse_source(PureWindowsPath(path).name, content)
            except InputError:
                return None
    return None


def _append(other: Source, source: Source) -> list[ast.stmt]:
    """Put the other file's lines after all of ours, and return its statements, numbered to match."""
    before = len(source.lines)
    source.lines += other.lines
    source.included.append((before, other))
    source.problems += [replace(problem, line=before + problem.line) for problem in other.problems]
    return [ast.increment_lineno(node, before) for node in other.tree.body]
