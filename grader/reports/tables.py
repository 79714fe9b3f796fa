"""results.json and grades.csv. Both are written a record at a time."""

import csv
import re
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from msgspec import json, to_builtins

from grader.reports.record import RESULTS_VERSION, ClassRun, Record
from grader.reports.wording import points

HARMLESS = re.compile(r"-|-?\d[\d.,]*")  # a number, or the dash that Moodle writes for no date


def write_results(path: Path, run: ClassRun, records: Iterable[Record]) -> None:
    head = {
        "version": RESULTS_VERSION,
        **to_builtins(run.setup),
        "setup": run.setup.digest,
        "confinement": run.confinement,
        "max_score": run.max_score,
        "skipped": run.skipped,
        "changes": run.changes,
    }
    with path.open("wb") as file:
        file.write(json.encode(head).removesuffix(b"}") + b',"submissions":[')
        for number, record in enumerate(records):
            file.write((b",\n" if number else b"\n") + json.encode(record))
        file.write(b"\n]}\n")


def write_grades(path: Path, run: ClassRun, records: Iterable[Record]) -> None:
    head = ["student", "name", "status", "score", "max_score", *run.tasks]
    head += ["automatic_score", "override_reason", "late", "file", "feedback"]
    write_csv(path, chain([head], (grade_row(record, run) for record in records)))


def grade_row(record: Record, run: ClassRun) -> list[str]:
    scores = {task.name: task.score for task in record.tasks}
    return [
        *(record.student, record.name, record.status, points(record.score), points(record.max_score)),
        *(points(scores.get(task)) for task in run.tasks),
        *(points(record.automatic_score), record.reason, "late" if record.late else "", record.file),
        f"feedback/{record.feedback[0]}" if record.feedback else "",
    ]


def write_csv(path: Path, rows: Iterable[list[str]], delimiter: str = ",") -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(map(inert, row) for row in rows)


def inert(cell: str) -> str:
    """A cell that a spreadsheet will show, not work out.

    >>> inert("=1+1"), inert("-2.5")
    ("'=1+1", '-2.5')
    """
    is_formula = cell.lstrip().startswith(("=", "+", "-", "@")) and not HARMLESS.fullmatch(cell)
    return f"'{cell}" if is_formula else cell
