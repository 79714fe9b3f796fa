"""A later batch adds to a folder, and nothing that is there is lost or passes for current."""

import os
from dataclasses import replace
from pathlib import Path

import pytest
from msgspec.structs import replace as changed
from stand_in import EXERCISE, batch, calls, canvas_sheet, grade, looks, marks, override, results, uploaded

from gdlab.errors import InputError

pytestmark = pytest.mark.usefixtures("stand_in")
NORA, BRAM, BO = (f"{who}_990017_multivariate.py" for who in ("quillnora_4102", "oakesbram_4103", "libo_4104"))
CORRECTED = replace(EXERCISE, digest="corrected")


def scores():
    return {student: score for student, (_, score) in marks().items()}


def test_a_late_batch_adds():
    batch("all", {NORA: "1", BRAM: "2"})
    batch("late", {BO: "3"}, sheet=canvas_sheet())
    assert (calls(), results()["kept"]) == (["4104"], ["4102", "4103"])
    assert uploaded() == {"4102": 4, "4103": 5, "4104": 6}
    assert sorted(os.listdir("out/feedback")) == ["4102.html", "4103.html", "4104.html"]


def test_removing_takes_an_option_and_keeps_what_staff_wrote():
    batch("all", {"ada.py": "1", "bo.py": "2", "cy.py": "3"})
    Path("out/feedback/bo.html").write_text("TA note")
    override("ada: {score: 1, reason: x}")
    with pytest.raises(InputError, match="ada is to be removed"):
        batch("late", {"di.py": "1"}, remove_absent=True)
    batch("late", {}, remove=("bo",))
    assert scores() == {"ada": 1, "cy": 6, "di": 4}
    assert Path("out/feedback/bo-yours-1.html").read_text() == "TA note"


def test_an_edited_page_stays_until_the_result_changes_and_is_then_set_aside():
    grade({"ada.py": "1"})
    Path("out/feedback/ada.html").write_text("TA note")
    grade(exercise=CORRECTED)
    assert (calls(), Path("out/feedback/ada.html").read_text()) == (["ada"], "TA note")
    grade({"ada.py": "2"})
    assert Path("out/feedback/ada-yours-1.html").read_text() == "TA note"
    assert "<b>5</b>" in Path("out/feedback/ada.html").read_text()


@pytest.mark.parametrize("change", [{"exercise": CORRECTED}, {"seed": 5}])
def test_outdated_results_stay_out_of_the_upload_until_they_are_graded_again(change):
    batch("all", {NORA: "1", BRAM: "2"})
    for _ in range(2):
        outcome = batch("late", {BO: "3"}, sheet=canvas_sheet(), **change)
        assert (uploaded(), looks()) == ({"4104": 6}, [("4102", "outdated"), ("4103", "outdated")])
    assert outcome.overview.needs_staff and scores()["4102"] == 4
    batch("all", {}, sheet=canvas_sheet(), **change)
    assert (uploaded(), looks()) == ({"4102": 4, "4103": 5, "4104": 6}, [])


def test_a_total_by_hand_is_not_scaled_by_a_maximum_that_it_was_not_given_under():
    tasks = {**EXERCISE.spec.tasks, "cost": changed(EXERCISE.spec.tasks["cost"], points=27)}
    doubled = replace(CORRECTED, spec=changed(EXERCISE.spec, tasks=tasks))
    override("4102: {score: 12, reason: x}")
    batch("all", {NORA: "1"})
    batch("late", {BO: "3"}, exercise=doubled, sheet=canvas_sheet())
    assert uploaded() == {"4104": 3}
    override("4102: {score: 36, reason: x}")
    batch("late", {}, exercise=doubled, sheet=canvas_sheet())
    assert (uploaded(), looks()) == ({"4102": 18, "4104": 3}, [])


def test_overrides_reach_students_of_an_earlier_batch():
    override("ada: {tasks: {cost: 2}, reason: x}")
    batch("all", {"ada.py": "1", "bo.py": "2"})
    batch("late", {"cy.py": "3"})
    assert scores() == {"ada": 5, "bo": 5, "cy": 6}
    override("bo: {score: 20, reason: x}")
    batch("late", {})
    assert (scores(), calls(), looks()) == ({"ada": 4, "bo": 20, "cy": 6}, [], [])
    assert "<b>20</b>" in Path("out/feedback/bo.html").read_text()
    assert "Staff set" not in Path("out/feedback/ada.html").read_text()


def test_a_new_choice_of_file_waits_for_the_batch_that_has_the_file():
    batch("all", {"nora/multivariate.py": "1", "nora/other.py": "2"})
    override("nora: {file: other.py, reason: x}")
    batch("late", {"bo.py": "3"}, sheet=canvas_sheet())
    assert (uploaded(), looks()) == ({"4104": 6}, [("nora", "outdated")])
    batch("all", {}, sheet=canvas_sheet())
    assert (uploaded(), looks()) == ({"4102": 5, "4104": 6}, [])


