"""`gdlab new --from` a script or a notebook."""

import json

import pytest
import yaml
from helpers import gdlab


def notebook(*cells):
    records = [{"cell_type": kind, "source": text, "metadata": {"nbgrader": marks}} for kind, text, marks in cells]
    return json.dumps({"nbformat": 4, "cells": records})


def drafted(tmp_path, name, text):
    (tmp_path / name).write_text(text, "utf-8")
    done = gdlab("new", "lab", "--from", name, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    spec = yaml.safe_load((tmp_path / "lab/exercise.yaml").read_text("utf-8"))
    handed_out = "".join(
        (tmp_path / "lab" / file).read_text("utf-8") for file in ("lab.py", "README.md", "exercise.yaml")
    )
    return spec, handed_out, done.stdout


def is_valid(tmp_path):
    return gdlab("validate", "./lab", "--no-mutants", cwd=tmp_path).returncode == 0


NBGRADER = notebook(
    ("markdown", "# Halves\nHalve things.", {}),
    ("code", "%matplotlib inline\nimport numpy as np", {}),
    (
        "code",
        "def halve(v):\n    ### BEGIN SOLUTION\n    return v / 2, len(v)\n    ### END SOLUTION",
        {"solution": True},
    ),
    (
        "code",
        "v = np.array([2, 4])\nassert halve(v)[1] == 2\n"
        "### BEGIN HIDDEN TESTS\nassert halve(np.array([77]))\n### END HIDDEN TESTS",
        {"grade": True, "points": 3},
    ),
    ("markdown", "The answer is ELEPHANT.", {"solution": True, "grade": True, "points": 5}),
)
OTTER = notebook(
    ("raw", "# ASSIGNMENT CONFIG\nsolutions_pdf: true", {}),
    ("markdown", "# Halves\nHalve things.", {}),
    ("code", "import otter\nimport numpy as np\ngrader = otter.Notebook()", {}),
    ("raw", "# BEGIN QUESTION\nname: q1\npoints: 3", {}),
    ("raw", "# BEGIN SOLUTION", {}),
    (
        "code",
        "def halve(v):\n    # BEGIN SOLUTION NO PROMPT\n    return v / 2, len(v)\n    # END SOLUTION\n"
        '    """ # BEGIN PROMPT\n    return ...\n    """; # END PROMPT',
        {},
    ),
    ("markdown", "The answer is ELEPHANT.", {}),
    ("raw", "# END SOLUTION", {}),
    ("raw", "# BEGIN TESTS", {}),
    ("code", "def test_it(halve):\n    assert halve(np.array([2, 4]))\ntest_it(halve)  # IGNORE", {}),
    ("code", "# HIDDEN\nhalve(np.array([77]))", {}),
    ("raw", "# END TESTS", {}),
    ("raw", "# END QUESTION", {}),
)


@pytest.mark.parametrize("text", [NBGRADER, OTTER], ids=["nbgrader", "otter"])
def test_a_marked_notebook_gives_a_valid_exercise_that_keeps_its_secrets(tmp_path, text):
    spec, handed_out, _ = drafted(tmp_path, "master.ipynb", text)
    assert spec["title"] == "Halves" and spec["tasks"] == {
        "halve": {"args": ["v"], "returns": ["value_1", "value_2"], "points": 3}
    }
    assert [case["inputs"] for case in spec["cases"].values()] == [{"v": [2, 4]}]
    assert [secret for secret in ("v / 2", "[77]", "ELEPHANT") if secret in handed_out] == []
    assert "[77]" in (tmp_path / "lab/solution/hidden.yaml").read_text("utf-8") and is_valid(tmp_path)


SCRIPT = '''\
import random
from units import METRE

def double(rows, *, times=2): return rows * times * METRE

def pick(rows):
    """Any row."""
    # the secret is choice
    return random.choice(rows)

class Mean:
    def __init__(self, start):
        self.start = start
    def fit(self, y):
        self.mean = self.start + y.mean()
        return self
    def predict(self, n):
        return [self.mean] * n

print(double([1, "a"], times=3))
'''


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_an_unmarked_script_is_marked_and_what_is_left_is_said(tmp_path, line_end):
    (tmp_path / "units.py").write_text("METRE = 1\n")
    spec, handed_out, said = drafted(tmp_path, "solution.py", SCRIPT.replace("\n", line_end))
    assert (spec["files"], list(spec["tasks"])) == (["units.py"], ["double", "pick", "Mean.fit", "Mean.predict"])
    assert spec["tasks"]["Mean.predict"]["call"] == "model = Mean(start)\nmodel.fit(y)\nmodel.predict(n)\n"
    assert spec["tasks"]["Mean.fit"]["call"].endswith("model.mean\n")
    assert spec["cases"]["case-1"]["inputs"] == {"rows": {"literal": "[1, 'a']"}, "times": 3}
    assert [secret for secret in ("rows * times", "choice", "y.mean()") if secret in handed_out] == []
    assert "no case yet for pick, Mean.fit, Mean.predict" in said and "pick seems to draw random numbers" in said

    path = tmp_path / "lab/exercise.yaml"
    text = path.read_text("utf-8").replace("\n#  ", "\n  ")
    for name, value in {"rows": "{literal: '[5]'}", "start": 1, "y": "[1.5, 4.0]", "n": 2}.items():
        text = text.replace(f"      {name}:\n", f"      {name}: {value}\n")
    path.write_text(text, "utf-8")
    assert is_valid(tmp_path)


@pytest.mark.parametrize(
    ("name", "text", "fact"),
    [
        ("a.py", "def f(:\n", "line 1"),
        ("a.py", "print(1)\n", "no function"),
        ("a.ipynb", "{", "notebook"),
        ("b.py", None, "No such file"),
    ],
)
def test_what_cannot_be_drafted_is_refused_and_nothing_is_written(tmp_path, name, text, fact):
    if text:
        (tmp_path / name).write_text(text)
    done = gdlab("new", "lab", "--from", name, cwd=tmp_path)
    assert (done.returncode, fact in done.stderr, (tmp_path / "lab").exists()) == (2, True, False)
