"""Go from a record's automatic marks to its final ones, and back again.

The steps are: a group's score for a task, the student's own for a task, a total, a bonus, and the late policy.
"""

from msgspec.structs import replace

from grader.classroom.decisions import ClassRules, GroupDecision, LatePolicy, Override
from grader.classroom.intake.student import folded
from grader.classroom.overrides.lateness import penalty_for, why_undated
from grader.classroom.overrides.stale import basis_of, why_group_is_stale, why_stale
from grader.classroom.records import Adjustment, OverrideBasis, StudentRecord
from grader.records.result import MANUAL, TaskResult, TaskStatus


def with_decisions(
    record: StudentRecord,
    override: Override | None,
    basis: OverrideBasis | None,
    rules: ClassRules,
) -> StudentRecord:
    """The record with staff's decisions on top of the automatic marks, which are all that it has so far.

    `basis` is what staff saw when they wrote the override. None means that they saw this very record.
    """
    if override:
        record = with_override_noted(record, override, basis)
    override = override or Override()
    groups = group_decisions(record, rules)
    comments = {task: group.comment for task, group in groups.items() if group.comment}
    record = replace(record, group_comments=comments, marked_by=markers(override, groups))
    record = replace(record, stale_group=why_group_is_stale(groups, rules))

    scores = {task: group.score for task, group in groups.items() if group.score is not None}
    scores |= override.tasks
    if scores or record.manual_tasks:
        record = with_task_scores(record, scores, rules.task_points)
    if override.score is not None:
        record = with_total(record, override.score)
    if record.score is None:
        return replace(record, status="unmarked") if is_only_unmarked(record) else record

    bonus = override.bonus or 0.0
    score = max(0.0, round(record.score + bonus, 6))
    record = replace(record, status="graded", score=score, bonus=bonus)
    if rules.late:
        record = with_late_policy(record, score, override, rules.late)
    return record


def with_override_noted(record: StudentRecord, override: Override, basis: OverrideBasis | None) -> StudentRecord:
    current = basis_of(record)
    basis = basis or current
    return replace(
        record,
        reason=override.reason,
        comment=override.comment or "",
        override=override,
        basis=basis,
        stale_override=why_stale(override, basis, current),
    )


def group_decisions(record: StudentRecord, rules: ClassRules) -> dict[str, GroupDecision]:
    """For each failed task, the decision on its group. Failing that, on a group that this work was in before."""
    decisions = {}
    for task, ids in record.group_history.items():
        decided = [rules.groups[group] for group in ids if group in rules.groups]
        if decided:
            decisions[task] = decided[0]
    return decisions


def markers(override: Override, groups: dict[str, GroupDecision]) -> dict[str, str]:
    """Who set what."""
    by = {}
    for task, group in groups.items():
        if group.score is not None and "score" in group.by and task not in override.tasks:
            by[task] = group.by["score"]
        if group.comment and "comment" in group.by:
            by[f"comment on {task}"] = group.by["comment"]
    return by | override.by


def with_task_scores(record: StudentRecord, scores: dict[str, float], task_points: dict[str, float]) -> StudentRecord:
    automatic = record.task_scores
    adjustments = []
    for task, score in scores.items():
        adjustments.append(Adjustment(task, automatic.get(task), score))
    tasks = [rescored(task, scores.get(task.name), "marked") for task in record.tasks]
    record = replace(record, tasks=tasks, adjustments=adjustments)

    total = None  # while a task has no score, a total could only be too low
    if has_every_score(record, task_points):
        total = round(sum(record.task_scores.values()), 6)
    return replace(record, score=total)


def with_total(record: StudentRecord, score: float) -> StudentRecord:
    adjustment = Adjustment(task=None, automatic=record.score, score=score)
    adjustments = [*record.adjustments, adjustment]
    return replace(record, score=score, adjustments=adjustments)


def with_late_policy(record: StudentRecord, score: float, override: Override, policy: LatePolicy) -> StudentRecord:
    undated = why_undated(record, override, policy)
    if undated:
        return replace(record, status="undated", score=None, undated=undated)
    penalty = penalty_for(record, score, override, policy)
    if penalty is None:
        return record
    return replace(record, score=round(score - penalty.points, 6), penalty=penalty)


def rescored(task: TaskResult, score: float | None, manual_status: TaskStatus) -> TaskResult:
    """The task with this score, if there is one. A manual task gets that status too."""
    if score is None:
        return task
    status = manual_status if task.status in MANUAL else task.status
    return replace(task, score=score, status=status)


def has_every_score(record: StudentRecord, task_points: dict[str, float]) -> bool:
    """Whether gdlab and staff between them have settled every required task."""
    if record.tasks:
        return not record.awaiting_staff
    if record.status == "missing" and not record.stale_override:
        return True  # staff saw that there is no code, so the tasks that they left out earn nothing
    return task_points.keys() <= record.task_scores.keys()


def is_only_unmarked(record: StudentRecord) -> bool:
    """Whether manual tasks are all that a total waits for."""
    waiting = set(record.awaiting_staff)
    return bool(waiting) and waiting <= {task.name for task in record.manual_tasks}


def without_decisions(record: StudentRecord) -> StudentRecord:
    """The record with only its automatic marks."""
    automatic = {}
    for adjustment in record.adjustments:
        if adjustment.task:
            automatic[adjustment.task] = adjustment.automatic or 0.0
    return replace(
        record,
        status=record.automatic_status,
        score=record.automatic_score,
        tasks=[rescored(task, automatic.get(task.name), "unmarked") for task in record.tasks],
        adjustments=[],
        bonus=0.0,
        penalty=None,
        undated="",
        comment="",
        group_comments={},
        marked_by={},
        reason="",
        override=None,
        basis=None,
        stale_override="",
        stale_group="",
    )


def basis_for(override: Override | None, earlier: StudentRecord | None) -> OverrideBasis | None:
    """What staff had before them when they wrote this override. None if it is about work not yet graded.

    A new or edited override was written with the last run's results in view, whatever has been handed in since.
    Excusing lateness is no such edit: it says nothing of the marks.
    """
    if override is None or earlier is None:
        return None
    if not is_from_chosen_file(earlier, override):
        return None
    if earlier.override and override.without_pardon == earlier.override.without_pardon:
        return earlier.basis
    return basis_of(without_decisions(earlier))


def is_from_chosen_file(record: StudentRecord, override: Override | None) -> bool:
    """Whether the record was graded under the choice of file that is now in force."""
    if override is None or override.file is None:
        return not record.chosen_file
    graded_names = folded(record.chosen_file), folded(record.file)
    return folded(override.file) in graded_names
