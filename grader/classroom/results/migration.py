"""Open a results folder of version 1, by working out what version 2 records and version 1 did not."""

import html
import re
from contextlib import suppress
from pathlib import Path

from msgspec import DecodeError, Struct, json
from msgspec.structs import replace

from grader.classroom.intake.lms import IdSource
from grader.classroom.records import StudentRecord
from grader.classroom.results.identity import BUILT_IN, ExerciseIdentity, remember_identity
from grader.classroom.results.owned_files import UNKNOWN
from grader.classroom.results.store import FEEDBACK, ResultsStore
from grader.exercise.load import Exercise
from grader.records.result import Status


class LastRun(Struct):
    """From the head of results.json: the only place where version 1 says which exercise a `setup` stands for."""

    setup: str = ""
    exercise_sha256: str = ""
    seed: int | None = None


def upgrade_from_version_1(store: ResultsStore, exercise: Exercise) -> None:
    """The stored seed stays, so that the class keeps its hidden inputs."""
    last_run = read_last_run(store.folder / "results.json")
    tasks: list[str] = []
    for student in store.students():
        record = store.record(student)
        assert record
        store.save(upgraded(record, last_run))
        for name in record.feedback:
            store.files.note(f"{FEEDBACK}/{name}", UNKNOWN)
        tasks = sorted(task.name for task in record.tasks) or tasks

    report = read_report(store.folder / "report.html")
    title = re.search("<title>(.*): class report</title>", report)
    # What cannot be found out is taken to be as it is now: the name alone then decides, as it did in version 1.
    identity = ExerciseIdentity(
        name=store.setting("exercise") or exercise.name,
        title=html.unescape(title[1]) if title else exercise.title,
        tasks=tasks or sorted(exercise.spec.tasks),
        sha256=last_run.exercise_sha256,
        places=[BUILT_IN] if "<p>This exercise's solution is public" in report else [],
    )
    remember_identity(store, identity)


def read_last_run(path: Path) -> LastRun:
    with suppress(OSError, DecodeError):
        return json.decode(path.read_bytes(), type=LastRun)
    return LastRun()


def read_report(path: Path) -> str:
    return path.read_text("utf-8", errors="replace") if path.is_file() else ""


def upgraded(record: StudentRecord, last_run: LastRun) -> StudentRecord:
    if record.setup == last_run.setup:
        record = replace(record, exercise_sha256=last_run.exercise_sha256, seed=last_run.seed)
    only_chose_a_file = record.reason and not record.adjustments
    return replace(
        record,
        source=source_of(record),
        automatic_status=automatic_status_of(record),
        chosen_file=record.file if only_chose_a_file else "",
    )


def source_of(record: StudentRecord) -> IdSource:
    if record.moodle_prefix:
        return "moodle"
    is_canvas_name = re.fullmatch(r"\S+", record.name) and record.name == record.name.lower()
    return "canvas" if is_canvas_name and record.student.isdecimal() else "unknown"


def automatic_status_of(record: StudentRecord) -> Status:
    """An override of the total hid the status that it replaced."""
    if record.status != "graded" or record.automatic_score is not None:
        return record.status
    if record.fault:
        return "error"
    was_ambiguous = any(notice.message.startswith(("More than one file", "Staff chose")) for notice in record.notices)
    return "ambiguous" if was_ambiguous else "missing"
