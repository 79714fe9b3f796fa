"""The few words and numbers that every report writes the same way."""

from gdlab.text import listed
from grader.records.result import Diagnosis, TaskResult

TASK_STATUS = {
    "passed": "passed",
    "follow-through": "follow-through",
    "failed": "not right yet",
    "todo": "not started",
    "blocked": "blocked",
    "unjudged": "waiting for staff",
    "unmarked": "not marked yet",
    "marked": "marked by staff",
}
NAMED_FIRST = ("exception", "syntax-error", "raise-left-in", "misspelt-name", "returns", "updates", "timeout")


def points(score: float | None) -> str:
    """A score to four decimals at most. No score is an empty text.

    >>> points(7.0), points(2 / 3), points(None)
    ('7', '0.6667', '')
    """
    if score is None:
        return ""
    text = f"{score:.4f}"
    return text.rstrip("0").rstrip(".")


def sentences_of(diagnosis: Diagnosis) -> list[str]:
    """What is said of a mistake and of its place. A pattern in the result comes after the place that causes it."""
    place = diagnosis.place.message if diagnosis.place else ""
    sentences = [diagnosis.message, place]
    if not diagnosis.known and diagnosis.id not in NAMED_FIRST:
        sentences.reverse()
    sentences += diagnosis.remarks
    return [sentence for sentence in dict.fromkeys(sentences) if sentence]


def where_text(diagnosis: Diagnosis) -> str:
    """Such as "lab.py:13, in penalty()"."""
    function = diagnosis.place.function if diagnosis.place else ""
    return f"{diagnosis.where}, in {function}()" if function else diagnosis.where


def underlined(diagnosis: Diagnosis, width: int) -> list[str]:
    """The diagnosis's line of code, with a row of ~ under its place. Of a long line, the part round the place."""
    code = diagnosis.code.replace("\t", " ")
    place = diagnosis.place
    start = min(place.start, len(code)) if place else 0
    end = min(place.end, len(code)) if place else 0
    if len(code) > width:
        cut = max(0, min(start - 12, end - width + 1, len(code) - width))
        code = f"…{code[cut + 1 :]}" if cut else code
        code = code if len(code) <= width else f"{code[: width - 1]}…"
        start, end = start - cut, min(end - cut, width)
    return [code, " " * start + "~" * (end - start)] if end > start else [code]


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
