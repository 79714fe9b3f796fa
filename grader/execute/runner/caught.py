"""The error that a learner's `except` caught. It may be why their result is wrong, and be no fault of theirs."""

import ast
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from gdlab.source.names import all_nodes

NOTE = f"__import__({__name__!r}, fromlist=['_']).note()"

latest: list[BaseException] = []  # at most one


def note() -> None:
    error = sys.exc_info()[1]
    latest[:] = [error] if error else []


@contextmanager
def noting(node: ast.stmt) -> Iterator[None]:
    """For a while, each `except` block in the statement begins with a call of `note`. A deep tree cannot be copied."""
    handlers = [part for part in all_nodes(node) if isinstance(part, ast.ExceptHandler)]
    for handler in handlers:
        [call] = ast.parse(NOTE).body
        for part in ast.walk(call):
            ast.copy_location(part, handler.body[0])
        handler.body.insert(0, call)
    try:
        yield
    finally:
        for handler in handlers:
            del handler.body[0]
