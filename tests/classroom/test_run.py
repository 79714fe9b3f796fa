"""The class run: what is redone, and what happens when something fails."""

import json
import multiprocessing
import os
import re
from dataclasses import replace
from pathlib import Path

import pytest
from downloads import folder
from stand_in import (
    EXERCISE,
    StandInSandbox,
    calls,
    canvas_sheet,
    grade,
    grades,
    looks,
    marks,
    page,
    printed,
    results,
    uploaded,
)

from gdlab.errors import InputError
from grader.classroom import gradescope
from grader.classroom.results.store import open_store
from grader.exercise.load import find_exercise

pytestmark = pytest.mark.usefixtures("stand_in")


def test_a_regrade_redoes_only_what_changed_and_lists_the_marks_that_moved():
    grade({"ada.py": "1", "bo.py": "2", "cy.py": "3", "di.py": "3"})
    seed = results()["seed"]
    Path("in/di.py").unlink()
    grade({"bo.py": "0", "ed.py": "1"}, remove_absent=True)
    assert (calls(), results()["seed"]) == (["bo", "ed"], seed)
    changes = [tuple(change.values()) for change in results()["changes"]]
    assert changes == [("bo", "5", "3"), ("di", "6", "absent"), ("ed", "absent", "4")]
    assert sorted(os.listdir("out/feedback")) == ["ada.html", "bo.html", "cy.html", "ed.html"]
    Path("out/feedback/cy.html").unlink()
    grade()
    assert (calls(), results()["changes"]) == (["cy"], [])


def test_a_changed_helper_is_a_changed_submission():
    grade({"ada/multivariate.py": "import helpers", "ada/helpers.py": "N = 1"})
    grade({"ada/helpers.py": "N = 2"})
    assert calls() == ["ada"]


@pytest.mark.parametrize("change", ["seed", "exercise", "version", "confinement"])
def test_all_is_redone_when_the_setup_changes(monkeypatch, change):
    grade({"ada.py": "1", "bo.py": "2"})
    if change == "version":
        monkeypatch.setattr("platform.python_version", lambda: "3.99")
    options = {
        "seed": {"seed": 5},
        "exercise": {"exercise": replace(EXERCISE, digest="edited")},
        "confinement": {"unconfined": True},
    }
    grade(**options.get(change, {}))
    assert calls() == ["ada", "bo"]


def test_a_folder_takes_the_exercises_seed_and_remembers_only_one_that_was_given():
    def seed_used(**options):
        grade({"ada.py": "1"}, **options)
        return results()["seed"]

    assert seed_used() == EXERCISE.seed
    assert seed_used(exercise=replace(EXERCISE, seed=8)) == 8
    assert seed_used(seed=0) == 0
    assert seed_used(exercise=replace(EXERCISE, seed=9)) == 0


def test_a_refused_run_does_not_store_its_seed():
    grade({"ada.py": "1"})
    with pytest.raises(InputError):
        grade(seed=5, remove=("nobody",))
    grade()
    assert results()["seed"] == EXERCISE.seed


@pytest.mark.parametrize("fault", ["raise", "die"])
def test_a_fault_is_an_error_for_one_student_and_is_tried_again(fault):
    grade({"ada.py": fault, "bo.py": "2", "cy.py": "3"})
    assert marks() == {"ada": ("error", None), "bo": ("graded", 5), "cy": ("graded", 6)}
    assert "secret" not in Path("out/feedback/ada.html").read_text()
    grade()
    assert set(calls()) == {"ada"}


def deny(monkeypatch, method, name):
    """Make the file system refuse one way of using the files of this name."""
    real = getattr(Path, method)

    def guarded(path, *arguments, **options):
        if path.name == name:
            raise PermissionError(name)
        return real(path, *arguments, **options)

    monkeypatch.setattr(Path, method, guarded)


def test_an_unreadable_file_is_an_error(monkeypatch):
    deny(monkeypatch, "read_bytes", "ada.py")
    grade({"ada.py": "1"})
    assert marks() == {"ada": ("error", None)}


def test_a_score_stands_when_its_page_fails(monkeypatch):
    deny(monkeypatch, "write_text", "ada.html")
    grade({"ada.py": "1"})
    assert (marks(), looks()) == ({"ada": ("graded", 4)}, [("ada", "error")])


