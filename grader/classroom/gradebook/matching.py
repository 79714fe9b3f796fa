"""Find which rows of a gradebook belong to which student.

An id is looked for only in a column that holds ids of its kind. Canvas's ids, student numbers, Moodle's participants
and Moodle's groups are all plain numbers, so finding the same number elsewhere proves nothing.
"""

from collections import Counter, defaultdict
from collections.abc import Collection

from msgspec import Struct

from gdlab.text import listed
from grader.classroom.gradebook.names import have_same_letters, moodle_folder_name, words_of
from grader.classroom.gradebook.sheet import PARTICIPANT, Gradebook
from grader.classroom.intake.student import Student, folded

CANVAS_ID_HEADERS = ("Student", "ID", "SIS User ID", "SIS Login ID", "Integration ID")
STUDENT_NUMBER_HEADERS = ("SIS User ID", "ID number")  # the institution's own, which Gradescope also holds

RowIndex = dict[tuple[int, str], list[int]]  # by a column and a text: the rows that have it there


class RowMatch(Struct, frozen=True):
    """The rows that a student's mark belongs in. Only a group has several."""

    rows: list[int] = []
    doubt: str = ""  # why no row was taken, though the student may have one
    is_group: bool = False


class RowFinder:
    """Finds the rows of each student of one class."""

    def __init__(self, sheet: Gradebook, students: list[Student]) -> None:
        self.sheet = sheet
        self._group_columns = possible_group_columns(sheet)
        self._rows_by_id: dict[str, list[int]] = defaultdict(list)
        self._rows_by_cell: RowIndex = defaultdict(list)
        self._rows_by_group: RowIndex = defaultdict(list)
        for row in range(len(sheet.rows)):
            self._index(row)

        from_moodle = [student for student in students if student.source == "moodle"]
        self._moodle_names = Counter(moodle_folder_name(student.name) for student in from_moodle)
        self._is_mostly_from_canvas = is_mostly_from_canvas(students)
        self.has_groups = any(name in self._moodle_names for _, name in self._rows_by_group)

    def match(self, student: Student) -> RowMatch:
        """The student's rows, by the rule for their kind of id."""
        source = student.source
        sheet = self.sheet
        if source == "gradebook":
            return self._by_own_row(student)
        if source == sheet.system == "canvas":
            return self._by_canvas_id(student)
        if source == sheet.system == "moodle":
            return self._by_moodle_folder(student)
        if sheet.named_id_column is not None:
            return self._by_named_column(student, sheet.named_id_column)
        if source == "anonymous":
            return RowMatch(doubt="The download is anonymous. Download it again once Canvas shows the names.")
        if source in ("canvas", "moodle"):
            return RowMatch(doubt=f"The work is from {source.title()}, and the sheet is not. Give its sheet.")
        return self._by_login_or_name(student)

    def rows_with_id(self, lms_id: str) -> list[int]:
        """The rows that have this as the system's own id."""
        return self._rows_by_id.get(lms_id, [])

    def rows_called(self, text: str) -> list[int]:
        """The rows that have this name, login or email. It is not for numbers."""
        if self.sheet.system == "canvas":
            return self._rows_with(text, CANVAS_ID_HEADERS)
        return self._rows_with(text, self.sheet.headers)

    def _index(self, row: int) -> None:
        cells = self.sheet.rows[row]
        lms_id = self.sheet.id_in(row)
        self._rows_by_id[lms_id].append(row)
        for column in range(self.sheet.grade_column):
            text = folded(cells[column])
            self._rows_by_cell[column, text].append(row)
        for column in self._group_columns:
            group = moodle_folder_name(cells[column])
            self._rows_by_group[column, group].append(row)

    def _by_own_row(self, student: Student) -> RowMatch:
        """The row from which a student with no file was taken, if it still has their name."""
        rows = self.rows_with_id(student.other_ids[0])
        named = [row for row in rows if self.sheet.name_in(row) == student.name]
        return self._one_of(named)

    def _by_canvas_id(self, student: Student) -> RowMatch:
        rows = []
        for possible_id in (student.id, *student.other_ids):
            rows += self.rows_with_id(possible_id)
        under_own_name = [row for row in rows if is_own_canvas_name(student, self.sheet, row)]
        if under_own_name or not rows:
            return self._one_of(under_own_name)

        # The files have another name than the row, as a group's do. So the id alone must be certain.
        if not self.rows_with_id(student.id):
            return RowMatch(
                doubt=f"The numbers in the file's name can be read in two ways, and one is {self._labels(rows)}. "
                "If it is theirs, rename it NAME_ID_0_FILE, with no underscore in NAME."
            )
        if not self._is_mostly_from_canvas:
            return RowMatch(
                doubt=f"The file's name looks like Canvas's, with the id of {self._labels(rows)}, but the class's "
                "other files do not. Name it as they are named."
            )
        return self._one_of(rows, remedy="Rename the file NAME_ID_0_FILE, with no underscore in NAME.")

    def _by_moodle_folder(self, student: Student) -> RowMatch:
        """A group's rows by its name, or a participant's by number and name together: the number may be a group's."""
        number = moodle_number(student)
        numbered = self.rows_with_id(number)
        if self.sheet.named_id_column == self.sheet.id_column:
            return self._one_of(numbered)
        name = moodle_folder_name(student.name)
        columns = [column for column in self._group_columns if (column, name) in self._rows_by_group]
        if columns:
            return self._by_moodle_group(student, columns)
        if numbered and not is_participant(student, self.sheet, numbered[0]):
            return RowMatch(
                doubt=f"The sheet has no group {student.name}, and its number {number} is someone of another name. "
                "Download the work and the worksheet again, together. If the folders do hold participants' numbers, "
                f"give --id-column {self.sheet.headers[0]}."
            )
        return self._one_of(numbered)

    def _by_moodle_group(self, group: Student, columns: list[int]) -> RowMatch:
        """The rows of a group's members. `columns` are those that have its name."""
        name = moodle_folder_name(group.name)
        column = columns[0]
        members = self._rows_by_group[column, name]
        spellings = {self.sheet.rows[row][column] for row in members}
        if len(spellings) > 1 or self._moodle_names[name] > 1:
            return RowMatch(
                doubt=f"Several groups get this one name in Moodle's download: {listed(sorted(spellings))}. "
                "Rename one in Moodle, then download the work and the worksheet again."
            )
        if self.sheet.named_id_column is None:
            doubt = self._doubt_about_group(group, columns, members)
            if doubt:
                return RowMatch(doubt=doubt)
        return RowMatch(members, is_group=True)

    def _doubt_about_group(self, group: Student, columns: list[int], members: list[int]) -> str:
        """Why staff must name the column of groups before these members get the mark, or "" if they need not."""
        name = moodle_folder_name(group.name)
        headers = [self.sheet.headers[column] for column in columns]
        if any(self._rows_by_group[column, name] != members for column in columns):
            return f"The name is in several columns: {listed(headers)}. Name that of groups with --id-column."

        remedy = f"give --id-column {headers[0]}"
        number = moodle_number(group)
        namesakes = []
        for row in self.rows_with_id(number):
            if moodle_folder_name(self.sheet.name_in(row)) == name:
                namesakes.append(row)
        if namesakes and namesakes != members:
            return f"A participant and a group both have this name. For the group, {remedy}."

        is_default_group = not number
        if is_default_group and len(members) > 1:
            return (
                f"Moodle puts everyone who has no group in this one: {self._labels(members)}. "
                f"Give the work's authors their marks in the overrides or, if it is by them all, {remedy}."
            )
        return ""

    def _by_named_column(self, student: Student, column: int) -> RowMatch:
        if column == self.sheet.id_column:
            return self._one_of(self.rows_with_id(student.id))
        rows = self._rows_with_cell(column, student.id)
        header = self.sheet.headers[column]
        if self.sheet.system == "moodle" and header == "Group":
            return RowMatch(rows, is_group=True)
        return self._one_of(rows)

    def _by_login_or_name(self, student: Student) -> RowMatch:
        rows = []
        for possible_id in (student.id, *student.other_ids):
            if not possible_id.isdecimal():
                rows += self.rows_called(possible_id)
            elif student.source == "gradescope":
                rows += self._rows_with(possible_id, STUDENT_NUMBER_HEADERS)
        if not rows and self._is_number_on_the_sheet(student.id):
            return RowMatch(doubt="A bare number could be any kind of id. Name its column with --id-column.")
        return self._one_of(rows)

    def _is_number_on_the_sheet(self, text: str) -> bool:
        if not text.isdecimal():
            return False
        in_any_column = self._rows_with(text, self.sheet.headers)
        return bool(in_any_column or self.rows_with_id(text))

    def _rows_with(self, text: str, headers: Collection[str]) -> list[int]:
        """The rows that have this text under any of these headers."""
        rows = []
        for column, header in enumerate(self.sheet.headers):
            if header in headers:
                rows += self._rows_with_cell(column, text)
        return rows

    def _rows_with_cell(self, column: int, text: str) -> list[int]:
        key = column, folded(text)
        return self._rows_by_cell.get(key, [])

    def _one_of(self, rows: list[int], remedy: str = "Give the mark to one in the overrides.") -> RowMatch:
        """The match for one person, who cannot have several rows."""
        rows = sorted(set(rows))
        if len(rows) > 1:
            return RowMatch(doubt=f"It fits several rows: {self._labels(rows)}. {remedy}")
        return RowMatch(rows)

    def _labels(self, rows: list[int]) -> str:
        return listed([self.sheet.label(row) for row in rows])


