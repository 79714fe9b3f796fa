"""Write what goes back to Canvas or Moodle: the sheet with its marks filled in, and Moodle's feedback zip."""

import csv
import zipfile
from collections.abc import Iterable
from pathlib import Path

from gdlab.text import counted
from grader.classroom.gradebook.filling import Upload
from grader.classroom.gradebook.sheet import Gradebook
from grader.classroom.records import StudentRecord

CANVAS_DEDUCTS = (
    "If the course has a late policy in Canvas, Canvas takes its own off these marks too, and gdlab cannot see that "
    "setting. Look in the Gradebook's settings, under Late Policies. If it is on, delete `late` from the overrides."
)


def write_upload(path: Path, sheet: Gradebook, upload: Upload) -> None:
    """Write the sheet with its new marks.

    Every other cell goes back as it came, even one that looks like a formula: it is the LMS that reads this file.
    """
    lines = list(sheet.head)
    for row, cells in enumerate(sheet.rows):
        if row in upload.cells:
            filled = list(cells)
            filled[sheet.grade_column] = upload.cells[row]
            lines.append(filled)
        elif sheet.system == "moodle":  # Canvas would take an empty cell to mean: erase the grade
            lines.append(cells)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter=sheet.delimiter)
        writer.writerows(lines)


def write_moodle_feedback(path: Path, feedback_folder: Path, records: Iterable[StudentRecord]) -> None:
    """Zip each student's feedback, under the names by which Moodle hands it back."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for record in records:
            if not record.is_final or not record.moodle_prefix:
                continue
            folder = f"{record.moodle_prefix}_assignsubmission_file"
            for name in record.feedback:
                name_in_zip = "feedback.html" if name.endswith(".html") else name
                archive.write(feedback_folder / name, f"{folder}/{name_in_zip}")


def upload_steps(
    sheet: Gradebook | None, mark_count: int, canvas_feedback_count: int, has_feedback_zip: bool
) -> list[str]:
    """What staff should upload, in order. Moodle skips a row that changed after its worksheet was downloaded."""
    steps = []
    if sheet:
        steps.append(step_for_marks(sheet, mark_count))
    if canvas_feedback_count:
        students = counted(canvas_feedback_count, "student")
        steps.append(
            f'Send canvas-feedback.zip with "Re-Upload Submissions". It is for {students}, '
            "and Canvas adds a comment for each, every time that it is sent."
        )
    if has_feedback_zip:
        steps.append('After the marks, upload moodle-feedback.zip, with "Upload multiple feedback files in a zip".')
    if has_feedback_zip or (sheet and sheet.system == "moodle"):
        steps.append(
            "Moodle skips a row whose mark or feedback is newer than the worksheet. Once anything is uploaded, "
            "download the worksheet again for each regrade or late batch, and give that one to --sheet."
        )
    return steps


def step_for_marks(sheet: Gradebook, mark_count: int) -> str:
    if mark_count == 0:
        return f"{sheet.system}-upload.csv holds no new mark, so there is no need to upload it."
    marks = counted(mark_count, "mark")
    if sheet.system == "canvas":
        return f"Import canvas-upload.csv in Canvas. It has {marks} for {sheet.grade_header}."
    return f'First upload moodle-upload.csv, with "Upload grading worksheet". It has {marks}.'
