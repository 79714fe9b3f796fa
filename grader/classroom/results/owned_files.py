"""The files that gdlab writes in a results folder. One that a person has edited is never overwritten."""

import hashlib
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from gdlab.outputs import written_whole

UNKNOWN = "unknown"  # in place of a digest: version 1 kept none for feedback, so an edit cannot be noticed
BEFORE_UPGRADE = "feedback-before-upgrade"


class OwnedFiles:
    """Each file is named by its path in the folder. Its digest, as gdlab wrote it, shows whether it was edited."""

    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self.folder = folder
        self.set_aside: list[str] = []  # the new names of edited files that were in the way
        self.archived = 0  # files moved to BEFORE_UPGRADE
        self._database = database

    @contextmanager
    def writing(self, name: str) -> Iterator[Path]:
        """Write to the path given; the output is then replaced whole or not at all."""
        with written_whole(self.folder / name) as draft:
            yield draft
            digest = digest_of(draft)
            self._make_way(name, digest)
        self.note(name, digest)

    def replace(self, name: str, draft: Path) -> None:
        """Take in a file that another process has drafted."""
        digest = digest_of(draft)
        self._make_way(name, digest)
        draft.replace(self.folder / name)
        self.note(name, digest)

    def _make_way(self, name: str, new_digest: str) -> None:
        """Protect the present file, unless the new one says the same."""
        path = self.folder / name
        if not (path.is_file() and digest_of(path) == new_digest):
            self._protect(name)

    def update(self, name: str, draft: Path) -> None:
        """Like `replace`, but an edited file stays in its place if gdlab has nothing new to say."""
        if (self.folder / name).is_file() and digest_of(draft) == self._digest(name):
            draft.unlink()
        else:
            self.replace(name, draft)

    def remove(self, name: str) -> None:
        self._protect(name)
        (self.folder / name).unlink(missing_ok=True)

    def withdraw(self, name: str) -> bool:
        """Remove an output of an earlier run, unless it has become someone's own."""
        ours = self._is_as_written(name)
        if ours:
            (self.folder / name).unlink()
        return ours

    def note(self, name: str, digest: str) -> None:
        self._database.execute("REPLACE INTO outputs VALUES (?, ?)", (name, digest))

    def _protect(self, name: str) -> None:
        path = self.folder / name
        if not os.path.lexists(path) or self._is_as_written(name):
            return
        archive = self.folder / BEFORE_UPGRADE
        if self._digest(name) == UNKNOWN and not os.path.lexists(archive / path.name):
            archive.mkdir(exist_ok=True)
            path.rename(archive / path.name)
            self.archived += 1
            return
        names = (path.with_stem(f"{path.stem}-yours-{number}") for number in count(1))
        aside = path.rename(next(each for each in names if not os.path.lexists(each)))
        self.set_aside.append(aside.relative_to(self.folder).as_posix())

    def _is_as_written(self, name: str) -> bool:
        path = self.folder / name
        return path.is_file() and digest_of(path) == self._digest(name)

    def _digest(self, name: str) -> str | None:
        row = self._database.execute("SELECT sha256 FROM outputs WHERE name = ?", (name,)).fetchone()
        return row[0] if row else None


def digest_of(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(2**20):
            digest.update(block)
    return digest.hexdigest()
