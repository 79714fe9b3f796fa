"""Find who an override is for: a student of this batch, of an earlier one, or only of the gradebook."""

from collections.abc import Collection
from functools import cached_property

from gdlab.errors import InputError
from gdlab.text import listed
from grader.classroom.decisions import Override
from grader.classroom.gradebook.enrolment import student_in_row
from grader.classroom.gradebook.matching import RowFinder
from grader.classroom.gradebook.sheet import Gradebook
from grader.classroom.intake.student import Student, folded, student_called, students_called


class Roster:
    """Everyone whom an override may name. `students` gains each one who is found only on the sheet."""

    def __init__(self, students: dict[str, Student], leaving: Collection[str], sheet: Gradebook | None) -> None:
        self.students = students
        self.notes: list[str] = []
        self._leaving = leaving  # whose results this run removes
        self._sheet = sheet

    def find(self, who: str) -> Student:
        """The student with this id or name."""
        student = self.students.get(who) or self._by_name(who) or self._from_sheet(who)
        if student.id in self._leaving:
            raise InputError(f"{student.id} is to be removed, but has an override.", "Delete the override first.")
        if self._sheet and who.isdecimal() and student.source == "moodle":
            self._note_participant_with_number(who, student)
        return student

    def check_member(self, student: Student, override: Override) -> None:
        """Refuse all but a total for one member of a Moodle group. The tasks, lateness and feedback are the group's."""
        if student.source != "gradebook" or not self._sheet or not self._finder.has_groups:
            return
        if not self._rows_in_groups.intersection(self._finder.match(student).rows):
            return
        is_of_the_group = override.tasks or override.comment or override.due or override.late is not None
        if is_of_the_group or override.score is None:
            remedy = "Give them a total of their own with `score`, or make this change for the whole group."
            raise InputError(f"{student.id} shares a group's work, so only their total can differ.", remedy)

    @cached_property
    def _rows_in_groups(self) -> set[int]:
        matches = [self._finder.match(student) for student in self.students.values()]
        return {row for match in matches if match.is_group for row in match.rows}

    @cached_property
    def _finder(self) -> RowFinder:
        assert self._sheet
        students = list(self.students.values())
        return RowFinder(self._sheet, students)

    def _note_participant_with_number(self, number: str, group: Student) -> None:
        """Warn that a number was taken for a Moodle group's, if a participant has it too."""
        if not self._finder.has_groups:
            return
        for row in self._finder.rows_with_id(number):
            participant = self._finder.sheet.label(row)
            self.notes.append(f"The override for {number} is for the group {group.name}, not for {participant}.")

    def _by_name(self, who: str) -> Student | None:
        students = self.students.values()
        if not students_called(who, students):
            return None
        if self._sheet:  # someone with no file may have the same name
            rows_with_name = []
            for row in self._finder.rows_called(who):
                name = self._sheet.name_in(row)
                if folded(name) == folded(who):
                    rows_with_name.append(row)
            self._refuse_several(who, rows_with_name)
        return student_called(who, students)

    def _from_sheet(self, who: str) -> Student:
        """The student in the row that has this id or name."""
        cause = f"There is no student {who} in the submissions or the results"
        if not self._sheet:
            raise InputError(f"{cause}.", "Check the id. For someone who handed in no file, give --sheet as well.")
        # A number is only ever the system's own id. A name, a login or an email may be in any column.
        finder = self._finder
        rows = finder.rows_with_id(who) if who.isdecimal() else finder.rows_called(who)
        if not rows:
            raise InputError(f"{cause}, nor on the sheet.", "Write the id or name as grades.csv or the sheet has it.")
        self._refuse_several(who, rows)
        row = rows[0]
        if finder.has_groups and who.isdecimal():
            participant = self._sheet.id_cell(row)
            raise InputError(f"No group has the number {who}.", f"If you mean a participant, write {participant}.")

        student = self._student_matched_to(row) or student_in_row(finder, row, self.students)
        self.students[student.id] = student
        return student

    def _refuse_several(self, who: str, rows: list[int]) -> None:
        sheet = self._finder.sheet
        rows = sorted(set(rows))
        if len(rows) > 1:
            ids = [sheet.id_cell(row) for row in rows]
            raise InputError(f"{who} fits several rows of the sheet.", f"Name each student by id: {listed(ids)}.")

    def _student_matched_to(self, row: int) -> Student | None:
        """The student whose own work, and not a group's, is matched to this row."""
        for student in self.students.values():
            match = self._finder.match(student)
            if row in match.rows and not match.is_group:
                return student
        return None
