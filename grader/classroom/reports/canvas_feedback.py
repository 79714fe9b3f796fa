"""Write the zip for Canvas's "Re-Upload Submissions".

Canvas finds the student by the first two numbers in a name: their id, and that of a file they uploaded. It hands the
feedback back under that file's name, suffix and all. So the feedback has to be a file of the same kind.
"""

import io
import re
import zipfile
from pathlib import Path, PurePosixPath
from textwrap import wrap

from msgspec import json

from gdlab.text import printable
from grader.classroom.records import StudentRecord
from grader.classroom.reports.listing import faults_in
from grader.classroom.reports.wording import changes_to_mark, lead_of, rounded, status_of
from grader.classroom.results.store import ResultsStore
from grader.classroom.work.pieces import Code, Work
from grader.records.wording import leaning_on, sentences_of, underlined, where_text

WIDTH = 100
TEXT_SUFFIXES = (".py", ".txt", ".md")


def write_canvas_feedback(path: Path, title: str, store: ResultsStore) -> tuple[int, list[str]]:
    """Zip the feedback that is final. Return how many get it, and the students to whom it cannot be sent."""
    unreachable = []
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for record in store:
            if record.source not in ("canvas", "anonymous") or not record.is_final:
                continue
            attachment, uploaded_name = record.attachment or ("", "")
            suffix = PurePosixPath(uploaded_name).suffix.lower()
            if suffix in TEXT_SUFFIXES:
                content = as_script(record, store.work(record.student), title)
            elif suffix == ".ipynb":
                content = as_notebook(record, title)
            elif suffix == ".zip":
                content = as_zip(record, store.feedback)
            else:
                unreachable.append(record.student)
                continue
            archive.writestr(f"{name_field(record)}_{record.student}_{attachment}_feedback{suffix}", content)
        return len(archive.namelist()), unreachable


def name_field(record: StudentRecord) -> str:
    """The student's name, with nothing in it that Canvas could take for an id."""
    if record.source == "anonymous":
        return "anon"
    letters = re.sub(r"[^a-z]", "", record.owner.name.lower())
    return "student" if letters in ("", "anon") else letters


def as_script(record: StudentRecord, work: Work, title: str) -> bytes:
    """The feedback as comments, and then their code, with a pointer under each faulty line."""
    lines = [f"# {line}".rstrip() for line in feedback_lines(record, title)]
    for file in work.files[:1]:
        faults = faults_in(file, record)
        lines += ["", f"# {'-' * (WIDTH - 2)}", ""]
        for code in (piece for piece in file.pieces if isinstance(piece, Code)):
            for number, line in enumerate(code.lines, start=code.lines_before + 1):
                lines.append(printable(line))
                lines += [f"# ^^^ Line {number}: see {task.name}, above." for task in faults.get(number, [])]
    return "\n".join([*lines, ""]).encode()


def as_notebook(record: StudentRecord, title: str) -> bytes:
    """One text cell. Its lines are indented, which Markdown shows as they are."""
    source = [f"    {line}\n" for line in feedback_lines(record, title)]
    cell = {"cell_type": "markdown", "metadata": {}, "source": source}
    return json.encode({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


def as_zip(record: StudentRecord, feedback_folder: Path) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name in record.feedback:
            archive.write(feedback_folder / name, "feedback.html" if name.endswith(".html") else name)
    return content.getvalue()


def feedback_lines(record: StudentRecord, title: str) -> list[str]:
    """What the student's page says, as plain text."""
    lines = [f"Feedback on {title}", ""]
    if record.score is not None:
        lines.append(f"Mark: {rounded(record.score)} of {rounded(record.max_score)}")
    notices = [f"{notice.where} {notice.message}".strip() for notice in record.notices]
    lines += filled(lead_of(record), *changes_to_mark(record), *notices)
    if record.comment:
        lines += ["", "From the staff:", *filled(record.comment, indent="  ")]
    for task in record.tasks:
        if task.optional and task.status == "todo":
            continue
        has_score = not task.optional and task.name not in record.awaiting_staff
        score = f", {rounded(task.score)} of {rounded(task.max_score)}" if has_score else ""
        lines += ["", f"{task.name}: {status_of(task, record)}{score}", *filled(leaning_on(task), indent="  ")]
        diagnosis = task.diagnosis
        if diagnosis and not task.same_as:
            place = [where_text(diagnosis), *underlined(diagnosis, WIDTH - 4)]
            lines += [f"  {line}" for line in place if line]
            lines += filled(*sentences_of(diagnosis), indent="  ")
            lines += [f"    {line}" for line in diagnosis.details]
            lines += filled(diagnosis.question, indent="  ")
        if task.name in record.group_comments:
            lines += filled(f"From the staff: {record.group_comments[task.name]}", indent="  ")
    return printable("\n".join(lines)).split("\n")  # so that no text can begin a line of its own, outside a comment


def filled(*texts: str, indent: str = "") -> list[str]:
    lines = []
    for paragraph in "\n".join(texts).split("\n"):
        if len(paragraph) + len(indent) > WIDTH - 2:
            lines += wrap(paragraph, WIDTH - 2, initial_indent=indent, subsequent_indent=indent)
        elif paragraph:
            lines.append(indent + paragraph)
    return lines
