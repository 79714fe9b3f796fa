"""Find a file among those that were handed in, when the path that the code gives leads nowhere."""

import errno
import os
import re
import sys
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from typing import Any

from grader.execute.runner.environment import events
from grader.submission.paths import best_matches

TABLE = re.compile(r"(?!readme|requirements|licen[cs]e).*\.(csv|tsv|txt|npy|npz|xlsx?|data?|mat)", re.IGNORECASE)


class OwnFiles:
    """The files in the scratch folder when the child began, by their paths inside it."""

    def __init__(self, folder: str, left_out: list[str]) -> None:
        self.folder = folder
        self.left_out = left_out
        self.files: list[str] = []
        self.folders: list[str] = []
        self._list("")

    def _list(self, inside: str) -> None:
        for entry in list(os.scandir(self.full_path(inside))):
            if entry.is_dir():
                self.folders.append(inside + entry.name)
                self._list(f"{inside}{entry.name}/")
            else:
                self.files.append(inside + entry.name)

    def full_path(self, own: str) -> str:
        return os.path.join(self.folder, own)

    def holds(self, path: str) -> bool:
        return (os.path.abspath(path) + os.sep).startswith(self.folder + os.sep)

    def file_meant_by(self, path: str) -> str | None:
        """Raises FileNotFoundError where the file was handed in, and we cannot give it."""
        matches = best_matches(path, [*self.files, *self.left_out])
        if not matches:
            return None
        if set(matches) & set(self.left_out):
            raise refusal("left-out", path)
        if len(matches) > 1 and len(set(map(self.content, matches))) > 1:
            raise refusal("several", path)
        as_written = path[len(self.folder) + 1 :] if path.startswith(self.folder) else path
        events.note("found", as_written, matches[0])
        return self.full_path(matches[0])

    def folder_meant_by(self, path: str) -> str | None:
        matches = best_matches(path, self.folders)
        return self.full_path(matches[0]) if len(matches) == 1 else None

    def content(self, own: str) -> bytes:
        with open(self.full_path(own), "rb") as file:
            return file.read()


def refusal(kind: events.Kind, path: str) -> FileNotFoundError:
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
        packages = {os.path.dirname(own) for own in self.files.files if own.endswith(".py")}
        modules = {own.removesuffix(".py") for own in self.files.files if own.endswith(".py")}
        parents = [os.path.dirname(own) for own in packages | modules if os.path.basename(own) == name]
        if len(set(parents)) != 1 or (folder := self.files.full_path(parents[0])) in sys.path:
            return None
        sys.path.append(folder)
        return find_spec(name)
