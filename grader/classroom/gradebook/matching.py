"""Which rows of a gradebook belong to which student.

An id is looked for only in a column that holds ids of its kind. Canvas's ids, student numbers, Moodle's participants
and Moodle's groups are all plain numbers, so finding the same number elsewhere proves nothing.
"""

import html
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection

from msgspec import Struct

from grader.classroom.gradebook.sheet import PARTICIPANT, Gradebook, Row
from grader.classroom.intake.lms import Student
from grader.classroom.intake.students import folded
from grader.records.wording import listed

CANVAS_ID_HEADERS = ("Student", "ID", "SIS User ID", "SIS Login ID", "Integration ID")
STUDENT_NUMBER_HEADERS = ("SIS User ID", "ID number")  # the institution's own, which Gradescope also holds
NOT_IN_FOLDER_NAMES = re.compile(r"""amp;|[&<>"`|':\\/?*]""")


class Match(Struct, frozen=True):
    rows: list[int] = []
    doubt: str = ""  # why no row was taken, though the student may have one
    is_group: bool = False


class RowFinder:
    """Finds the rows of each student of one class."""

    def __init__(self, sheet: Gradebook, students: list[Student]) -> None:
        self.sheet = sheet
        self.rows_by_id: dict[str, list[int]] = defaultdict(list)
        self.rows_by_cell: dict[tuple[int, str], list[int]] = defaultdict(list)
        self.members: dict[tuple[int, str], list[int]] = defaultdict(list)  # by column and folder name
        group_columns = possible_group_columns(sheet)
        for number, row in enumerate(sheet.rows):
            self.rows_by_id[sheet.id_in(row)].append(number)
            for column in range(sheet.grade):
                self.rows_by_cell[column, folded(row[column])].append(number)
            for column in group_columns:
                self.members[column, folder_name(row[column])].append(number)
        self.group_columns = group_columns
        self.moodle_names = Counter(folder_name(each.name) for each in students if each.source == "moodle")
        sources = Counter(student.source for student in students if student.source != "gradebook")
        self.is_mostly_from_canvas = 2 * sources["canvas"] >= sources.total()
        self.has_groups = any(name in self.moodle_names for _, name in self.members)

    def match(self, student: Student) -> Match:
        if student.source == "gradebook":
            return self._by_own_row(student)
        if student.source == self.sheet.system == "canvas":
            return self._by_canvas_id(student)
        if student.source == self.sheet.system == "moodle":
            return self._by_moodle_folder(student)
        if self.sheet.named_id_column is not None:
            return self._by_named_column(student, self.sheet.named_id_column)
        if student.source == "anonymous":
            return Match(doubt="The download is anonymous. Download it again once Canvas shows the names.")
        if student.source in ("canvas", "moodle"):
            return Match(doubt=f"The work is from {student.source.title()}, and the sheet is not. Give its sheet.")
        return self._by_login_or_name(student)

    def _by_own_row(self, student: Student) -> Match:
        rows = self.rows_by_id.get(student.other_ids[0], [])
        return self._only([row for row in rows if self.sheet.name_in(self.sheet.rows[row]) == student.name])

    def _by_canvas_id(self, student: Student) -> Match:
        rows = [row for each in (student.id, *student.other_ids) for row in self.rows_by_id.get(each, [])]
        under_own_name = [row for row in rows if is_own_canvas_name(student, self.sheet, row)]
        if rows and not under_own_name and student.id not in self.rows_by_id:
            return Match(
                doubt=f"The numbers in the file's name can be read in two ways, and one is {self._labels(rows)}. "
                "If it is theirs, rename it NAME_ID_0_FILE, with no underscore in NAME."
            )
        if rows and not under_own_name and not self.is_mostly_from_canvas:
            return Match(
                doubt=f"The file's name looks like Canvas's, with the id of {self._labels(rows)}, but the class's "
                "other files do not. Name it as they are named."
            )
        return self._only(under_own_name or rows)

    def _by_moodle_folder(self, student: Student) -> Match:
        """The folder's number counts only if the name agrees, since it may be a group's number."""
        number = student.moodle_prefix.removeprefix(student.name).lstrip("_")
        numbered = self.rows_by_id.get(number, [])
        if self.sheet.named_id_column == self.sheet.id_column:
            return self._only(numbered)
        name = folder_name(student.name)
        columns = [column for column in self.group_columns if (column, name) in self.members]
        if columns:
            return self._by_moodle_group(student, columns, numbered, is_default=not number)
        if numbered and not self._is_participant(student, self.sheet.rows[numbered[0]]):
            return Match(
                doubt=f"The sheet has no group {student.name}, and its number {number} is someone of another name. "
                "Download the work and the worksheet again, together. If the folders do hold participants' numbers, "
                f"give --id-column {self.sheet.headers[0]}."
            )
        return self._only(numbered)

    def _is_participant(self, student: Student, row: Row) -> bool:
        in_folder = words(student.name)
        if in_folder in (words(PARTICIPANT.sub(r"\1", row[0].strip())), {"participant"}):  # blind marking
            return True
        # Some sites add a username or a group to the folder's name, or leave out a middle name.
        in_name, in_row = words(self.sheet.name_in(row)), words(" ".join(row[: self.sheet.grade]))
        is_shortened = len(in_folder) > 1 and in_folder <= in_name
        return is_shortened or (bool(in_name) and in_name <= in_folder <= in_row)

    def _by_moodle_group(self, student: Student, columns: list[int], numbered: list[int], is_default: bool) -> Match:
        name, rows = folder_name(student.name), self.sheet.rows
        members = self.members[columns[0], name]
        name_the_column = f"give --id-column {self.sheet.headers[columns[0]]}"
        spellings = sorted({rows[member][columns[0]] for member in members})
        if len(spellings) > 1 or self.moodle_names[name] > 1:
            return Match(
                doubt=f"Several groups get this one name in Moodle's download: {listed(spellings)}. "
                "Rename one in Moodle, then download the work and the worksheet again."
            )
        if self.sheet.named_id_column is not None:
            return Match(members, is_group=True)
        if any(self.members[column, name] != members for column in columns):
            headers = listed([self.sheet.headers[column] for column in columns])
            return Match(doubt=f"The name is in several columns: {headers}. Name that of groups with --id-column.")
        namesakes = [row for row in numbered if folder_name(self.sheet.name_in(rows[row])) == name]
        if namesakes and namesakes != members:
            return Match(doubt=f"A participant and a group both have this name. For the group, {name_the_column}.")
        if is_default and len(members) > 1:
            return Match(
                doubt=f"Moodle puts everyone who has no group in this one: {self._labels(members)}. "
                f"Give the work's authors their marks in the overrides or, if it is by them all, {name_the_column}."
            )
        return Match(members, is_group=True)

    def _by_named_column(self, student: Student, column: int) -> Match:
        if column == self.sheet.id_column:
            return self._only(self.rows_by_id.get(student.id, []))
        rows = self.rows_by_cell.get((column, folded(student.id)), [])
        if self.sheet.system == "moodle" and self.sheet.headers[column] == "Group":
            return Match(rows, is_group=True)
        return self._only(rows)

    def _by_login_or_name(self, student: Student) -> Match:
        rows = []
        for student_id in (student.id, *student.other_ids):
            if not student_id.isdecimal():
                rows += self.rows_called(student_id)
            elif student.source == "gradescope":
                rows += self._rows_with(student_id, STUDENT_NUMBER_HEADERS)
        is_on_the_sheet = student.id in self.rows_by_id or self._rows_with(student.id, self.sheet.headers)
        if not rows and is_on_the_sheet and student.id.isdecimal():
            return Match(doubt="A bare number could be any kind of id. Name its column with --id-column.")
        return self._only(rows)

    def rows_called(self, text: str) -> list[int]:
        """The rows that have this name, login or email. It is not for numbers."""
        return self._rows_with(text, CANVAS_ID_HEADERS if self.sheet.system == "canvas" else self.sheet.headers)

    def _rows_with(self, text: str, headers: Collection[str]) -> list[int]:
        columns = [at for at, header in enumerate(self.sheet.headers) if header in headers]
        return [row for column in columns for row in self.rows_by_cell.get((column, folded(text)), [])]

    def _only(self, rows: list[int]) -> Match:
        rows = sorted(set(rows))
        if len(rows) > 1:
            return Match(doubt=f"It fits several rows: {self._labels(rows)}. Give the mark to one in the overrides.")
        return Match(rows)

    def _labels(self, rows: list[int]) -> str:
        return listed([self.sheet.label(self.sheet.rows[row]) for row in rows])


