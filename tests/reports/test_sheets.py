"""Filling in the instructor's own gradebook."""

import csv

import pytest

from gdlab.errors import InputError
from grader.reports.record import Record
from grader.reports.sheets import read_sheet, write_sheet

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


def student(id, score, name=""):
    return Record(id, "missing" if score is None else "graded", score, 24, name=name)


def filled(tmp_path, text, records, column=None, encoding="utf-8", delimiter=","):
    (tmp_path / "sheet.csv").write_bytes(text.encode(encoding))
    sheet = read_sheet(tmp_path / "sheet.csv", column, ["multivariate"])
    notes = write_sheet(tmp_path / "upload.csv", sheet, records)
    with open(tmp_path / "upload.csv", encoding="utf-8", newline="") as file:
        return list(csv.reader(file, delimiter=delimiter)), " ".join(notes)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("column", ["lab 2", "5511", "Lab 2 (5511)"])
def test_canvas_gets_only_graded_students_and_only_this_column(tmp_path, column, encoding):
    records = [student("4102", 18), student("4103", 0), student("4104", None), student("4105", 24)]
    rows, notes = filled(tmp_path, CANVAS, [*records, student("77", 1)], column, encoding)
    assert rows == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Lab 2 (5511)"],
        ["    Points Possible", "", "", "", "", "10.00"],
        ["Quill, Nora", "4102", "4103", "nquill", "A", "7.50"],
        ["Müller, Zoë", "4103", "9", "zoe", "A", "0.00"],
    ]
    assert "Student, Test 4106" in notes and "no row in the sheet: 77" in notes


def test_folders_named_by_login_match_that_column(tmp_path):
    rows, _ = filled(tmp_path, CANVAS, [student("NQuill", 24), student("zoe", 12), student("8", 6)], "Lab 2")
    assert [(row[3], row[-1]) for row in rows[2:]] == [("nquill", "10.00"), ("zoe", "5.00")]


def test_a_canvas_id_comes_before_the_same_number_in_another_column(tmp_path):
    rows, _ = filled(tmp_path, CANVAS, [student("4103", 24)], "Lab 2")
    assert [row[0] for row in rows[2:]] == ["Müller, Zoë"]


def test_moodle_keeps_every_other_cell(tmp_path):
    rows, notes = filled(tmp_path, MOODLE, [student("1", 8), student("2", None)])
    assert rows[1] == ["Participant 1", "Nora Quill", "Owls", "16.67", "50.00", "-", "two\nlines"]
    assert [row[3] for row in rows[2:]] == ["12.00", "9.00"] and "Participant 3 Ida Fenn" in notes
    assert rows[2][-1] == "'=1+1"


def test_a_groups_id_is_not_taken_for_a_participants(tmp_path):
    rows, _ = filled(tmp_path, MOODLE, [student("3", 24, "Owls"), student("1", 12, "Larks")])
    assert [row[3] for row in rows[1:]] == ["50.00", "50.00", "25.00"]


def test_a_name_that_two_rows_share_matches_neither(tmp_path):
    rows, notes = filled(tmp_path, MOODLE, [student("Nora Quill", 24), student("Ida Fenn", 12)])
    assert [row[3] for row in rows[1:]] == ["", "12.00", "25.00"] and "sheet: Nora Quill" in notes


def test_a_worksheet_in_german(tmp_path):
    text = "ID;Vollständiger Name;Bewertung;Bestwertung\nTeilnehmer/in7;Zoë Müller;;10,00\n"
    rows, _ = filled(tmp_path, text, [student("7", 18)], "Bewertung", delimiter=";")
    assert rows[1] == ["Teilnehmer/in7", "Zoë Müller", "7,50", "10,00"]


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
