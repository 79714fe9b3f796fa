"""What is found of one measure, before known mistakes and earlier tasks are taken into account."""

from collections.abc import Callable
from dataclasses import dataclass

from grader.exercise.spec import Measure
from grader.records.outcome import Outcome
from grader.records.result import Diagnosis


@dataclass(frozen=True)
class Judgement:
    """Whether a measure is right, and if not, why."""

    diagnosis: Diagnosis | None = None  # None: it is right. With the id "todo", nothing was found to judge
    share: float = 0.0  # of the points, though it is wrong
    resembles: Callable[[Outcome], bool] | None = None  # whether a known mistake's signature fits
    repeats: Measure | None = None  # a measure whose mistake it only repeats


RIGHT = Judgement()


def unjudged(kind: str, message: str, line: int | None = None) -> Diagnosis:
    """The diagnosis of something that may well be right. `message` says what was seen."""
    return Diagnosis(kind, message, line, our_limit=True)


def typed_in(line: int | None) -> Judgement:
    """The judgement on a result or a curve that does not follow the descent."""
    message = "It does not follow your descent: when gdlab changed the descent, it stayed as it was."
    return Judgement(Diagnosis("constant", message, line))


def unproven(subject: str, line: int | None) -> Judgement:
    """The judgement on a result or a curve that is right, but that no rerun gives."""
    message = (
        f"{subject} is right for this run. gdlab could not get it from a run at a lower rate, "
        "which would show that it follows from your descent."
    )
    return Judgement(unjudged("unproven", message, line))
