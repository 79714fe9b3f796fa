"""Manual tasks, lateness and the roster, and a page that agrees with the mark on it."""

import ast
import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import msgspec
import pytest
from downloads import folder, zipped
from stand_in import EXERCISE, calls, canvas_sheet, grade, grades, looks, marks, override, page, printed, uploaded

from gdlab.errors import InputError
from grader.records.result import Result, TaskResult

pytestmark = pytest.mark.usefixtures("stand_in")
WITH_ESSAY = replace(EXERCISE, manual={"essay": 6})
NORA, LATE_NORA = "quillnora_4102_990017_multivariate.py", "quillnora_LATE_4102_990017_multivariate.py"
DUE = "due: 2027-02-01T23:59:00+01:00"
DAILY = f"percent: 10, per: day, most: 50, {DUE}, grace_minutes: 15"


def policy(late, *entries):
    override(*entries)
    with open("out/overrides.yaml", "a") as file:
        file.write(f"late: {{{late}}}\n")


def gradescope_export(time):
    index = f"submission_1:\n  :submitters:\n  - :name: Ada\n    :sid: ada\n  :created_at: {time}\n"
    return {"submission_metadata.yml": index, "submission_1/multivariate.py": "7"}


def test_a_student_with_an_unmarked_task_is_left_out_and_counted():
    override("4103: {tasks: {essay: 4}}")
    files = {NORA: "2", "oakesbram_4103_990018_multivariate.py": "3"}
    outcome = grade(files, WITH_ESSAY, sheet=canvas_sheet())
    assert (marks(), uploaded()) == ({"4102": ("unmarked", None), "4103": ("graded", 10)}, {"4103": 8})
    assert outcome.overview.needs_staff and "are marked: 1 student." in page("report.html")
    assert "no mark yet" in page("feedback/4102.html") and grades()["4102"]["essay"] == ""
    with zipfile.ZipFile("out/canvas-feedback.zip") as archive:
        assert archive.namelist() == ["oakesbram_4103_990018_feedback.py"]


def test_a_manual_mark_stands_when_only_the_automatic_ones_move():
    override("ada: {tasks: {essay: 4}}")
    grade({"ada.py": "needs"}, WITH_ESSAY)
    Path("installed").touch()
    grade(exercise=WITH_ESSAY)
    assert (marks(), looks()) == ({"ada": ("graded", 10)}, [])


def test_a_manual_mark_is_stale_once_its_tasks_points_change():
    override("ada: {tasks: {essay: 4}}")
    grade({"ada.py": "1"}, WITH_ESSAY)
    grade(exercise=replace(EXERCISE, manual={"essay": 20}, digest="other"))
    assert looks() == [("ada", "stale override")] and "from 6 points to 20" in page("report.html")


def test_excusing_lateness_does_not_confirm_a_stale_mark():
    override("ada: {score: 0}")
    grade({"ada.py": ""})
    grade({"ada.py": "3"})
    policy("percent: 10", "ada: {score: 0, late: false}")
    grade()
    assert looks() == [("ada", "stale override")]


@pytest.mark.parametrize("entry", ["bonus: -1", "tasks: {cost: 1}", "late: false", "score: 3, comment: Hello."])
def test_one_member_of_a_moodle_group_can_differ_only_by_a_total(entry):
    sheet = Path("sheet.csv")
    sheet.write_text("Identifier,Full name,Group,Grade,Maximum Grade\nParticipant 12,Al,Owls,,24")
    override(f"Participant 12: {{{entry}}}")
    with pytest.raises(InputError, match="only their total can differ"):
        grade({"Owls_11_assignsubmission_file/multivariate.py": "1"}, sheet=sheet)


def test_a_bonus_with_no_total_is_listed():
    override("4104: {bonus: 1}")
    grade({NORA: "1"}, sheet=canvas_sheet())
    assert ("4104", "unused override") in looks()


def test_a_written_answer_in_a_file_of_its_own_is_shown_and_counts_as_work():
    override("ada: {tasks: {essay: 4}}")
    grade({"ada/multivariate.py": "1", "ada/answers.md": "*Because.*", "ada/plot.pdf": "%PDF"}, WITH_ESSAY)
    assert "<em>Because.</em>" in page("staff/ada.html") and "not shown here: plot.pdf" in page("staff/ada.html")
    grade({"ada/answers.md": "Since."}, WITH_ESSAY)
    assert looks() == [("ada", "stale override")]


@pytest.mark.parametrize(
    "time, entry, score",
    [
        ("2027-02-01 22:59:00.000000000 Z", "", 10),
        ("2027-02-01 23:14:00.000000000 Z", "", 10),
        ("2027-02-01 23:14:01.000000000 Z", "", 9),
        ("2027-02-02 14:59:00.000000000 -08:00", "", 9),
        ("2027-02-02 14:59:01.000000000 -08:00", "", 8),
        ("2027-03-01 00:00:00.000000000 Z", "", 5),
        ("2027-02-04 12:00:00.000000000 Z", "due: 2027-02-04T23:59:00+01:00", 10),
        ("2027-02-05 12:00:00.000000000 Z", "due: 2027-02-04T23:59:00+01:00", 9),
        ("2027-02-05 12:00:00.000000000 Z", "late: false", 10),
        ("2027-02-05 12:00:00.000000000 Z", "late: 2, bonus: 5", 12),
    ],
)
def test_the_late_policy_goes_by_gradescopes_time(time, entry, score):
    policy(DAILY, *([f"ada: {{{entry}}}"] if entry else []))
    grade(gradescope_export(time))
    assert (marks(), looks()) == ({"ada": ("graded", score)}, [])


