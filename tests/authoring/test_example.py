"""docs/exercises.md, and the logistic regression that it builds."""

import re
from typing import get_args

import msgspec
import pytest
from helpers import ROOT

from grader.authoring.public import public_warnings
from grader.authoring.validate import checks_of
from grader.exercise import spec
from grader.exercise.load import find_exercise
from grader.local import local_grader
from grader.records.result import Submission

FOLDER = ROOT / "docs" / "examples" / "logistic"
PAGE = (ROOT / "docs" / "exercises.md").read_text(encoding="utf-8")
OTHER_PAGES = "".join((ROOT / "docs" / name).read_text("utf-8") for name in ("script-exercises.md", "assignments.md"))


@pytest.fixture(scope="module")
def grader():
    with local_grader(find_exercise(FOLDER), confined=False) as grader:
        yield grader


def test_it_validates_in_under_forty_lines(grader):
    assert [problem for check in checks_of(grader.exercise, 5, mutate=False) for problem in check.problems] == []
    assert sum(len(path.read_text().splitlines()) for path in FOLDER.rglob("*.yaml")) < 40
    *_, warning = public_warnings(grader.exercise)  # gdlab does logistic regression too
    assert all(f"{task} (" in warning for task in ("sigmoid", "log_loss", "gradient"))


def test_the_page_quotes_the_example():
    files = [path.read_text(encoding="utf-8") for path in [*FOLDER.rglob("*.yaml"), *FOLDER.rglob("*.py")]]
    blocks = re.findall(r"```(?:yaml|python)\n(.*?)```", PAGE, re.DOTALL)
    assert len(blocks) >= 4
    assert [block for block in blocks if not any(block in text for text in files)] == []


def test_the_page_explains_every_key():
    fields = [field for record in spec.YamlRecord.__subclasses__() for field in msgspec.structs.fields(record)]
    choices = [word for field in fields for member in get_args(field.type) for word in (member, *get_args(member))]
    words = {field.encode_name for field in fields} | {word for word in choices if isinstance(word, str)}
    assert {word for word in words if not re.search(rf"[`{{ ]{word}[`:}}]", PAGE + OTHER_PAGES)} == set()


@pytest.mark.parametrize(
    ("right", "wrong", "task", "diagnosis", "said"),
    [
        ("np.exp(-z)", "np.exp(z)", "sigmoid", "transform", "1 minus"),
        ("-np.mean", "np.mean", "log_loss", "sign", "sign"),
        ("-np.mean", "-np.sum", "log_loss", "factor", "n times"),
        ("-np.mean(", "-(", "log_loss", "shape", "mean"),
        ("p = sigmoid(X @ theta)", "p = X @ theta", "log_loss", "nan", "NaN"),
        (" / len(y)", "", "gradient", "factor", "n times"),
        (" / len(y)", " * 2 / len(y)", "gradient", "factor", "twice"),
        ("theta) - y", "theta)", "gradient", "ignored-argument", "Changing y"),
        ("theta) - y", "theta) - y[:, None]", "gradient", "shape", "(2, 3)"),
        ("error = sigmoid(X @ theta)", "error = X.dot(theta)", "gradient", "no-sigmoid", "sigmoid"),
    ],
)
def test_a_wrong_answer_is_explained_once(grader, right, wrong, task, diagnosis, said):
    code = grader.exercise.solution.text.replace(right, wrong)
    [failed] = grader.grade(Submission("ada", "logistic.py", {"logistic.py": code.encode()})).unfinished
    assert (failed.name, failed.diagnosis.id) == (task, diagnosis)
    assert said in failed.diagnosis.message
