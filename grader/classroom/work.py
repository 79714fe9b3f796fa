"""What is done for one student: read the answer, grade it, apply any override, write the feedback."""

import hashlib
import traceback
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct, msgpack
from msgspec.structs import asdict, replace

from gdlab.text import printable
from grader.classroom.overrides import Override, apply_override
from grader.exercise import Exercise
from grader.intake.answer import Answer, Wanted, find_answer
from grader.intake.lms import Student
from grader.intake.students import HandIn
from grader.reports.record import Record
from grader.result import Notice, Result

if TYPE_CHECKING:
    from grader.grade import Grader


class Plan(Struct, frozen=True):
    """What is the same for the whole class."""

    exercise: Exercise
    seed: int
    confined: bool
    private: list[Path]
    feedback: Path | None = None  # where to write pages
    setup: str = ""
    evidence: bool = False


class Work(Struct, frozen=True):
    student: Student
    answer: Answer
    override: Override | None = None
    fault: str = ""  # why the answer could not be read

    def digest(self, plan: Plan) -> str:
        """Changes whenever the record or the feedback could."""
        return hashlib.sha256(msgpack.encode([plan.setup, self])).hexdigest()


def wanted_by(exercise: Exercise) -> Wanted:
    starter = exercise.folder / exercise.file
    tasks = exercise.spec.tasks
    return Wanted(
        exercise.file,
        functions=frozenset(name for name, task in tasks.items() if task.is_function),
        variables=frozenset(name for task in tasks.values() for name in task.variables),
        starter=starter.read_bytes() if starter.exists() else b"",
        script=exercise.spec.is_script,
    )


def prepare(hand_in: HandIn, wanted: Wanted, override: Override | None = None) -> Work:
    try:
        return Work(hand_in.student, find_answer(hand_in, wanted, override.file if override else None), override)
    except Exception:  # an unreadable file is no reason to stop the class, nor to give a zero
        return Work(hand_in.student, Answer("error"), override, last_fault())


def do_work(work: Work, plan: Plan, grader: "Grader") -> Record:
    if not work.answer.submission:
        return finish(work, plan, fault=work.fault)
    try:
        result = grader.grade(work.answer.submission, evidence=plan.evidence)
    except Exception:
        return finish(work, plan, fault=last_fault())
    return finish(work, plan, result)


def finish(work: Work, plan: Plan, result: Result | None = None, fault: str = "") -> Record:
    student, answer = work.student, work.answer
    result = result or Result(student.id, "error" if fault else answer.status, None, plan.exercise.max_score)
    code = answer.submission.files[answer.submission.name] if answer.submission else None
    record = replace(
        Record(**asdict(result)),
        file=answer.path,
        notices=[*map(Notice, answer.notes), *result.notices],
        name=student.name,
        late=student.late,
        moodle_prefix=student.moodle_prefix,
        sha256=hashlib.sha256(code).hexdigest() if code else "",
        automatic_score=result.score,
        fault=fault,
        setup=plan.setup,
    )
    if work.override:
        record = apply_override(record, work.override)
    return with_feedback(record, plan.exercise.title, plan.feedback) if plan.feedback else record


def with_feedback(record: Record, title: str, folder: Path) -> Record:
    from grader.reports.feedback import write_feedback

    try:
        return replace(record, feedback=write_feedback(folder, record, title))
    except Exception:  # the score stands even if its page cannot be drawn
        return replace(record, fault=f"{record.fault}\nNo feedback page was written:\n{last_fault()}".strip())


def last_fault() -> str:
    return printable(traceback.format_exc(limit=-3)[-3000:].strip())
