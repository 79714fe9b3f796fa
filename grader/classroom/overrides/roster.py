"""Who an override is for: a student of this batch, of an earlier one, or only of the gradebook."""

from collections.abc import Collection
from functools import cached_property

from gdlab.errors import InputError
from grader.classroom.gradebook.matching import RowFinder
from grader.classroom.gradebook.sheet import Gradebook
from grader.classroom.intake.lms import Student
from grader.classroom.intake.students import folded, student_called, students_called
from grader.classroom.results.store import ResultsStore
from grader.records.wording import listed


class Roster:
    """`students` gains each student who is found only on the sheet."""

    def __init__(
        self, students: dict[str, Student], leaving: Collection[str], sheet: Gradebook | None, store: ResultsStore
    ):
        self.students = students
        self.leaving = leaving
        self.sheet = sheet
        self.notes: list[str] = []
        self._store = store

    def find(self, who: str) -> Student:
        student = self.students.get(who) or self._by_name(who) or self._on_the_sheet(who)
        if student.id in self.leaving:
            raise InputError(f"{student.id} is to be removed, but has an override.", "Delete the override first.")
        if self.sheet and who.isdecimal() and student.source == "moodle" and self._finder.has_groups:
            for row in self._finder.rows_by_id.get(who, []):
                participant = self.sheet.label(self.sheet.rows[row])
                self.notes.append(f"The override for {who} is for the group {student.name}, not for {participant}.")
        return student

    @cached_property
    def _finder(self) -> RowFinder:
        assert self.sheet
        return RowFinder(self.sheet, list(self.students.values()))

    def _by_name(self, who: str) -> Student | None:
        if not students_called(who, self.students.values()):
            return None
        if sheet := self.sheet:  # someone with no file may have the same name
            rows = self._finder.rows_called(who)
            self._refuse_several(who, [row for row in rows if folded(sheet.name_in(sheet.rows[row])) == folded(who)])
        return student_called(who, self.students.values())

    def _on_the_sheet(self, who: str) -> Student:
        """The answer is remembered, so that the override stays valid in a run without --sheet."""
        setting = f"student called {who}"
        if remembered := self.students.get(self._store.setting(setting) or ""):
            return remembered
        cause = f"There is no student {who} in the submissions or the results"
        if not self.sheet:
            raise InputError(f"{cause}.", "Check the id. For someone who handed in no file, give --sheet as well.")
        # A number is only ever the system's own id. A name, a login or an email may be in any column.
        rows = self._finder.rows_by_id.get(who) if who.isdecimal() else self._finder.rows_called(who)
        if not rows:
            raise InputError(f"{cause}, nor on the sheet.", "Write the id or name as grades.csv or the sheet has it.")
        self._refuse_several(who, rows)
        student = self._owner_of(rows[0], who, self.sheet)
        self.students[student.id] = student
        self._store.remember(setting, student.id)
        return student

    def _refuse_several(self, who: str, rows: list[int]) -> None:
        assert self.sheet
        ids = [self.sheet.rows[row][self.sheet.id_column] for row in sorted(set(rows))]
        if len(ids) > 1:
            raise InputError(f"{who} fits several rows of the sheet.", f"Name each student by id: {listed(ids)}.")

    def _owner_of(self, number: int, who: str, sheet: Gradebook) -> Student:
        """The student whose own work is already matched to this row, or else a new one."""
        row = sheet.rows[number]
        identifier = row[sheet.id_column].strip()
        if self._finder.has_groups and who.isdecimal():
            raise InputError(f"No group has the number {who}.", f"If you mean a participant, write {identifier}.")
        for student in self.students.values():
            match = self._finder.match(student)
            if number in match.rows and not match.is_group:
                return student
        # Moodle's bare number would pass for a group's. Otherwise it is the id that their work will have.
        student_id = identifier if self._finder.has_groups else sheet.id_in(row)
        if student_id in self.students:
            student_id = sheet.label(row)
        return Student(student_id, sheet.name_in(row), source="gradebook", other_ids=(sheet.id_in(row),))
