"""A script exercise through the commands that its students and staff use."""

import json
import subprocess
import sys

import pytest
from helpers import gdlab

from gdlab.errors import InputError
from grader.exercise.load import find_exercise
from grader.local import local_grader
from grader.records.result import Submission
from grader.student.live import live_program

SPEC = """\
name: houses
tasks:
  data: {measure: data}
  loop: {measure: steps, points: 3}
  fit: {measure: r2}
"""
SOLUTION = """\
import numpy as np
sizes, prices = np.array([1, 2, 3]), np.array([300, 550, 760])
# BEGIN SOLUTION: take ten steps from (0, 1)
X, theta = np.c_[np.ones(3), sizes], np.array([0.0, 1.0])
for _ in range(10):
    theta = theta - 0.01 * X.T @ (X @ theta - prices) / 3
print("R2:", 1 - np.mean((X @ theta - prices) ** 2) / prices.var())
# END SOLUTION
"""


@pytest.fixture
def own_exercise(tmp_path):
    def write(spec=SPEC, solution=SOLUTION):
        (tmp_path / "solution").mkdir()
        (tmp_path / "exercise.yaml").write_text(spec)
        (tmp_path / "solution" / "houses.py").write_text(solution)
        return tmp_path

    return write


def test_another_lab_needs_only_yaml(own_exercise):
    done = gdlab("validate", own_exercise(), "--write-starter", "--no-mutants")
    assert done.returncode == 0, done.stdout + done.stderr


def test_reading_an_exercise_does_not_wait_for_numpy():
    program = (
        "import sys; from grader.exercise.load import find_exercise; "
        "find_exercise('housing_script'); sys.exit('numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_a_perfect_fit_may_print_its_r2_as_one(own_exercise):
    solution = SOLUTION.replace("550, 760", "550, 800").replace("range(10)", "range(3000)").replace("0.01", "0.2")
    with local_grader(find_exercise(own_exercise(solution=solution))) as grader:
        result = grader.grade(Submission("me", "lab.py", {"lab.py": solution.encode()}))
    assert (result.output, result.score) == ("R2: 1.0\n", 5)


@pytest.mark.parametrize(
    ("spec", "place"),
    [
        (SPEC + "  cost: {args: [X]}\n", "line 6, key tasks.cost:"),
        (SPEC + "  again: {measure: r2}\n", "line 5, key tasks.fit.measure:"),
        (SPEC.replace("steps", "mse"), "line 2, key tasks:.*`steps`"),
        (SPEC.replace("r2", "r3"), "line 5, key tasks.fit.measure:"),
        (SPEC + "cases: {one: {inputs: {}}}\n", "line 6, key cases:"),
    ],
)
def test_a_bad_spec_is_refused_at_its_line(own_exercise, spec, place):
    with pytest.raises(InputError, match=place):
        find_exercise(own_exercise(spec))


def test_a_solution_that_is_not_descent_is_refused(own_exercise):
    folder = own_exercise(solution=SOLUTION.replace("theta - 0.01", "theta + 0.01"))
    submission = Submission("me", "lab.py", {"lab.py": SOLUTION.encode()})
    with (
        pytest.raises(InputError, match=r"houses\.py.*gradient descent"),
        local_grader(find_exercise(folder)) as grader,
    ):
        grader.grade(submission)


def test_a_bundle_checks_without_the_solution(tmp_path, lab_text):
    bundle = tmp_path / "handout"
    assert gdlab("release", "housing_script", "--out", bundle).returncode == 0
    assert "X_bias" not in (bundle / "key.json").read_text(encoding="utf-8")
    assert find_exercise(bundle).solution is None

    def check(text):
        (bundle / "housing_script.py").write_text(text, encoding="utf-8")
        result = json.loads(gdlab("check", "--json", cwd=bundle).stdout)
        return result["score"], [task["diagnosis"]["id"] for task in result["tasks"] if task["status"] == "failed"]

    assert check(lab_text) == (20, [])
    tested = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=bundle, capture_output=True, text=True)
    assert "6 passed" in tested.stdout
    assert check(lab_text.replace("(2 / n)", "(1 / n)")) == (14, ["gradient-missing-2"])
    assert check(lab_text.replace("r2 = 1 - ", "r2 = ")) == (17, ["r2-missing-one-minus"])


def test_a_class_may_name_its_files_anything(tmp_path, lab_text):
    starter = (find_exercise("housing_script").folder / "housing_script.py").read_text(encoding="utf-8")
    files = {
        "ada/experiment 3.py": lab_text,
        "ada/housing_script.py": starter,
        "bo/lab.py": lab_text.replace("(2 / n)", "(1 / n)"),
    }
    for name, text in files.items():
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / name).write_text(text, encoding="utf-8")
    assert gdlab("grade", "housing_script", tmp_path / "in", "--out", tmp_path / "out").returncode == 0
    rows = (tmp_path / "out" / "grades.csv").read_text(encoding="utf-8-sig").splitlines()
    column = rows[0].split(",").index("score")
    assert [float(row.split(",")[column]) for row in rows[1:]] == [20, 14]


def test_a_kernel_is_judged_on_its_latest_run(script_grader, lab_text):
    setup, _, rest = lab_text.partition("theta = np.zeros(3)")
    right = "theta = np.zeros(3)" + rest.replace("plt.show()", "")
    wrong = right.replace("(2 / n)", "(1 / n)")

    def score(*cells):
        from matplotlib import pyplot, use

        use("agg")
        namespace = {}
        for cell in cells:
            exec(cell, namespace)
        pyplot.close("all")
        program = live_program(script_grader.exercise.spec, ["", *cells, "check()"], namespace)
        result = script_grader.grade(Submission("me", "kernel.ipynb", {"kernel.ipynb": program.as_notebook()}))
        return result.score, result.notices

    assert score(setup, wrong, right) == (20, [])
    assert score(setup, right, wrong) == (14, [])
