"""From a download to a folder of reports, redoing only what has changed."""

import platform
import secrets
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from importlib.metadata import version
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from gdlab.errors import InputError
from gdlab.text import counted
from grader.classroom.jobs import Jobs
from grader.classroom.overrides import TEMPLATE, Override, read_overrides
from grader.classroom.store import OUTPUTS_FOR_LMS, Store, open_store
from grader.classroom.work import Plan, Work, prepare, wanted_by
from grader.exercise import Exercise
from grader.intake.students import HandIn, find_students, student_called
from grader.reports.overview import Overview, overview_of
from grader.reports.record import ClassRun, Record, Setup
from grader.reports.sheets import Sheet, read_sheet, write_moodle_feedback, write_sheet
from grader.reports.tables import write_grades, write_results

# Given the number of students, a context that yields the function to call as each is done.
Progress = Callable[[int], AbstractContextManager[Callable[[], None]]]


class Options(Struct, frozen=True):
    submissions: Path
    out: Path
    jobs: int
    only: str | None = None
    pattern: str | None = None
    overrides: Path | None = None
    sheet: Path | None = None
    column: str | None = None
    seed: int | None = None
    unconfined: bool = False


class Outcome(Struct):
    run: ClassRun
    overview: Overview
    redone: int
    written: list[str]
    inspected: tuple[Work, Record] | None  # for --only, with the evidence


def grade_class(exercise: Exercise, options: Options, progress: Progress) -> Outcome:
    if options.out.resolve() == options.submissions.resolve():
        raise InputError("--out is the folder of submissions.", "Give the results a folder of their own.")
    intake = find_students(options.submissions, exercise.file, options.pattern, options.out)
    hand_ins = intake.hand_ins
    if options.only is not None:
        chosen = student_called(options.only, [each.student for each in hand_ins])
        hand_ins = [each for each in hand_ins if each.student.id == chosen.id]
    titles = [exercise.name, exercise.title]
    sheet = read_sheet(options.sheet, options.column, titles) if options.sheet else None

    with open_store(options.out) as store:
        run = start_run(exercise, options, store)
        run.skipped = intake.skipped
        path = overrides_path(options, store)
        overrides = read_overrides(path, [each.student for each in intake.hand_ins], run.tasks)
        private = [each.resolve() for each in (options.submissions, options.out, path, options.sheet) if each]
        plan = Plan(
            exercise, run.setup.seed, run.setup.confined, private,
            feedback=store.feedback, setup=run.setup.digest, evidence=options.only is not None,
        )  # fmt: skip

        redone, inspected = 0, None
        with progress(len(hand_ins)) as advance, Jobs(plan, options.jobs) as jobs:
            for work, record in jobs.grade(out_of_date(hand_ins, overrides, plan, store, advance)):
                if plan.evidence:
                    inspected = work, record
                    record = replace(record, tasks=[replace(task, evidence=[]) for task in record.tasks])
                store.save(record, work.digest(plan))
                if jobs.level and jobs.level != run.confinement:
                    run.confinement = jobs.level
                    store.remember("confinement", jobs.level)
                redone += 1
                advance()
        if options.only is None:
            store.keep_only({each.student.id for each in hand_ins})
        overview, written = write_reports(run, store, sheet)
    return Outcome(run, overview, redone, written, inspected)


def start_run(exercise: Exercise, options: Options, store: Store) -> ClassRun:
    earlier = store.setting("exercise")
    if earlier not in (None, exercise.name) and next(iter(store), None):
        raise InputError(f"{options.out} holds the results of {earlier}.", "Give each exercise its own --out.")
    seed = options.seed if options.seed is not None else int(store.setting("seed") or secrets.randbits(52))
    store.remember("exercise", exercise.name)
    store.remember("seed", seed)
    versions = {"gdlab": version("gdlab"), "python": platform.python_version(), "numpy": version("numpy")}
    return ClassRun(
        Setup(exercise.name, exercise.digest, seed, not options.unconfined, versions),
        exercise.title,
        {name: task.points for name, task in exercise.spec.tasks.items() if not task.optional},
        exercise.max_score,
        store.setting("confinement") or "none",
        exercise.built_in,
    )


def overrides_path(options: Options, store: Store) -> Path:
    """A file named once stays in force, so that forgetting the option cannot undo a decision."""
    usual = store.folder / "overrides.yaml"
    if options.overrides:
        is_usual = options.overrides.resolve() == usual.resolve()
        store.remember("overrides", "" if is_usual else options.overrides.resolve())
    if named := store.setting("overrides"):
        if not Path(named).is_file():
            raise InputError(f"The overrides were in {named}, which is gone.", "Name the file with --overrides.")
        if usual.exists() and usual.read_bytes() != TEMPLATE.encode():
            raise InputError(f"There are overrides in both {named} and {usual}.", "Keep only one of the files.")
        return Path(named)
    if not usual.exists():
        usual.write_bytes(TEMPLATE.encode())
    return usual


def out_of_date(
    hand_ins: list[HandIn], overrides: dict[str, Override], plan: Plan, store: Store, advance: Callable[[], None]
) -> Iterator[Work]:
    wanted = wanted_by(plan.exercise)
    for hand_in in hand_ins:
        work = prepare(hand_in, wanted, overrides.get(hand_in.student.id))
        if plan.evidence or not store.is_current(hand_in.student.id, work.digest(plan)):
            yield work
        else:
            advance()


def write_reports(run: ClassRun, store: Store, sheet: Sheet | None) -> tuple[Overview, list[str]]:
    from grader.reports.pages import write_class_report

    run.changes = store.changes()
    overview = overview_of(run, store)
    if overview.stale:
        stale = counted(overview.stale, "result")
        run.warnings.append(f"Run again without --only: {stale} came from another exercise, seed or version.")
    written = []

    def writing(name: str) -> AbstractContextManager[Path]:
        written.append(name)
        return store.writing(name)

    with writing("results.json") as path:
        write_results(path, run, store)
    with writing("grades.csv") as path:
        write_grades(path, run, store)
    if sheet:
        with writing(f"{sheet.system}-upload.csv") as path:
            run.warnings += write_sheet(path, sheet, store)
    if overview.from_moodle:
        with writing("moodle-feedback.zip") as path:
            write_moodle_feedback(path, store.feedback, store)
    for name in OUTPUTS_FOR_LMS:
        if name not in written and run.changes and store.withdraw(name):
            run.warnings.append(f"Removed {name}, which was out of date. Give --sheet to fill it in again.")
    with writing("report.html") as path:
        write_class_report(path, run, overview, store)
    run.warnings += [f"A file of yours was in the way, and is now {name}." for name in store.set_aside]
    store.mark_reported()
    return overview, written
