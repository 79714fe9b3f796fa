"""Report one cause once, however many tasks it fails."""

from collections.abc import Hashable

from msgspec.structs import replace

from grader.records.result import Diagnosis, TaskResult


def with_shared_causes(tasks: list[TaskResult]) -> list[TaskResult]:
    """The first task that fails through a cause carries the report, and the others refer to that one."""
    first_tasks: dict[Hashable, str] = {}
    results = []
    for task in tasks:
        cause = cause_of(task.diagnosis) if task.diagnosis and task.status == "failed" else None
        if cause in first_tasks:
            task = replace(task, same_as=first_tasks[cause])
        elif cause and not task.optional:
            first_tasks[cause] = task.name
        results.append(task)
    return results


def cause_of(diagnosis: Diagnosis) -> Hashable:
    """What two diagnoses must share to be of one cause: a mend that is proved for both, or one error on one line."""
    if diagnosis.located:
        return diagnosis.fix
    if diagnosis.id in ("exception", "syntax-error") and diagnosis.line:
        return diagnosis.line, diagnosis.message
    return None
