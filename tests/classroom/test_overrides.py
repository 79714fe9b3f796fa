"""Marks that staff set: for whom, what they add up to, and when they need another look."""

import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from stand_in import (
    EXERCISE,
    batch,
    calls,
    canvas_sheet,
    grade,
    grades,
    looks,
    marks,
    override,
    page,
    printed,
    results,
    uploaded,
)

from gdlab.errors import InputError

pytestmark = pytest.mark.usefixtures("stand_in")
NORA, BO = "quillnora_4102_990017_multivariate.py", "libo_4104_990019_multivariate.py"
STALE = [("ada", "stale override")]


@pytest.mark.parametrize("entry", ["tasks: {cost: 2}", "score: 5"])
@pytest.mark.parametrize("change", [{"ada/multivariate.py": "3"}, {"ada/multivariate.py": "01"}])
def test_an_override_is_listed_on_every_run_until_staff_deal_with_it(entry, change):
    override(f"ada: {{{entry}, reason: Agreed}}")
    grade({"ada/multivariate.py": "1", "bo.py": "1"})
    assert looks() == []
    grade(change)
    assert "ada: stale override" in printed() and "stale override" in page("report.html")
    for outcome in (grade(), grade(seed=4), batch("late", {"cy.py": "1"})):
        assert (looks(), marks()["ada"], outcome.overview.needs_staff) == (STALE, ("graded", 5), True)
    override(f"ada: {{{entry}, reason: Still agreed}}")
    batch("late", {})
    assert looks() == []


def test_an_override_is_stale_once_a_helper_changes():
    override("ada: {score: 5, reason: Agreed}")
    grade({"ada/multivariate.py": "import helpers", "ada/helpers.py": "N = 1"})
    grade({"ada/helpers.py": "N = 2"})
    assert looks() == STALE


def test_an_override_written_before_a_resubmission_was_seen_is_stale_at_once():
    grade({"ada.py": "1"})
    override("ada: {score: 5, reason: x}")
    grade({"ada.py": "3"})
    assert looks() == STALE


def test_an_override_is_stale_when_only_the_automatic_score_moves():
    override("ada: {tasks: {cost: 1}, reason: x}")
    grade({"ada.py": "needs"})
    grade(exercise=replace(EXERCISE, digest="corrected"))
    assert looks() == []
    Path("installed").touch()
    grade()
    assert looks() == STALE


def test_work_that_was_marked_on_paper_can_change_too():
    override("ada: {score: 5, reason: x}")
    grade({"ada/report.pdf": "one"})
    grade({"ada/report.pdf": "two"})
    assert looks() == STALE


def test_a_renamed_file_is_not_new_work():
    override("4102: {score: 5, reason: x}")
    batch("all", {NORA: "1"})
    batch("late", {"quillnora_LATE_4102_990099_multivariate-1.py": "1"})
    assert looks() == []


@pytest.mark.parametrize("who", ["4104", "Li, Bo", "bo"])
def test_a_student_with_no_file_can_be_given_a_mark(who):
    override(f"'{who}': {{score: 18, reason: On paper}}")
    grade({NORA: "1"}, sheet=canvas_sheet())
    assert (uploaded(), looks()) == ({"4102": 4, "4104": 18}, [])
    grade()
    assert marks()["4104"] == ("graded", 18)
    grade({BO: "3"}, sheet=canvas_sheet())
    assert (uploaded(), looks()) == ({"4102": 4, "4104": 18}, [("4104", "stale override")])


def test_a_student_with_no_file_leaves_with_their_override():
    override("4104: {score: 18, reason: x}")
    grade({NORA: "1"}, sheet=canvas_sheet())
    override()
    grade(sheet=canvas_sheet())
    assert (list(marks()), uploaded()) == (["4102"], {"4102": 4})


def test_an_override_by_the_sheets_name_reaches_that_students_work():
    override("'Quill, Nora': {tasks: {cost: 3}, reason: x}")
    grade({NORA: "1"}, sheet=canvas_sheet())
    grade()
    assert marks() == {"4102": ("graded", 6)}


@pytest.mark.parametrize("who, has_sheet", [("4104", False), ("4105", True), ("7003", True), ("quilnora", True)])
def test_an_unknown_student_is_refused_and_no_one_else_is_suggested(who, has_sheet):
    override(f"{who}: {{score: 18, reason: x}}")
    with pytest.raises(InputError, match=f"no student {who}") as refusal:
        grade({NORA: "1"}, sheet=canvas_sheet() if has_sheet else None)
    assert "4102" not in str(refusal.value) and "quillnora" not in str(refusal.value)


