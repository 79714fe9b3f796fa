"""The folder that a submission's code runs in, and the magics that act on it."""

import ast
import posixpath
import warnings
from contextlib import suppress

from gdlab.errors import InputError
from gdlab.source import Problem, Source, parse_source
from gdlab.source.included import include_run_files
from gdlab.source.magics import Magic, magic_of
from gdlab.source.names import nested_statements
from grader.records.result import Submission
from grader.submission.beside import LEFT_OUT, original_path
from grader.submission.paths import best_matches

ABOVE = "above"  # the folder for what was handed in outside the answer's own


class Workspace:
    def __init__(self, submission: Submission, source: Source) -> None:
        """Follows the magics in `source`, and takes them out of its tree."""
        beside = {path: content for path, content in submission.files.items() if path != submission.name}
        self.files = with_original_names({inside(path): content for path, content in beside.items()})
        self.left_out = [path for path, content in self.files.items() if content == LEFT_OUT]
        for path in self.left_out:
            del self.files[path]
        self.skipped: list[tuple[int, Magic]] = []  # each with its line
        self.too_new: dict[str, Problem] = {}  # the learner's modules that this Python cannot read

        self._write_files(source)
        include_run_files(source, self.read)
        self._follow_other_magics(source)
        self.modules = [path for path in self.files if path.endswith(".py")]
        self.has_data = len(self.modules) < len(self.files)
        for path in self.modules:
            self._make_importable(path)
        if not source.cells:  # a script may read itself; a notebook's pictures would only take time to copy
            self.files[submission.name] = submission.files[submission.name]

    def read(self, path: str) -> bytes | None:
        if posixpath.normpath(path) in self.files:
            return self.files[posixpath.normpath(path)]
        contents = {self.files[match] for match in best_matches(path, self.files)}
        return contents.pop() if len(contents) == 1 else None

    def _write_files(self, source: Source) -> None:
        """What %%writefile writes is there from the start."""
        for node in list(source.tree.body):
            magic = magic_of(node)
            if magic and magic.name in ("writefile", "file") and (path := self._place_for(magic.path)):
                earlier = self.files.get(path, b"") if {"-a", "--append"} & set(magic.words) else b""
                self.files[path] = earlier + f"{magic.body or ''}\n".encode()
                source.tree.body.remove(node)

    def _place_for(self, path: str) -> str | None:
        """None where a file of this name would be in the way of another."""
        place = inside(path)
        clashes = any(own.startswith(f"{place}/") or place.startswith(f"{own}/") for own in self.files)
        return place if place and len(place) < 200 and not clashes else None

    def _follow_other_magics(self, source: Source) -> None:
        statements = []
        for node in source.tree.body:
            magic = magic_of(node)
            if magic and magic.name == "cd":
                statements.append(change_of_folder(magic, node))
            elif magic:
                self.skipped.append((node.lineno, magic))
            else:
                statements.append(node)
                self.skipped += magics_inside(node)
        source.tree.body = statements

    def _make_importable(self, path: str) -> None:
        """A module may hold magics or newer f-strings, just as the main file may."""
        if compiles(self.files[path]):
            return
        with suppress(InputError, ValueError, RecursionError):
            module = parse_source(path, self.files[path])
            if not module.problems:
                self.files[path] = ast.unparse(module.tree).encode()
            elif all(problem.needs for problem in module.problems):
                self.too_new[posixpath.basename(path)] = module.problems[0]


def inside(path: str) -> str:
    """
    >>> inside("../data/a.csv"), inside("/content/a.csv")
    ('above/data/a.csv', 'content/a.csv')
    """
    parts = path.replace("\\", "/").replace(":", "").split("/")
    return "/".join(ABOVE if part == ".." else part for part in parts if part not in ("", "."))


def with_original_names(files: dict[str, bytes]) -> dict[str, bytes]:
    """Canvas turns helpers.py into helpers-1.py, which `import helpers` would not find."""
    copies: dict[str, list[bytes]] = {}
    for path, content in files.items():
        if original_path(path) not in files and content not in copies.setdefault(original_path(path), []):
            copies[original_path(path)].append(content)
    named = dict(files)
    for original, contents in copies.items():
        if len(contents) == 1:
            named[original] = contents[0]
        else:  # apart, so that the runner sees a choice, and does not make it
            named |= {f"copy-{number}/{original}": content for number, content in enumerate(contents)}
    return named


def change_of_folder(magic: Magic, node: ast.stmt) -> ast.stmt:
    folder = magic.path if len(magic.words) == 1 else magic.argument  # %cd takes blanks without quotes
    statement = ast.parse(f"__import__('os').chdir({folder!r})").body[0]
    return ast.increment_lineno(statement, node.lineno - 1)


def magics_inside(node: ast.stmt) -> list[tuple[int, Magic]]:
    expressions = [inner for inner in nested_statements(node) if isinstance(inner, ast.Expr)]
    return [(inner.lineno, magic) for inner in expressions if (magic := magic_of(inner))]


def compiles(code: bytes) -> bool:
    with warnings.catch_warnings(), suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        warnings.simplefilter("ignore")
        compile(code, "<module>", "exec", dont_inherit=True)
        return True
    return False
