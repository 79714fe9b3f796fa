"""Join a batch's students to those of earlier batches, and read the overrides for them all."""

from pathlib import Path

from msgspec import Struct

from grader.classroom.gradebook.sheet import Gradebook
from grader.classroom.grading.options import GradeOptions
from grader.classroom.intake.student import Student, student_called
from grader.classroom.overrides.file import overrides_path, read_overrides
from grader.classroom.overrides.roster import Roster
from grader.classroom.records import ClassRun, Override
from grader.classroom.results.batches import namesakes, require_one_kind_of_id
from grader.classroom.results.store import ResultsStore


class ClassMembers(Struct):
    """Who is in the class, and what staff have decided for them. All go by their ids."""

    students: dict[str, Student]
    overrides: dict[str, Override]
    overrides_file: Path
    removed: set[str]  # whose earlier results staff have taken out
    leaving: set[str]  # those of them who are not in this batch, and so get no new result


def find_members(
    batch: list[Student],
    options: GradeOptions,
    sheet: Gradebook | None,
    run: ClassRun,
    store: ResultsStore,
) -> ClassMembers:
    """Work out who is in the class. `run` is told whose results are kept, and what staff should know."""
    overrides_file = overrides_path(options.overrides, store)
    earlier = {record.student: record.owner for record in store}
    in_batch = {student.id: student for student in batch}
    removed = ids_to_remove(list(earlier.values()), options)
    staying = []
    for student in earlier.values():
        if student.source != "gradebook" and student.id not in removed:
            staying.append(student)
    require_one_kind_of_id(staying, batch, sheet, options.out)

    kept = [student for student in staying if student.id not in in_batch]
    newcomers = [student for student in batch if student.id not in earlier]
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
    roster = Roster(students, leaving, sheet, store)
    overrides = read_overrides(overrides_file, roster, run.tasks)
    run.warnings += roster.notes
    return ClassMembers(roster.students, overrides, overrides_file, removed, leaving)


def ids_to_remove(earlier: list[Student], options: GradeOptions) -> set[str]:
    """The students whose results --remove and --remove-absent take out."""
    removed = set()
    for who in options.remove:
        student = student_called(who, earlier, where=str(options.out))
        removed.add(student.id)
    if options.remove_absent:
        for student in earlier:
            if student.source != "gradebook":  # such a student comes and goes with their override
                removed.add(student.id)
    return removed
