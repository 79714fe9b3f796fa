"""Notice when an override is stale: when the work or the marks that staff saw, its basis, have changed since."""

from gdlab.text import listed
from grader.classroom.decisions import ClassRules, GroupDecision, Override
from grader.classroom.records import OverrideBasis, StudentRecord
from grader.records.wording import points


def basis_of(record: StudentRecord) -> OverrideBasis:
    """What staff see of a record that has only automatic marks."""
    mark = record.status if record.score is None else points(record.score)
    scores = record.task_scores
    required = {}
    for task in record.tasks:
        if task.name in scores and not task.optional:
            required[task.name] = scores[task.name]
    manual = {task.name: task.max_score for task in record.manual_tasks}
    return OverrideBasis(record.sha256, record.work_sha256, mark, record.max_score, required, manual)


def why_stale(override: Override, then: OverrideBasis, now: OverrideBasis) -> str:
    """What has changed under an override, or "" if nothing that matters to it has."""
    changes = []
    was_saved_for_other_work = not (now.work_sha256 or "none").startswith(override.work)
    if override.is_about_the_work and (was_saved_for_other_work or is_other_work(then, now)):
        changes.append("the work has changed")
    if override.score is not None or override.tasks.keys() - now.manual.keys():
        changes += changed_marks(then, now)
    for task in override.tasks:
        if task in now.manual and then.manual.get(task, now.manual[task]) != now.manual[task]:
            changes.append(f"{task} has gone from {points(then.manual[task])} points to {points(now.manual[task])}")
    if not changes:
        return ""
    return f"Since the override was written, {' and '.join(changes)}."


def is_other_work(then: OverrideBasis, now: OverrideBasis) -> bool:
    if then.sha256 != now.sha256:
        return True
    return then.work_sha256 not in ("", now.work_sha256)  # version 1 knew only the graded file's digest


def changed_marks(then: OverrideBasis, now: OverrideBasis) -> list[str]:
    changes = []
    if then.mark != now.mark:
        changes.append(f"the automatic result has gone from {then.mark} to {now.mark}")
    elif then.tasks != now.tasks:
        tasks = sorted(then.tasks | now.tasks)
        moved = [task for task in tasks if then.tasks.get(task) != now.tasks.get(task)]
        changes.append(f"the automatic score has changed for {listed(moved)}")
    if then.max_score != now.max_score:
        changes.append(f"the maximum has gone from {points(then.max_score)} to {points(now.max_score)}")
    return changes


def why_group_is_stale(groups: dict[str, GroupDecision], rules: ClassRules) -> str:
    """Whether a score that a student has from a group was given out of other points. `groups` goes by task."""
    for task, group in groups.items():
        if group.score is not None and group.out_of not in (None, rules.task_points.get(task)):
            return (
                f"Their group's score for {task} was given out of {points(group.out_of)}, and its points have changed."
            )
    return ""
