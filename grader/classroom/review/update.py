"""Apply the decisions to the results, and write every output again. No code is graded."""

import os
import subprocess
import sys
import threading
from pathlib import Path

from gdlab.errors import InputError
from gdlab.text import one_line
from grader.classroom.grading.kept import bring_up_to_date
from grader.classroom.grading.members import members_among
from grader.classroom.intake.download import STATE_FILE
from grader.classroom.overrides.file import DecisionFiles, overrides_path
from grader.classroom.records import ClassRun
from grader.classroom.reports.outputs import write_reports
from grader.classroom.reports.overview import ClassOverview
from grader.classroom.results.last_run import LastRun, read_last_run
from grader.classroom.results.store import open_store

PATIENCE = 3600.0  # seconds to wait for a `gdlab grade` that has the folder
# `python -m` imports from the folder that it starts in, which must not be one with students' files in it.
OWN_FOLDER = Path(__file__).resolve().parents[3]


def required_last_run(folder: Path) -> LastRun:
    if not (folder / STATE_FILE).exists():
        raise InputError(f"{folder} holds no results.", "Give the folder that `gdlab grade` had as --out.")
    last = read_last_run(folder)
    if last is None:
        raise InputError(f"{folder} is from an earlier gdlab.", "Run `gdlab grade` on it once more.")
    return last


def update_outputs(folder: Path) -> tuple[ClassRun, ClassOverview]:
    """It goes round again if a decision was saved meanwhile: the server that saved it may be gone."""
    required_last_run(folder)
    while True:
        with open_store(folder, PATIENCE) as store:
            last = required_last_run(folder)
            files = DecisionFiles(overrides_path(None, store), folder)
            stamps = files.stamps()
            students = {record.student: record.owner for record in store}
            members = members_among(students, [], last.sheet, files, last.run)
            bring_up_to_date(members, last.run, store)
            sheet = last.sheet if last.fills_sheet else None
            overview, _ = write_reports(last.run, members.decisions.rules, store, sheet)
        if files.stamps() == stamps:
            return last.run, overview


def run_apart(module: str, *arguments: str, given: bytes = b"") -> str:
    """Run a module in a process that outlives this one, and return what it prints. Its complaint is raised here."""
    command = [sys.executable, "-X", "utf8", "-m", module, *arguments]
    done = subprocess.run(command, input=given, capture_output=True, cwd=OWN_FOLDER, start_new_session=True)
    if done.returncode:
        lines = done.stderr.decode(errors="replace").strip().splitlines()
        raise InputError(lines[-1] if lines else "It was stopped.")
    return done.stdout.decode()


class Updater:
    """Has the outputs updated after each save, one update at a time."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.fault = ""  # why the last update failed
        self._is_wanted = False
        self._thread: threading.Thread | None = None
        self._lock = threading.Lock()

    @property
    def is_busy(self) -> bool:
        return self._thread is not None

    def request(self) -> None:
        with self._lock:
            self._is_wanted = True
            if self._thread is None:
                self._thread = threading.Thread(target=self._work, daemon=True)
                self._thread.start()

    def wait(self) -> None:
        thread = self._thread
        if thread:
            thread.join()

    def _work(self) -> None:
        while self._take_request():
            try:
                run_apart(__spec__.name, str(self.folder))
                self.fault = ""
            except (InputError, OSError) as error:
                self.fault = one_line(error)

    def _take_request(self) -> bool:
        with self._lock:
            was_wanted = self._is_wanted
            self._is_wanted = False
            if not was_wanted:
                self._thread = None
            return was_wanted


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(10)  # the browser and the server come first
    try:
        update_outputs(Path(sys.argv[1]))
    except (InputError, OSError) as error:
        sys.exit(one_line(error))
