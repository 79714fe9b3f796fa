"""Join a batch's students to those of earlier batches and of the sheet, and read the decisions for them all."""

from collections.abc import Collection
from pathlib import Path

from msgspec import Struct

from grader.classroom.gradebook.enrolment import enrolled
from grader.classroom.gradebook.sheet import Gradebook
from grader.classroom.grading.options import GradeOptions
from grader.classroom.intake.student import Student, student_called
from grader.classroom.overrides.file import DecisionFiles, Decisions, overrides_path
from grader.classroom.overrides.roster import Roster
from grader.classroom.records import ClassRun
from grader.classroom.results.batches import namesakes, require_one_kind_of_id
from grader.classroom.results.last_run import LastRun
from grader.classroom.results.store import ResultsStore


class ClassMembers(Struct):
    """Who is in the class, and what staff have decided for them. All go by their ids."""

    students: dict[str, Student]
    decisions: Decisions
    overrides_file: Path
    absent: set[str]  # who are on the sheet, with no work
    removed: set[str] = set()  # whose earlier results staff have taken out
    leaving: set[str] = set()  # those of them who are not in this batch, and so get no new result


def find_members(batch: list[Student], options: GradeOptions, last: LastRun, store: ResultsStore) -> ClassMembers:
    """Work out who is in the class. The run is told whose results are kept, and what staff should know."""
    run = last.run
    overrides_file = overrides_path(options.overrides, store)
    earlier = {record.student: record.owner for record in store}
    in_batch = {student.id: student for student in batch}
    removed = ids_to_remove(list(earlier.values()), options)
    with_work = {student.id: student for student in earlier.values() if student.source != "gradebook"}
    staying = [student for student in with_work.values() if student.id not in removed]
    require_one_kind_of_id(staying, batch, last.sheet if last.fills_sheet else None, options.out)

    kept = [student for student in staying if student.id not in in_batch]
    newcomers = [student for student in batch if student.id not in with_work]
    run.kept = {student.id for student in kept}
    run.concerns += namesakes(kept, newcomers)
    if not options.remove_absent:
        for student_id in sorted(removed.intersection(in_batch)):
            run.warnings.append(f"{student_id} is in these submissions, and so stays.")

    students = earlier | in_batch
    for student in staying:
        # The batch may use this number for someone else. An override stays with the person whose result is there.
        if student.source == "moodle":
            students[student.id] = student
    leaving = removed.difference(in_batch)
    members = members_among(students, leaving, last.sheet, DecisionFiles(overrides_file, store.folder), run)
    members.removed = removed
    return members


def members_among(
    students: dict[str, Student],
    leaving: Collection[str],
    sheet: Gradebook | None,
    files: DecisionFiles,
    run: ClassRun,
) -> ClassMembers:
    """These students and the rest of the sheet's, with their decisions."""
    absent: set[str] = set()
    if sheet:
        staying = {student_id: student for student_id, student in students.items() if student_id not in leaving}
        staying, absent = enrolled(staying, sheet)
        students = students | staying
    roster = Roster(students, leaving, sheet)
    decisions = files.read(roster, run.tasks)
    run.warnings += [note for note in roster.notes if note not in run.warnings]
    return ClassMembers(roster.students, decisions, files.overrides_file, absent, leaving=set(leaving))


def ids_to_remove(earlier: list[Student], options: GradeOptions) -> set[str]:
    """The students whose results --remove and --remove-absent take out."""
    removed = set()
    for who in options.remove:
        student = student_called(who, earlier, where=str(options.out))
        removed.add(student.id)
    if options.remove_absent:
        for student in earlier:
            if student.source != "gradebook":  # such a student comes and goes with their row or their override
                removed.add(student.id)
    return removed
