"""`gdlab grade` as an instructor runs it, with the real grader."""

import json
import re
import shlex
import subprocess
import sys
import time
import zipfile
from html import unescape

import psutil
import pytest
from downloads import folder, zipped
from helpers import ROOT, gdlab

RIGHT = (ROOT / "solutions/multivariate/multivariate.py").read_text("utf-8")
UPHILL = f"""{RIGHT}

def gradient_descent(X, y, theta, alpha, iterations):
    history = []
    for _ in range(iterations):
        history.append(cost(X, y, theta))
        theta = theta + alpha * gradient(X, y, theta)
    return theta, history
"""
SHEET = """Identifier,Full name,Grade,Maximum Grade,Last modified (grade)
Participant 1,Ada,,100.00,-
Participant 2,Bo,,100.00,-
Participant 3,Cy,,100.00,-
"""


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    files = {
        "Ada_1_assignsubmission_file/multivariate (1).py": "from parts import *",
        "Ada_1_assignsubmission_file/parts.py": RIGHT,
        "Bo_2_assignsubmission_file/multivariate.py": UPHILL,
        "Cy_3_assignsubmission_file/multivariate.py": RIGHT,
        "Cy_3_assignsubmission_file/multivariate-2.py": UPHILL,
        "Di\x1b[2J_4_assignsubmission_file/": "",
    }
    home = folder(tmp_path_factory.mktemp("class"), {"moodle.zip": zipped(files), "sheet.csv": SHEET})
    return home, gdlab("grade", "multivariate", "moodle.zip", "--out", "out", "--sheet", "sheet.csv", cwd=home)


def test_from_the_download_to_the_gradebook(graded):
    home, done = graded
    results = json.loads((home / "out/results.json").read_text("utf-8"))
    marks = [(each["student"], each["status"], each["score"]) for each in results["submissions"]]
    assert marks == [("1", "graded", 24), ("2", "graded", 21), ("3", "ambiguous", None), ("4", "missing", None)]
    assert (results["version"], results["exercise"], done.returncode) == (2, "multivariate", 1)
    assert results["confinement"] != "none" and "solution is public" in done.stdout
    assert "\x1b" not in done.stdout
    grades = [line.split(",")[2] for line in (home / "out/moodle-upload.csv").read_text().splitlines()]
    assert grades == ["Grade", "100.00", "87.50", ""]


def test_feedback_on_a_loop_has_the_comparison_and_a_command_that_opens_it(graded, tmp_path):
    with zipfile.ZipFile(graded[0] / "out/moodle-feedback.zip") as archive:
        archive.extractall(tmp_path)
    returned = tmp_path / "Bo_2_assignsubmission_file"
    page = (returned / "feedback.html").read_text("utf-8")
    assert "data-recording=" in page
    command = shlex.split(unescape(re.search(r">(gdlab replay .*?)<", page)[1]))
    replay = gdlab(*command[1:], "--json", cwd=returned)
    assert json.loads(replay.stdout)["step"] == 0


def test_only_shows_staff_the_code_and_the_hidden_cases(graded):
    home, _ = graded
    shown = gdlab("grade", "multivariate", "moodle.zip", "--out", "out", "--only", "Bo", cwd=home).stdout
    assert "theta = theta + alpha" in shown
    assert re.search(r"fails the hidden case .*\n  inputs:\n.*\d(.|\n)*expected:(.|\n)*actual:", shown)
    assert len(json.loads((home / "out/results.json").read_text("utf-8"))["submissions"]) == 4


def test_gradescope_results_from_the_real_grader(tmp_path):
    folder(tmp_path, {"submission/multivariate.py": UPHILL})
    command = ["-m", "grader.classroom.gradescope", "multivariate", "submission", "results/results.json"]
    subprocess.run([sys.executable, *command], cwd=tmp_path, check=True)
    results = json.loads((tmp_path / "results/results.json").read_text())
    assert results["score"] == 21 == sum(test.get("score", 0) for test in results["tests"])


def test_a_killed_run_leaves_no_process_and_resumes(tmp_path):
    folder(tmp_path / "in", {f"s{number}.py": RIGHT for number in range(10)})
    arguments = ["grade", "multivariate", "in", "--out", "out", "--jobs", "2"]
    with psutil.Popen([sys.executable, "-m", "gdlab", *arguments], cwd=tmp_path) as run:
        while len(list(tmp_path.glob("out/feedback/*"))) < 5 and run.poll() is None:
            time.sleep(0.005)
        family = run.children(recursive=True)
        run.kill()
    done = gdlab(*arguments, cwd=tmp_path)
    assert "10 graded" in done.stdout and "kept from the last run" in done.stdout
    assert family and not [each for each in family if each.is_running() and each.status() != "zombie"]


def test_a_students_bundle_is_not_taken_for_the_exercise(tmp_path):
    assert gdlab("release", "first_steps", "--out", tmp_path / "bundle").returncode == 0
    [spec] = (tmp_path / "bundle").rglob("exercise.yaml")
    done = gdlab("grade", spec.parent, tmp_path, "--out", tmp_path / "marks")
    assert done.returncode == 2 and "no hidden cases" in done.stderr


def test_a_solution_that_keeps_state_is_refused_before_the_folder_is_made(tmp_path):
    spec = "name: lab\ntasks: {double: {args: [x]}}\ncases: {a: {inputs: {x: 1.0}}, b: {inputs: {x: 2.0}}}\n"
    solution = "seen = []\ndef double(x):\n    seen.append(x)\n    return 2 * sum(seen)\n"
    folder(tmp_path, {"lab/exercise.yaml": spec, "lab/solution/lab.py": solution, "in/ada.py": "def double(x): ..."})
    done = gdlab("grade", "lab", "in", "--out", "out", cwd=tmp_path)
    assert done.returncode == 2 and "double" in done.stderr and not (tmp_path / "out").exists()
