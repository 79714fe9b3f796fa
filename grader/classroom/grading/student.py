"""What is done for one student: read the answer, grade it, apply any override, write the feedback."""

import hashlib
import traceback
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct, msgpack
from msgspec.structs import asdict, replace

from gdlab.errors import InputError
from gdlab.text import printable
from grader.classroom.intake.answer import FoundAnswer, find_answer
from grader.classroom.intake.student import HandIn, Student
from grader.classroom.intake.wanted import WantedAnswer
from grader.classroom.overrides.apply import with_override
from grader.classroom.records import Override, OverrideBasis, StudentRecord
from grader.exercise.load import Exercise
from grader.records.result import Notice, Result
from grader.submission.items import MB, files_in

if TYPE_CHECKING:
    from grader.marking.grader import Grader

# How much is read to tell one hand-in with no answer from the next.
MOST_ITEMS_DIGESTED = 200
LARGEST_FILE_DIGESTED = 5 * MB

LONGEST_FAULT = 3000  # characters


class GradingPlan(Struct, frozen=True):
    """What a job is told once, since it is the same for the whole class."""

    exercise: Exercise
    seed: int
    confined: bool
    private: list[Path]  # what students' code must not read
    feedback: Path | None = None  # where to write pages
    setup: str = ""  # the GradingSetup's digest
    evidence: bool = False  # whether to keep the failing cases, for staff


class GradingRequest(Struct, frozen=True):
    """What a job is told about one student."""

    student: Student
    answer: FoundAnswer
    override: Override | None = None
    fault: str = ""  # why the answer could not be read
    work_sha256: str = ""  # of all that was handed in to be graded
    batch: str = ""
    basis: OverrideBasis | None = None
    replaced_work: list[str] = []

    @property
    def chosen_file(self) -> str:
        """The file that the override names, if it names one."""
        if self.override and self.override.file:
            return self.override.file
        return ""

    @property
    def file_sha256(self) -> str:
        """The digest of the file to grade, if there is one."""
        submission = self.answer.submission
        if not submission:
            return ""
        code = submission.files[submission.name]
        return hashlib.sha256(code).hexdigest()

    def digest(self, plan: GradingPlan) -> str:
        """A digest that changes whenever the automatic marks or the feedback could."""
        inputs = [
            plan.setup,
            self.student,
            self.answer,
            self.chosen_file,
            self.fault,
            self.work_sha256,
        ]
        encoded = msgpack.encode(inputs)
        return hashlib.sha256(encoded).hexdigest()


def prepare_request(hand_in: HandIn, wanted: WantedAnswer, override: Override | None = None) -> GradingRequest:
    """Read a student's files into a request."""
    student = hand_in.student
    chosen_file = override.file if override else None
    try:
        answer = find_answer(hand_in, wanted, chosen_file)
        work_sha256 = digest_of_work(hand_in, answer)
    except Exception:  # an unreadable file is no reason to stop the class, nor to give a zero
        return GradingRequest(student, FoundAnswer("error"), override, fault=current_fault())
    return GradingRequest(student, answer, override, work_sha256=work_sha256)


def digest_of_work(hand_in: HandIn, answer: FoundAnswer) -> str:
    """A digest of the files' contents. Their names do not count, since an LMS renames one that is handed in again."""
    if answer.submission:
        return digest_of_contents(answer.submission.files.values())
    return digest_of_contents(sizes_and_contents(hand_in))


def digest_of_contents(contents: Iterable[bytes]) -> str:
    """A digest that is the same in whatever order the contents come."""
    digests = {hashlib.sha256(content).digest() for content in contents}
    joined = b"".join(sorted(digests))
    return hashlib.sha256(joined).hexdigest()


def sizes_and_contents(hand_in: HandIn) -> Iterator[bytes]:
    """Each file's size, and each small one's content. They stand for work with no one answer, such as a PDF."""
    items = [item for _, item in hand_in.items]
    for item in files_in(items, MOST_ITEMS_DIGESTED):
        yield str(item.size).encode()
        if item.read and item.size <= LARGEST_FILE_DIGESTED:
            with suppress(InputError, OSError):  # the size alone must do for a damaged file
                yield item.read()


def grade_request(request: GradingRequest, plan: GradingPlan, grader: "Grader") -> StudentRecord:
    """Grade one student. A fault of the grader's goes into their record, and does not stop the class."""
    submission = request.answer.submission
    if not submission:
        return record_for(request, plan, fault=request.fault)
    try:
        result = grader.grade(submission, evidence=plan.evidence, fixes=True)
    except Exception:
        return record_for(request, plan, fault=current_fault())
    return record_for(request, plan, result)


def record_for(
    request: GradingRequest,
    plan: GradingPlan,
    result: Result | None = None,
    fault: str = "",
) -> StudentRecord:
    """Make the student's record, apply any override, and write the feedback. Without a result there is no score."""
    student = request.student
    answer = request.answer
    if result is None:
        status = "error" if fault else answer.status
        result = Result(student.id, status, None, plan.exercise.max_score)
    intake_notices = [Notice(note) for note in answer.notes]
    record = replace(
        StudentRecord(**asdict(result)),
        file=answer.path,
        notices=intake_notices + result.notices,
        name=student.name,
        late=student.late,
        moodle_prefix=student.moodle_prefix,
        source=student.source,
        other_ids=student.other_ids,
        sha256=request.file_sha256,
        work_sha256=request.work_sha256,
        replaced_work=request.replaced_work,
        batch=request.batch,
        chosen_file=request.chosen_file,
        automatic_status=result.status,
        automatic_score=result.score,
        fault=fault,
        setup=plan.setup,
        exercise_sha256=plan.exercise.digest,
        seed=plan.seed,
    )
    record = with_override(record, request.override, request.basis, plan.exercise)
    return with_feedback(record, plan)


def with_feedback(record: StudentRecord, plan: GradingPlan) -> StudentRecord:
    """Write the student's feedback, if the plan has a folder for it, and name its files in the record."""
    if not plan.feedback:
        return record
    from grader.classroom.reports.feedback import write_feedback

    try:
        names = write_feedback(plan.feedback, record, plan.exercise.title)
    except Exception:  # the score stands even if its page cannot be drawn
        fault = f"{record.fault}\nNo feedback page was written:\n{current_fault()}"
        return replace(record, fault=fault.strip())
    return replace(record, feedback=names)


def current_fault() -> str:
    """The end of the traceback of the exception that is being handled."""
    text = traceback.format_exc(limit=-3)
    return printable(text[-LONGEST_FAULT:].strip())
