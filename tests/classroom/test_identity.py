"""A corrected exercise regrades in its folder. Another exercise cannot take the folder over."""

import shutil
from pathlib import Path

import pytest
from downloads import folder
from stand_in import EXERCISE, calls, grade, marks

from gdlab.errors import InputError
from grader.exercise.load import find_exercise

pytestmark = pytest.mark.usefixtures("stand_in")

SPEC = """\
name: multivariate
id: "{id}"
title: {title}
cases: {{one: {{inputs: {{x: 1}}}}}}
tasks:
  {task}: {{args: [x], points: {points}}}
"""


def exercise(path, id="", title="Lab 1", task="cost", points=3, readme="Week 1"):
    files = {
        "exercise.yaml": SPEC.format(id=id, title=title, task=task, points=points),
        "solution/multivariate.py": f"def {task}(x):\n    return x\n",
        "README.md": readme,
    }
    return find_exercise(folder(Path(path), files))


@pytest.mark.parametrize(
    "first_id, how, second, is_same",
    [
        ("a", "edited", {"id": "a", "title": "New", "task": "loss"}, True),
        ("a", "moved", {"id": "a", "title": "New"}, True),
        ("a", "copied", {"id": "a"}, True),
        ("a", "copied", {"id": "a", "title": "Lab 2"}, False),
        ("a", "copied", {"id": "a", "readme": "Week 2"}, False),
        ("a", "copied", {"id": "b"}, False),
        ("a", "edited", {"id": "b"}, False),
        ("", "edited", {"points": 4}, True),
        ("", "edited", {"title": "Lab one"}, True),
        ("", "edited", {"id": "a"}, True),
        ("", "edited", {"title": "Lab 2", "task": "loss"}, False),
        ("", "moved", {"points": 4}, True),
        ("", "moved", {"title": "Lab 2"}, False),
        ("", "moved", {"id": "b"}, False),
        ("", "copied", {"points": 4}, False),
    ],
    ids=str,
)
def test_which_exercise_may_use_a_folder(first_id, how, second, is_same):
    grade({"ada.py": "1"}, exercise("lab1", first_id))
    if how == "moved":
        shutil.rmtree("lab1")
    later = exercise("lab1" if how == "edited" else "lab2", **second)
    if not is_same:
        with pytest.raises(InputError, match="--same-exercise"):
            grade({"ada.py": "2"}, later)
        assert marks()["ada"][1] == 4
        grade(exercise=later, same_exercise=True)
    grade({"ada.py": "0"}, later)
    assert marks()["ada"][1] == 3


def test_a_copy_of_a_built_in_is_another_exercise():
    grade({"ada.py": "1"})
    with pytest.raises(InputError, match="--same-exercise"):
        grade(exercise=exercise("lab", title=EXERCISE.title))


def test_an_exact_copy_does_not_inherit_the_folder_once_it_is_edited():
    grade({"ada.py": "1"}, exercise("lab1", "a"))
    grade(exercise=exercise("lab2", "a"))
    with pytest.raises(InputError, match="--same-exercise"):
        grade(exercise=exercise("lab2", "a", title="Lab 2"))


def test_an_exercise_and_its_results_can_be_copied_together():
    grade({"ada.py": "1"}, exercise("course/lab"), out=Path("course/marks"))
    shutil.copytree("course", "backup")
    grade(exercise=exercise("backup/lab", points=4), out=Path("backup/marks"))
    assert calls() == ["ada"]
