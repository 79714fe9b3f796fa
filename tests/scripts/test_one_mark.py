"""One file gets one mark: on every run, under any seed, and from a bundle as from the staff's folder."""

from dataclasses import replace

import pytest
from helpers import gdlab
from lab_edits import LAB, NO_2, changed

from grader.exercise.load import find_exercise
from grader.local import local_grader
from grader.records.result import Submission

DDOF = ("np.std(X, axis=0)", "np.std(X, axis=0, ddof=1)")
R2 = "1 - np.sum((y - final) ** 2) / np.sum((y - np.mean(y)) ** 2)"
RANDOM_STARTS = [
    "np.random.default_rng().normal(size=3)",
    "np.random.RandomState().rand(3)",
    "np.random.seed() or np.random.rand(3)",
    "np.array([random.Random().random() for _ in range(3)])",
    "random.seed() or np.array([random.random() for _ in range(3)])",
]


@pytest.mark.parametrize("start", RANDOM_STARTS)
def test_a_script_with_no_seed_runs_the_same_way_twice(mark, start):
    first, second = (mark(("np.zeros(3)", start), text="import random\n" + LAB).result for _ in range(2))
    assert first == second  # which holds the start, and all that is printed
    assert (first.score, first.failing_by("start")) == (14, ["descent"])


def test_generators_with_no_seed_still_differ_from_each_other(mark):
    draw = "np.random.default_rng().random()"
    assert mark(text=f"import numpy as np\nprint({draw} != {draw})").result.output == "True\n"


@pytest.mark.parametrize("number", range(5))
def test_the_factor_on_the_rate_changes_no_mark(mark, number):
    """The numbers in a file draw the factor."""
    text = f"{LAB}# {number}\n"
    rounded = ('"R²:", r2', '"R²:", round(r2, 2)')
    assert mark(rounded, text=text).score == 20
    assert mark(rounded, (R2, "1 - mse / np.var(final)"), text=text).failed == {"r2": "r2-arguments-swapped"}


def test_a_bundle_and_the_staff_agree_whatever_the_seed(tmp_path):
    assert gdlab("new", tmp_path / "lab", "--from", "housing_script").returncode == 0
    assert gdlab("release", tmp_path / "lab", "--out", tmp_path / "bundle").returncode == 0
    scripts = {
        changed((R2, "np.corrcoef(final, y)[0][1] ** 2")): 17,
        changed(DDOF, NO_2): 10,
        changed(DDOF, ("np.mean(error**2)", "np.mean(error**2) / 2"), ('"MSE:", mse', '"MSE:", cost')): 13,
    }
    staff = find_exercise(tmp_path / "lab")
    for exercise in [find_exercise(tmp_path / "bundle"), staff, replace(staff, seed=7)]:
        with local_grader(exercise) as grader:
            results = [grader.grade(Submission("me", "lab.py", {"lab.py": text.encode()})) for text in scripts]
        assert [result.score for result in results] == list(scripts.values())
        assert results[0].failing_by("r2-squared-correlation") == ["r2"]
