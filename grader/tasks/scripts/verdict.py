"""What is found of one measure, before known mistakes and earlier tasks are taken into account."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from grader.exercise.spec import Measure
from grader.records.outcome import Outcome
from grader.records.result import Diagnosis
from grader.tasks.scripts.work import Work

TYPED_IN = Diagnosis(
    "constant",
    "It is typed in, or worked out apart from your descent: when the descent is changed, it stays as it was.",
)


@dataclass(frozen=True)
class Verdict:
    diagnosis: Diagnosis | None = None  # None: it is right. With the id "todo", nothing was found to judge
    share: float = 0.0  # of the points, though it is wrong
    resembles: Callable[[Outcome], bool] | None = None  # whether a known mistake's signature fits
    follows: Measure | None = None  # a measure whose mistake it only repeats


RIGHT = Verdict()


def unjudged(kind: str, message: str, line: int | None = None) -> Diagnosis:
    """For what may well be right. `message` says what was seen."""
    return Diagnosis(kind, message, line, our_limit=True)


def line_with(work: Work, pattern: re.Pattern[str] | str, last: bool = False) -> int | None:
    """Only to point at: marks never depend on the text."""
    lines = [
        number
        for node in work.source.tree.body
        for number in range(node.lineno, (node.end_lineno or 0) + 1)
        if re.search(pattern, text := work.source.lines[number - 1].partition("#")[0])
        and not text.lstrip().startswith(("import ", "from ", "def ", '"""'))
    ]
    return lines[-last] if lines else None