@pytest.mark.parametrize(
    "late, entry, score",
    [
        ("percent: 10", "", 9),
        ("percent: 10", "late: false", 10),
        ("percent: 10", "score: 20", 18),
        ("percent: 10", DUE, None),
        ("percent: 10, grace_minutes: 5", "", None),
        ("percent: 10, grace_minutes: 5", "late: true", 9),
        (DAILY, "", None),
        (DAILY, "late: true", None),
        (DAILY, "late: 3", 7),
    ],
)
def test_canvas_gives_a_flag_and_no_time_is_guessed(late, entry, score):
    policy(late, *([f"4102: {{{entry}}}"] if entry else []))
    grade({LATE_NORA: "7", "libo_4104_990019_multivariate.py": "7"}, sheet=canvas_sheet())
    assert uploaded() == ({"4102": score, "4104": 10} if score else {"4104": 10})
    assert looks() == ([] if score else [("4102", "undated")])


def test_a_penalty_follows_the_score_and_the_policy_without_a_regrade():
    policy("percent: 10")
    grade({LATE_NORA: "needs"})
    Path("installed").touch()
    grade()
    assert marks() == {"4102": ("graded", 5.4)} and "6 − 0.6 = 5.4" in page("feedback/4102.html")
    policy("percent: 50")
    assert "Canvas takes its own off" in printed() and marks() == {"4102": ("graded", 3)}
    override()
    grade()
    assert (marks(), calls()) == ({"4102": ("graded", 6)}, []) and "comes off" not in page("feedback/4102.html")


def test_moodles_flag_is_in_its_worksheet():
    statuses = ["Submitted for grading - 2 hours 5 mins late", "Submitted for grading", "Zur Bewertung abgegeben"]
    rows = [f"Participant {number},Al {number},{status},,24" for number, status in enumerate(statuses, 1)]
    Path("sheet.csv").write_text("\n".join(["Identifier,Full name,Status,Grade,Maximum Grade", *rows]))
    policy("percent: 10", "2: {bonus: 20}")
    outcome = grade(
        {f"Al {n}_{n}_assignsubmission_file/multivariate.py": "7" for n in (1, 2, 3)}, sheet=Path("sheet.csv")
    )
    assert uploaded("moodle") == {"Participant 1": 9, "Participant 2": 24, "Participant 3": 10}
    assert any("passes them by: 3." in warning for warning in outcome.run.warnings)


def test_everyone_on_the_sheet_has_a_row_and_their_name():
    grade({"nora.py": "1"}, sheet=canvas_sheet())
    listed = {student: (row["name"], row["status"]) for student, row in grades().items()}
    assert listed == {
        "nora": ("Quill, Nora", "graded"),
        "4103": ("Oakes, Bram", "missing"),
        "4104": ("Li, Bo", "missing"),
    }
    assert uploaded() == {"4102": 4}
    grade({"bo.py": "2"})
    assert {student: row["name"] for student, row in grades().items()}.keys() == {"nora", "bo", "4103"}
    assert (calls(), grades()["bo"]["name"]) == (["bo"], "Li, Bo") and "Li, Bo" in page("feedback/bo.html")
    grade(only="li, bo")
    assert calls() == ["bo"]


@pytest.mark.parametrize(
    "score, entry, lead",
    [
        (0, "tasks: {cost: 3}", "Every task has its full points."),
        (3, "tasks: {cost: 1}", "1 task to work on."),
        (3, "score: 1", "Staff set your mark."),
        (0, "score: 24", "Staff set your mark."),
    ],
)
def test_a_page_agrees_with_the_mark_that_staff_gave(score, entry, lead):
    tasks = [TaskResult("cost", "passed" if score else "failed", score, 3)]
    override(f"ada: {{{entry}}}")
    grade({"ada.py": json.dumps(msgspec.to_builtins(Result("", "graded", score, 24, tasks)))})
    shown = page("feedback/ada.html")
    assert lead in shown and "Well done" not in shown and shown.count("to work on") == ("work on" in lead)


def test_feedback_for_canvas_is_a_file_of_the_kind_that_was_uploaded():
    files = {
        "a_4101_71_notes.pdf": "%PDF",
        "a_4101_72_multivariate.py": "1",
        "team_7_4102_73_multivariate.ipynb": "1",
        "c_4103_74_all.zip": zipped({"lab/multivariate.py": "1"}),
        "d_4104_75_answer.docx": "x",
    }
    override('4101: {comment: "One\\rimport os\\nimport sys"}')
    outcome = grade(submissions=folder(Path("canvas"), files))
    with zipfile.ZipFile("out/canvas-feedback.zip") as archive:
        sent = {name: archive.read(name) for name in archive.namelist()}
    assert list(sent) == ["a_4101_72_feedback.py", "team_4102_73_feedback.ipynb", "c_4103_74_feedback.zip"]
    script, notebook, archive = sent.values()
    assert ast.unparse(ast.parse(script)) == "1" and b"Mark: 4 of 24" in script
    assert "Mark: 4 of 24" in "".join(json.loads(notebook)["cells"][0]["source"])
    assert zipfile.ZipFile(io.BytesIO(archive)).namelist() == ["feedback.html"]
    assert any("from feedback/: 4104." in warning for warning in outcome.run.warnings)
