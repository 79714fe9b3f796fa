"""Write a run's reports and uploads, and withdraw those that it has put out of date."""

from contextlib import AbstractContextManager
from pathlib import Path

from msgspec import json

from gdlab.text import counted, listed
from grader.classroom.decisions import ClassRules
from grader.classroom.gradebook.filling import MarkHistory, plan_upload
from grader.classroom.gradebook.sheet import Gradebook
from grader.classroom.gradebook.upload import CANVAS_DEDUCTS, upload_steps, write_moodle_feedback, write_upload
from grader.classroom.records import ClassRun
from grader.classroom.reports.overview import ClassOverview, overview_of
from grader.classroom.reports.tables import write_grades, write_results
from grader.classroom.results.owned_files import BEFORE_UPGRADE, OwnedFiles
from grader.classroom.results.store import ResultsStore

UPLOADS = ("canvas-upload.csv", "moodle-upload.csv", "canvas-feedback.zip", "moodle-feedback.zip")


def write_reports(
    run: ClassRun, rules: ClassRules, store: ResultsStore, sheet: Gradebook | None
) -> tuple[ClassOverview, list[str]]:
    """Write every file that is about the whole class. Return the overview, and the files' names."""
    from grader.classroom.reports.canvas_feedback import write_canvas_feedback
    from grader.classroom.reports.pages import write_page

    written = []

    def writing(name: str) -> AbstractContextManager[Path]:
        written.append(name)
        return store.files.writing(name)

    mark_count = feedback_count = 0
    if sheet:  # first, since a mark that cannot be uploaded is a concern for the reports
        with writing(f"{sheet.system}-upload.csv") as path:
            mark_count = fill_sheet(path, sheet, run, store)
    overview = overview_of(run, rules, store)
    with writing("results.json") as path:
        write_results(path, run, overview.concerns, store)
    with writing("grades.csv") as path:
        write_grades(path, run, overview.concerns, store)
    if overview.from_moodle:
        with writing("moodle-feedback.zip") as path:
            write_moodle_feedback(path, store.feedback, store)
    if overview.from_canvas:
        with writing("canvas-feedback.zip") as path:
            feedback_count, unreachable = write_canvas_feedback(path, run.title, store)
        if unreachable:
            cause = "Canvas can return feedback only on a script, a notebook or a zip that it received."
            run.warnings.append(f"{cause} Send these their page from feedback/: {listed(unreachable)}.")

    if store.changes():
        old_uploads = [name for name in UPLOADS if name not in written]
        run.warnings += withdraw(old_uploads, store.files)
    run.warnings += notes_on_class(overview, rules)
    run.upload_steps = upload_steps(sheet, mark_count, feedback_count, overview.from_moodle)
    if overview.penalised and (overview.from_canvas or (sheet and sheet.system == "canvas")):
        run.upload_steps.insert(
            0, f"The late penalty is already off {counted(overview.penalised, 'mark')}. {CANVAS_DEDUCTS}"
        )
    run.warnings += notes_on_moved_files(store.files)
    with writing("report.html") as path:  # last, since it shows the warnings
        write_page(path, "class.html", run=run, rules=rules, overview=overview, records=store)
    run.warnings += notes_on_moved_files(store.files)  # the report itself may have been edited
    store.remember_reported_marks()
    return overview, written


def notes_on_class(overview: ClassOverview, rules: ClassRules) -> list[str]:
    notes = []
    if overview.statuses["unmarked"]:
        notes.append(
            f"Left out of the uploads until their manual tasks are marked: "
            f"{counted(overview.statuses['unmarked'], 'student')}. Mark them with `gdlab review`."
        )
    if overview.lateness_unknown:
        notes.append(
            f"Nothing says whether these were late, so the late policy passes them by: "
            f"{listed(overview.lateness_unknown)}. It needs Canvas's download, Moodle's worksheet in English, "
            "Gradescope's export and a `due` time, or `late` in a student's override."
        )
    if overview.moved_groups:
        moved = [f"{group.title} in {group.task}" for group in overview.groups if group.id in overview.moved_groups]
        notes.append(
            "These groups keep what was decided for them before their results changed: "
            f"{listed(moved)}. Check in `gdlab review` that it still fits."
        )
    unused = sorted(rules.groups.keys() - overview.decided_groups)
    if unused:
        notes.append(f"No one is now in these groups, so what was decided for them has no effect: {listed(unused)}.")
    if overview.other_versions:
        notes.append(
            f"{counted(overview.other_versions, 'result')} came from another gdlab, Python, NumPy or confinement. "
            "They stand; to renew them, grade their submissions again."
        )
    return notes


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
