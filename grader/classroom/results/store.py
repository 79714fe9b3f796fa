"""The results folder's database. Each result is saved as it arrives, and one run at a time may write there."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from msgspec import DecodeError, json

from gdlab.errors import InputError
from grader.classroom.intake.download import STATE_FILE
from grader.classroom.records import MarkChange, StudentRecord
from grader.classroom.results.filenames import file_stem
from grader.classroom.results.owned_files import OwnedFiles
from grader.classroom.work.pieces import Work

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
STAFF = "staff"  # each student's page for staff, and the copies side by side
WORK = "gdlab-work"  # what those pages are made from
OUTPUTS = ("results.json", "grades.csv", "report.html", FEEDBACK)


class ResultsStore:
    """Every student's record, and the folder's settings. Iterating reads one record at a time, to save memory."""

    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self.folder = folder
        self.feedback = folder / FEEDBACK
        self.drafts = folder / DRAFTS  # where pages are written, laid out as in the folder, before `save` moves them
        self.files = OwnedFiles(folder, database)
        self._database = database

    def __iter__(self) -> Iterator[StudentRecord]:
        rows = self._database.execute("SELECT record FROM results ORDER BY student")
        for (encoded,) in rows:
            yield json.decode(encoded, type=StudentRecord)

    @property
    def version(self) -> int:
        """The version of the database's format. 0 for a new folder."""
        return self._value("PRAGMA user_version")

    @contextmanager
    def starting(self) -> Iterator[None]:
        """A transaction for a run's checks. If they refuse the run, nothing is stored, not even an upgrade."""
        with self._database:
            self._database.execute("BEGIN")
            yield
            self._database.execute(f"PRAGMA user_version = {STATE_VERSION}")

    def setting(self, name: str) -> str | None:
        """What a run remembered under this name, if any did."""
        return self._value("SELECT value FROM settings WHERE name = ?", name)

    def remember(self, name: str, value: object) -> None:
        """Store a setting for later runs, as text."""
        self._database.execute("REPLACE INTO settings VALUES (?, ?)", (name, str(value)))

    def student_ids(self) -> list[str]:
        rows = self._database.execute("SELECT student FROM results ORDER BY student")
        return [student for (student,) in rows]

    def record(self, student: str) -> StudentRecord | None:
        encoded = self._value("SELECT record FROM results WHERE student = ?", student)
        if not encoded:
            return None
        return json.decode(encoded, type=StudentRecord)

    def work(self, student: str) -> Work:
        return read_work(self.folder, student)

    def is_current(self, record: StudentRecord, inputs_digest: str) -> bool:
        """Whether grading these inputs again could only give this record."""
        if self._inputs_digest(record.student) != inputs_digest:
            return False
        if record.fault or record.unjudged:  # the cause may be gone by now
            return False
        names = [*pages_of(record), work_file(record.student)]
        return all(os.path.exists(self.folder / name) for name in names)

    def save(self, record: StudentRecord, inputs_digest: str | None = None) -> None:
        """Store a record, and take in whichever of its files were drafted.

        `inputs_digest` stands for what was graded. Without one, that of the student's last record stays.
        """
        student = record.student
        pages = pages_of(record)
        self._remove_pages(student, keep=pages)
        for name in pages:
            draft = self.drafts / name
            if draft.exists():
                self.files.take_in(name, draft)
        with suppress(FileNotFoundError):
            os.replace(self.drafts / work_file(student), self.folder / work_file(student))
        inputs_digest = inputs_digest or self._inputs_digest(student)
        row = (student, inputs_digest, record.mark, json.encode(record))
        self._database.execute("REPLACE INTO results VALUES (?, ?, ?, ?)", row)

    def remove(self, student: str) -> None:
        """Delete a student's record, pages and work."""
        self._remove_pages(student, keep=[])
        (self.folder / work_file(student)).unlink(missing_ok=True)
        self._database.execute("DELETE FROM results WHERE student = ?", (student,))

    def changes(self) -> list[MarkChange]:
        """The marks that differ from those that were last reported. A first run has no changes."""
        reported = dict(self._database.execute("SELECT student, mark FROM reported"))
        if not reported:
            return []
        current = dict(self._database.execute("SELECT student, mark FROM results"))
        changes = []
        for student in sorted(reported | current):
            before = reported.get(student, "absent")
            after = current.get(student, "absent")
            if before != after:
                changes.append(MarkChange(student, before, after))
        return changes

    def remember_reported_marks(self) -> None:
        """Take the present marks as those that the next run's `changes` start from."""
        self._database.executescript(
            "BEGIN; DELETE FROM reported; INSERT INTO reported SELECT student, mark FROM results; COMMIT;"
        )

    def _inputs_digest(self, student: str) -> str | None:
        return self._value("SELECT inputs FROM results WHERE student = ?", student)

    def _remove_pages(self, student: str, keep: list[str]) -> None:
        earlier = self.record(student)
        if earlier is None:
            return
        for name in pages_of(earlier):
            if name not in keep:
                self.files.remove(name)

    def _value(self, query: str, *parameters: str) -> Any:
        """The one value that a query selects, or None."""
        row = self._database.execute(query, parameters).fetchone()
        return row[0] if row else None


