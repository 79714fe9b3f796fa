"""The results folder. Each result is saved as it arrives, and no one else's file is ever overwritten."""

import hashlib
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from msgspec import json

from gdlab.errors import InputError
from grader.intake.students import STATE_FILE
from grader.reports.record import Change, Record
from grader.reports.wording import mark

STATE_VERSION = 1
SCHEMA = f"""
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value TEXT);
    CREATE TABLE IF NOT EXISTS outputs (name TEXT PRIMARY KEY, sha256 TEXT);
    CREATE TABLE IF NOT EXISTS results (student TEXT PRIMARY KEY, inputs TEXT, mark TEXT, record BLOB);
    CREATE TABLE IF NOT EXISTS reported (student TEXT PRIMARY KEY, mark TEXT);
    PRAGMA user_version = {STATE_VERSION};
"""
FEEDBACK = "feedback"
OUTPUTS = ("results.json", "grades.csv", "report.html")
OUTPUTS_FOR_LMS = ("canvas-upload.csv", "moodle-upload.csv", "moodle-feedback.zip")


class Store:
    """Iterating gives every student's record, one at a time, so a class of any size fits in memory."""

    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self.folder = folder
        self.feedback = folder / FEEDBACK
        self.set_aside: list[str] = []  # outputs that someone had edited, by their new names
        self._database = database

    def __iter__(self) -> Iterator[Record]:
        for (record,) in self._database.execute("SELECT record FROM results ORDER BY student"):
            yield json.decode(record, type=Record)

    def setting(self, name: str) -> str | None:
        return self._one("SELECT value FROM settings WHERE name = ?", name)

    def remember(self, name: str, value: object) -> None:
        self._database.execute("REPLACE INTO settings VALUES (?, ?)", (name, str(value)))

    def record(self, student: str) -> Record | None:
        record = self._one("SELECT record FROM results WHERE student = ?", student)
        return json.decode(record, type=Record) if record else None

    def is_current(self, student: str, inputs: str) -> bool:
        """Whether grading these inputs again could only give what is already here."""
        if self._one("SELECT inputs FROM results WHERE student = ?", student) != inputs:
            return False
        record = self.record(student)
        if record is None or record.fault or record.failing_by("missing-package"):  # it may be installed by now
            return False
        return all((self.feedback / name).exists() for name in record.feedback)

    def save(self, record: Record, inputs: str) -> None:
        self._remove_feedback(record.student, keep=record.feedback)
        row = (record.student, inputs, mark(record), json.encode(record))
        self._database.execute("REPLACE INTO results VALUES (?, ?, ?, ?)", row)

    def keep_only(self, students: set[str]) -> None:
        for (student,) in self._database.execute("SELECT student FROM results").fetchall():
            if student not in students:
                self._remove_feedback(student, keep=[])
                self._database.execute("DELETE FROM results WHERE student = ?", (student,))

    def changes(self) -> list[Change]:
        before = dict(self._database.execute("SELECT student, mark FROM reported"))
        after = dict(self._database.execute("SELECT student, mark FROM results"))
        return [
            Change(student, before.get(student, "absent"), after.get(student, "absent"))
            for student in sorted(before | after)
            if before and before.get(student) != after.get(student)
        ]

    def mark_reported(self) -> None:
        self._database.executescript(
            "BEGIN; DELETE FROM reported; INSERT INTO reported SELECT student, mark FROM results; COMMIT;"
        )

    @contextmanager
    def writing(self, name: str) -> Iterator[Path]:
        """Write to the path given; the output is then replaced whole or not at all."""
        draft = self.folder / f".gdlab-{name}"
        try:
            yield draft
            self._protect(name)
            self._database.execute("REPLACE INTO outputs VALUES (?, ?)", (name, digest_of(draft)))
            draft.replace(self.folder / name)
        finally:
            draft.unlink(missing_ok=True)

    def withdraw(self, name: str) -> bool:
        """Remove an output of an earlier run, unless it has become someone's own."""
        ours = self._is_as_written(name)
        if ours:
            (self.folder / name).unlink()
        return ours

    def _protect(self, name: str) -> None:
        path = self.folder / name
        if os.path.lexists(path) and not self._is_as_written(name):
            names = (path.with_stem(f"{path.stem}-yours-{number}") for number in count(1))
            aside = path.rename(next(each for each in names if not os.path.lexists(each)))
            self.set_aside.append(aside.name)

    def _is_as_written(self, name: str) -> bool:
        path = self.folder / name
        return path.is_file() and digest_of(path) == self._one("SELECT sha256 FROM outputs WHERE name = ?", name)

    def _remove_feedback(self, student: str, keep: list[str]) -> None:
        earlier = self.record(student)
        for name in set(earlier.feedback if earlier else []) - set(keep):
            (self.feedback / name).unlink(missing_ok=True)

    def _one(self, query: str, key: str) -> Any:
        row = self._database.execute(query, (key,)).fetchone()
        return row[0] if row else None


@contextmanager
def open_store(folder: Path) -> Iterator[Store]:
    state = folder / STATE_FILE
    in_the_way = [name for name in (*OUTPUTS, FEEDBACK) if os.path.lexists(folder / name)]
    if in_the_way and not state.exists():
        raise InputError(
            f"{folder} holds {', '.join(in_the_way)}, which gdlab has no record of writing.",
            "Give --out a new or empty folder.",
        )
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # marks and the seed are for staff
    try:
        with closing(sqlite3.connect(state, timeout=0, isolation_level=None)) as database:
            database.execute("PRAGMA locking_mode = EXCLUSIVE")  # until this process ends, however it ends
            if database.execute("PRAGMA user_version").fetchone()[0] > STATE_VERSION:
                raise InputError(f"{folder} was written by a later gdlab.", "Upgrade, or use another --out.")
            database.executescript(SCHEMA)
            (folder / FEEDBACK).mkdir(exist_ok=True)
            yield Store(folder, database)
    except sqlite3.DatabaseError as error:
        if "locked" in str(error):
            raise InputError(f"Another gdlab grade is writing to {folder}.", "Wait for it to end.") from None
        raise InputError(f"{state} cannot be used: {error}.", "Check the disk, or use another --out.") from None


def digest_of(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(2**20):
            digest.update(block)
    return digest.hexdigest()
