"""One run of `gdlab grade`: from a download to a folder of reports, redoing only what has changed."""

import dataclasses
import platform
from collections.abc import Callable
from contextlib import AbstractContextManager
from importlib.metadata import version

from msgspec import Struct

from gdlab.errors import InputError
from grader.classroom.gradebook.sheet import Gradebook, read_sheet
from grader.classroom.grading.batch import BatchGrading
from grader.classroom.grading.kept import bring_up_to_date
from grader.classroom.grading.members import ClassMembers, find_members
from grader.classroom.grading.options import GradeOptions
from grader.classroom.grading.student import GradingPlan, GradingRequest
from grader.classroom.intake.download import find_students
from grader.classroom.intake.student import HandIn, student_called
from grader.classroom.jobs import Jobs
from grader.classroom.records import ClassRun, GradingSetup, StudentRecord
from grader.classroom.reports.copies import find_copies
from grader.classroom.reports.outputs import write_reports
from grader.classroom.reports.overview import ClassOverview
from grader.classroom.results.identity import claim_folder
from grader.classroom.results.last_run import LastRun, read_last_run, write_last_run
from grader.classroom.results.migration import upgrade_from_version_1
from grader.classroom.results.store import ResultsStore, open_store
from grader.execute.workers import use_one_thread_for_numpy
from grader.exercise.load import Exercise

# Given the number of students, a context that yields the function to call as each is done.
ProgressDisplay = Callable[[int], AbstractContextManager[Callable[[], None]]]


class FinishedRun(Struct):
    """What the command prints when a run is over."""

    run: ClassRun
    overview: ClassOverview
    graded_count: int  # the others' results were kept
    written: list[str]  # the names of the reports and uploads
    inspected: tuple[GradingRequest, StudentRecord] | None  # for --only, with the evidence


def grade_class(exercise: Exercise, options: GradeOptions, progress: ProgressDisplay) -> FinishedRun:
    """Grade a batch of submissions, and write the reports on all the results in the folder."""
    # Read what staff gave before the folder is touched, so that a wrong file is known at once.
    if options.out.resolve() == options.submissions.resolve():
        raise InputError("--out is the folder of submissions.", "Give the results a folder of their own.")
    download = find_students(options.submissions, exercise.file, options.pattern, options.out)
    students = [hand_in.student for hand_in in download.hand_ins]
    sheet = given_sheet(exercise, options)
    require_sound_solution(exercise, options.seed)

    with open_store(options.out) as store:
        # Check that this batch belongs with the results that are there.
        with store.starting():
            run = start_run(exercise, options, store)
            run.skipped = download.skipped
            last = after_last_run(run, exercise, sheet, store)
            members = find_members(students, options, last, store)
            hand_ins = chosen_hand_ins(download.hand_ins, options.only, members)
        write_last_run(store.folder, last)

        # Grade whoever is new or has changed.
        plan = plan_for(exercise, options, run.setup, members, store)
        with progress(len(hand_ins)) as advance, Jobs(plan, options.jobs) as jobs:
            batch = BatchGrading(options.submissions, plan, members, run, store, advance)
            requests = batch.requests(hand_ins)
            for request, record in jobs.grade(requests):
                batch.save(request, record, jobs.level)

        # Report on everyone.
        bring_up_to_date(members, run, store)
        run.similar = find_copies(exercise, store)
        run.changes = store.changes()
        write_last_run(store.folder, last)
        overview, written = write_reports(run, members.decisions.rules, store, sheet)
    return FinishedRun(run, overview, batch.graded_count, written, batch.inspected)


def after_last_run(run: ClassRun, exercise: Exercise, sheet: Gradebook | None, store: ResultsStore) -> LastRun:
    """What there will be to remember of this run. An earlier run's sheet stays, unless this one has its own."""
    place = exercise.name if exercise.built_in else str(exercise.folder.resolve())
    before = None if sheet else read_last_run(store.folder)
    return LastRun(run, place, before.sheet if before else sheet, fills_sheet=bool(sheet))


def chosen_hand_ins(hand_ins: list[HandIn], only: str | None, members: ClassMembers) -> list[HandIn]:
    """All the hand-ins, or that of the student whom --only names."""
    if only is None:
        return hand_ins
    students = [members.students[hand_in.student.id] for hand_in in hand_ins]
    chosen = student_called(only, students)
    return [hand_in for hand_in in hand_ins if hand_in.student.id == chosen.id]


def given_sheet(exercise: Exercise, options: GradeOptions) -> Gradebook | None:
    if not options.sheet:
        return None
    titles = [exercise.name, exercise.title]
    return read_sheet(options.sheet, options.column, titles, options.id_column)


def require_sound_solution(exercise: Exercise, seed: int | None) -> None:
    """Refuse an exercise whose solution keeps state or never ends."""
    if exercise.built_in:  # validated before it ships, so there is no need to load NumPy here
        return
    use_one_thread_for_numpy()  # the jobs inherit this process's NumPy
    from grader.authoring.soundness import require_sound

    if seed is not None:
        exercise = dataclasses.replace(exercise, seed=seed)
    require_sound(exercise)


def start_run(exercise: Exercise, options: GradeOptions, store: ResultsStore) -> ClassRun:
    """Make the folder this exercise's, and settle the seed and all else that decides a score."""
    if store.version == 1:
        upgrade_from_version_1(store, exercise)
    claim_folder(store, exercise, options.same_exercise)
    if options.seed is not None:
        store.remember("seed", options.seed)
    seed = int(store.setting("seed") or exercise.seed)

    versions = {
        "gdlab": version("gdlab"),
        "python": platform.python_version(),
        "numpy": version("numpy"),
    }
    confined = not options.unconfined
    run = ClassRun(
        setup=GradingSetup(exercise.name, exercise.digest, seed, confined, versions),
        title=exercise.title,
        tasks=exercise.points,
        max_score=exercise.max_score,
        confinement=store.setting("confinement") or "none",
        public_solution=exercise.built_in,
    )
    if options.seed is None and seed != exercise.seed:
        run.warnings.append(f"This folder keeps the seed {seed}. For the exercise's own, give --seed {exercise.seed}.")
    return run


def plan_for(
    exercise: Exercise,
    options: GradeOptions,
    setup: GradingSetup,
    members: ClassMembers,
    store: ResultsStore,
) -> GradingPlan:
    private = [options.submissions, options.out, members.overrides_file]
    if options.sheet:
        private.append(options.sheet)
    return GradingPlan(
        exercise=exercise,
        seed=setup.seed,
        confined=setup.confined,
        private=[path.resolve() for path in private],
        drafts=store.drafts,
        setup=setup.digest,
        evidence=options.only is not None,
        rules=members.decisions.rules,
    )
