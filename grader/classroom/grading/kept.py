"""Results that this run did not grade again. Overrides still reach them, and they are marked once outdated."""

from msgspec.structs import replace

from grader.classroom.grading.student import GradingPlan, GradingRequest, record_for, with_feedback
from grader.classroom.intake.answer import FoundAnswer
from grader.classroom.intake.lms import Student
from grader.classroom.overrides.apply import basis_for, is_from_chosen_file, with_override, without_override
from grader.classroom.records import Override, StudentRecord
from grader.classroom.results.store import ResultsStore

NO_FILE = FoundAnswer("missing", ["No file came under this name."])


def bring_up_to_date(
    students: dict[str, Student], overrides: dict[str, Override], plan: GradingPlan, store: ResultsStore
) -> None:
    for student in students.values():
        override = overrides.get(student.id)
        record = store.record(student.id)
        has_no_file = (record or student).source == "gradebook"
        if has_no_file and override:
            owner = record.owner if record else student
            store.save(record_for(GradingRequest(owner, NO_FILE, override, basis=basis_for(override, record)), plan))
        elif has_no_file:  # there was nothing to the record but its override
            store.remove(student.id)
        elif record and (updated := up_to_date(record, override, plan)) != record:
            store.save(updated)


def up_to_date(record: StudentRecord, override: Override | None, plan: GradingPlan) -> StudentRecord:
    updated = record
    if override != record.override or (record.reason and not override):
        automatic, basis = without_override(record), basis_for(override, record)
        if override and is_new_total(override, record) and record.max_score != plan.exercise.max_score:
            automatic, basis = replace(automatic, max_score=plan.exercise.max_score), None
        updated = with_override(automatic, override, basis, plan.exercise)
    if not is_from_chosen_file(record, override):
        updated = replace(updated, basis=None, stale_override="")  # it is about a file that is yet to be graded
    if plan.feedback and (updated.score, updated.adjustments) != (record.score, record.adjustments):
        updated = with_feedback(updated, plan.exercise.title, plan.feedback)
    return replace(updated, outdated=why_outdated(updated, override, plan))


def is_new_total(override: Override, record: StudentRecord) -> bool:
    """A total that staff have just set is out of today's maximum, whatever the record's was."""
    return override.score is not None and (override.score, override.reason) != (record.score, record.reason)


def why_outdated(record: StudentRecord, override: Override | None, plan: GradingPlan) -> str:
    if record.score is not None and record.max_score != plan.exercise.max_score:
        return "This result came from an older version of the exercise, with another maximum."
    if override and override.score is not None:  # staff gave the mark, not the exercise
        return ""
    if not is_from_chosen_file(record, override):
        return "The overrides' choice of file has changed since this was graded."
    if not record.tasks or record.setup == plan.setup:
        return ""
    if not record.exercise_sha256:
        return "There is no record of which version of the exercise gave this result."
    if record.exercise_sha256 != plan.exercise.digest:
        return "This result came from an older version of the exercise."
    if record.seed != plan.seed:
        return "This result came from another seed."
    return ""
