"""What the pages, the CSV and Gradescope's results say, and what they must not."""

import re
from pathlib import Path

import msgspec
import pytest
from downloads import folder
from stand_in import grade, grades, page, printed, results

from grader.classroom import gradescope
from grader.records.result import Diagnosis, Evidence, Notice, Result, TaskResult

pytestmark = pytest.mark.usefixtures("stand_in")
MARKUP = '"><img src=x>`<img>`\x1b'
WHOLE_NAME = r"(?P<student>(?P<name>.+))\.py"  # as both the id and the name


def giving(score, tasks, **more):
    """A submission for which the stand-in grader gives this result."""
    return msgspec.json.encode(Result("", "graded", score, 24, tasks, **more))


def making(score, *mistakes):
    tasks = [
        TaskResult(name, "failed", 0, 3, Diagnosis(mistake, "Look again.", known=mistake != "shape"))
        for name, mistake in zip(["cost", "gradient"], mistakes)
    ]
    return giving(score, tasks)


def saying(text):
    diagnosis = Diagnosis("exception", text, 1, text, text, details=[text], question=text)
    task = TaskResult("cost", "failed", 0, 3, diagnosis, evidence=[Evidence("SECRET", True, "SECRET", "SECRET", "")])
    return giving(0, [task], notices=[Notice(text, 1, text)], output=text)


def on_gradescope(submission):
    folder(Path("in"), {"multivariate.py": submission})
    gradescope.main(["multivariate", "in", "out/results.json"], standalone_mode=False)
    return results()


def test_the_report_counts_students_and_ranks_their_mistakes():
    files = {
        "a.py": making(0, "sum", "sum"),
        "b.py": making(7.2, "shape", "shape"),
        "c.py": making(17, "halved"),
        "d.py": making(23.9, "halved"),
        "e.py": making(24),
        "f.py": "",
        "g.py": making(17, "timeout"),
    }
    grade(files)
    text = printed()
    ranked = re.findall(r"^ +(\d)  ([\w ]+) \((.*)\)$", text, re.MULTILINE)
    assert ranked == [
        ("2", "halved", "cost"),
        ("1", "sum", "cost"),
        ("1", "sum", "gradient"),
        ("1", "timeout", "cost"),
        ("1", "wrong shape", "cost"),
    ]
    assert "median 17," in text
    report = page("report.html")
    assert "1, 0, 0, 1, 0, 0, 0, 2, 0, 1, 1" in report
    who_made_each = [re.findall(r"staff/(\w)\.html", links) for links in re.findall("(?s)>Who</.*?</details>", report)]
    assert who_made_each == [["c", "d"], ["a"], ["a"], ["g"], ["b"], ["b"]]
    assert [look["student"] for look in results()["needs_a_look"]] == ["f", "g", "a", "b"]


def test_students_text_stays_text_in_pages():
    grade({f"{MARKUP}.py": saying(MARKUP)}, pattern=WHOLE_NAME)
    pages = [path.read_text("utf-8") for path in Path("out").rglob("*.html")]
    assert len(pages) == 3
    assert all("&lt;img src=x&gt;" in html and "<img" not in html and "\x1b" not in html for html in pages)


def test_no_cell_is_a_formula():
    names = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "\t=1", " =1"]
    grade({f"{name}.py": "1" for name in names}, pattern=WHOLE_NAME)
    cells = {(row["student"], row["name"], row["file"]) for row in grades().values()}
    assert cells == {(f"'{name}", f"'{name}", f"'{name}.py") for name in names}


def test_a_feedback_page_has_no_evidence():
    grade({"ada.py": saying("Look again.")})
    shown, _, _ = page("feedback/ada.html").partition("<h2>Your work")  # the stand-in's work is the result itself
    assert "Look again." in shown and "SECRET" not in shown


def test_gradescopes_results_have_no_evidence():
    shown = str(on_gradescope(saying("Look again.")))
    assert "Look again." in shown and "SECRET" not in shown


def test_gradescope_marks_follow_through_as_passed_and_scores_no_optional_task():
    tasks = [
        TaskResult("gradient", "follow-through", 5, 5, after=["cost"]),
        TaskResult("plot", "todo", 0, 0, optional=True),
    ]
    shown = on_gradescope(giving(5, tasks))
    assert [(test["status"], test.get("score")) for test in shown["tests"]] == [("passed", 5), ("failed", None)]
    assert "cost" in shown["tests"][0]["output"] and shown["output_format"] == "text"


def test_a_class_with_no_one_graded_still_has_a_report():
    grade({"ada/essay.pdf": "%PDF"})
    assert "essay.pdf" in page("report.html")