def test_a_stall_is_retried_alone_before_it_counts():
    grade({"ada.py": "stall once", "bo.py": "slow", "cy.py": "stall"})
    assert marks() == {"ada": ("graded", 6), "bo": ("graded", 6), "cy": ("graded", 3)}
    assert Path("ends").read_text().split()[-2:] == ["ada", "cy"]


def test_no_one_is_graded_where_confinement_fails(monkeypatch):
    def refuse(self):
        raise InputError("Pass --unconfined.")

    monkeypatch.setattr(StandInSandbox, "probe", refuse)
    with pytest.raises(InputError, match="--unconfined"):
        grade({"ada.py": "1"})
    assert calls() == [] and not Path("out/results.json").exists()


def test_an_interrupted_run_resumes():
    done = []

    def interrupt():
        done.append(1)
        if len(done) == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        grade({f"{name}.py": "1" for name in "abcde"}, advance=interrupt, jobs=1)
    grade()
    assert (calls(), len(marks())) == (list("cde"), 5)


def test_only_keeps_the_others_and_keeps_the_evidence_for_staff():
    grade({"ada.py": "1", "bo.py": "2", "cy.py": "3"})
    Path("in/cy.py").unlink()
    folder(Path("in"), {"ada.py": "0", "bo.py": "0"})
    assert "hidden X" in printed("--only", "ada", "--seed", "7")
    assert marks() == {"ada": ("graded", 3), "bo": ("graded", 5), "cy": ("graded", 6)}
    assert looks() == [("bo", "outdated"), ("cy", "outdated")]
    holders = {path.parent.name for path in Path("out").rglob("*.*") if b"hidden X" in path.read_bytes()}
    assert holders == {"staff", "gdlab-work"}


def test_overrides_outlast_regrades_beside_the_automatic_score():
    code = "def cost(): pass"
    grade({"007.py": "1", "bo.py": "", "cy/multivariate.py": code, "cy/multivariate (1).py": code + " # 2"})
    assert marks()["cy"] == ("ambiguous", None)
    Path("mine.yaml").write_text(
        "students:\n  007: {tasks: {cost: 2.5}, reason: Doubtful}\n  bo: {score: 20, reason: By email}\n"
        "  cy: {file: multivariate (1).py, reason: Later}"
    )
    grade(overrides=Path("mine.yaml"))
    grade(seed=1)
    assert marks() == {"007": ("graded", 5.5), "bo": ("graded", 20), "cy": ("graded", 6)}
    row = grades()["007"]
    assert [row[key] for key in ("cost", "automatic_score", "override_reason")] == ["2.5", "4", "Doubtful"]
    feedback = page("feedback/007.html")
    assert re.search(r"cost\D+2\.5\D+1\.", feedback) and "Doubtful" not in feedback
    Path("mine.yaml").unlink()
    with pytest.raises(InputError, match="gone"):
        grade()


@pytest.mark.parametrize(
    "entry, cause",
    [
        ("adda: {score: 1, reason: x}", "no student adda"),
        ("ada: {late: 2}", "no late policy"),
        ("ada: {due: 2027-02-01}", "with its seconds and its zone"),
        ("ada: {due: 2027-02-01T23:59:00}", "with its seconds and its zone"),
        ("ada: {reason: x}", "changes nothing"),
        ("ada: {score: 25, reason: x}", "at most 24"),
        ("ada: {score: .nan, reason: x}", ">= 0"),
        ("ada: {tasks: {cost: 4}, reason: x}", "at most 3"),
        ("ada: {tasks: {costs: 1}, reason: x}", "Did you mean `cost`"),
        ("{ada: {score: 1, reason: x}, Ada: {score: 2, reason: x}}", "twice"),
    ],
)
def test_a_slip_in_the_overrides_stops_the_run(entry, cause):
    Path("mine.yaml").write_text(f"students:\n  {entry}")
    with pytest.raises(InputError, match=f"(?s)line 2.*{cause}"):
        grade({"ada.py": "1"}, overrides=Path("mine.yaml"))