def is_mostly_from_canvas(students: list[Student]) -> bool:
    """Whether Canvas named the files of at least half of those who handed any in."""
    sources = [student.source for student in students if student.source != "gradebook"]
    return 2 * sources.count("canvas") >= len(sources)


def is_own_canvas_name(student: Student, sheet: Gradebook, row: int) -> bool:
    """Whether the files carry this row's name, as quillnora does for "Quill, Nora", and not a group's."""
    return have_same_letters(student.name, sheet.name_in(row))


def possible_group_columns(sheet: Gradebook) -> list[int]:
    """The columns that may hold Moodle's groups. Moodle translates its headers, so any after the name may."""
    if sheet.system != "moodle" or sheet.named_id_column == sheet.id_column:
        return []
    if sheet.named_id_column is not None:
        return [sheet.named_id_column]
    if "Group" in sheet.headers[: sheet.grade_column]:
        return [sheet.headers.index("Group")]
    return list(range(2, sheet.grade_column))


def moodle_number(student: Student) -> str:
    """The number in the name of the student's folder. The default group has none."""
    after_name = student.moodle_prefix.removeprefix(student.name)
    return after_name.lstrip("_")


def is_participant(student: Student, sheet: Gradebook, row: int) -> bool:
    """Whether the name on a Moodle folder is that of the person in this row."""
    in_folder = words_of(student.name)
    word_for_participant = PARTICIPANT.sub(r"\g<word>", sheet.id_cell(row))
    if in_folder in (words_of(word_for_participant), {"participant"}):  # blind marking
        return True

    # Some sites leave a middle name out of the folder's name, or add a username or a group to it.
    in_name = words_of(sheet.name_in(row))
    identity_cells = sheet.rows[row][: sheet.grade_column]
    in_row = words_of(" ".join(identity_cells))
    is_shortened = len(in_folder) > 1 and in_folder <= in_name
    is_lengthened = bool(in_name) and in_name <= in_folder <= in_row
    return is_shortened or is_lengthened
