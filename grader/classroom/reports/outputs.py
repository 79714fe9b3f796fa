"""Write a run's reports and uploads, and withdraw those that it has put out of date."""

from contextlib import AbstractContextManager
from pathlib import Path

from msgspec import json

from gdlab.text import counted
from grader.classroom.gradebook.sheet import Gradebook
from grader.classroom.gradebook.upload import History, plan_upload, upload_steps, write_moodle_feedback, write_upload
from grader.classroom.records import ClassRun
from grader.classroom.reports.overview import Overview, overview_of
from grader.classroom.reports.tables import write_grades, write_results
from grader.classroom.results.owned_files import BEFORE_UPGRADE
from grader.classroom.results.store import ResultsStore

OUTPUTS_FOR_LMS = ("canvas-upload.csv", "moodle-upload.csv", "moodle-feedback.zip")


def write_reports(run: ClassRun, store: ResultsStore, sheet: Gradebook | None) -> tuple[Overview, list[str]]:
    """Return the overview, and the names of the files."""
    from grader.classroom.reports.pages import write_class_report

    written = []

    def writing(name: str) -> AbstractContextManager[Path]:
        written.append(name)
        return store.files.writing(name)

    run.changes = store.changes()
    marks = 0
    if sheet:
        with writing(f"{sheet.system}-upload.csv") as path:
            marks = fill_sheet(path, sheet, run, store)
    overview = overview_of(run, store)
    if overview.from_moodle:
        with writing("moodle-feedback.zip") as path:
            write_moodle_feedback(path, store.feedback, store)
    with writing("results.json") as path:
        write_results(path, run, overview.concerns, store)
    with writing("grades.csv") as path:
        write_grades(path, run, overview.concerns, store)

    for name in OUTPUTS_FOR_LMS:
        if name in written or not run.changes:
            continue
        if store.files.withdraw(name):
            run.warnings.append(f"Removed {name}, which was out of date. Give --sheet to fill it in again.")
        elif (store.folder / name).exists():
            run.warnings.append(f"Your edited {name} does not have this run's changes.")
    if overview.other_versions:
        run.warnings.append(
            f"{counted(overview.other_versions, 'result')} came from another gdlab, Python, NumPy or confinement. "
            "They stand; to renew them, grade their submissions again."
        )
    run.upload_steps = upload_steps(sheet, marks, overview.from_moodle)
    run.warnings += notes_on_moved_files(store)
    with writing("report.html") as path:
        write_class_report(path, run, overview, store)
    run.warnings += notes_on_moved_files(store)  # the report itself may have been edited
    store.mark_reported()
    return overview, written


def fill_sheet(path: Path, sheet: Gradebook, run: ClassRun, store: ResultsStore) -> int:
    """Return how many marks were filled in."""
    setting = f"marks in {sheet.system} column {sheet.headers[sheet.grade]}"
    history = json.decode(store.setting(setting) or "{}", type=History)
    upload = plan_upload(sheet, store, run.kept, history)
    write_upload(path, sheet, upload)
    store.remember(setting, json.encode(upload.history).decode())
    run.concerns += upload.concerns
    run.warnings += upload.notes
    return len(upload.cells)


def notes_on_moved_files(store: ResultsStore) -> list[str]:
    """Of the files moved since this was last called."""
    files = store.files
    notes = [f"A file of yours was in the way, and is now {name}." for name in files.set_aside]
    if files.archived:
        notes.append(
            f"An earlier gdlab kept no record of edits to feedback, so the {counted(files.archived, 'file')} "
            f"that this run replaced can be found in {BEFORE_UPGRADE}/."
        )
    files.set_aside, files.archived = [], 0
    return notes
