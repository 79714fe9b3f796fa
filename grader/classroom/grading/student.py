"""What is done for one student: read the answer, grade it, apply the decisions, write the pages."""

import hashlib
import traceback
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct, json, msgpack
from msgspec.structs import asdict, replace

from gdlab.errors import InputError
from gdlab.text import printable
from grader.classroom.copies.fingerprints import Fingerprints, fingerprints_of
from grader.classroom.decisions import ClassRules, Override
from grader.classroom.intake.answer import FoundAnswer, find_answer
from grader.classroom.intake.student import HandIn, Student
from grader.classroom.intake.wanted import WantedAnswer
from grader.classroom.overrides.apply import with_decisions
from grader.classroom.records import OverrideBasis, StudentRecord
from grader.classroom.results.store import work_file
from grader.classroom.work.pieces import Work
from grader.classroom.work.reading import work_files
from grader.exercise.load import Exercise
from grader.records.result import Notice, Result
from grader.submission.items import MB, files_in

if TYPE_CHECKING:
    from grader.marking.grader import Grader

# How much is read to tell one hand-in with no answer from the next.
MOST_ITEMS_DIGESTED = 200
LARGEST_FILE_DIGESTED = 5 * MB

LONGEST_FAULT = 3000  # characters
CASES_SHOWN = 3  # of those that a task fails, on the page for staff


class GradingPlan(Struct, frozen=True):
    """What a job is told once, since it is the same for the whole class."""

    exercise: Exercise
    seed: int
    confined: bool
    private: list[Path]  # what students' code must not read
    drafts: Path | None = None  # where to write pages
    setup: str = ""  # the GradingSetup's digest
    evidence: bool = False  # whether staff want every failing case
    rules: ClassRules | None = None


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
    earlier_groups: dict[str, list[str]] = {}
    attachment: tuple[str, str] | None = None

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
            self.student.id,
            self.student.name,
            self.student.source,
            self.student.other_ids,
            self.student.moodle_prefix,
            self.student.submitted,
            self.student.team,
            self.student.late and self.student.source != "moodle",  # whose flag is the sheet's, and needs no regrade
            self.attachment,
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
    attachment = attachment_with(answer.path, hand_in)
    return GradingRequest(student, answer, override, work_sha256=work_sha256, attachment=attachment)


def attachment_with(path: str, hand_in: HandIn) -> tuple[str, str] | None:
    """The id and the name of the Canvas upload that is or holds this file. Failing that, of their first upload."""
    names = list(hand_in.attachments)
    holding = [name for name in names if path == name or path.startswith(f"{name}/")]
    return next(((hand_in.attachments[name], name) for name in holding + names), None)


def digest_of_work(hand_in: HandIn, answer: FoundAnswer) -> str:
    """A digest of the files' contents. Their names do not count, since an LMS renames one that is handed in again."""
    if answer.submission:
        return digest_of_contents([*answer.submission.files.values(), *answer.documents.values()])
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
    most_cases = None if plan.evidence else CASES_SHOWN
    try:
        result = grader.grade(submission, evidence=bool(plan.drafts), most_cases=most_cases, fixes=True)
    except Exception:
        return record_for(request, plan, fault=current_fault())
    return record_for(request, plan, result)


def record_for(
    request: GradingRequest,
    plan: GradingPlan,
    result: Result | None = None,
    fault: str = "",
) -> StudentRecord:
    """Make the student's record, apply the decisions, and write the pages. Without a result there is no score."""
    student = request.student
    answer = request.answer
    if result is None:
        status = "error" if fault else answer.status
        result = Result(student.id, status, None, plan.exercise.max_score)
    intake_notices = [Notice(note) for note in answer.notes]
    record = replace(
        StudentRecord(**asdict(result)).belonging_to(student),
        file=answer.path,
        notices=intake_notices + result.notices,
        attachment=request.attachment,
        sha256=request.file_sha256,
        work_sha256=request.work_sha256,
        replaced_work=request.replaced_work,
        earlier_groups=request.earlier_groups,
        batch=request.batch,
        chosen_file=request.chosen_file,
        automatic_status=result.status,
        automatic_score=result.score,
        fault=fault,
        setup=plan.setup,
        exercise_sha256=plan.exercise.digest,
        seed=plan.seed,
    )
    rules = plan.rules or ClassRules(plan.exercise.points)
    record = with_decisions(record, request.override, request.basis, rules)
    if not plan.drafts:
        return record
    try:
        work = work_of(answer, result, plan.exercise)
    except Exception:  # the score stands even if the work cannot be shown
        work = Work()
        record = with_fault(record, "The work cannot be shown")
    (plan.drafts / work_file(student.id)).write_bytes(json.encode(work))
    return with_pages(record, work, plan.drafts, plan.exercise.title)


def work_of(answer: FoundAnswer, result: Result, exercise: Exercise) -> Work:
    """The graded file, the student's own modules and their documents, as pages will show them."""
    files = {}
    not_shown = list(answer.other_files)
    fingerprints: Fingerprints = {}
    submission = answer.submission
    if submission:
        files[submission.name] = submission.files[submission.name]
        fingerprints = fingerprints_of(submission.name, files[submission.name])
        for name, content in submission.files.items():
            if name == submission.name or content == exercise.supplied.get(name):
                continue
            if name.endswith(".py"):
                files[name] = content
            else:
                not_shown.append(name)
    cases = {task.name: task.evidence[:CASES_SHOWN] for task in result.tasks if task.evidence}
    return Work(work_files(files | answer.documents), not_shown, cases, fingerprints)


def with_pages(record: StudentRecord, work: Work, drafts: Path, title: str) -> StudentRecord:
    """Write the student's page and the staff's, and name the files in the record."""
    from grader.classroom.reports.feedback import write_pages

    try:
        return write_pages(drafts, record, work, title)
    except Exception:  # the score stands even if its page cannot be drawn
        return with_fault(record, "No feedback page was written")


def with_fault(record: StudentRecord, what: str) -> StudentRecord:
    fault = f"{record.fault}\n{what}:\n{current_fault()}"
    return replace(record, fault=fault.strip())


def current_fault() -> str:
    """The end of the traceback of the exception that is being handled."""
    text = traceback.format_exc(limit=-3)
    return printable(text[-LONGEST_FAULT:].strip())
