"""What is stored about each student, and about a run. The fields' names are those of results.json and the database."""

import hashlib
from datetime import datetime

from msgspec import Struct, json
from msgspec.structs import replace

from grader.classroom.decisions import Override
from grader.classroom.intake.student import IdSource, Student
from grader.records.result import Result, Status, TaskResult
from grader.records.wording import points


class Adjustment(Struct, frozen=True):
    """A score that staff set, beside the automatic one."""

    task: str | None  # None: the total
    automatic: float | None
    score: float


class Penalty(Struct, frozen=True):
    """What the late policy took."""

    how_late: str  # such as "2 days late"
    percent: float
    points: float


class OverrideBasis(Struct, frozen=True):
    """The work and its automatic marks, as they were when staff wrote an override."""

    sha256: str
    work_sha256: str
    mark: str  # the score, or else the status
    max_score: float
    tasks: dict[str, float]
    manual: dict[str, float] = {}  # the points of each manual task


class StudentRecord(Result, frozen=True):
    """A Result as staff keep it: with who it belongs to, what was graded, and what staff changed."""

    name: str = ""  # the sheet's, if it has one
    late: bool = False  # by the LMS's flag
    sha256: str = ""  # of the graded file
    automatic_score: float | None = None
    adjustments: list[Adjustment] = []
    reason: str = ""  # for the adjustments or the choice of file; staff only
    fault: str = ""  # what went wrong in the grader; staff only, as it may quote a hidden input
    feedback: list[str] = []  # the page, then its traces: names in the feedback folder
    moodle_prefix: str = ""
    source: IdSource = "files"
    other_ids: tuple[str, ...] = ()
    name_in_download: str | None = None  # where `name` is the sheet's
    members: tuple[str, ...] = ()
    team: str = ""
    flags_lateness: bool = False
    submitted: datetime | None = None
    attachment: tuple[str, str] | None = None  # Canvas's id for the uploaded file that holds the answer, and its name
    staff_page: str = ""  # its name in the staff folder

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

    stale_group: str = ""  # the same of a group's score
    bonus: float = 0.0
    penalty: Penalty | None = None
    undated: str = ""  # why the late policy needs a word from staff
    comment: str = ""
    group_comments: dict[str, str] = {}  # by task
    marked_by: dict[str, str] = {}  # who set each task or key in `gdlab review`; staff only
    earlier_groups: dict[str, list[str]] = {}  # by task: ids that its group had before, the latest first

    def belonging_to(self, student: Student) -> "StudentRecord":
        return replace(
            self.with_details_of(student),
            late=student.late,
            flags_lateness=student.flags_lateness,
            submitted=student.submitted,
            team=student.team,
            moodle_prefix=student.moodle_prefix,
            source=student.source,
            other_ids=student.other_ids,
        )

    def with_details_of(self, student: Student) -> "StudentRecord":
        """The record with what the sheet says of its student, which can change while the work does not."""
        record = replace(
            self,
            name=student.real_name or student.name,
            name_in_download=student.name if student.real_name else None,
            members=student.members,
        )
        if student.source == "moodle" and student.flags_lateness:
            return replace(record, late=student.late, flags_lateness=True)
        return record

    @property
    def owner(self) -> Student:
        return Student(
            id=self.student,
            name=self.name if self.name_in_download is None else self.name_in_download,
            real_name="" if self.name_in_download is None else self.name,
            members=self.members,
            flags_lateness=self.flags_lateness,
            submitted=self.submitted,
            team=self.team,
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
        """The manual tasks, the tasks that gdlab could not judge, and those that the latter block."""
        names = {task.name for task in self.unjudged}
        blocked = [task for task in self.unfinished if task.status == "blocked"]
        for _ in blocked:  # each pass follows a chain of blocked tasks at least one link further
            for task in blocked:
                if names.intersection(task.after):
                    names.add(task.name)
        names.update(task.name for task in self.manual_tasks)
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

    @property
    def total_set_by_staff(self) -> float | None:
        return next((adjustment.score for adjustment in self.adjustments if adjustment.task is None), None)

    @property
    def short_work_digest(self) -> str:
        return self.work_sha256[:16] or "none"

    @property
    def is_final(self) -> bool:
        """Whether its feedback may go out."""
        return not self.outdated and self.status not in ("error", "unjudged", "unmarked", "undated")

    @property
    def groups(self) -> dict[str, str]:
        """For each task that fails by a fault of its own, the id of the group that fails it in this way."""
        failed = [task for task in self.tasks if task.status == "failed" and task.diagnosis and not task.same_as]
        return {task.name: f"{task.name}:{way_of_failing(task)}" for task in failed}

    def present_ids(self, task: TaskResult) -> list[str]:
        """The id of a failed task's group, and the one that it would have if its mistake were not a known one."""
        return [f"{task.name}:{way}" for way in (way_of_failing(task), task.behaviour) if way]

    @property
    def group_history(self) -> dict[str, list[str]]:
        """For each task in `groups`: its present ids, and then its earlier ones. Changing a case changes an id."""
        groups = self.groups
        history = {}
        for task in self.tasks:
            if task.name in groups:
                ids = self.present_ids(task) + self.earlier_groups.get(task.name, [])
                history[task.name] = list(dict.fromkeys(ids))
        return history


def way_of_failing(task: TaskResult) -> str:
    """A known mistake's id, or else a digest of the task's results. If it gave none, of what was said about it."""
    assert task.diagnosis
    if task.diagnosis.known:
        return task.diagnosis.id
    said = f"{task.diagnosis.id} {task.diagnosis.message}"
    return task.behaviour or hashlib.sha256(said.encode()).hexdigest()[:8]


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


class Similar(Struct, frozen=True):
    """Students whose code is far more alike than the class's."""

    students: list[str]  # the closest two first
    share: float  # of the smaller of those two files, counting a piece for more the rarer it is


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
    similar: list[Similar] = []
