"""Follow each lesson with its solution in place: its commands run, and the numbers that it states are true."""

import re
import runpy
import shlex
import shutil
import subprocess
import sys

import numpy as np
import pytest
from helpers import ROOT, gdlab

from grader.exercise.load import built_in_names

NUMBER = re.compile(r"\d+(?:\.\d+)?(?:e-\d+)?")
LAST_DIGITS = re.compile(r"(?<=\.\d{7})\d+")  # these differ from one processor to another
HOUSES = np.array([[1000, 2], [1500, 3], [1800, 3], [2400, 4], [3000, 4]])
STEEPEST = 2 * (1 + np.corrcoef(HOUSES.T)[0, 1])  # the curvature along size + bedrooms, once they are scaled
MEAN_SQUARED_SIZE = (1 + 4 + 9) / 3  # a forward difference overshoots by h times this

# What a lesson works out for itself. Every other figure in it must be one that a command prints.
WORKED_OUT = {
    "first_steps": [],
    "real_estate": [1 - 0.01],
    "line": [],
    "derivation": [MEAN_SQUARED_SIZE, MEAN_SQUARED_SIZE * 0.1, 1e-20],
    "multivariate": [],
    "learning_rate": [STEEPEST, 1 - 0.52 * STEEPEST, 1 - 0.52 * 2, 130],
    "minibatch": [],
    "housing_script": [],
}


def lesson(name):
    return (ROOT / "exercises" / name / "README.md").read_text(encoding="utf-8")


def solution(name):
    return ROOT / "solutions" / name / f"{name}.py"


def rounds_to(value, figure):
    places = min(len(figure.partition(".")[2]), 7)
    return float(figure) == (value if "e" in figure else pytest.approx(value, abs=0.501 * 10**-places))


@pytest.fixture(scope="module", params=built_in_names())
def followed(request, tmp_path_factory):
    """An exercise's name, and what each command of its lesson prints."""
    name = request.param
    folder = tmp_path_factory.mktemp("course") / name
    shutil.copytree(ROOT / "exercises" / name, folder)
    # The one lab with a random start gets the start behind its published output.
    code = solution(name).read_text(encoding="utf-8")
    code = code.replace("np.random.rand(2, 1)", "np.array([[0.7237235387401597], [0.5]])")
    (folder / f"{name}.py").write_text(code, encoding="utf-8")

    printed = {}
    for command in re.findall(r"^\$ (.*)", lesson(name), re.MULTILINE):
        program, *arguments = shlex.split(command)
        if program == "gdlab":
            done = gdlab(*arguments, cwd=folder)
        else:
            done = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True)
        assert done.returncode == (1 if "Diverged" in done.stdout else 0), command + done.stdout + done.stderr
        printed[command] = done.stdout
    return name, printed


def test_the_expected_output_is_what_the_solution_prints(followed):
    name, printed = followed
    shown = re.search(r"## Expected output.*?```text\n(.*?)```", lesson(name), re.DOTALL)[1]
    shown, real = (LAST_DIGITS.sub("", text) for text in (shown, printed[f"python {name}.py"]))
    assert re.fullmatch("(?:.*\n)+".join(map(re.escape, shown.split("…\n"))), real), real


def test_every_figure_in_a_lesson_is_printed_or_worked_out(followed):
    name, printed = followed
    sources = [*printed, *printed.values(), solution(name).read_text(encoding="utf-8")]
    known = [*map(float, NUMBER.findall(" ".join(sources))), *WORKED_OUT[name]]
    figures = {figure for figure in NUMBER.findall(lesson(name)) if len(figure) > 2}
    assert figures
    assert {figure for figure in figures if not any(rounds_to(abs(value), figure) for value in known)} == set()


def test_the_small_examples_in_the_lessons():
    healthy_steps = runpy.run_path(solution("learning_rate"))["healthy_steps"]
    assert f"`[90, 60, 75, 130, 80]` gives {healthy_steps([90, 60, 75, 130, 80])}" in lesson("learning_rate")
    assert str(np.random.default_rng(0).permutation(5).tolist()) in lesson("minibatch")

    finite_differences = runpy.run_path(solution("derivation"))["finite_differences"]
    X, y = np.array([[1, 1], [1, 2], [1, 3]]), np.array([300, 550, 760])
    assert finite_differences(X, y, np.array([0.0, 1.0]), h=1e-20)[1] == 0
