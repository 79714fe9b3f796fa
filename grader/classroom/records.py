"""What is stored about each student, and about a run. The fields' names are those of results.json and the database."""

import hashlib
from typing import Annotated

from msgspec import Meta, Struct, json

from grader.classroom.intake.student import IdSource, Student
from grader.records.result import Result, Status
from grader.records.wording import points

Score = Annotated[float, Meta(ge=0)]


class Override(Struct, frozen=True, forbid_unknown_fields=True):
    """One student's entry in overrides.yaml."""

    reason: Annotated[str, Meta(min_length=1)]
    file: str | None = None
    tasks: dict[str, Score] = {}
    score: Score | None = None

    @property
    def sets_a_score(self) -> bool:
        """Whether it sets the total or any task, and does not only choose a file."""
        return self.score is not None or bool(self.tasks)


class Adjustment(Struct, frozen=True):
    """A score that staff set, beside the automatic one."""

    task: str | None  # None: the total
    automatic: float | None
    score: float


class OverrideBasis(Struct, frozen=True):
    """The work and its automatic marks, as they were when staff wrote an override."""

    sha256: str
    work_sha256: str
    mark: str  # the score, or else the status
    max_score: float
    tasks: dict[str, float]


class StudentRecord(Result, frozen=True):
    """A Result as staff keep it: with who it belongs to, what was graded, and what staff changed."""

    name: str = ""
    late: bool = False
    sha256: str = ""  # of the graded file
    automatic_score: float | None = None
    adjustments: list[Adjustment] = []
    reason: str = ""  # for the adjustments or the choice of file; staff only
    fault: str = ""  # what went wrong in the grader; staff only, as it may quote a hidden input
    feedback: list[str] = []  # the page, then its traces: names in the feedback folder
    moodle_prefix: str = ""
    source: IdSource = "files"
    other_ids: tuple[str, ...] = ()

    batch: str = ""  # the path of the submissions that held the work
    work_sha256: str = ""  # of the graded file and all that went with it
    replaced_work: list[str] = []  # the work_sha256 of each earlier hand-in
    setup: str = ""  # GradingSetup.digest of the run that made this record
    exercise_sha256: str = ""
    seed: int | None = None
    outdated: str = ""  # why the score stays out of uploads until the work is graded again

    automatic_status: Status = "graded"
    chosen_file: str = ""  # what the override named when the work was graded
    override: Override | None = None
    basis: OverrideBasis | None = None
    stale_override: str = ""  # what has changed under the override since it was written

    @property
    def owner(self) -> Student:
        return Student(
            id=self.student,
            name=self.name,
            late=self.late,
            moodle_prefix=self.moodle_prefix,
            source=self.source,
            other_ids=self.other_ids,
        )

    @property
    def mark(self) -> str:
        """The result in a word or two, to compare one run's with the next's."""
        if self.score is None:
            return self.status
        if self.outdated:
            return f"{points(self.score)} (outdated)"
        return points(self.score)

    @property
    def for_hand_marking(self) -> list[str]:
        """The tasks that gdlab could not judge, and those that they block."""
        names = {task.name for task in self.unjudged}
        blocked = [task for task in self.unfinished if task.status == "blocked"]
        for _ in blocked:  # each pass follows a chain of blocked tasks at least one link further
            for task in blocked:
                if names.intersection(task.after):
                    names.add(task.name)
        return [task.name for task in self.tasks if task.name in names]

    @property
    def awaiting_staff(self) -> list[str]:
        """The tasks for hand marking that have no score yet."""
        adjusted = {adjustment.task for adjustment in self.adjustments}
        return [name for name in self.for_hand_marking if name not in adjusted]

    @property
    def task_scores(self) -> dict[str, float]:
        """Each task that has a score, whether gdlab or staff gave it."""
        waiting = self.awaiting_staff
        scores = {}
        for task in self.tasks:
            if task.name not in waiting:
                scores[task.name] = task.score
        for adjustment in self.adjustments:
            if adjustment.task:
                scores[adjustment.task] = adjustment.score
        return scores


class GradingSetup(Struct, frozen=True):
    """All that decides a score, other than the student's files."""

    exercise: str
    exercise_sha256: str
    seed: int
    confined: bool
    versions: dict[str, str]

    @property
    def digest(self) -> str:
        encoded = json.encode(self)
        return hashlib.sha256(encoded).hexdigest()[:16]


class MarkChange(Struct, frozen=True):
    """How a student's mark differs from the one that the last finished run reported."""

    student: str
    before: str  # a score, a status, or "absent"
    after: str


class Concern(Struct, frozen=True):
    """Why a person should look at a student's result."""

    student: str
    name: str
    kind: str
    why: str


class ClassRun(Struct):
    """What the reports say about a run as a whole."""

    setup: GradingSetup
    title: str
    tasks: dict[str, float]  # the required tasks and their points
    max_score: float
    confinement: str
    public_solution: bool
    skipped: list[str] = []
    changes: list[MarkChange] = []
    warnings: list[str] = []
    kept: set[str] = set()  # students whose results come from an earlier batch
    concerns: list[Concern] = []  # those that no record shows by itself
    upload_steps: list[str] = []
