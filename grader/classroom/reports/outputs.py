"""Write a run's reports and uploads, and withdraw those that it has put out of date."""

from contextlib import AbstractContextManager
from pathlib import Path

from msgspec import json

from gdlab.text import counted
from grader.classroom.gradebook.filling import MarkHistory, plan_upload
from grader.classroom.gradebook.sheet import Gradebook
from grader.classroom.gradebook.upload import upload_steps, write_moodle_feedback, write_upload
from grader.classroom.records import ClassRun
from grader.classroom.reports.overview import ClassOverview, overview_of
from grader.classroom.reports.tables import write_grades, write_results
from grader.classroom.results.owned_files import BEFORE_UPGRADE, OwnedFiles
from grader.classroom.results.store import ResultsStore

UPLOADS = ("canvas-upload.csv", "moodle-upload.csv", "moodle-feedback.zip")


def write_reports(run: ClassRun, store: ResultsStore, sheet: Gradebook | None) -> tuple[ClassOverview, list[str]]:
    """Write every file but the feedback. Return the overview, and the files' names."""
    from grader.classroom.reports.pages import write_class_report

    written = []

    def writing(name: str) -> AbstractContextManager[Path]:
        written.append(name)
        return store.files.writing(name)

    run.changes = store.changes()
    mark_count = 0
    if sheet:  # first, since a mark that cannot be uploaded is a concern for the reports
        with writing(f"{sheet.system}-upload.csv") as path:
            mark_count = fill_sheet(path, sheet, run, store)
    overview = overview_of(run, store)
    if overview.from_moodle:
        with writing("moodle-feedback.zip") as path:
            write_moodle_feedback(path, store.feedback, store)
    with writing("results.json") as path:
        write_results(path, run, overview.concerns, store)
    with writing("grades.csv") as path:
        write_grades(path, run, overview.concerns, store)

    if run.changes:
        old_uploads = [name for name in UPLOADS if name not in written]
        run.warnings += withdraw(old_uploads, store.files)
    if overview.other_versions:
        run.warnings.append(
            f"{counted(overview.other_versions, 'result')} came from another gdlab, Python, NumPy or confinement. "
            "They stand; to renew them, grade their submissions again."
        )
    run.upload_steps = upload_steps(sheet, mark_count, overview.from_moodle)
    run.warnings += notes_on_moved_files(store.files)
    with writing("report.html") as path:  # last, since it shows the warnings
        write_class_report(path, run, overview, store)
    run.warnings += notes_on_moved_files(store.files)  # the report itself may have been edited
    store.remember_reported_marks()
    return overview, written


def fill_sheet(path: Path, sheet: Gradebook, run: ClassRun, store: ResultsStore) -> int:
    """Write the sheet with its marks, and remember them for the next run. Return how many there are."""
    setting = f"marks in {sheet.system} column {sheet.grade_header}"
    stored = store.setting(setting) or "{}"
    history = json.decode(stored, type=MarkHistory)
    upload = plan_upload(sheet, store, run.kept, history)
    write_upload(path, sheet, upload)
    store.remember(setting, json.encode(upload.history).decode())
    run.concerns += upload.concerns
    run.warnings += upload.notes
    return len(upload.cells)


def withdraw(old_uploads: list[str], files: OwnedFiles) -> list[str]:
    """Remove an earlier run's uploads, unless staff have edited them. Return a note on each."""
    notes = []
    for name in old_uploads:
        path = files.folder / name
        if files.remove_if_unedited(name):
            notes.append(f"Removed {name}, which was out of date. Give --sheet to fill it in again.")
        elif path.exists():
            notes.append(f"Your edited {name} does not have this run's changes.")
    return notes


def notes_on_moved_files(files: OwnedFiles) -> list[str]:
    """Say where each edited file has gone that was in the way since this was last called."""
    notes = [f"A file of yours was in the way, and is now {name}." for name in files.set_aside]
    if files.archived:
        notes.append(
            f"An earlier gdlab kept no record of edits to feedback, so the {counted(files.archived, 'file')} "
            f"that this run replaced can be found in {BEFORE_UPGRADE}/."
        )
    files.set_aside = []
    files.archived = 0
    return notes
