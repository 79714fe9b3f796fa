"""A learner's file as a submission, with the modules and data that its code names."""

import ast
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from gdlab.errors import InputError
from gdlab.source import MAX_FILE, parse_source
from grader.result import MAX_BESIDE_BYTES, MAX_BESIDE_FILES, Submission

MAX_PATH = 200  # characters; a longer string is not a file's name


def read_submission(path: Path) -> Submission:
    with path.open("rb") as file:
        return submission_of(path.name, file.read(min(path.stat().st_size, MAX_FILE) + 1), path.absolute().parent)


def submission_of(name: str, code: bytes, folder: Path) -> Submission:
    files, waiting, room = {name: code}, [name], MAX_BESIDE_BYTES
    while waiting:
        module = waiting.pop()
        for named in paths_named(module, files[module]):
            if named in files or not os.path.isfile(folder / named):
                continue
            room -= (folder / named).stat().st_size
            if room < 0 or len(files) > MAX_BESIDE_FILES:
                raise InputError(
                    f"With {named}, the files that {name} names come to more than "
                    f"{MAX_BESIDE_BYTES >> 20} MB or {MAX_BESIDE_FILES} files.",
                    "Use a smaller file, or move that code to another script.",
                )
            files[named] = (folder / named).read_bytes()
            waiting += [named] if named.endswith(".py") else []
    return Submission(folder.name, name, files)


def paths_named(module: str, code: bytes) -> list[str]:
    """Every path below the learner's folder that this code could mean. Most will not exist.

    >>> paths_named("lab.py", b"import helpers; open('./houses.csv'); open('../secret')")
    ['helpers.py', 'helpers/__init__.py', 'houses.csv']
    """
    texts: set[str] = set()
    with suppress(InputError):  # grading says what is wrong with a file that cannot be read
        for node in ast.walk(parse_source(module, code).tree):
            texts.update(texts_in(node, PurePosixPath(module).parent))
    paths = {PurePosixPath(text.replace("\\", "/")) for text in texts if len(text) <= MAX_PATH}
    return sorted(
        str(path) for path in paths if not path.is_absolute() and ".." not in path.parts and ":" not in str(path)
    )


def texts_in(node: ast.AST, package: PurePosixPath) -> Iterator[str]:
    match node:
        case ast.Constant(str(text)):
            yield text
        case ast.Import(names):
            for alias in names:
                yield from module_files(alias.name, PurePosixPath())
        case ast.ImportFrom(module, names, level):
            start = PurePosixPath(*package.parts[: len(package.parts) + 1 - level]) if level else PurePosixPath()
            for alias in names:
                yield from module_files(f"{module or ''}.{alias.name}", start)
        case ast.BinOp(op=ast.Div()) | ast.Call(func=ast.Attribute(attr="join")):  # Path("data") / "houses.csv"
            yield "/".join(pieces(node))


def module_files(dotted: str, folder: PurePosixPath) -> Iterator[str]:
    for part in filter(None, dotted.split(".")):
        folder /= part
        yield from (f"{folder}.py", f"{folder}/__init__.py")


def pieces(node: ast.AST) -> list[str]:
    """The last few strings in an expression that joins a path, in order."""
    found: list[str] = []
    while isinstance(node, ast.BinOp) and isinstance(node.right, ast.Constant) and len(found) < 10:
        found.insert(0, str(node.right.value))
        node = node.left
    arguments = node.args if isinstance(node, ast.Call) else []
    return [*(str(each.value) for each in arguments if isinstance(each, ast.Constant)), *found]
