"""Write results.json and grades.csv. Both go a record at a time, so a class of any size fits in memory."""

import csv
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from msgspec import json, to_builtins

from gdlab.text import as_spreadsheet_text, printable
from grader.classroom.records import ClassRun, Concern, StudentRecord
from grader.records.wording import points

RESULTS_VERSION = 2

# The columns of grades.csv, on either side of those for the tasks.
FIRST_COLUMNS = ["student", "name", "status", "score", "max_score"]
LAST_COLUMNS = ["automatic_score", "override_reason", "late", "file", "feedback", "needs_a_look"]
LAST_COLUMNS += ["bonus", "late_penalty", "comment", "marked_by"]


def write_results(path: Path, run: ClassRun, concerns: list[Concern], records: Iterable[StudentRecord]) -> None:
    """Write results.json: the facts of the run, then each record on a line of its own."""
    head = {
        "version": RESULTS_VERSION,
        **to_builtins(run.setup),
        "setup": run.setup.digest,
        "confinement": run.confinement,
        "max_score": run.max_score,
        "skipped": run.skipped,
        "changes": run.changes,
        "kept": sorted(run.kept),
        "needs_a_look": concerns,
        "similar": run.similar,
    }
    unclosed_head = json.encode(head).removesuffix(b"}")
    with path.open("wb") as file:
        file.write(unclosed_head + b',"submissions":[')
        separator = b"\n"
        for record in records:
            file.write(separator + json.encode(record))
            separator = b",\n"
        file.write(b"\n]}\n")


def write_grades(path: Path, run: ClassRun, concerns: list[Concern], records: Iterable[StudentRecord]) -> None:
    """Write grades.csv: a row for each student, and a column for each task."""
    reasons = defaultdict(list)
    for concern in concerns:
        reasons[concern.student].append(f"{concern.kind}: {concern.why}")
    headers = [*FIRST_COLUMNS, *run.tasks, *LAST_COLUMNS]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(as_spreadsheet_text, headers))
        for record in records:
            row = grade_row(record, run.tasks, reasons[record.student])
            writer.writerow(map(as_spreadsheet_text, row))


def grade_row(record: StudentRecord, tasks: Iterable[str], reasons_to_look: list[str]) -> list[str]:
    scores = record.task_scores
    task_cells = [points(scores.get(task)) for task in tasks]
    page = f"feedback/{record.feedback[0]}" if record.feedback else ""
    return [
        record.student,
        record.name,
        record.status,
        points(record.score),
        points(record.max_score),
        *task_cells,
        points(record.automatic_score),
        record.reason,
        "late" if record.late or record.penalty else "",
        record.file,
        page,
        " ".join(reasons_to_look),
        points(record.bonus or None),
        points(record.penalty.points) if record.penalty else "",
        printable(record.comment),
        printable("; ".join(dict.fromkeys(record.marked_by.values()))),
    ]
