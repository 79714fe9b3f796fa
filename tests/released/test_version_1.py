"""What version 1 of each format stored must open, whole. The samples are as gdlab wrote them, less the wheels.

Never write a sample again: a later format gets a folder of its own.
"""

import json
import shutil
from pathlib import Path

import pytest
from helpers import ROOT, gdlab


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(Path(__file__).with_name("samples") / "version-1", tmp_path / "stored")


def checked(folder, code, *arguments):
    (folder / "answer.py").write_text(code, encoding="utf-8")
    return json.loads(gdlab("check", "answer.py", "--json", *arguments, cwd=folder).stdout)


def mistakes(result):
    return {task["name"]: task["diagnosis"]["id"] for task in result["tasks"] if task["status"] == "failed"}


def marks(folder):
    submissions = json.loads((folder / "results.json").read_text(encoding="utf-8"))["submissions"]
    return {each["student"]: (each["score"], each["automatic_score"], each["reason"]) for each in submissions}


@pytest.mark.parametrize("exercise", ["exercise", "script-exercise"])
def test_an_exercise_is_still_valid(stored, exercise):
    done = gdlab("validate", stored / exercise, "--no-mutants", "--seeds", 2)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_function_bundle_marks_and_names_a_mistake(stored):
    right = (stored / "exercise/solution/logistic.py").read_text(encoding="utf-8")
    assert checked(stored / "function-bundle", right)["score"] == 5
    result = checked(stored / "function-bundle", right.replace("sigmoid(X @ theta) - y", "X @ theta - y"))
    assert (result["score"], mistakes(result)) == (3, {"gradient": "no-sigmoid"})


def test_a_script_bundle_marks_and_names_a_mistake(stored):
    right = (stored / "script-exercise/solution/housing_script.py").read_text(encoding="utf-8")
    assert checked(stored / "script-bundle", right)["score"] == 20
    result = checked(stored / "script-bundle", right.replace("theta - learning_rate", "theta + learning_rate"))
    assert list(mistakes(result).values()) == ["update-adds-gradient"]


def test_a_course_that_was_started_is_still_checked_with_the_solution(stored):
    right = (ROOT / "solutions/multivariate/multivariate.py").read_text(encoding="utf-8")
    assert checked(stored / "course/multivariate", right)["score"] == 24


def test_a_results_folder_keeps_its_marks_and_overrides_through_a_regrade(stored):
    before, upload = marks(stored / "results"), (stored / "results/canvas-upload.csv").read_bytes()
    done = gdlab("grade", "exercise", "submissions", "--out", "results", "--sheet", "gradebook.csv", cwd=stored)
    assert done.returncode == 0, done.stdout + done.stderr
    assert marks(stored / "results") == before
    assert before["4103"] == (4, 3, "Right idea; agreed in office hours.")
    assert (stored / "results/canvas-upload.csv").read_bytes() == upload
    assert not list((stored / "results").rglob("*-yours-*"))
