"""The files and modules that a piece of code could mean, read from its text. Nothing is run."""

import ast
import re
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from pathlib import PurePosixPath

from gdlab.errors import InputError
from gdlab.source import parse_source
from gdlab.source.magics import magic_of
from grader.submission.paths import folded_parts

MAX_PATH = 300  # characters; a longer string is not a file's name
MAX_SETTINGS_BYTES = 20_000

OUR_SETUP = "set_up_gdlab"  # the first cell of gdlab's notebooks looks for files that are no part of the answer
SETTINGS = (".json", ".yaml", ".yml", ".toml", ".ini", ".cfg")
LISTS_FILES = {"listdir", "scandir", "iterdir", "walk", "glob", "iglob", "rglob", "upload"}
HALF_A_NAME = re.compile(r"^[._-]|[*?{%]")  # as in "*.csv", "_train.csv" or "{}.csv"


@dataclass
class Mentions:
    paths: set[str] = field(default_factory=set)  # each string that could be one, as it is written
    names: set[str] = field(default_factory=set)  # the folders and files in those paths, in lower case
    endings: set[str] = field(default_factory=set)  # of names that the code puts together, such as ".csv"
    modules: set[str] = field(default_factory=set)  # as paths: `import tools.scale` gives "tools/scale.py"
    lists_files: bool = False

    def read(self, name: str, content: bytes) -> None:
        """Add what this file mentions, if it is code or a small file of settings."""
        suffix = PurePosixPath(name).suffix.lower()
        if suffix in SETTINGS and len(content) <= MAX_SETTINGS_BYTES:
            for word in re.findall(r"[\w./\\-]+\.\w+", content.decode(errors="replace")):
                self._add_path(word)
        elif suffix in (".py", ".ipynb"):
            self.read_code(name, content)

    def read_code(self, name: str, content: bytes) -> None:
        with suppress(InputError):  # grading says what is wrong with a file that cannot be read
            for statement in parse_source(name, content).tree.body:
                if getattr(statement, "name", None) != OUR_SETUP:
                    for node in ast.walk(statement):
                        self._add(node)

    def _add(self, node: ast.AST) -> None:
        if (magic := magic_of(node)) and magic.name in ("run", "load", "cd"):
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
                self.lists_files |= function in LISTS_FILES
                if function in ("import_module", "__import__") and arguments:
                    self._add_module(str(getattr(arguments[0], "value", "")))

    def _add_path(self, text: str) -> None:
        if len(text) > MAX_PATH or "\n" in text or not (parts := folded_parts(text)):
            return
        self.paths.add(text)
        self.names.update(parts)
        if HALF_A_NAME.search(parts[-1]) and "." in parts[-1]:
            self.endings.add("." + parts[-1].rpartition(".")[2])

    def _add_module(self, dotted: str) -> None:
        path = PurePosixPath()
        for part in filter(None, dotted.split(".")):
            path /= part
            self.modules.update([f"{path}.py", f"{path}/__init__.py"])


def is_misspelling(word: str, name: str) -> bool:
    """Whether `word` is a slip of one letter or so for `name`.

    >>> is_misspelling("nunpy", "numpy"), is_misspelling("Helper", "helpers"), is_misspelling("numba", "numpy")
    (True, True, False)
    """
    if word == name or abs(len(word) - len(name)) > 1:
        return False
    return SequenceMatcher(None, word.lower(), name.lower()).ratio() >= 0.8
