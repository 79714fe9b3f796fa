"""Notice when an override is stale: when the work or the marks that staff saw, its basis, have changed since."""

from gdlab.text import listed
from grader.classroom.records import Override, OverrideBasis, StudentRecord
from grader.records.wording import points


def basis_of(record: StudentRecord) -> OverrideBasis:
    """What staff see of a record that has only automatic marks."""
    mark = record.status if record.score is None else points(record.score)
    scores = record.task_scores
    required = {}
    for task in record.tasks:
        if task.name in scores and not task.optional:
            required[task.name] = scores[task.name]
    return OverrideBasis(record.sha256, record.work_sha256, mark, record.max_score, required)


def why_stale(override: Override, then: OverrideBasis, now: OverrideBasis) -> str:
    """What has changed under an override, or "" if nothing that matters to it has."""
    changes = []
    if is_other_work(then, now):
        changes.append("the work has changed")
    if override.sets_a_score:
        changes += changed_marks(then, now)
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
