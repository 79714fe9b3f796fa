"""Put the staff's files beside an answer, in place of the student's copies."""

import ast
from collections.abc import Mapping
from posixpath import basename

from gdlab.errors import InputError
from gdlab.source import parse_source
from gdlab.source.names import bound_names, is_import, used_names
from gdlab.text import decode
from grader.records.result import Submission
from grader.submission.beside import original_path


def with_supplied(submission: Submission, supplied: Mapping[str, bytes]) -> Submission:
    """The staff's copy wins. But students add functions of their own to a helpers.py, and those stay."""
    if not supplied:
        return submission
    files = dict(submission.files)
    unchanged = set(supplied)
    for path, content in supplied.items():
        copies = [own for own in files if is_copy_of(own, path) and own not in (submission.name, *supplied)]
        copies += [path] if path in files and path != submission.name else []
        additions = [additions_to(content, path, files.pop(own)) for own in copies]
        files.setdefault(path, content)
        if any(additions):
            files[path] = "\n".join([decode(content), *additions]).encode()
            unchanged.remove(path)
    return Submission(submission.student, submission.name, files, frozenset(unchanged))


def is_copy_of(own: str, path: str) -> bool:
    """A module counts only where `import` would find it in the same way. Data may lie anywhere."""
    own = original_path(own).casefold()
    if path.endswith(".py"):
        return own.removeprefix("../") == path.casefold()
    return basename(own) == basename(path).casefold()


def additions_to(content: bytes, path: str, own_content: bytes) -> str:
    """The definitions in a student's copy of a module whose names the staff's neither sets nor uses."""
    if not path.endswith(".py") or own_content == content:
        return ""
    staff = ast.parse(decode(content)).body
    taken = bound_names(*staff) | used_names(*staff)
    try:
        own = parse_source(path, own_content).tree.body
    except InputError:
        return ""
    additions = []
    for node in own:
        is_definition = isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Assign) or is_import(node)
        names = bound_names(node)
        if is_definition and names and (names.isdisjoint(taken) or (is_import(node) and names - taken)):
            additions.append(ast.unparse(node))
    return "\n".join(additions)
