"""The files and modules that a piece of code could mean, read from its text. Nothing is run."""

import ast
import re
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from pathlib import PurePosixPath

from gdlab.errors import InputError
from gdlab.source import parse_source
from gdlab.source.magics import magic_of
from grader.submission.paths import folded_parts

MAX_PATH = 300  # characters; a longer string is not a file's name
MAX_SETTINGS_BYTES = 20_000

OUR_SETUP = "set_up_gdlab"  # the set-up cell of gdlab's notebooks looks for files that are no part of the answer
SETTINGS = (".json", ".yaml", ".yml", ".toml", ".ini", ".cfg")
LISTS_FILES = {"listdir", "scandir", "iterdir", "walk", "glob", "iglob", "rglob", "upload"}
FILE_NAME = re.compile(r"[\w./\\-]+\.\w+")  # in a file of settings
HALF_A_NAME = re.compile(r"^[._-]|[*?{%]")  # as in "*.csv", "_train.csv" or "{}.csv"


@dataclass
class Mentions:
    """What the code read so far says of files. It grows with each file that is read."""

    paths: set[str] = field(default_factory=set)  # each string that could be one, as it is written
    names: set[str] = field(default_factory=set)  # the folders and files in those paths, in lower case
    endings: set[str] = field(default_factory=set)  # of names that the code puts together, such as ".csv"
    modules: set[str] = field(default_factory=set)  # as paths: `import tools.scale` gives "tools/scale.py"
    lists_files: bool = False

    def read(self, name: str, content: bytes) -> None:
        """Add what this file mentions, if it is code or a small file of settings."""
        suffix = PurePosixPath(name).suffix.lower()
        if suffix in SETTINGS and len(content) <= MAX_SETTINGS_BYTES:
            text = content.decode(errors="replace")
            for word in FILE_NAME.findall(text):
                self._add_path(word)
        elif suffix in (".py", ".ipynb"):
            self.read_code(name, content)

    def read_code(self, name: str, content: bytes) -> None:
        """Add what a script or a notebook mentions."""
        try:
            source = parse_source(name, content)
        except InputError:  # grading says what is wrong with a file that cannot be read
            return
        for statement in source.tree.body:
            if getattr(statement, "name", None) == OUR_SETUP:
                continue
            for node in ast.walk(statement):
                self._add_node(node)

    def _add_node(self, node: ast.AST) -> None:
        magic = magic_of(node)
        if magic and magic.name in ("run", "load", "cd"):
            self._add_path(magic.path)
            self._add_path(f"{magic.path}.py")
        match node:
            case ast.Constant(str(text)):
                self._add_path(text)
            case ast.JoinedStr([*_, ast.FormattedValue(), ast.Constant(str(text))]):
                self._add_path("*" + text)
            case ast.Import(aliases):
                for alias in aliases:
                    self._add_module(alias.name)
            case ast.ImportFrom(module, aliases):
                for alias in aliases:
                    self._add_module(f"{module or ''}.{alias.name}")
            case ast.Call(ast.Name(function) | ast.Attribute(attr=function), arguments):
                self._add_call(function, arguments)

    def _add_call(self, function: str, arguments: list[ast.expr]) -> None:
        if function in LISTS_FILES:
            self.lists_files = True
        if function in ("import_module", "__import__") and arguments:
            module = getattr(arguments[0], "value", "")
            self._add_module(str(module))

    def _add_path(self, text: str) -> None:
        if len(text) > MAX_PATH or "\n" in text:
            return
        parts = folded_parts(text)
        if not parts:
            return
        self.paths.add(text)
        self.names.update(parts)
        name = parts[-1]
        if "." in name and HALF_A_NAME.search(name):
            ending = name.rpartition(".")[2]
            self.endings.add(f".{ending}")

    def _add_module(self, dotted_name: str) -> None:
        """Add a module and each package above it. Any of them may be a file or a folder."""
        path = PurePosixPath()
        for part in dotted_name.split("."):
            if part:
                path /= part
                self.modules.add(f"{path}.py")
                self.modules.add(f"{path}/__init__.py")


def is_misspelling(word: str, name: str) -> bool:
    """Whether `word` is a slip of one letter or so for `name`.

    >>> is_misspelling("nunpy", "numpy"), is_misspelling("Helper", "helpers"), is_misspelling("numba", "numpy")
    (True, True, False)
    """
    if word == name or abs(len(word) - len(name)) > 1:
        return False
    matcher = SequenceMatcher(None, word.lower(), name.lower())
    return matcher.ratio() >= 0.8
