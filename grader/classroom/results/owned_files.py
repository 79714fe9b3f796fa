"""The files that gdlab writes in a results folder. One that a person has edited is never overwritten."""

import hashlib
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gdlab.outputs import written_whole

UNKNOWN_DIGEST = "unknown"  # version 1 kept none for feedback, so an edit cannot be noticed
BEFORE_UPGRADE = "feedback-before-upgrade"


class OwnedFiles:
    """Writes and removes files by their paths in the folder. Each one's digest shows whether it was edited since."""

    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self.folder = folder
        self.set_aside: list[str] = []  # the new names of edited files that were in the way
        self.archived = 0  # files moved to BEFORE_UPGRADE
        self._database = database

    @contextmanager
    def writing(self, name: str) -> Iterator[Path]:
        """Yield a path to write to. The output is then replaced whole or not at all."""
        with written_whole(self.folder / name) as draft:
            yield draft
            digest = digest_of(draft)
            self._make_way(name, digest)
        self.remember_digest(name, digest)

    def take_in(self, name: str, draft: Path) -> None:
        """Move a job's draft into place. If it says nothing new, the present file stays, even an edited one."""
        path = self.folder / name
        digest = digest_of(draft)
        if path.is_file() and digest == self._written_digest(name):
            draft.unlink()
            return
        self._make_way(name, digest)
        draft.replace(path)
        self.remember_digest(name, digest)

    def remove(self, name: str) -> None:
        """Delete a file, or rename it if it was edited."""
        self._rescue(name)
        path = self.folder / name
        path.unlink(missing_ok=True)

    def remove_if_unedited(self, name: str) -> bool:
        """Delete a file that is as gdlab wrote it, and return whether it was. An edited one keeps its name."""
        if not self._is_unedited(name):
            return False
        path = self.folder / name
        path.unlink()
        return True

    def remember_digest(self, name: str, digest: str) -> None:
        self._database.execute("REPLACE INTO outputs VALUES (?, ?)", (name, digest))

    def _make_way(self, name: str, new_digest: str) -> None:
        """Rescue the present file, unless the new one says the same."""
        if not has_digest(self.folder / name, new_digest):
            self._rescue(name)

    def _rescue(self, name: str) -> None:
        """Move a file out of the way, if a person may have written or edited it."""
        path = self.folder / name
        if not os.path.lexists(path) or self._is_unedited(name):
            return
        is_from_version_1 = self._written_digest(name) == UNKNOWN_DIGEST
        in_archive = self.folder / BEFORE_UPGRADE / path.name
        if is_from_version_1 and not os.path.lexists(in_archive):
            in_archive.parent.mkdir(exist_ok=True)
            path.rename(in_archive)
            self.archived += 1
        else:
            new_path = path.rename(free_path_beside(path))
            new_name = new_path.relative_to(self.folder).as_posix()
            self.set_aside.append(new_name)

    def _is_unedited(self, name: str) -> bool:
        return has_digest(self.folder / name, self._written_digest(name))

    def _written_digest(self, name: str) -> str | None:
        rows = self._database.execute("SELECT sha256 FROM outputs WHERE name = ?", (name,))
        row = rows.fetchone()
        return row[0] if row else None


def free_path_beside(path: Path) -> Path:
    """For grades.csv, the first of grades-yours-1.csv, grades-yours-2.csv and so on that does not exist."""
    number = 1
    while True:
        new_path = path.with_stem(f"{path.stem}-yours-{number}")
        if not os.path.lexists(new_path):
            return new_path
        number += 1


def has_digest(path: Path, digest: str | None) -> bool:
    return path.is_file() and digest_of(path) == digest


def digest_of(path: Path) -> str:
    """A file's SHA-256. It is read in blocks, since a class's feedback zip can be large."""
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(2**20):
            digest.update(block)
    return digest.hexdigest()
