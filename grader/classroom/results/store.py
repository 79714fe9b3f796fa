"""The results folder. Each result is saved as it arrives, and one run at a time may write there."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from msgspec import json

from gdlab.errors import InputError
from grader.classroom.intake.students import STATE_FILE
from grader.classroom.records import MarkChange, StudentRecord
from grader.classroom.results.owned_files import OwnedFiles

STATE_VERSION = 2
SCHEMA = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value TEXT);
    CREATE TABLE IF NOT EXISTS outputs (name TEXT PRIMARY KEY, sha256 TEXT);
    CREATE TABLE IF NOT EXISTS results (student TEXT PRIMARY KEY, inputs TEXT, mark TEXT, record BLOB);
    CREATE TABLE IF NOT EXISTS reported (student TEXT PRIMARY KEY, mark TEXT);
"""
LOCK_FILE = ".gdlab-lock"
DRAFTS = ".gdlab-drafts"
FEEDBACK = "feedback"
OUTPUTS = ("results.json", "grades.csv", "report.html")


class ResultsStore:
    """Iterating gives every student's record, one at a time, so a class of any size fits in memory."""

    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self.folder = folder
        self.feedback = folder / FEEDBACK
        self.drafts = folder / DRAFTS  # where pages are written, before `save` moves them to the feedback
        self.files = OwnedFiles(folder, database)
        self._database = database

    def __iter__(self) -> Iterator[StudentRecord]:
        for (record,) in self._database.execute("SELECT record FROM results ORDER BY student"):
            yield json.decode(record, type=StudentRecord)

    @property
    def version(self) -> int:
        """0 for a new folder."""
        return self._database.execute("PRAGMA user_version").fetchone()[0]

    @contextmanager
    def starting(self) -> Iterator[None]:
        """Round a run's checks: if they refuse the run, nothing that they stored is kept, not even an upgrade."""
        with self._database:
            self._database.execute("BEGIN")
            yield
            self._database.execute(f"PRAGMA user_version = {STATE_VERSION}")

    def setting(self, name: str) -> str | None:
        return self._one("SELECT value FROM settings WHERE name = ?", name)

    def remember(self, name: str, value: object) -> None:
        self._database.execute("REPLACE INTO settings VALUES (?, ?)", (name, str(value)))

    def students(self) -> list[str]:
        return [student for (student,) in self._database.execute("SELECT student FROM results ORDER BY student")]

    def record(self, student: str) -> StudentRecord | None:
        record = self._one("SELECT record FROM results WHERE student = ?", student)
        return json.decode(record, type=StudentRecord) if record else None

    def is_current(self, record: StudentRecord, inputs: str) -> bool:
        """Whether grading these inputs again could only give this record."""
        if self._one("SELECT inputs FROM results WHERE student = ?", record.student) != inputs:
            return False
        if record.fault or record.unjudged or record.failing_by("missing-package"):  # the cause may be gone by now
            return False
        return all((self.feedback / name).exists() for name in record.feedback)

    def save(self, record: StudentRecord, inputs: str | None = None) -> None:
        """Store a record, and take in whichever of its feedback files were drafted. `inputs`, if they are new."""
        self._remove_feedback(record.student, keep=record.feedback)
        for name in record.feedback:
            if (self.drafts / name).exists():
                self.files.update(f"{FEEDBACK}/{name}", self.drafts / name)
        inputs = inputs or self._one("SELECT inputs FROM results WHERE student = ?", record.student)
        row = (record.student, inputs, record.mark, json.encode(record))
        self._database.execute("REPLACE INTO results VALUES (?, ?, ?, ?)", row)

    def remove(self, student: str) -> None:
        self._remove_feedback(student, keep=[])
        self._database.execute("DELETE FROM results WHERE student = ?", (student,))

    def changes(self) -> list[MarkChange]:
        before = dict(self._database.execute("SELECT student, mark FROM reported"))
        after = dict(self._database.execute("SELECT student, mark FROM results"))
        return [
            MarkChange(student, before.get(student, "absent"), after.get(student, "absent"))
            for student in sorted(before | after)
            if before and before.get(student) != after.get(student)
        ]

    def mark_reported(self) -> None:
        self._database.executescript(
            "BEGIN; DELETE FROM reported; INSERT INTO reported SELECT student, mark FROM results; COMMIT;"
        )

    def _remove_feedback(self, student: str, keep: list[str]) -> None:
        earlier = self.record(student)
        for name in set(earlier.feedback if earlier else []) - set(keep):
            self.files.remove(f"{FEEDBACK}/{name}")

    def _one(self, query: str, key: str) -> Any:
        row = self._database.execute(query, (key,)).fetchone()
        return row[0] if row else None


@contextmanager
def open_store(folder: Path) -> Iterator[ResultsStore]:
    state = folder / STATE_FILE
    in_the_way = [name for name in (*OUTPUTS, FEEDBACK) if os.path.lexists(folder / name)]
    if in_the_way and not state.exists():
        raise InputError(
            f"{folder} holds {', '.join(in_the_way)}, which gdlab has no record of writing.",
            "Give --out a new or empty folder.",
        )
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # marks and the seed are for staff
    try:
        with locked(folder), closing(sqlite3.connect(state, timeout=0, isolation_level=None)) as database:
            database.execute("PRAGMA locking_mode = EXCLUSIVE")  # needs no shared memory, which network disks lack
            store = ResultsStore(folder, database)
            if store.version > STATE_VERSION:
                raise InputError(f"{folder} was written by a later gdlab.", "Upgrade, or use another --out.")
            database.executescript(SCHEMA)
            store.feedback.mkdir(exist_ok=True)
            with empty_folder(store.drafts):
                yield store
    except sqlite3.DatabaseError as error:
        if "locked" in str(error):
            raise InputError(f"Another gdlab grade is writing to {folder}.", "Wait for it to end.") from None
        raise InputError(f"{state} cannot be used: {error}.", "Check the disk, or use another --out.") from None


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold the folder until this process ends, however it ends.

    The state's own lock would not do: of two runs that reach for it together, each holds on to a part, and both fail.
    """
    with closing(sqlite3.connect(folder / LOCK_FILE, timeout=2, isolation_level=None)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        yield


@contextmanager
def empty_folder(path: Path) -> Iterator[None]:
    shutil.rmtree(path, ignore_errors=True)  # what a killed run left
    path.mkdir(exist_ok=True)
    try:
        yield
    finally:
        shutil.rmtree(path, ignore_errors=True)
