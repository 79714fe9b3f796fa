"""Put an override on a record, and take it off again."""

from msgspec.structs import replace

from grader.classroom.intake.student import folded
from grader.classroom.overrides.stale import basis_of, why_stale
from grader.classroom.records import Adjustment, Override, OverrideBasis, StudentRecord
from grader.exercise.load import Exercise
from grader.records.result import TaskResult


def with_override(
    record: StudentRecord,
    override: Override | None,
    basis: OverrideBasis | None,
    exercise: Exercise,
) -> StudentRecord:
    """The record with staff's scores in place of the automatic ones, which are all that it has so far.

    `basis` is what staff saw when they wrote the override. None means that they saw this very record.
    """
    if override is None:
        return record
    current = basis_of(record)
    basis = basis or current
    record = replace(
        record,
        reason=override.reason,
        override=override,
        basis=basis,
        stale_override=why_stale(override, basis, current),
    )
    if override.tasks:
        record = with_task_scores(record, override.tasks, exercise)
    if override.score is not None:
        record = with_total(record, override.score)
    if record.score is not None:
        record = replace(record, status="graded")
    return record


def with_task_scores(record: StudentRecord, scores: dict[str, float], exercise: Exercise) -> StudentRecord:
    automatic = record.task_scores
    adjustments = []
    for task, score in scores.items():
        adjustments.append(Adjustment(task, automatic.get(task), score))
    tasks = rescored(record.tasks, scores)
    record = replace(record, tasks=tasks, adjustments=adjustments)

    total = None  # while a task has no score, a total could only be too low
    if has_every_score(record, exercise):
        total = round(sum(record.task_scores.values()), 6)
    return replace(record, score=total)


def with_total(record: StudentRecord, score: float) -> StudentRecord:
    adjustment = Adjustment(task=None, automatic=record.score, score=score)
    adjustments = [*record.adjustments, adjustment]
    return replace(record, score=score, adjustments=adjustments)


def rescored(tasks: list[TaskResult], scores: dict[str, float]) -> list[TaskResult]:
    """The tasks, with a new score for each one that `scores` names."""
    new_tasks = []
    for task in tasks:
        score = scores.get(task.name, task.score)
        new_tasks.append(replace(task, score=score))
    return new_tasks


def has_every_score(record: StudentRecord, exercise: Exercise) -> bool:
    """Whether gdlab and staff between them have settled every required task."""
    if record.tasks:
        return not record.awaiting_staff
    if record.status == "missing" and not record.stale_override:
        return True  # staff saw that there is no code, so the tasks that they left out earn nothing
    tasks = exercise.spec.tasks
    required = {name for name in tasks if not tasks[name].optional}
    return required.issubset(record.task_scores)


def without_override(record: StudentRecord) -> StudentRecord:
    """The record with only its automatic marks."""
    automatic = {}
    for adjustment in record.adjustments:
        if adjustment.task:
            automatic[adjustment.task] = adjustment.automatic or 0
    return replace(
        record,
        status=record.automatic_status,
        score=record.automatic_score,
        tasks=rescored(record.tasks, automatic),
        adjustments=[],
        reason="",
        override=None,
        basis=None,
        stale_override="",
    )


def basis_for(override: Override | None, earlier: StudentRecord | None) -> OverrideBasis | None:
    """What staff had before them when they wrote this override. None if it is about work not yet graded.

    A new or edited override was written with the last run's results in view, whatever has been handed in since.
    """
    if override is None or earlier is None:
        return None
    if not is_from_chosen_file(earlier, override):
        return None
    if override == earlier.override:
        return earlier.basis
    return basis_of(without_override(earlier))


def is_from_chosen_file(record: StudentRecord, override: Override | None) -> bool:
    """Whether the record was graded under the choice of file that is now in force."""
    if override is None or override.file is None:
        return not record.chosen_file
    graded_names = folded(record.chosen_file), folded(record.file)
    return folded(override.file) in graded_names
