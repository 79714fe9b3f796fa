"""Update the results that this run did not grade again. Decisions still reach them, and they can become outdated."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec.structs import replace

from grader.classroom.decisions import ClassRules, Override
from grader.classroom.grading.members import ClassMembers
from grader.classroom.grading.student import with_pages
from grader.classroom.intake.student import Student
from grader.classroom.overrides.apply import basis_for, is_from_chosen_file, with_decisions, without_decisions
from grader.classroom.records import ClassRun, StudentRecord
from grader.classroom.results.store import ResultsStore
from grader.records.result import Notice

NO_FILE = Notice("No hand-in was matched to this student.")


def bring_up_to_date(members: ClassMembers, run: ClassRun, store: ResultsStore) -> None:
    """Take out those who are leaving, and make every other record agree with today's decisions and exercise."""
    for student_id in members.leaving:
        store.remove(student_id)
    ids_by_group = group_ids(store)
    for student in members.students.values():
        override = members.decisions.overrides.get(student.id)
        earlier = store.record(student.id)
        owner = earlier.owner if earlier else student
        if owner.source == "gradebook":
            if override is None and student.id not in members.absent:
                store.remove(student.id)
                continue
            record = record_with_no_file(owner, earlier, run)
        elif earlier:
            record = earlier.with_details_of(student) if owner.name == student.name else earlier
        else:
            continue
        record = with_ids_of_its_groups(record, ids_by_group)
        record = up_to_date(record, override, members.decisions.rules, run)
        if earlier is None or needs_new_pages(earlier, record):
            record = with_pages(record, store.work(student.id), store.drafts, run.title)
        if record != earlier:
            store.save(record)


def group_ids(records: Iterable[StudentRecord]) -> dict[str, dict[str, None]]:
    """For each group, every id that any of its members has or has had, each once."""
    ids: dict[str, dict[str, None]] = defaultdict(dict)
    for record in records:
        for history in record.group_history.values():
            ids[history[0]] |= dict.fromkeys(history)
    return ids


def with_ids_of_its_groups(record: StudentRecord, ids_by_group: dict[str, dict[str, None]]) -> StudentRecord:
    """So that one who joins a group gets what was decided for it under an earlier id."""
    earlier = dict(record.earlier_groups)
    for task, history in record.group_history.items():
        unknown = [other for other in ids_by_group[history[0]] if other not in history]
        if unknown:
            earlier[task] = earlier.get(task, []) + unknown
    return replace(record, earlier_groups=earlier)


def record_with_no_file(student: Student, earlier: StudentRecord | None, run: ClassRun) -> StudentRecord:
    record = earlier or StudentRecord(student.id, "missing", None, 0, notices=[NO_FILE], automatic_status="missing")
    return replace(record.belonging_to(student), max_score=run.max_score)


def needs_new_pages(earlier: StudentRecord, record: StudentRecord) -> bool:
    """Whether anything has changed that a page shows. A result of version 1 has only the student's page."""
    if earlier.staff_page:
        return record != earlier
    shown = ("score", "adjustments", "comment", "group_comments", "penalty")
    return any(getattr(record, name) != getattr(earlier, name) for name in shown)


def up_to_date(record: StudentRecord, override: Override | None, rules: ClassRules, run: ClassRun) -> StudentRecord:
    """The record under today's decisions."""
    automatic = without_decisions(record)
    basis = basis_for(override, record)
    # A total that staff have just set is out of today's maximum, whatever the record's was.
    if record.max_score != run.max_score and sets_new_total(override, record):
        automatic = replace(automatic, max_score=run.max_score)
        basis = None
    updated = with_decisions(automatic, override, basis, rules)
    if not is_from_chosen_file(record, override):  # the override is about a file that is yet to be graded
        updated = replace(updated, basis=None, stale_override="")
    return replace(updated, outdated=why_outdated(updated, override, run))


def sets_new_total(override: Override | None, record: StudentRecord) -> bool:
    if override is None or override.score is None:
        return False
    return override.score != record.total_set_by_staff or override.reason != record.reason


def why_outdated(record: StudentRecord, override: Override | None, run: ClassRun) -> str:
    """Why the record's score must stay out of the uploads until the work is graded again, or "" if it need not."""
    if record.score is not None and record.max_score != run.max_score:
        return "This result came from an older version of the exercise, with another maximum."
    if override and override.score is not None:  # staff gave the mark, not the exercise
        return ""
    if not is_from_chosen_file(record, override):
        return "The overrides' choice of file has changed since this was graded."
    if not record.tasks:
        return ""
    if not record.exercise_sha256:
        is_same_setup = record.setup == run.setup.digest
        return "" if is_same_setup else "There is no record of which version of the exercise gave this result."
    if record.exercise_sha256 != run.setup.exercise_sha256:
        return "This result came from an older version of the exercise."
    if record.seed != run.setup.seed:
        return "This result came from another seed."
    return ""
