"""Put an override on a record, take it off again, and notice when what lay under it has changed."""

from msgspec.structs import replace

from grader.classroom.intake.students import folded
from grader.classroom.records import Adjustment, Override, OverrideBasis, StudentRecord
from grader.exercise.load import Exercise
from grader.records.wording import listed, points


def with_override(
    record: StudentRecord, override: Override | None, basis: OverrideBasis | None, exercise: Exercise
) -> StudentRecord:
    """`record` has only automatic marks. `basis` is what staff saw when they wrote the override, if not this record."""
    if override is None:
        return record
    stale = what_changed(basis, basis_of(record), override) if basis else ""
    automatic = record.task_scores
    adjusted = replace(
        record,
        tasks=[replace(task, score=override.tasks.get(task.name, task.score)) for task in record.tasks],
        adjustments=[Adjustment(task, automatic.get(task), score) for task, score in override.tasks.items()],
        reason=override.reason,
        override=override,
        basis=basis or basis_of(record),
        stale_override=stale,
    )
    if override.tasks:
        adjusted = replace(adjusted, score=total_of_tasks(adjusted, exercise))
    if override.score is not None:
        total = Adjustment(None, adjusted.score, override.score)
        adjustments = [*adjusted.adjustments, total]
        adjusted = replace(adjusted, score=override.score, adjustments=adjustments)
    return adjusted if adjusted.score is None else replace(adjusted, status="graded")


def total_of_tasks(record: StudentRecord, exercise: Exercise) -> float | None:
    """None while a task has no score, since the total could then only be too low."""
    scores = record.task_scores
    if record.tasks:
        is_complete = not record.awaiting_staff
    elif record.status == "missing" and not record.stale_override:
        is_complete = True  # staff saw that there is no code, so the tasks that they left out earn nothing
    else:
        is_complete = all(name in scores for name, task in exercise.spec.tasks.items() if not task.optional)
    return round(sum(scores.values()), 6) if is_complete else None


def without_override(record: StudentRecord) -> StudentRecord:
    automatic = {each.task: each.automatic or 0 for each in record.adjustments}
    tasks = [replace(task, score=automatic.get(task.name, task.score)) for task in record.tasks]
    return replace(
        record,
        status=record.automatic_status,
        score=record.automatic_score,
        tasks=tasks,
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
    if override is None or earlier is None or not is_from_chosen_file(earlier, override):
        return None
    if override == earlier.override:
        return earlier.basis
    return basis_of(without_override(earlier))


def is_from_chosen_file(record: StudentRecord, override: Override | None) -> bool:
    """Whether the record was graded under the choice of file that is now in force."""
    if override is None or override.file is None:
        return not record.chosen_file
    return folded(override.file) in (folded(record.chosen_file), folded(record.file))


def basis_of(record: StudentRecord) -> OverrideBasis:
    mark = record.status if record.score is None else points(record.score)
    scores = record.task_scores
    required = {task.name: scores[task.name] for task in record.tasks if task.name in scores and not task.optional}
    return OverrideBasis(record.sha256, record.work_sha256, mark, record.max_score, required)


def what_changed(then: OverrideBasis, now: OverrideBasis, override: Override) -> str:
    changes = []
    is_other_work = then.work_sha256 not in ("", now.work_sha256)  # version 1 knew only the graded file's digest
    if is_other_work or then.sha256 != now.sha256:
        changes.append("the work has changed")
    if override.tasks or override.score is not None:
        moved = sorted(task for task in then.tasks | now.tasks if then.tasks.get(task) != now.tasks.get(task))
        if then.mark != now.mark:
            changes.append(f"the automatic result has gone from {then.mark} to {now.mark}")
        elif moved:
            changes.append(f"the automatic score has changed for {listed(moved)}")
        if then.max_score != now.max_score:
            changes.append(f"the maximum has gone from {points(then.max_score)} to {points(now.max_score)}")
    return f"Since the override was written, {' and '.join(changes)}." if changes else ""
