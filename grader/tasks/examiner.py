"""What the marking loop asks of a kind of task.

A file is run in one of two ways: its functions are called, or the whole script is traced. Each way has a Reference,
which knows the solution's side, and an Examiner, which runs one learner's file and reports what it finds.
An examiner gives no marks and names no known mistake. The loop in grader/marking/loop.py does both.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from grader.execute.attempt import Attempt
from grader.exercise.key import Key, Variant
from grader.exercise.stored_key import Entry
from grader.records.result import Diagnosis, Notice, Submission, TaskResult

Marks = Mapping[str, TaskResult]  # the tasks that have been marked so far, by name


@dataclass(frozen=True)
class Extras:
    """What to work out beyond the marks."""

    evidence: bool = False  # the failing cases in full, for staff
    most_cases: int | None = None  # of that evidence, for each task
    # When SymPy reads a cost or a gradient: for "unnamed" mistakes, for all "failures", or "always".
    algebra: str = "unnamed"
    places: bool = True  # search for the faulty line
    fixes: bool = False  # keep the mend that proves it, and how each task behaves, for staff
    copying: bool = True  # look for code from gdlab's own source, for staff


@dataclass(frozen=True)
class Finding:
    """What one look at a task showed."""

    verdict: Literal["right", "wrong", "waiting"]  # waiting: it cannot be judged while other tasks are not right
    after: list[str] = field(default_factory=list)  # right: the failed tasks that were allowed for. Waiting: for which


@dataclass(frozen=True)
class Explanation:
    """Why a task is wrong, as far as that can be said with no list of mistakes."""

    diagnosis: Diagnosis
    share: float = 0.0  # of the points, for the parts that are right
    # Groups of known mistakes that behave as the answer does, the likeliest group first. None: do not look for a name.
    lookalikes: Iterable[Sequence[Variant]] | None = None
    after: list[str] = field(default_factory=list)  # the unjudged tasks that leave this one unjudged too


class Examiner(ABC):
    """Runs one learner's file."""

    @property
    @abstractmethod
    def attempts(self) -> Sequence[Attempt]:
        """Every run of the file so far. The first is of the file as it was written."""

    @abstractmethod
    def look(self) -> dict[str, Finding]:
        """Examine every task as the learner wrote it. The tasks come in the order in which to mark them."""

    @abstractmethod
    def look_again(self, names: list[str], marks: Marks) -> dict[str, Finding]:
        """Examine these tasks again, allowing for the mistakes that have been marked."""

    @abstractmethod
    def may_suffer_from(self, name: str, failed: str, marks: Marks) -> bool:
        """Whether a task that is not right could be so only because of one that has just been marked."""

    @abstractmethod
    def explain(self, name: str, marks: Marks) -> Explanation:
        """Why a task was found wrong."""

    def notices(self) -> list[Notice]:
        """What is worth telling the learner of tasks that lose nothing by it."""
        return []

    def for_staff(self) -> list[str]:
        return []

    def leans_on(self, name: str, others: set[str], marks: Marks) -> bool:
        """Whether a task uses one of these, which should then be marked first."""
        return False

    def culprit(self, name: str, marks: Marks) -> str | None:
        """A task that has passed, but is shown by experiment to be why this one fails."""
        return None

    def annotate(self, result: TaskResult) -> TaskResult:
        """Add to a task's result what changes no mark, such as a proof."""
        return result

    def conclude(self, results: list[TaskResult]) -> list[TaskResult]:
        """Add what can be said only once every task is marked. It changes no mark."""
        return results


class Reference(ABC):
    """The solution's side of an exercise. It is worked out once, and serves the whole class."""

    key: Key

    @abstractmethod
    def examiner_for(self, submission: Submission, extras: Extras) -> Examiner:
        """Raises InputError if the file holds no code that can be read."""

    @abstractmethod
    def bundle_entries(self) -> Iterator[Entry]:
        """The part of the answer key that a student's bundle needs."""
