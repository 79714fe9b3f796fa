"""What is done for one student: read the answer, grade it, apply any override, write the feedback."""

import hashlib
import traceback
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct, msgpack
from msgspec.structs import asdict, replace

from gdlab.errors import InputError
from gdlab.text import printable
from grader.classroom.intake.answer import FoundAnswer, WantedAnswer, find_answer
from grader.classroom.intake.lms import Student
from grader.classroom.intake.students import HandIn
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


class GradingPlan(Struct, frozen=True):
    """What is the same for the whole class."""

    exercise: Exercise
    seed: int
    confined: bool
    private: list[Path]
    feedback: Path | None = None  # where to write pages
    setup: str = ""
    evidence: bool = False


class GradingRequest(Struct, frozen=True):
    student: Student
    answer: FoundAnswer
    override: Override | None = None
    fault: str = ""  # why the answer could not be read
    sha256: str = ""  # of all that was handed in to be graded
    batch: str = ""
    basis: OverrideBasis | None = None
    replaced_work: list[str] = []

    @property
    def chosen_file(self) -> str:
        return (self.override.file or "") if self.override else ""

    @property
    def file_sha256(self) -> str:
        submission = self.answer.submission
        return hashlib.sha256(submission.files[submission.name]).hexdigest() if submission else ""

    def digest(self, plan: GradingPlan) -> str:
        """Changes whenever the automatic marks or the feedback could."""
        inputs = [plan.setup, self.student, self.answer, self.chosen_file, self.fault, self.sha256]
        return hashlib.sha256(msgpack.encode(inputs)).hexdigest()


def wanted_by(exercise: Exercise) -> WantedAnswer:
    starter = exercise.folder / exercise.file
    tasks = exercise.spec.tasks
    return WantedAnswer(
        exercise.file,
        functions=frozenset(name for name, task in tasks.items() if task.is_function),
        variables=frozenset(name for task in tasks.values() for name in task.variables),
        starter=starter.read_bytes() if starter.exists() else b"",
        script=exercise.spec.is_script,
    )


def prepare_request(hand_in: HandIn, wanted: WantedAnswer, override: Override | None = None) -> GradingRequest:
    try:
        answer = find_answer(hand_in, wanted, override.file if override else None)
        return GradingRequest(hand_in.student, answer, override, sha256=digest_of_work(hand_in, answer))
    except Exception:  # an unreadable file is no reason to stop the class, nor to give a zero
        return GradingRequest(hand_in.student, FoundAnswer("error"), override, last_fault())


def digest_of_work(hand_in: HandIn, answer: FoundAnswer) -> str:
    """By contents and not by names, since an LMS renames a file that is handed in again."""
    contents = answer.submission.files.values() if answer.submission else loose_contents(hand_in)
    digests = {hashlib.sha256(content).digest() for content in contents}
    return hashlib.sha256(b"".join(sorted(digests))).hexdigest()


def loose_contents(hand_in: HandIn) -> Iterator[bytes]:
    """What stands for work with no one answer, such as a PDF that staff marked by hand."""
    for item in files_in([item for _, item in hand_in.items], MOST_ITEMS_DIGESTED):
        yield str(item.size).encode()
        if item.read and item.size <= LARGEST_FILE_DIGESTED:
            with suppress(InputError, OSError):  # the size alone must do for a damaged file
                yield item.read()


def grade_request(work: GradingRequest, plan: GradingPlan, grader: "Grader") -> StudentRecord:
    if not work.answer.submission:
        return record_for(work, plan, fault=work.fault)
    try:
        result = grader.grade(work.answer.submission, evidence=plan.evidence)
    except Exception:
        return record_for(work, plan, fault=last_fault())
    return record_for(work, plan, result)


def record_for(work: GradingRequest, plan: GradingPlan, result: Result | None = None, fault: str = "") -> StudentRecord:
    student, answer = work.student, work.answer
    result = result or Result(student.id, "error" if fault else answer.status, None, plan.exercise.max_score)
    record = replace(
        StudentRecord(**asdict(result)),
        file=answer.path,
        notices=[*map(Notice, answer.notes), *result.notices],
        name=student.name,
        late=student.late,
        moodle_prefix=student.moodle_prefix,
        source=student.source,
        other_ids=student.other_ids,
        sha256=work.file_sha256,
        work_sha256=work.sha256,
        replaced_work=work.replaced_work,
        batch=work.batch,
        chosen_file=work.chosen_file,
        automatic_status=result.status,
        automatic_score=result.score,
        fault=fault,
        setup=plan.setup,
        exercise_sha256=plan.exercise.digest,
        seed=plan.seed,
    )
    record = with_override(record, work.override, work.basis, plan.exercise)
    return with_feedback(record, plan.exercise.title, plan.feedback) if plan.feedback else record


def with_feedback(record: StudentRecord, title: str, folder: Path) -> StudentRecord:
    from grader.classroom.reports.feedback import write_feedback

    try:
        return replace(record, feedback=write_feedback(folder, record, title))
    except Exception:  # the score stands even if its page cannot be drawn
        return replace(record, fault=f"{record.fault}\nNo feedback page was written:\n{last_fault()}".strip())


def last_fault() -> str:
    return printable(traceback.format_exc(limit=-3)[-3000:].strip())
