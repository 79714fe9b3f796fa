"""The few words and numbers that every report of a class writes the same way."""

from collections.abc import Sequence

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
    """
    >>> points(7.0), points(2 / 3), points(None)
    ('7', '0.6667', '')
    """
    return "" if score is None else f"{score:.4f}".rstrip("0").rstrip(".")


def listed(names: Sequence[str], most: int = 8) -> str:
    """
    >>> listed(["a", "b", "c"], most=2)
    'a, b and 1 more'
    """
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return (", ".join(names[:most]) or "nothing") + rest


def leaning_on(task: TaskResult) -> str:
    """How a task's outcome depends on other tasks, if it does."""
    if task.same_as:
        return f"This fails for the same reason as {task.same_as}."
    if task.status == "follow-through":
        return f"Your work here is right. It will give the right answer once you fix {listed(task.after)}."
    return f"This cannot be checked until you fix {listed(task.after)}." if task.status == "blocked" else ""
