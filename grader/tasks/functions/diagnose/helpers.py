"""Where several tasks fail, and all call one helper that no passing task calls, send the learner there."""

from msgspec.structs import replace

from grader.execute.code import Code
from grader.records.result import RIGHT, TaskResult


def with_shared_helpers(tasks: list[TaskResult], code: Code) -> list[TaskResult]:
    """Add the pointer to each such group of tasks. Its first carries the report, and the others refer to that one."""
    failed = [task.name for task in tasks if task.status == "failed"]
    if len(failed) < 2:
        return tasks
    results = {task.name: task for task in tasks}
    for helper, callers in suspect_helpers(tasks, code):
        group = [name for name in callers if name in failed]
        if len(group) < 2:
            continue
        pointer = pointer_to(helper, group, code)
        for name in group:
            same_as = None if name == group[0] else group[0]
            results[name] = with_pointer(results[name], pointer, same_as)
            failed.remove(name)
    return list(results.values())


def suspect_helpers(tasks: list[TaskResult], code: Code) -> list[tuple[str, list[str]]]:
    """Each helper that only tasks which are not right call, with the failed ones that do. The most shared is first."""
    helpers = helpers_of(tasks, code)
    sound: set[str] = set()
    for task in tasks:
        if task.status in RIGHT:
            sound |= helpers[task.name]

    callers: dict[str, list[str]] = {}
    for task in tasks:
        if task.status == "failed":
            for helper in helpers[task.name] - sound:
                callers.setdefault(helper, []).append(task.name)

    def rank(helper: str) -> tuple[int, int, str]:
        # Of equally shared helpers, the innermost comes first: the others only pass its result on.
        called = code.outline.uses.get(helper, set())
        suspects_called = called & callers.keys()
        return -len(callers[helper]), len(suspects_called), helper

    ranked = sorted(callers, key=rank)
    return [(helper, callers[helper]) for helper in ranked]


def helpers_of(tasks: list[TaskResult], code: Code) -> dict[str, set[str]]:
    """For each task, the learner's own functions that it calls other than through another task."""
    outline = code.outline
    definitions = {}  # a task may be another name for a function
    for task in tasks:
        definitions[task.name] = outline.aliases.get(task.name, task.name)
    task_names = {*definitions, *definitions.values()}
    helper_names = outline.functions.keys() - task_names

    helpers = {}
    for name, defined in definitions.items():
        used = outline.reach(defined, stop_at=task_names)
        helpers[name] = used & helper_names
    return helpers


def pointer_to(helper: str, group: list[str], code: Code) -> str:
    """The sentence that sends the learner to the helper."""
    line = code.outline.functions[helper].lineno
    place = code.source.where(line)
    how_many = "both" if len(group) == 2 else "all"
    return f"{' and '.join(group)} {how_many} fail, and call `{helper.lstrip('.')}` ({place}). Look there first."


def with_pointer(task: TaskResult, pointer: str, same_as: str | None) -> TaskResult:
    assert task.diagnosis
    details = [pointer, *task.diagnosis.details]
    diagnosis = replace(task.diagnosis, details=details)
    return replace(task, diagnosis=diagnosis, same_as=same_as)
