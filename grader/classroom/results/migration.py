"""Open a results folder of version 1, by working out what version 2 records and version 1 did not."""

import html
import re
from pathlib import Path

from msgspec import DecodeError, Struct, json
from msgspec.structs import replace

from grader.classroom.intake.student import IdSource
from grader.classroom.records import StudentRecord
from grader.classroom.results.identity import BUILT_IN, ExerciseIdentity, remember_identity
from grader.classroom.results.owned_files import UNKNOWN_DIGEST
from grader.classroom.results.store import FEEDBACK, ResultsStore
from grader.exercise.load import Exercise
from grader.records.result import Status

# What version 1 wrote.
REPORT_TITLE = re.compile("<title>(.*): class report</title>")
BUILT_IN_FOOTER = "<p>This exercise's solution is public"
AMBIGUOUS_NOTICES = ("More than one file", "Staff chose")


class ResultsHead(Struct):
    """The head of results.json: the only place where version 1 says which exercise a `setup` stands for."""

    setup: str = ""
    exercise_sha256: str = ""
    seed: int | None = None


def upgrade_from_version_1(store: ResultsStore, exercise: Exercise) -> None:
    """Complete every record, and give the folder an identity. The seed stays, so the class keeps its hidden inputs."""
    last_run = read_results_head(store.folder / "results.json")
    # What cannot be found out is taken to be as it is now: the name alone then decides, as it did in version 1.
    tasks = list(exercise.spec.tasks)
    for student in store.student_ids():
        record = store.record(student)
        assert record
        store.save(upgraded(record, last_run))
        for name in record.feedback:
            store.files.remember_digest(f"{FEEDBACK}/{name}", UNKNOWN_DIGEST)
        if record.tasks:
            tasks = [task.name for task in record.tasks]

    report = read_report(store.folder / "report.html")
    title = REPORT_TITLE.search(report)
    identity = ExerciseIdentity(
        name=store.setting("exercise") or exercise.name,
        title=html.unescape(title[1]) if title else exercise.title,
        tasks=sorted(tasks),
        sha256=last_run.exercise_sha256,
        places=[BUILT_IN] if BUILT_IN_FOOTER in report else [],
    )
    remember_identity(store, identity)


def read_results_head(path: Path) -> ResultsHead:
    try:
        return json.decode(path.read_bytes(), type=ResultsHead)
    except (OSError, DecodeError):
        return ResultsHead()


def read_report(path: Path) -> str:
    if not path.is_file():
        return ""
    return path.read_text("utf-8", errors="replace")


def upgraded(record: StudentRecord, last_run: ResultsHead) -> StudentRecord:
    """The record, with the fields that version 1 lacked."""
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
    """Where the student's id came from, as far as the record shows."""
    if record.moodle_prefix:
        return "moodle"
    is_one_word = re.fullmatch(r"\S+", record.name)
    is_lower_case = record.name == record.name.lower()
    if is_one_word and is_lower_case and record.student.isdecimal():
        return "canvas"
    return "unknown"


def automatic_status_of(record: StudentRecord) -> Status:
    """The status before any override. In version 1, an override of the total hid it."""
    if record.status != "graded" or record.automatic_score is not None:
        return record.status
    if record.fault:
        return "error"
    for notice in record.notices:
        if notice.message.startswith(AMBIGUOUS_NOTICES):
            return "ambiguous"
    return "missing"
