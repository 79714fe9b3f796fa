"""A Result as staff keep it: with who it belongs to, what was graded, and what staff changed."""

from hashlib import sha256

from msgspec import Struct, json

from grader.result import Result

RESULTS_VERSION = 1


class Adjustment(Struct, frozen=True):
    """A score that staff set. The reason is for staff alone."""

    task: str | None  # None: the total
    automatic: float | None
    score: float


class Record(Result, frozen=True):
    name: str = ""
    late: bool = False
    sha256: str = ""  # of the graded file
    automatic_score: float | None = None
    adjustments: list[Adjustment] = []
    reason: str = ""  # for the adjustments or the choice of file; staff only
    fault: str = ""  # what went wrong in the grader; staff only, as it may quote a hidden input
    feedback: list[str] = []  # the page, then its traces: names in the feedback folder
    moodle_prefix: str = ""
    setup: str = ""  # Setup.digest of the run that made this record


class Setup(Struct, frozen=True):
    """All that decides a score, other than the student's files."""

    exercise: str
    exercise_sha256: str
    seed: int
    confined: bool
    versions: dict[str, str]

    @property
    def digest(self) -> str:
        return sha256(json.encode(self)).hexdigest()[:16]


class Change(Struct, frozen=True):
    """How a student's mark differs from the one that the last finished run reported."""

    student: str
    before: str  # a score, a status, or "absent"
    after: str


class ClassRun(Struct):
    """What the reports say about a run as a whole."""

    setup: Setup
    title: str
    tasks: dict[str, float]  # the required tasks and their points
    max_score: float
    confinement: str
    public_solution: bool
    skipped: list[str] = []
    changes: list[Change] = []
    warnings: list[str] = []