def possible_group_columns(sheet: Gradebook) -> list[int]:
    """Moodle translates its headers, so in another language any column after the name may be that of groups."""
    if sheet.system != "moodle" or sheet.named_id_column == sheet.id_column:
        return []
    if sheet.named_id_column is not None:
        return [sheet.named_id_column]
    if "Group" in sheet.headers[: sheet.grade]:
        return [sheet.headers.index("Group")]
    return list(range(2, sheet.grade))


def folder_name(name: str) -> str:
    """What is left of a name in Moodle's download.

    >>> folder_name("R&D_team: 2"), folder_name("Ramp;D team 2")
    ('RD team 2', 'RD team 2')
    """
    name = unicodedata.normalize("NFC", html.unescape(name))
    return " ".join(NOT_IN_FOLDER_NAMES.sub("", name).replace("_", " ").split())


def words(name: str) -> set[str]:
    """The words of a name, less their order, capitals and accents."""
    return set(re.findall(r"\w+", without_accents(folder_name(name))))


def is_own_canvas_name(student: Student, sheet: Gradebook, row: int) -> bool:
    """Whether the files carry this row's name, as quillnora does for "Quill, Nora", and not a group's."""
    in_file = re.findall(r"[^\W_]", without_accents(student.name))
    in_row = re.findall(r"[^\W_]", without_accents(sheet.name_in(sheet.rows[row])))
    return sorted(in_file) == sorted(in_row)


def without_accents(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
