"""Update the results that this run did not grade again. Overrides still reach them, and they can become outdated."""

from msgspec.structs import replace

from grader.classroom.grading.members import ClassMembers
from grader.classroom.grading.student import GradingPlan, GradingRequest, record_for, with_feedback
from grader.classroom.intake.answer import FoundAnswer
from grader.classroom.intake.student import Student
from grader.classroom.overrides.apply import basis_for, is_from_chosen_file, with_override, without_override
from grader.classroom.records import Override, StudentRecord
from grader.classroom.results.store import ResultsStore

NO_FILE = FoundAnswer("missing", ["No file came under this name."])


def bring_up_to_date(members: ClassMembers, plan: GradingPlan, store: ResultsStore) -> None:
    """Take out those who are leaving, and make every other record agree with today's overrides and exercise."""
    for student_id in members.leaving:
        store.remove(student_id)
    for student in members.students.values():
        override = members.overrides.get(student.id)
        record = store.record(student.id)
        owner = record.owner if record else student
        if owner.source == "gradebook":
            update_student_with_no_file(owner, record, override, plan, store)
        elif record:
            updated = up_to_date(record, override, plan)
            if updated != record:
                store.save(updated)


def update_student_with_no_file(
    student: Student,
    earlier: StudentRecord | None,
    override: Override | None,
    plan: GradingPlan,
    store: ResultsStore,
) -> None:
    """Make their record from their override. There is nothing else to it, so without one it is removed."""
    if override is None:
        store.remove(student.id)
        return
    basis = basis_for(override, earlier)
    request = GradingRequest(student, NO_FILE, override, basis=basis)
    store.save(record_for(request, plan))


def up_to_date(record: StudentRecord, override: Override | None, plan: GradingPlan) -> StudentRecord:
    """The record under today's override, with new feedback if its marks have changed."""
    updated = record
    was_deleted = record.reason and override is None  # version 1 stored the reason, but not the override
    if override != record.override or was_deleted:
        updated = with_changed_override(record, override, plan)
    if not is_from_chosen_file(record, override):  # the override is about a file that is yet to be graded
        updated = replace(updated, basis=None, stale_override="")
    if updated.score != record.score or updated.adjustments != record.adjustments:
        updated = with_feedback(updated, plan)
    outdated = why_outdated(updated, override, plan)
    return replace(updated, outdated=outdated)


def with_changed_override(record: StudentRecord, override: Override | None, plan: GradingPlan) -> StudentRecord:
    automatic = without_override(record)
    basis = basis_for(override, record)
    max_score = plan.exercise.max_score
    # A total that staff have just set is out of today's maximum, whatever the record's was.
    if record.max_score != max_score and sets_new_total(override, record):
        automatic = replace(automatic, max_score=max_score)
        basis = None
    return with_override(automatic, override, basis, plan.exercise)


def sets_new_total(override: Override | None, record: StudentRecord) -> bool:
    if override is None or override.score is None:
        return False
    return override.score != record.score or override.reason != record.reason


def why_outdated(record: StudentRecord, override: Override | None, plan: GradingPlan) -> str:
    """Why the record's score must stay out of the uploads until the work is graded again, or "" if it need not."""
    exercise = plan.exercise
    if record.score is not None and record.max_score != exercise.max_score:
        return "This result came from an older version of the exercise, with another maximum."
    if override and override.score is not None:  # staff gave the mark, not the exercise
        return ""
    if not is_from_chosen_file(record, override):
        return "The overrides' choice of file has changed since this was graded."
    if not record.tasks or record.setup == plan.setup:
        return ""
    if not record.exercise_sha256:
        return "There is no record of which version of the exercise gave this result."
    if record.exercise_sha256 != exercise.digest:
        return "This result came from an older version of the exercise."
    if record.seed != plan.seed:
        return "This result came from another seed."
    return ""
