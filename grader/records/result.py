"""The one record of a graded submission. Every report is drawn from it.

Everything here may be shown to the student, except `Diagnosis.fix`, `Result.for_staff`, and a task's `evidence` and
`behaviour`.
"""

from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from gdlab.core.scales import Scale
from gdlab.source import TooMuch
from gdlab.text import one_line

# "unjudged": a limit of gdlab's own was in the way, so the answer may well be right. A person must look.
TaskStatus = Literal["passed", "follow-through", "failed", "todo", "blocked", "unjudged", "unmarked", "marked"]
# The last two come only in a class: a manual task awaits its mark, or the late policy a time.
Status = Literal["graded", "unjudged", "missing", "ambiguous", "error", "unmarked", "undated"]
RIGHT = ("passed", "follow-through")
MANUAL = ("unmarked", "marked")

# Of the modules and data that go with an answer.
MAX_BESIDE_BYTES = 20 * 2**20
MAX_BESIDE_FILES = 500


class Submission(Struct, frozen=True):
    """What one student handed in."""

    student: str
    name: str  # the file to grade: a key of `files`
    files: dict[str, bytes]  # it, and the helper modules and data beside it, by relative path
    supplied: frozenset[str] = frozenset()  # those of the files that are the staff's


class WrongStep(Struct, frozen=True):
    """Where a learner's loop first leaves the right path, on a visible case, and both paths."""

    step: int
    quantity: str
    message: str
    X: list[list[float]]
    y: list[float]
    alpha: float
    convention: Scale  # the gradient's
    thetas: list[list[float | None]]  # None stands for NaN or infinity, which JSON lacks
    right_thetas: list[list[float]]
    costs: list[float | None] | None = None  # as the learner's history has them
    right_costs: list[float] | None = None
    own_alpha: float | None = None  # the learner's rate, where it was seen not to be `alpha`
    # The rest are the settings of these names in a trace's `Run`.
    model: Literal["linear", "logistic"] = "linear"
    cost_scale: Scale = "1/n"
    l2: float = 0.0
    l2_on_bias: bool = False
    l2_as_written: tuple[float, Scale] | None = None
    update: Literal["plain", "momentum", "adam"] = "plain"
    beta: float = 0.9
    averages: bool = False
    beta2: float = 0.999
    epsilon: float = 1e-8


class Place(Struct, frozen=True):
    """The part of its line that a diagnosis is about."""

    function: str  # the one that it is in, or ""
    start: int  # columns of the diagnosis's `code`
    end: int
    change: str  # the kind of change, such as "operator"
    message: str  # the values there, and the kind of change with which every case passed
    is_about_shapes: bool = False  # what was seen to be wrong is an array's shape


class Diagnosis(Struct, frozen=True):
    """Why a task is not right, in words for the student."""

    id: str  # a known mistake's id, or a general kind such as "factor" or "exception"
    message: str
    line: int | None = None  # if `located`, the faulty line. If not, only where the task or its error is
    where: str = ""  # the line as the learner would look for it: "multivariate.py:31"
    code: str = ""  # the text of that line
    known: bool = False  # whether the id is one of the exercise's known mistakes
    details: list[str] = []  # lines of arithmetic, aligned for a fixed-width font
    question: str = ""  # what a teaching assistant would ask next
    wrong_step: WrongStep | None = None
    our_limit: bool = False  # what was in the way is gdlab's or this machine's, and not the learner's
    located: bool = False  # a change at `line` was tried, and every case passed
    place: Place | None = None
    fix: str = ""  # that change, as a diff. For staff only
    remarks: list[str] = []  # sentences on what else was seen. They follow the message

    @property
    def status(self) -> TaskStatus:
        """The status of the task that gets this diagnosis."""
        if self.our_limit:
            return "unjudged"
        return "todo" if self.id == "todo" else "failed"


class Evidence(Struct, frozen=True):
    """A failing case in full, for staff."""

    case: str
    hidden: bool
    inputs: str
    expected: str
    actual: str


class TaskResult(Struct, frozen=True):
    """The mark for one task."""

    name: str
    status: TaskStatus
    score: float
    max_score: float
    diagnosis: Diagnosis | None = None
    optional: bool = False  # never affects marks, progress or exit status
    after: list[str] = []  # follow-through or blocked: the tasks to fix first
    same_as: str | None = None  # an earlier task that fails through the same cause, and carries the report
    proof: str = ""  # what SymPy proved about a passing task, when asked
    evidence: list[Evidence] = []
    behaviour: str = ""  # the same for answers that fail alike on every case


class Notice(Struct, frozen=True):
    """Something to know about the file that costs no points by itself."""

    message: str
    line: int | None = None
    where: str = ""


class Result(Struct, frozen=True):
    """The marks for one submission."""

    student: str
    status: Status
    score: float | None  # None unless graded
    max_score: float
    tasks: list[TaskResult] = []
    file: str = ""
    notices: list[Notice] = []
    output: str = ""  # what the code printed before it was given any hidden input, cut short
    stalled: bool = False  # ran out of wall-clock time, which a busy machine can cause: retry it alone
    for_staff: list[str] = []  # worth a look, though the mark stands

    @property
    def unfinished(self) -> list[TaskResult]:
        """The required tasks that need work of their own, in order."""
        required = [task for task in self.tasks if not task.optional]
        return [task for task in required if task.status not in RIGHT + MANUAL]

    @property
    def manual_tasks(self) -> list[TaskResult]:
        return [task for task in self.tasks if task.status in MANUAL]

    @property
    def unjudged(self) -> list[TaskResult]:
        return [task for task in self.unfinished if task.status == "unjudged"]

    def failing_by(self, diagnosis_id: str) -> list[str]:
        """The names of the required tasks that have this diagnosis."""
        names = []
        for task in self.unfinished:
            if task.diagnosis and task.diagnosis.id == diagnosis_id:
                names.append(task.name)
        return names

    @property
    def passed(self) -> bool:
        return self.status == "graded" and not self.unfinished


def marked_result(submission: Submission, tasks: list[TaskResult], max_score: float, **rest: Any) -> Result:
    """Add up the tasks. While one is unjudged there is no total, since it could only be too low."""
    score = round(sum(task.score for task in tasks), 6)
    result = Result(submission.student, "graded", score, max_score, tasks, submission.name, **rest)
    if result.unjudged:
        return replace(result, status="unjudged", score=None)
    return result


def unreadable_result(submission: Submission, max_score: float, error: Exception) -> Result:
    """The result for a file from which no code could be read. There is nothing to put a mark on."""
    notice = Notice(one_line(error))
    status: Status = "unjudged" if isinstance(error, TooMuch) else "missing"
    return Result(submission.student, status, None, max_score, [], submission.name, [notice])