def test_a_member_of_a_moodle_group_is_named_as_the_worksheet_does():
    rows = ["Participant 11,Bea,Larks,,24", "Participant 12,Al,Owls,,24", "Participant 13,Ann,Owls,,24"]
    sheet = Path("sheet.csv")
    sheet.write_text("\n".join(["Identifier,Full name,Group,Grade,Maximum Grade", *rows]))
    override("12: {score: 18, reason: x}")
    with pytest.raises(InputError, match="write Participant 12"):
        grade({"Owls_11_assignsubmission_file/multivariate.py": "1"}, sheet=sheet)
    override("Participant 11: {score: 18, reason: x}", "Ann: {score: 2, reason: x}", "11: {score: 7, reason: x}")
    for _ in range(2):
        grade(sheet=sheet)
        assert uploaded("moodle") == {"Participant 11": 18, "Participant 12": 7, "Participant 13": 2}


def test_tasks_can_be_set_for_a_missing_submission():
    override("ada: {tasks: {cost: 2, predict: 1}, reason: x}")
    grade({"ada.pdf": "%PDF"})
    assert (marks()["ada"], grades()["ada"]["cost"], looks()) == (("graded", 3), "2", [])


@pytest.mark.parametrize("later", [{"ada.py": "raise"}, {"ada.py": ""}])
def test_one_task_is_not_taken_for_the_total_when_the_others_lose_their_scores(later):
    override("ada: {tasks: {cost: 2}, reason: x}")
    grade({"ada.py": "1"})
    grade(later)
    assert marks()["ada"][1] is None and ("ada", "unused override") in looks()


def test_an_unjudged_student_has_no_mark_anywhere_and_comes_first():
    grade({"bo.py": "raise", "bram.py": "2", "nora.py": "needs"}, sheet=canvas_sheet())
    assert (marks()["nora"], uploaded(), looks()[0]) == (("unjudged", None), {"4103": 5}, ("nora", "unjudged"))
    assert [grades()["nora"][key] for key in ("status", "score", "cost", "predict")] == ["unjudged", "", "", "3"]
    for text in (printed(), page("report.html"), page("grades.csv"), page("feedback/nora.html")):
        assert "It needs torch." in text
    assert 'class="score"' not in page("feedback/nora.html") and "to work on" not in page("feedback/nora.html")


def test_an_unjudged_student_is_tried_again_and_gets_no_moodle_feedback_meanwhile():
    outcome = grade({f"Al_{n}_assignsubmission_file/multivariate.py": order for n, order in [(1, "needs"), (2, "1")]})
    assert outcome.overview.needs_staff
    with zipfile.ZipFile("out/moodle-feedback.zip") as archive:
        assert archive.namelist() == ["Al_2_assignsubmission_file/feedback.html"]
    Path("installed").touch()
    assert not grade().overview.needs_staff
    assert (calls(), marks()["1"]) == (["1"], ("graded", 6))


@pytest.mark.parametrize(
    "order, entry, total",
    [
        ("needs", "tasks: {predict: 2}", None),
        ("needs", "tasks: {cost: 0}", 3),
        ("needs", "score: 20", 20),
        ("needs and blocks", "tasks: {cost: 2}", None),
        ("needs and blocks", "tasks: {cost: 2, gradient: 3}", 8),
    ],
)
def test_an_unjudged_student_gets_a_total_once_overrides_cover_the_gap(order, entry, total):
    batch("all", {"ada.py": order})
    override(f"ada: {{{entry}, reason: x}}")
    for name, files in [("late", {"bo.py": "1"}), ("all", {})]:
        batch(name, files)
        assert marks()["ada"] == ("graded" if total else "unjudged", total)
        assert looks() == ([] if total else [("ada", "unjudged")])
        assert ("waiting for staff" in page("feedback/ada.html")) == (total is None)


def test_a_remark_is_for_staff_alone_and_leaves_the_mark_standing():
    outcome = grade({"nora.py": "copied"}, sheet=canvas_sheet())
    assert (uploaded(), outcome.overview.needs_staff) == ({"4102": 6}, False)
    for text in (printed(), page("report.html"), page("grades.csv"), str(results()["submissions"])):
        assert "Copied from gdlab." in text
    assert "Copied" not in page("feedback/nora.html")
