"""What the pages, the CSV and Gradescope's results say, and what they must not."""

import csv
import json

import pytest

from grader.classroom.records import ClassRun, GradingSetup, StudentRecord
from grader.classroom.reports.feedback import write_feedback
from grader.classroom.reports.gradescope import gradescope_results
from grader.classroom.reports.overview import overview_of
from grader.classroom.reports.pages import write_class_report
from grader.classroom.reports.tables import write_grades
from grader.records.result import Diagnosis, Evidence, Notice, TaskResult

RUN = ClassRun(GradingSetup("lab", "0" * 64, 1, True, {}), "Lab", {"cost": 5, "gradient": 5}, 10, "landlock", False)
MARKUP = '"><img src=x>`<img>`\x1b'


def record(student, score, *mistakes, **more):
    tasks = [
        TaskResult(name, "failed", 0, 5, Diagnosis(mistake, "Look again.", known=mistake != "shape"))
        for name, mistake in zip(RUN.tasks, mistakes)
    ]
    return StudentRecord(student, "missing" if score is None else "graded", score, 10, tasks, **more)


def record_saying(text):
    found = Diagnosis("exception", text, 1, text, text, details=[text], question=text)
    task = TaskResult("cost", "failed", 0, 5, found, evidence=[Evidence("SECRET", True, "SECRET", "SECRET", "")])
    return StudentRecord(text, "graded", 0, 10, [task], text, [Notice(text, 1, text)], text, name=text)


def test_the_overview_counts_students_and_ranks_their_mistakes():
    records = [
        record("a", 0, "sum", "sum"),
        record("b", 3, "shape", "shape"),
        record("c", 7, "halved"),
        record("d", 9.9, "halved"),
        record("e", 10),
        record("g", 7, "timeout"),
        record("f", None),
    ]
    overview = overview_of(RUN, records)
    ranked = [(each.id, each.students) for each in overview.mistakes]
    assert ranked == [("halved", ["c", "d"]), ("sum", ["a"]), ("timeout", ["g"]), ("shape", ["b"]), ("shape", ["b"])]
    assert (overview.bins, overview.median) == ([1, 0, 0, 1, 0, 0, 0, 2, 0, 1, 1], 7)
    assert [each.student for each in overview.concerns] == ["f", "g", "a", "b"]


def test_students_text_stays_text_in_pages(tmp_path):
    records = [record_saying(MARKUP)]
    write_feedback(tmp_path, records[0], "Lab")
    write_class_report(tmp_path / "report.html", RUN, overview_of(RUN, records), records)
    pages = [path.read_text("utf-8") for path in tmp_path.iterdir()]
    assert len(pages) == 2
    assert all("&lt;img src=x&gt;" in page and "<img" not in page and "\x1b" not in page for page in pages)


@pytest.mark.parametrize("text", ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "\t=1", " =1"])
def test_no_cell_is_a_formula(tmp_path, text):
    write_grades(tmp_path / "grades.csv", RUN, [], [record_saying(text)])
    with open(tmp_path / "grades.csv", newline="") as file:
        row = next(csv.DictReader(file))
    assert row["student"] == row["name"] == row["file"] == f"'{text}"


def test_students_never_see_evidence(tmp_path):
    failed = record_saying("Look again.")
    [page] = write_feedback(tmp_path, failed, "Lab")
    for shown in (tmp_path / page).read_text("utf-8"), json.dumps(gradescope_results(failed)):
        assert "Look again." in shown and "SECRET" not in shown


def test_gradescope_marks_follow_through_as_passed_and_scores_no_optional_task():
    tasks = [
        TaskResult("gradient", "follow-through", 5, 5, after=["cost"]),
        TaskResult("plot", "todo", 0, 0, optional=True),
    ]
    results = gradescope_results(StudentRecord("a", "graded", 5, 10, tasks))
    assert [(test["status"], test.get("score")) for test in results["tests"]] == [("passed", 5), ("failed", None)]
    assert "fix cost" in results["tests"][0]["output"] and results["output_format"] == "text"


def test_a_class_with_no_one_graded_still_has_a_report(tmp_path):
    records = [record("ada", None, notices=[Notice("It is empty.")])]
    write_class_report(tmp_path / "report.html", RUN, overview_of(RUN, records), records)
    assert "It is empty." in (tmp_path / "report.html").read_text("utf-8")
