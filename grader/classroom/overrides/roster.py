"""Find who an override is for: a student of this batch, of an earlier one, or only of the gradebook."""

from collections.abc import Collection
from functools import cached_property

from gdlab.errors import InputError
from gdlab.text import listed
from grader.classroom.gradebook.matching import RowFinder
from grader.classroom.gradebook.sheet import Gradebook
from grader.classroom.intake.student import Student, folded, student_called, students_called
from grader.classroom.results.store import ResultsStore


class Roster:
    """Everyone whom an override may name. `students` gains each one who is found only on the sheet."""

    def __init__(
        self,
        students: dict[str, Student],
        leaving: Collection[str],
        sheet: Gradebook | None,
        store: ResultsStore,
    ) -> None:
        self.students = students
        self.notes: list[str] = []
        self._leaving = leaving  # whose results this run removes
        self._sheet = sheet
        self._store = store

    def find(self, who: str) -> Student:
        """The student with this id or name."""
        student = self.students.get(who) or self._by_name(who) or self._from_sheet(who)
        if student.id in self._leaving:
            raise InputError(f"{student.id} is to be removed, but has an override.", "Delete the override first.")
        if self._sheet and who.isdecimal() and student.source == "moodle":
            self._note_participant_with_number(who, student)
        return student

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
        """The student in the row that has this id or name. It is remembered, for runs without --sheet."""
        setting = f"student called {who}"
        remembered_id = self._store.setting(setting)
        if remembered_id and remembered_id in self.students:
            return self.students[remembered_id]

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

        student = self._student_matched_to(row) or self._new_student(row)
        self.students[student.id] = student
        self._store.remember(setting, student.id)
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

    def _new_student(self, row: int) -> Student:
        """A student for a row that has no work, with the id that their work would have."""
        sheet = self._finder.sheet
        lms_id = sheet.id_in(row)
        student_id = lms_id
        if self._finder.has_groups:  # Moodle's bare number would pass for a group's
            student_id = sheet.id_cell(row)
        if student_id in self.students:
            student_id = sheet.label(row)
        name = sheet.name_in(row)
        return Student(student_id, name, source="gradebook", other_ids=(lms_id,))
