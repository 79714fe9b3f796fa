"""From a download to a folder of reports, redoing only what has changed."""

import dataclasses
import platform
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from importlib.metadata import version
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from gdlab.errors import InputError
from grader.classroom.gradebook.sheet import Gradebook, read_sheet
from grader.classroom.grading.batches import namesakes, require_one_kind_of_id, why_not_taken
from grader.classroom.grading.kept import bring_up_to_date
from grader.classroom.grading.student import GradingPlan, GradingRequest, prepare_request, wanted_by
from grader.classroom.intake.lms import Student
from grader.classroom.intake.students import HandIn, find_students, student_called
from grader.classroom.jobs import Jobs
from grader.classroom.overrides.apply import basis_for
from grader.classroom.overrides.file import overrides_path, read_overrides
from grader.classroom.overrides.roster import Roster
from grader.classroom.records import ClassRun, Concern, GradingSetup, Override, StudentRecord
from grader.classroom.reports.outputs import write_reports
from grader.classroom.reports.overview import Overview
from grader.classroom.results.identity import claim_folder
from grader.classroom.results.migration import upgrade_from_version_1
from grader.classroom.results.store import ResultsStore, open_store
from grader.execute.workers import use_one_thread_for_numpy
from grader.exercise.load import Exercise
from grader.submission.items import label

# Given the number of students, a context that yields the function to call as each is done.
Progress = Callable[[int], AbstractContextManager[Callable[[], None]]]


class GradeOptions(Struct, frozen=True):
    submissions: Path
    out: Path
    jobs: int
    only: str | None = None
    pattern: str | None = None
    overrides: Path | None = None
    sheet: Path | None = None
    column: str | None = None
    id_column: str | None = None
    seed: int | None = None
    remove: tuple[str, ...] = ()
    remove_absent: bool = False
    same_exercise: bool = False
    unconfined: bool = False


class FinishedRun(Struct):
    run: ClassRun
    overview: Overview
    redone: int
    written: list[str]
    inspected: tuple[GradingRequest, StudentRecord] | None  # for --only, with the evidence


class Members(Struct):
    """Who is in the class after this run, and what staff have decided for them."""

    students: dict[str, Student]
    overrides: dict[str, Override]
    removed: set[str]  # their results go; those who are also in this batch get new ones


def grade_class(exercise: Exercise, options: GradeOptions, progress: Progress) -> FinishedRun:
    if options.out.resolve() == options.submissions.resolve():
        raise InputError("--out is the folder of submissions.", "Give the results a folder of their own.")
    intake = find_students(options.submissions, exercise.file, options.pattern, options.out)
    batch = [hand_in.student for hand_in in intake.hand_ins]
    hand_ins = intake.hand_ins
    if options.only is not None:
        chosen = student_called(options.only, batch)
        hand_ins = [each for each in hand_ins if each.student.id == chosen.id]
    titles = [exercise.name, exercise.title]
    sheet = read_sheet(options.sheet, options.column, titles, options.id_column) if options.sheet else None
    require_sound_solution(exercise, options.seed)

    with open_store(options.out) as store:
        with store.starting():
            run = start_run(exercise, options, store)
            run.skipped = intake.skipped
            path = overrides_path(options.overrides, store)
            members = find_members(batch, options, path, sheet, run, store)
        private = [each.resolve() for each in (options.submissions, options.out, path, options.sheet) if each]
        plan = GradingPlan(
            exercise, run.setup.seed, run.setup.confined, private,
            feedback=store.drafts, setup=run.setup.digest, evidence=options.only is not None,
        )  # fmt: skip

        redone, inspected = 0, None
        with progress(len(hand_ins)) as advance, Jobs(plan, options.jobs) as jobs:
            for work, record in jobs.grade(out_of_date(hand_ins, options, members, plan, run, store, advance)):
                if plan.evidence:
                    inspected = work, record
                    record = replace(record, tasks=[replace(task, evidence=[]) for task in record.tasks])
                store.save(record, work.digest(plan))
                if jobs.level and jobs.level != run.confinement:
                    run.confinement = jobs.level
                    store.remember("confinement", jobs.level)
                redone += 1
                advance()
        for student in members.removed - {student.id for student in batch}:
            store.remove(student)
        bring_up_to_date(members.students, members.overrides, plan, store)
        overview, written = write_reports(run, store, sheet)
    return FinishedRun(run, overview, redone, written, inspected)


