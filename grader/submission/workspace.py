"""The folder that a submission's code runs in, and the magics that act on it."""

import ast
import posixpath
import warnings
from collections import defaultdict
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
MAX_WRITTEN_PATH = 200  # characters, for %%writefile


class Workspace:
    """The files that a submission's code finds around it. Making one follows the magics in `source`.

    Those at the top level are taken out of its tree.
    """

    def __init__(self, submission: Submission, source: Source) -> None:
        self.files: dict[str, bytes] = {}
        self.left_out: list[str] = []  # the paths of files that are past a limit, or could not be read
        self.skipped: list[tuple[int, Magic]] = []  # each with its line
        self.too_new: dict[str, Problem] = {}  # the learner's modules that this Python cannot read

        self._add_files_beside(submission)
        self._write_files(source)
        include_run_files(source, self.read)
        self._follow_other_magics(source)
        modules = [path for path in self.files if path.endswith(".py")]
        self.modules = [path for path in modules if path not in submission.supplied]  # the learner's own
        self.has_data = len(modules) < len(self.files)
        for path in modules:
            self._make_importable(path)
        if not source.cells:  # a script may read itself; a notebook's pictures would only take time to copy
            self.files[submission.name] = submission.files[submission.name]

    def read(self, path: str) -> bytes | None:
        """The content of the file that a path means. None if no file fits, or different ones fit equally."""
        exact_path = posixpath.normpath(path)
        if exact_path in self.files:
            return self.files[exact_path]
        matches = best_matches(path, self.files)
        contents = {self.files[match] for match in matches}
        return contents.pop() if len(contents) == 1 else None

    def _add_files_beside(self, submission: Submission) -> None:
        beside = {}
        for path, content in submission.files.items():
            if path != submission.name:
                beside[path_inside(path)] = content
        for path, content in with_original_names(beside).items():
            if content == LEFT_OUT:
                self.left_out.append(path)
            else:
                self.files[path] = content

    def _write_files(self, source: Source) -> None:
        """Add what each %%writefile writes, so that it is there from the start."""
        for node in list(source.tree.body):
            magic = magic_of(node)
            if magic is None or magic.name not in ("writefile", "file"):
                continue
            path = path_inside(magic.path)
            if not self._can_write(path):
                continue
            content = f"{magic.body or ''}\n".encode()
            if "-a" in magic.words or "--append" in magic.words:
                content = self.files.get(path, b"") + content
            self.files[path] = content
            source.tree.body.remove(node)

    def _can_write(self, path: str) -> bool:
        """Whether a file may have this path: no name can be both a file's and a folder's."""
        if not path or len(path) >= MAX_WRITTEN_PATH:
            return False
        is_a_folder = any(other.startswith(f"{path}/") for other in self.files)
        is_below_a_file = any(path.startswith(f"{other}/") for other in self.files)
        return not is_a_folder and not is_below_a_file

    def _follow_other_magics(self, source: Source) -> None:
        """Turn each %cd at the top level into Python, and list the other magics as skipped."""
        statements = []
        for node in source.tree.body:
            magic = magic_of(node)
            if magic is None:
                statements.append(node)
                self.skipped += magics_inside(node)
            elif magic.name == "cd":
                statements.append(change_of_folder(magic, node))
            else:
                self.skipped.append((node.lineno, magic))
        source.tree.body = statements

    def _make_importable(self, path: str) -> None:
        """Rewrite a module as plain Python. It may hold magics or newer f-strings, just as the main file may."""
        if compiles(self.files[path]):
            return
        with suppress(InputError, ValueError, RecursionError):
            module = parse_source(path, self.files[path])
            if not module.problems:
                self.files[path] = ast.unparse(module.tree).encode()
            elif all(problem.needs for problem in module.problems):
                name = posixpath.basename(path)
                self.too_new[name] = module.problems[0]


def path_inside(path: str) -> str:
    """A place in the workspace for a path that may lead out of it.

    >>> path_inside("../data/a.csv"), path_inside("/content/a.csv")
    ('above/data/a.csv', 'content/a.csv')
    """
    plain_path = path.replace("\\", "/").replace(":", "")
    parts = []
    for part in plain_path.split("/"):
        if part == "..":
            parts.append(ABOVE)
        elif part not in ("", "."):
            parts.append(part)
    return "/".join(parts)


def with_original_names(files: dict[str, bytes]) -> dict[str, bytes]:
    """The files, and each renamed one under its first name too.

    Canvas turns helpers.py into helpers-1.py, which `import helpers` would not find.
    """
    copies: dict[str, list[bytes]] = defaultdict(list)
    for path, content in files.items():
        original = original_path(path)
        if original not in files and content not in copies[original]:
            copies[original].append(content)
    named = dict(files)
    for original, contents in copies.items():
        if len(contents) == 1:
            named[original] = contents[0]
            continue
        # Apart, so that the runner sees a choice, and does not make it.
        for number, content in enumerate(contents):
            named[f"copy-{number}/{original}"] = content
    return named


def change_of_folder(magic: Magic, node: ast.stmt) -> ast.stmt:
    """The statement that does what a %cd does, on its line."""
    folder = magic.path if len(magic.words) == 1 else magic.argument  # %cd takes blanks without quotes
    statement = ast.parse(f"__import__('os').chdir({folder!r})").body[0]
    return ast.increment_lineno(statement, node.lineno - 1)


def magics_inside(node: ast.stmt) -> list[tuple[int, Magic]]:
    """The magics in a block or a function, each with its line."""
    magics = []
    for statement in nested_statements(node):
        if not isinstance(statement, ast.Expr):
            continue
        magic = magic_of(statement)
        if magic:
            magics.append((statement.lineno, magic))
    return magics


def compiles(code: bytes) -> bool:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            compile(code, "<module>", "exec", dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return False
    return True
