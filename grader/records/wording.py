"""The few words and numbers that every report of a class writes the same way."""

from gdlab.text import listed
from grader.records.result import TaskResult

TASK_STATUS = {
    "passed": "passed",
    "follow-through": "follow-through",
    "failed": "not right yet",
    "todo": "not started",
    "blocked": "blocked",
    "unjudged": "waiting for staff",
}


def points(score: float | None) -> str:
    """A score to four decimals at most. No score is an empty text.

    >>> points(7.0), points(2 / 3), points(None)
    ('7', '0.6667', '')
    """
    if score is None:
        return ""
    text = f"{score:.4f}"
    return text.rstrip("0").rstrip(".")


def leaning_on(task: TaskResult) -> str:
    """A sentence on how a task's result depends on other tasks. Empty if it does not."""
    if task.same_as:
        return f"This fails for the same reason as {task.same_as}."
    to_fix = listed(task.after)
    if task.status == "follow-through":
        return f"Your work here is right. It will give the right answer once you fix {to_fix}."
    if task.status == "blocked":
        return f"This cannot be checked until you fix {to_fix}."
    return ""