def test_a_file_that_is_not_gdlabs_is_never_overwritten():
    folder(Path("out"), {"grades.csv": "mine", "notes.txt": "mine"})
    with pytest.raises(InputError, match="grades.csv"):
        grade({"ada.py": "1"})
    Path("out/grades.csv").rename("out/moodle-upload.csv")
    grade()
    Path("out/grades.csv").write_text("edited")
    grade({"ada.py": "2"})
    kept = [Path("out", name).read_text() for name in ("notes.txt", "moodle-upload.csv", "grades-yours-1.csv")]
    assert kept == ["mine", "mine", "edited"]


def test_an_upload_that_is_out_of_date_is_withdrawn():
    grade({"nora.py": "1"}, sheet=canvas_sheet())
    assert uploaded() == {"4102": 4}
    grade({"nora.py": "2"})
    assert not Path("out/canvas-upload.csv").exists()


def test_results_may_lie_among_the_submissions_but_not_in_their_place():
    grade({"ada.py": "1"}, out=Path("in/marks"))
    grade(out=Path("in/marks"))
    submissions = json.loads(Path("in/marks/results.json").read_text())["submissions"]
    assert [(record["student"], record["status"]) for record in submissions] == [("ada", "graded")]
    with pytest.raises(InputError, match="folder of submissions"):
        grade(out=Path("in"))


def test_a_folder_holds_one_exercise_and_one_run_at_a_time():
    grade({"ada.py": "1"})
    with pytest.raises(InputError, match="results of multivariate"):
        grade(exercise=find_exercise("line"))
    with open_store(Path("out")), pytest.raises(InputError, match="Another gdlab grade"):
        grade()


def open_together(barrier, out, answers):
    barrier.wait()
    try:
        with open_store(out):
            answers.put("opened")
    except InputError:
        answers.put("refused")


def test_of_two_runs_that_start_together_one_goes_ahead():
    context = multiprocessing.get_context("fork")
    for attempt in range(25):
        arguments = (context.Barrier(2), Path(f"out{attempt}"), context.Queue())
        runs = [context.Process(target=open_together, args=arguments) for _ in range(2)]
        for each in runs:
            each.start()
        assert "opened" in [arguments[2].get(timeout=60) for _ in runs]
        for each in runs:
            each.join()


def test_no_two_students_share_a_file_whatever_the_case_rules():
    names = ["ada", "Ada", "ADA", "a da", "a-da", "adá", "李", "王", "nul", "x" * 200, "x" * 201, "=1+1"]
    grade({f"{name}.py": "1" for name in names})
    pages = {name.casefold() for name in os.listdir("out/feedback")}
    assert len(pages) == len(names) and "nul.html" not in pages


@pytest.mark.parametrize(
    "order, score, status",
    [
        ("2", 5, "graded"),
        ("copied", 6, "graded"),
        ("stall", 3, "graded"),
        (None, 0, "missing"),
        ("needs", 0, "unjudged"),
        ("raise", 0, "error"),
        ("hang", 0, "error"),
    ],
)
def test_gradescope_always_gets_a_score_and_hides_one_that_is_no_mark(monkeypatch, capsys, order, score, status):
    monkeypatch.setattr(gradescope, "PATIENCE", 0.3 if order == "hang" else 60)
    folder(Path("in"), {"multivariate.py": order} if order else {})
    with pytest.raises(SystemExit) as stop:
        gradescope.main(["multivariate", "in", "out/results.json"])
    has_no_mark = status in ("unjudged", "error")
    assert (results()["score"], results()["extra_data"], stop.value.code) == (
        score,
        {"gdlab_status": status},
        has_no_mark,
    )
    assert any(test.get("visibility") == "hidden" for test in results()["tests"]) == has_no_mark
    assert "secret" not in str(results()) and "Copied" not in str(results())
    for_staff = capsys.readouterr().out
    assert str(EXERCISE.seed) in for_staff and ("Copied" in for_staff) == (order == "copied")


def test_gradescopes_placeholder_meets_the_spec():
    with pytest.raises(SystemExit):
        gradescope.main(["no such exercise", "in", "out/results.json"])
    assert (results()["score"], results()["tests"][0]["visibility"]) == (0, "hidden")
