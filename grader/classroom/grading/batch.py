"""Decide which hand-ins of a batch need grading, and save each result as it arrives."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from grader.classroom.gradebook.names import words_of
from grader.classroom.grading.members import ClassMembers
from grader.classroom.grading.student import GradingPlan, GradingRequest, prepare_request
from grader.classroom.intake.student import HandIn, Student, folded
from grader.classroom.intake.wanted import wanted_by
from grader.classroom.overrides.apply import basis_for
from grader.classroom.records import ClassRun, Concern, StudentRecord
from grader.classroom.results.batches import share_ids
from grader.classroom.results.store import ResultsStore
from grader.submission.items import label


@dataclass
class BatchGrading:
    """One batch on its way into the results. The jobs grade its `requests`, and each record comes back to `save`."""

    submissions: Path
    plan: GradingPlan
    members: ClassMembers
    run: ClassRun
    store: ResultsStore
    advance: Callable[[], None]  # to call as each student is done
    graded_count: int = 0
    inspected: tuple[GradingRequest, StudentRecord] | None = None  # for --only, with the evidence

    def requests(self, hand_ins: list[HandIn]) -> Iterator[GradingRequest]:
        """A request for each hand-in that needs grading. Each is read only when a job is about to be free."""
        wanted = wanted_by(self.plan.exercise)
        batch_name = label(str(self.submissions.resolve()))
        for hand_in in hand_ins:
            student_id = hand_in.student.id
            override = self.members.decisions.overrides.get(student_id)
            request = prepare_request(hand_in, wanted, override)
            request = replace(request, batch=batch_name, student=self._with_details(hand_in.student))
            earlier = self.store.record(student_id)
            if earlier is None or (earlier.source == "gradebook" and not earlier.override):
                yield request
            elif self._should_replace(earlier, request):
                yield with_history(request, earlier)
            else:
                self.advance()

    def save(self, request: GradingRequest, record: StudentRecord, confinement: str) -> None:
        """Store a finished record, less any evidence, and the confinement under which it was graded."""
        if self.plan.evidence:
            self.inspected = request, record
        self.store.save(without_evidence(record), request.digest(self.plan))
        if confinement and confinement != self.run.confinement:
            self.run.confinement = confinement
            self.store.remember("confinement", confinement)
        self.graded_count += 1
        self.advance()

    def _with_details(self, student: Student) -> Student:
        """The student of a hand-in, with what the sheet says of them."""
        member = self.members.students[student.id]
        return member if member.name == student.name else student

    def _should_replace(self, earlier: StudentRecord, request: GradingRequest) -> bool:
        """Whether the request may replace this record, and could change it. If it may not, staff are told why."""
        student = request.student
        is_removed = student.id in self.members.removed
        why = why_not_taken(request, earlier, is_removed)
        if why:
            concern = Concern(student.id, student.name, "not taken", why)
            self.run.concerns.append(concern)
            self.run.kept.add(student.id)
            return False
        if self.plan.evidence:  # which is stored only in part
            return True
        return not self.store.is_current(earlier, request.digest(self.plan))


def without_evidence(record: StudentRecord) -> StudentRecord:
    tasks = [replace(task, evidence=[]) for task in record.tasks]
    return replace(record, tasks=tasks)


def with_history(request: GradingRequest, earlier: StudentRecord) -> GradingRequest:
    """The request, with what must be carried over from the record that it replaces."""
    replaced = {*earlier.replaced_work, earlier.work_sha256}
    replaced -= {request.work_sha256, ""}
    basis = basis_for(request.override, earlier)
    is_same_work = request.work_sha256 == earlier.work_sha256
    groups = earlier.earlier_groups | earlier.group_history if is_same_work else {}
    return replace(request, basis=basis, replaced_work=sorted(replaced), earlier_groups=groups)


def why_not_taken(request: GradingRequest, earlier: StudentRecord, is_removed: bool) -> str:
    """Why this hand-in must not replace the result under its id, or "" if it may.

    `is_removed` says that staff have asked for that result to be taken out.
    """
    remedy = f"To replace that result with this hand-in, add --remove {earlier.student}."
    if may_be_someone_else(request, earlier):
        cause = f"The result under this id is that of {earlier.name or 'a student'}, who may be someone else."
        if earlier.reason or earlier.override:
            return f"{cause} If not, delete their override for one run. {remedy}"
        return "" if is_removed else f"{cause} {remedy}"

    is_same_batch = request.batch == earlier.batch
    is_same_work = request.work_sha256 == earlier.work_sha256
    if is_removed or is_same_batch or is_same_work:
        return ""
    if request.work_sha256 in earlier.replaced_work:
        return f"This is work that a later hand-in, in {earlier.batch}, has replaced. The later one stands. {remedy}"
    if request.answer.status == "missing" and earlier.tasks:
        return f"This batch has no code from them, so the result of an earlier batch stands. {remedy}"
    return ""


def may_be_someone_else(request: GradingRequest, earlier: StudentRecord) -> bool:
    """Whether a hand-in and a record could be two people's, though they have one id."""
    student = request.student
    if earlier.sha256 and earlier.sha256 == request.file_sha256:  # the name may be new: blind marking has ended, say
        return False
    earlier_name = earlier.owner.name
    if student.name and folded(student.name) == folded(earlier_name):
        return False
    if student.source == "moodle" and earlier_name:  # a group's number may also be a participant's
        return words_of(student.name) != words_of(earlier_name)
    return not share_ids(earlier.source, student.source)
