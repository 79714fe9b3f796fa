"""Follow %run and %load: the other file's code takes the magic's place, and keeps its own name and lines."""

import ast
from collections.abc import Callable
from pathlib import PureWindowsPath

from gdlab.errors import InputError
from gdlab.source import MAX_CODE, Source, parse_source
from gdlab.source.magics import Magic, magic_of
from gdlab.source.recovery import with_future_imports_first
from gdlab.source.scanner import size_of

MAX_NESTED_FILES = 5  # files that run one another

Reader = Callable[[str], bytes | None]  # the content of the file that a path means, if there is one


def include_run_files(source: Source, read: Reader) -> None:
    """Put into `source` the code of each file that it runs.

    A magic whose file cannot be read stays in the tree, to be reported.
    """
    statements = _expanded(source.tree.body, source, read, running=[source.name])
    source.tree.body = with_future_imports_first(statements)


def _expanded(body: list[ast.stmt], source: Source, read: Reader, running: list[str]) -> list[ast.stmt]:
    """These statements, with each file's code in place of its magic. `running` names the files that led here."""
    if len(running) > MAX_NESTED_FILES:
        return body
    statements = []
    for node in body:
        magic = magic_of(node)
        other = _file_of(magic, read) if magic else None
        if other is None or other.name in running or size_of(source.lines) >= MAX_CODE:
            statements.append(node)
            continue
        other_body = _append(other, source)
        statements += _expanded(other_body, source, read, [*running, other.name])
    return statements


def _file_of(magic: Magic, read: Reader) -> Source | None:
    """The file that a magic runs or loads, if it can be read."""
    if magic.name not in ("run", "load"):
        return None
    for path in (magic.path, f"{magic.path}.py"):  # %run may leave out the ending
        content = read(path)
        if content is None:
            continue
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
    for problem in other.problems:
        source.problems.append(problem.moved_down(before))
    return [ast.increment_lineno(node, before) for node in other.tree.body]