def pages_of(record: StudentRecord) -> list[str]:
    """The paths in the folder of a student's pages and traces."""
    paths = [f"{FEEDBACK}/{name}" for name in record.feedback]
    return [*paths, f"{STAFF}/{record.staff_page}"] if record.staff_page else paths


def work_file(student: str) -> str:
    return f"{WORK}/{file_stem(student)}.json"


def read_work(results: Path, student: str) -> Work:
    """What was kept of a student's work. Nothing was of a result of version 1, and its pages go without."""
    try:
        return json.decode((results / work_file(student)).read_bytes(), type=Work)
    except (FileNotFoundError, DecodeError):
        return Work()


class FolderInUse(InputError):
    """Another process has the results folder."""


@contextmanager
def open_store(folder: Path, wait_seconds: float = 5) -> Iterator[ResultsStore]:
    """Open a results folder, or make one, and keep other runs out of it meanwhile."""
    refuse_foreign_outputs(folder)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # marks and the seed are for staff
    state = folder / STATE_FILE
    try:
        with locked(folder / LOCK_FILE, wait_seconds), connection(state, wait_seconds=0) as database:
            database.execute("PRAGMA locking_mode = EXCLUSIVE")  # needs no shared memory, which network disks lack
            store = ResultsStore(folder, database)
            if store.version > STATE_VERSION:
                raise InputError(f"{folder} was written by a later gdlab.", "Upgrade, or use another --out.")
            database.executescript(SCHEMA)
            with scratch_folder(store.drafts):
                for name in (FEEDBACK, STAFF, WORK):
                    (folder / name).mkdir(exist_ok=True)
                    (store.drafts / name).mkdir(exist_ok=True)
                yield store
    except sqlite3.DatabaseError as error:
        if "locked" in str(error):
            raise FolderInUse(f"Another gdlab grade or review is writing to {folder}.", "Wait for it to end.") from None
        raise InputError(f"{state} cannot be used: {error}.", "Check the disk, or use another --out.") from None


def refuse_foreign_outputs(folder: Path) -> None:
    """Refuse a folder that is not gdlab's, but has files of the names that gdlab would write."""
    in_the_way = [name for name in OUTPUTS if os.path.lexists(folder / name)]
    state = folder / STATE_FILE
    if in_the_way and not state.exists():
        raise InputError(
            f"{folder} holds {', '.join(in_the_way)}, which gdlab has no record of writing.",
            "Give --out a new or empty folder.",
        )


def connection(path: Path, wait_seconds: float) -> AbstractContextManager[sqlite3.Connection]:
    """A database that commits each statement at once, and is closed at the end of a `with`."""
    database = sqlite3.connect(path, timeout=wait_seconds, isolation_level=None)
    return closing(database)


@contextmanager
def locked(lock_file: Path, wait_seconds: float) -> Iterator[None]:
    """Hold a lock, which goes with this process, however it ends.

    The state's own lock would not do: of two runs that reach for it together, each holds on to a part, and both fail.
    """
    with connection(lock_file, wait_seconds) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        yield


@contextmanager
def scratch_folder(path: Path) -> Iterator[None]:
    """Make an empty folder, and delete it afterwards."""
    shutil.rmtree(path, ignore_errors=True)  # what a killed run left
    path.mkdir(exist_ok=True)
    try:
        yield
    finally:
        shutil.rmtree(path, ignore_errors=True)
