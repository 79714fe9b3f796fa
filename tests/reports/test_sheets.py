"""Filling in the instructor's own gradebook."""

import csv
import io

import pytest

from gdlab.errors import InputError
from grader.classroom.gradebook.filling import plan_upload
from grader.classroom.gradebook.sheet import read_sheet
from grader.classroom.gradebook.upload import write_upload
from grader.classroom.records import StudentRecord

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (5510),Lab 2 (5511),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,10.00,(read only)
"Quill, Nora",4102,4103,nquill,A,5.00,,100.00
"Müller, Zoë",4103,9,zoe,A,4.00,3.00,80.00
"Fenn, Ida",4104,8,ifenn,A,4.00,7.00,80.00
"Oakes, Bram",4105,7,boakes,A,4.00,EX,80.00
"Student, Test",4106,,,A,,,
"""
MOODLE = """\
Identifier,Full name,Group,Grade,Maximum Grade,Last modified (grade),Online text
Participant 1,Nora Quill,Owls,,50.00,-,"two
lines"
Participant 2,Nora Quill,Owls,12.00,50.00,-,=1+1
Participant 3,Ida Fenn,Larks,9.00,50.00,-,
"""


def student(id, score, name="", source="canvas", **more):
    return StudentRecord(id, "missing" if score is None else "graded", score, 24, name=name, source=source, **more)


def named(id, score):
    """A student who goes by the name of a file."""
    return student(id, score, source="files")


def moodle(name, number, score):
    return student(str(number or name), score, name, "moodle", moodle_prefix=f"{name}_{number}" if number else name)


def filled(tmp_path, text, records, column=None, encoding="utf-8", delimiter=",", id_column=None):
    (tmp_path / "sheet.csv").write_bytes(text.encode(encoding))
    sheet = read_sheet(tmp_path / "sheet.csv", column, ["multivariate"], id_column)
    upload = plan_upload(sheet, records, [], {})
    write_upload(tmp_path / "upload.csv", sheet, upload)
    with open(tmp_path / "upload.csv", encoding="utf-8", newline="") as file:
        return list(csv.reader(file, delimiter=delimiter)), upload


def left_out(upload):
    return [concern.student for concern in upload.concerns]


def canvas_marks(tmp_path, records, **options):
    rows, upload = filled(tmp_path, CANVAS, records, "Lab 2", **options)
    return {row[1]: row[-1] for row in rows[2:]}, left_out(upload)


HEADERS = {
    "English": ("Identifier,Full name,Status,Group,Grade,Maximum Grade", "Participant ", None),
    "German": ("ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung", "Teilnehmer/in", "Bewertung"),
}


@pytest.fixture(params=HEADERS)
def group_marks(request, tmp_path):
    """Fill a worksheet whose participants, from 11 on, are in the given groups."""
    headers, participant, column = HEADERS[request.param]

    def fill(groups, records, name_the_column=False):
        people = zip(range(11, 20), ["Bea Roe", "Al Poe", "Ann Doe", "Bo Li"], groups)
        text = "\n".join([headers, *(f"{participant}{n},{name},ok,{group},,24.00" for n, name, group in people)])
        id_column = headers.split(",")[3] if name_the_column else None
        rows, upload = filled(tmp_path, text, records, column, id_column=id_column)
        return [float(row[4]) if row[4] else None for row in rows[1:]], left_out(upload)

    return fill


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("column", ["lab 2", "5511", "Lab 2 (5511)"])
def test_canvas_gets_only_graded_students_and_only_this_column(tmp_path, column, encoding):
    records = [student("4102", 18), student("4103", 0), student("4104", None), student("4105", 24)]
    rows, upload = filled(tmp_path, CANVAS, [*records, student("77", 1)], column, encoding)
    assert rows == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Lab 2 (5511)"],
        ["    Points Possible", "", "", "", "", "10.00"],
        ["Quill, Nora", "4102", "4103", "nquill", "A", "7.50"],
        ["Müller, Zoë", "4103", "9", "zoe", "A", "0.00"],
    ]
    notes = " ".join(upload.notes)
    assert "Student, Test (4106)" in notes and ": 77." in notes and "3.00 -> 0.00" in notes


def test_folders_named_by_login_match_that_column(tmp_path):
    records = [named("NQuill", 24), named("zoe", 12), named("8", 6)]
    assert canvas_marks(tmp_path, records) == ({"4102": "10.00", "4103": "5.00"}, ["8"])


def test_a_number_is_looked_for_only_among_ids_of_its_kind(tmp_path):
    assert canvas_marks(tmp_path, [student("4103", 24), student("9", 1), student("8", 1)]) == ({"4103": "10.00"}, [])
    assert canvas_marks(tmp_path, [student("4103", 24, source="gradescope")]) == ({"4102": "10.00"}, [])
    for source in ("files", "pattern", "moodle", "anonymous", "unknown"):
        assert canvas_marks(tmp_path, [student("4103", 24, source=source)]) == ({}, ["4103"])


@pytest.mark.parametrize("column, row", [("ID", "4103"), ("sis user id", "4102")])
def test_staff_can_say_which_kind_of_id_a_number_is(tmp_path, column, row):
    assert canvas_marks(tmp_path, [named("4103", 24)], id_column=column) == ({row: "10.00"}, [])


def test_two_results_for_one_row_fill_neither(tmp_path):
    records = [student("4102", 24), named("nquill", 6), student("4103", 12), named("zoe", None)]
    assert canvas_marks(tmp_path, records) == ({"4103": "5.00"}, ["4102", "nquill"])


def test_a_gradescope_id_and_email_that_disagree_fill_neither_row(tmp_path):
    record = student("9", 24, source="gradescope", other_ids=("ifenn",))
    assert canvas_marks(tmp_path, [record]) == ({}, ["9"])


@pytest.mark.parametrize(
    "name, id, other, marks",
    [("team", "4102", "4103", {}), ("quillnora", "4102", "4103", {"4102": "10.00"}), ("gone", "77", "4103", {})],
)
def test_a_canvas_file_name_with_two_readings_needs_the_name_to_agree(tmp_path, name, id, other, marks):
    assert canvas_marks(tmp_path, [student(id, 24, name, other_ids=(other,))]) == (marks, [] if marks else [id])


ONE_ASSIGNMENT = "Student,ID,Section,{}\n    Points Possible,,,24\nAda,1,A,\nBo,2,A,{}\n"


@pytest.mark.parametrize("mark", ["9.50", "0.00", "complete"])
def test_marks_under_another_title_are_replaced_only_if_the_column_is_named(tmp_path, mark):
    text = ONE_ASSIGNMENT.format("Midterm (5)", mark)
    with pytest.raises(InputError, match=r"Midterm \(5\)"):
        filled(tmp_path, text, [student("1", 24)])
    assert filled(tmp_path, text, [student("1", 24)], "Midterm")[0][2] == ["Ada", "1", "A", "24.00"]


@pytest.mark.parametrize("title, mark", [("Lab (5)", ""), ("Lab (5)", "N/A"), ("Multivariate (5)", "3.00")])
def test_the_only_column_is_filled_if_it_is_empty_or_this_exercises(tmp_path, title, mark):
    assert filled(tmp_path, ONE_ASSIGNMENT.format(title, mark), [student("1", 24)])[0][2][-1] == "24.00"


@pytest.mark.parametrize("comment", ["+2 for the plot", "- tidy code", "=1+1", "@Bo", "'quoted", " a\r\nb ", 'say "a"'])
def test_moodle_keeps_every_other_cell(tmp_path, comment):
    rows = [
        ["Identifier", "Full name", "Grade", "Maximum Grade", "Last modified (grade)", "Feedback comments "],
        ["Participant 1", "-Nora Quill", "", "50.00", "-", comment],
        ["Participant 2", "Ida Fenn", "12.00", "50.00", "Monday, 4 January 2027, 9:00 AM", comment],
    ]
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    written, _ = filled(tmp_path, text.getvalue(), [moodle("-Nora Quill", 1, 8), moodle("Ida Fenn", 2, None)])
    rows[1][2] = "16.67"
    assert written == rows


@pytest.mark.parametrize(
    "in_sheet, in_folder",
    [("Team_A", "Team A"), ("R&D: A/B", "Ramp;D AB"), ("L'équipe  A_", "Le\u0301quipe  A "), ("12", "12")],
)
def test_each_member_gets_the_groups_mark_whatever_its_number(group_marks, in_sheet, in_folder):
    records = [moodle(in_folder, 11, 24), moodle("Team B", 12, 3)]
    assert group_marks(["Team_B", in_sheet, in_sheet, "Team_B"], records) == ([3, 24, 24, 3], [])


@pytest.mark.parametrize("handed_in", [[11], [11, 12]])
def test_groups_whose_names_collide_get_nothing_and_the_others_get_theirs(group_marks, handed_in):
    records = [*(moodle("Team A", number, 24) for number in handed_in), moodle("Owls", 13, 3)]
    assert group_marks(["Team A", "Team_A", "Team_A", "Owls"], records) == ([None] * 3 + [3], list(map(str, handed_in)))


@pytest.mark.parametrize("name", ["Renamed", "Team Bea", "Bea Roe and friends"])
def test_a_group_that_is_not_on_the_sheet_does_not_become_a_participant(group_marks, name):
    assert group_marks(["A", "A", "B", "B"], [moodle(name, 11, 24)]) == ([None] * 4, ["11"])


def test_groups_whose_names_differ_in_capitals_are_told_apart(group_marks):
    assert group_marks(["a", "A", "a", "A"], [moodle("A", 11, 24), moodle("a", 12, 3)]) == ([3, 24, 3, 24], [])


def test_the_default_group_gets_a_mark_only_if_it_is_plain_whose_work_it_is(group_marks):
    records = [moodle("Default group", None, 24), moodle("A", 11, 3)]
    assert group_marks(["Default group", "A", "A", "A"], records) == ([24, 3, 3, 3], [])
    groups = ["Default group", "Default group", "A", "A"]
    assert group_marks(groups, records) == ([None, None, 3, 3], ["Default group"])
    assert group_marks(groups, records, name_the_column=True) == ([24, 24, 3, 3], [])


@pytest.mark.parametrize("name", ["Al Poe", "Poe Al", "A-Al Poe", "Participant"])
def test_a_participant_is_matched_by_number_and_name_together(group_marks, name):
    assert group_marks(["A", "A", "B", "B"], [moodle(name, 12, 24)]) == ([None, 24, None, None], [])


def test_a_name_that_two_rows_share_matches_neither(tmp_path):
    rows, upload = filled(tmp_path, MOODLE, [named("Nora Quill", 24), named("Ida Fenn", 12), named("1", 3)])
    assert [row[3] for row in rows[1:]] == ["", "12.00", "25.00"] and left_out(upload) == ["Nora Quill", "1"]


@pytest.mark.parametrize("name, row", [("Zoë Müller", "Zoë Müller"), ("Teilnehmerin", "Zur Bewertung abgegeben")])
def test_a_worksheet_in_german(tmp_path, name, row):
    text = f"ID;Name oder Status;Bewertung;Bestwertung\nTeilnehmer/in7;{row};;10,00\n"
    rows, _ = filled(tmp_path, text, [moodle(name, 7, 18)], "Bewertung", delimiter=";")
    assert rows[1] == ["Teilnehmer/in7", row, "7,50", "10,00"]


@pytest.mark.parametrize(
    "text, column, cause",
    [
        (CANVAS, None, r"--column: Lab 1 \(5510\), Lab 2"),
        (CANVAS.replace("Points Possible", "x"), "Lab 2", "no Points Possible"),
        (CANVAS.replace("10.00", "0.00"), "Lab 2", "above 0"),
        (CANVAS + "a,b\n", "Lab 2", "not all as long"),
        (MOODLE.replace("50.00", "Fail;Pass"), None, "marked in points"),
        (MOODLE, "Note", "no column Note"),
        (MOODLE + '"', None, "cannot be read"),
        ("size,price\n1,2\n", None, "neither"),
        ("", None, "neither"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_sheet_that_cannot_be_filled_says_why(tmp_path, text, column, cause):
    with pytest.raises(InputError, match=cause):
        filled(tmp_path, text, [], column)
