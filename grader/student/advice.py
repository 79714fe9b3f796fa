"""What to do next about a result. A terminal, a notebook and a site all say it in these words."""

from grader.exercise.load import Exercise
from grader.records.result import Result, TaskResult


def to_fix_next(result: Result) -> TaskResult | None:
    """The first task with work of its own. Optional ones wait until the others are done."""
    for task in result.unfinished:
        if needs_work(task) and not task.same_as:
            return task
    if result.unjudged:
        return result.unjudged[0]
    if result.unfinished:
        return result.unfinished[0]
    for task in result.tasks:
        if task.optional and needs_work(task):
            return task
    return None


def needs_work(task: TaskResult) -> bool:
    return task.status in ("failed", "todo")


def action_on(task: TaskResult) -> str:
    """Such as "write f" or "fix f"."""
    verb = "write" if task.status == "todo" else "fix"
    return f"{verb} {task.name}"


def unjudged_advice(task: TaskResult) -> str:
    return f"Next: change {task.name} so that gdlab can judge it. As it is, staff must mark it by hand."


def notices_text(result: Result) -> str:
    """What the grader said of the file as a whole, such as why it could not be read."""
    return " ".join(notice.message for notice in result.notices)


def bundle_caveat(exercise: Exercise, result: Result) -> str:
    """Why a bundle's score may not be the instructor's."""
    if exercise.solution or not result.score:
        return ""
    text = "Your instructor also tries other inputs, so your mark is lower if it fails on those."
    if has_task_with_status(result, "blocked"):
        text += " It is higher if a task that cannot be judged here is right."
    return text


def has_task_with_status(result: Result, status: str) -> bool:
    return any(task.status == status for task in result.tasks)