def test_grading_the_first_batch_again_does_not_undo_a_resubmission():
    batch("all", {"ada.py": "1", "bo.py": "1"})
    batch("late", {"ada.py": "3"})
    batch("all", {})
    assert (scores()["ada"], looks()) == (6, [("ada", "not taken")])
    batch("all", {}, remove=("ada",))
    assert (scores()["ada"], looks()) == (4, [])


def test_a_late_report_with_no_code_does_not_replace_a_mark():
    batch("all", {NORA: "1"})
    batch("late", {"quillnora_LATE_4102_990099_report.pdf": "%PDF"})
    assert (scores(), looks()) == ({"4102": 4}, [("4102", "not taken")])


@pytest.mark.parametrize("name", ["4102.py", "nora.py", "Al_4102_assignsubmission_file/multivariate.py"])
@pytest.mark.parametrize("has_sheet", [False, True])
def test_a_batch_with_another_kind_of_id_is_refused(name, has_sheet):
    batch("all", {NORA: "1", BRAM: "2"})
    with pytest.raises(InputError, match="Canvas's ids"):
        batch("late", {name: "3"}, sheet=canvas_sheet() if has_sheet else None)
    assert scores() == {"4102": 4, "4103": 5}


def test_a_file_that_came_by_email_is_added_if_the_sheet_shows_that_its_student_is_new():
    batch("all", {NORA: "1", BRAM: "2"})
    batch("late", {"bo.py": "3"}, sheet=canvas_sheet())
    assert uploaded() == {"4102": 4, "4103": 5, "4104": 6}


def test_forgetting_the_pattern_does_not_double_the_class():
    grade({"lab_ada.py": "def cost(): pass"}, pattern="lab_(?P<student>[a-z]+)")
    with pytest.raises(InputError, match="--pattern"):
        grade()


def test_a_participant_does_not_replace_the_group_that_has_their_number():
    batch("all", {"Owls_11_assignsubmission_file/multivariate.py": "1"})
    batch("late", {"Bea Roe_11_assignsubmission_file/multivariate.py": "3"})
    assert (scores(), looks()) == ({"11": 4}, [("11", "not taken")])
    override("Bea Roe: {score: 20, reason: x}")
    with pytest.raises(InputError, match="no student Bea Roe"):
        batch("late", {})


def test_the_end_of_blind_marking_changes_only_the_name():
    batch("blind", {"Participant_11_assignsubmission_file/multivariate.py": "1"})
    batch("named", {"Bea Roe_11_assignsubmission_file/multivariate.py": "1"})
    assert ([each["name"] for each in results()["submissions"]], looks()) == (["Bea Roe"], [])


def test_a_canvas_group_that_comes_again_under_another_member_uploads_only_its_later_mark():
    batch("all", {"owls_4102_990017_multivariate.py": "1", BO: "2"}, sheet=canvas_sheet())
    assert uploaded() == {"4102": 4, "4104": 5}
    batch("late", {"owls_4103_990099_multivariate.py": "3"}, sheet=canvas_sheet())
    assert (uploaded(), looks()) == ({"4103": 6, "4104": 5}, [("4102", "not uploaded"), ("4103", "namesake")])


def test_a_mark_that_was_changed_in_the_gradebook_is_not_undone():
    batch("all", {NORA: "1", BRAM: "2"}, sheet=canvas_sheet(bram="1.00"))
    batch("all", {}, sheet=canvas_sheet(bram="1.00"))
    assert uploaded() == {"4102": 4, "4103": 5}
    batch("late", {BO: "3", BRAM: "3"}, sheet=canvas_sheet(nora="9.00", bram="5.00", bo="0.00"))
    assert (uploaded(), looks()) == ({"4103": 6, "4104": 6}, [("4102", "not uploaded")])


def test_a_name_that_only_looks_like_canvas_does_not_reach_a_row():
    grade({"nora.py": "1", "bram.py": "2", "cy_4104_02_multivariate.py": "3"}, sheet=canvas_sheet())
    assert (uploaded(), looks()) == ({"4102": 4, "4103": 5}, [("4104", "not uploaded")])


def test_someone_who_comes_again_under_another_moodle_number_is_listed():
    batch("all", {"Bea Roe_11_assignsubmission_file/multivariate.py": "1"})
    batch("late box", {"Bea Roe_58_assignsubmission_file/multivariate.py": "3"})
    assert (scores(), looks()) == ({"11": 4, "58": 6}, [("58", "namesake")])
