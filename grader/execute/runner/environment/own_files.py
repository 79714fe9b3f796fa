"""Find a file among those that were handed in, when the path that the code gives leads nowhere."""

import errno
import os
import re
import sys
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from typing import Any

from grader.execute.runner.environment import events
from grader.records.events import EventKind
from grader.submission.paths import best_matches

TABLE = re.compile(r"(?!readme|requirements|licen[cs]e).*\.(csv|tsv|txt|npy|npz|xlsx?|data?|mat)", re.IGNORECASE)


def is_table(name: str) -> bool:
    """Whether a file's name is that of a data file."""
    return TABLE.fullmatch(name) is not None


class OwnFiles:
    """The files in the scratch folder when the child began, by their paths inside it."""

    def __init__(self, folder: str, left_out: list[str]) -> None:
        self.folder = folder
        self.left_out = left_out
        self.files: list[str] = []
        self.folders: list[str] = []
        self._list("")

    def _list(self, inside: str) -> None:
        entries = list(os.scandir(self.full_path(inside)))
        for entry in entries:
            own = inside + entry.name
            if entry.is_dir():
                self.folders.append(own)
                self._list(f"{own}/")
            else:
                self.files.append(own)

    def full_path(self, own: str) -> str:
        return os.path.join(self.folder, own)

    def holds(self, path: str) -> bool:
        """Whether a path lies in the scratch folder."""
        full_path = os.path.abspath(path) + os.sep
        return full_path.startswith(self.folder + os.sep)

    def file_meant_by(self, path: str) -> str | None:
        """The file that a path means, if any. Raises FileNotFoundError if it was handed in, and we cannot give it."""
        matches = best_matches(path, self.files + self.left_out)
        if not matches:
            return None
        if set(matches) & set(self.left_out):
            raise refusal("left-out", path)
        if len(matches) > 1 and self._differ(matches):
            raise refusal("several", path)
        as_written = path
        if path.startswith(self.folder):
            as_written = path[len(self.folder) + 1 :]
        events.note("found", as_written, matches[0])
        return self.full_path(matches[0])

    def folder_meant_by(self, path: str) -> str | None:
        matches = best_matches(path, self.folders)
        if len(matches) != 1:
            return None
        return self.full_path(matches[0])

    def content(self, own: str) -> bytes:
        with open(self.full_path(own), "rb") as file:
            return file.read()

    def folders_with_module(self, name: str) -> set[str]:
        """The folders from which `import name` would find a module or a package."""
        importable = set()
        for own in self.files:
            if own.endswith(".py"):
                importable.add(own.removesuffix(".py"))
                importable.add(os.path.dirname(own))
        matches = [own for own in importable if os.path.basename(own) == name]
        return {os.path.dirname(own) for own in matches}

    def _differ(self, files: list[str]) -> bool:
        contents = {self.content(own) for own in files}
        return len(contents) > 1


def refusal(kind: EventKind, path: str) -> FileNotFoundError:
    """Note a refusal, and return the error to raise for it."""
    events.note(kind, path)
    return FileNotFoundError(errno.ENOENT, events.REFUSALS[kind], path)


class SubfolderFinder:
    """The last resort of an import: the one folder of the learner's that holds such a module.

    The code may have put that folder on sys.path as Colab or Windows knows it, or an editor may have.
    """

    def __init__(self, files: OwnFiles) -> None:
        self.files = files

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if path is not None:
            return None
        folders = self.files.folders_with_module(name)
        if len(folders) != 1:
            return None
        folder = self.files.full_path(folders.pop())
        if folder in sys.path:
            return None
        sys.path.append(folder)
        return find_spec(name)
