"""results.json and grades.csv. Both are written a record at a time."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from msgspec import json, to_builtins

from grader.classroom.records import RESULTS_VERSION, ClassRun, Concern, StudentRecord
from grader.records.wording import points

HARMLESS = re.compile(r"-|-?\d[\d.,]*")  # a dash or a number


def write_results(path: Path, run: ClassRun, concerns: list[Concern], records: Iterable[StudentRecord]) -> None:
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
    }
    with path.open("wb") as file:
        file.write(json.encode(head).removesuffix(b"}") + b',"submissions":[')
        for number, record in enumerate(records):
            file.write((b",\n" if number else b"\n") + json.encode(record))
        file.write(b"\n]}\n")


def write_grades(path: Path, run: ClassRun, concerns: list[Concern], records: Iterable[StudentRecord]) -> None:
    head = ["student", "name", "status", "score", "max_score", *run.tasks]
    head += ["automatic_score", "override_reason", "late", "file", "feedback", "needs_a_look"]
    reasons = defaultdict(list)
    for concern in concerns:
        reasons[concern.student].append(f"{concern.kind}: {concern.why}")
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(inert, head))
        for record in records:
            row = [*grade_row(record, run), " ".join(reasons[record.student])]
            writer.writerow(map(inert, row))


def grade_row(record: StudentRecord, run: ClassRun) -> list[str]:
    scores = record.task_scores
    return [
        *(record.student, record.name, record.status, points(record.score), points(record.max_score)),
        *(points(scores.get(task)) for task in run.tasks),
        *(points(record.automatic_score), record.reason, "late" if record.late else "", record.file),
        f"feedback/{record.feedback[0]}" if record.feedback else "",
    ]


def inert(cell: str) -> str:
    """A cell that a spreadsheet will show, not work out.

    >>> inert("=1+1"), inert("-2.5")
    ("'=1+1", '-2.5')
    """
    is_formula = cell.lstrip().startswith(("=", "+", "-", "@")) and not HARMLESS.fullmatch(cell)
    return f"'{cell}" if is_formula else cell