def require_sound_solution(exercise: Exercise, seed: int | None) -> None:
    if exercise.built_in:  # validated before it ships, so there is no need to load NumPy here
        return
    use_one_thread_for_numpy()  # the jobs inherit this process's NumPy
    from grader.authoring.soundness import require_sound

    require_sound(exercise if seed is None else dataclasses.replace(exercise, seed=seed))


def start_run(exercise: Exercise, options: GradeOptions, store: ResultsStore) -> ClassRun:
    if store.version == 1:
        upgrade_from_version_1(store, exercise)
    claim_folder(store, exercise, options.same_exercise)
    if options.seed is not None:
        store.remember("seed", options.seed)
    seed = int(store.setting("seed") or exercise.seed)
    versions = {"gdlab": version("gdlab"), "python": platform.python_version(), "numpy": version("numpy")}
    run = ClassRun(
        GradingSetup(exercise.name, exercise.digest, seed, not options.unconfined, versions),
        exercise.title,
        {name: task.points for name, task in exercise.spec.tasks.items() if not task.optional},
        exercise.max_score,
        store.setting("confinement") or "none",
        exercise.built_in,
    )
    if options.seed is None and seed != exercise.seed:
        run.warnings.append(f"This folder keeps the seed {seed}. For the exercise's own, give --seed {exercise.seed}.")
    return run


def find_members(
    batch: list[Student],
    options: GradeOptions,
    overrides: Path,
    sheet: Gradebook | None,
    run: ClassRun,
    store: ResultsStore,
) -> Members:
    """Join this batch to the earlier ones, and read the overrides for them all."""
    earlier = {record.student: record.owner for record in store}
    in_batch = {student.id: student for student in batch}
    with_work = [student for student in earlier.values() if student.source != "gradebook"]
    removed = {student_called(who, earlier.values(), str(options.out)).id for who in options.remove}
    if options.remove_absent:
        removed |= {student.id for student in with_work}
    staying = [student for student in with_work if student.id not in removed]
    require_one_kind_of_id(staying, batch, sheet, options.out)

    kept = [student for student in staying if student.id not in in_batch]
    run.kept = {student.id for student in kept}
    run.concerns += namesakes(kept, [student for student in batch if student.id not in earlier])
    if not options.remove_absent:
        run.warnings += [f"{who} is in these submissions, and so stays." for who in sorted(removed & set(in_batch))]
    # Under a disputed number, an override stays with the person whose result is there.
    disputed = {each.id: each for each in staying if each.source == "moodle" and each.id in in_batch}
    roster = Roster(earlier | in_batch | disputed, removed - set(in_batch), sheet, store)
    members = Members(roster.students, read_overrides(overrides, roster, run.tasks), removed)
    run.warnings += roster.notes
    return members


def out_of_date(
    hand_ins: list[HandIn],
    options: GradeOptions,
    members: Members,
    plan: GradingPlan,
    run: ClassRun,
    store: ResultsStore,
    advance: Callable[[], None],
) -> Iterator[GradingRequest]:
    """The hand-ins that need grading. Each is read only when a job is about to be free."""
    wanted, batch = wanted_by(plan.exercise), label(str(options.submissions.resolve()))
    for hand_in in hand_ins:
        student = hand_in.student
        work = replace(prepare_request(hand_in, wanted, members.overrides.get(student.id)), batch=batch)
        earlier = store.record(student.id)
        if earlier is None:
            yield work
        elif why := why_not_taken(work, earlier, may_replace=student.id in members.removed):
            run.concerns.append(Concern(student.id, student.name, "not taken", why))
            run.kept.add(student.id)
            advance()
        elif plan.evidence or not store.is_current(earlier, work.digest(plan)):
            yield replacing(work, earlier)
        else:
            advance()


def replacing(work: GradingRequest, earlier: StudentRecord) -> GradingRequest:
    """The work, with what must be carried over from the record that it replaces."""
    replaced = sorted({*earlier.replaced_work, earlier.work_sha256} - {work.sha256, ""})
    return replace(work, basis=basis_for(work.override, earlier), replaced_work=replaced)
