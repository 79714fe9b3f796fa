"""Disguised copies are listed, and answers that are alike by nature are not."""

import ast
import json
import random
import re

import pytest
from canvas_class import CORPUS
from downloads import folder
from helpers import ROOT, gdlab
from stand_in import grade, results

from grader.classroom.copies.fingerprints import fingerprints_of
from grader.classroom.copies.pairs import similar_students

TEXTS = {path.parent.name: path.read_text("utf-8") for path in CORPUS}


def renamed(text):
    tree = ast.parse(text)
    own = {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    own |= {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    for node in ast.walk(tree):
        field = "arg" if isinstance(node, ast.arg) else "id"
        if getattr(node, field, None) in own:
            setattr(node, field, f"my_{getattr(node, field)[::-1]}")
    return ast.unparse(tree)


def commented(text):
    return re.sub(r"(?m)^(def .*:)$", r'# My own work\n\1\n    """Step by step."""', renamed(text))


def reordered(text):
    statements = ast.parse(renamed(text)).body
    functions = [node for node in statements if isinstance(node, ast.FunctionDef)]
    return ast.unparse(ast.Module([node for node in statements if node not in functions] + functions[::-1], []))


def partly_rewritten_and_padded(text):
    text = re.sub(r"(?s)def predict\(.*?\n\n", "def predict(A, w):\n    return (A * w).sum(axis=1)\n\n", renamed(text))
    padding = "def report(values):\n    for k, value in enumerate(sorted(values)):\n        print(k, round(value, 3))"
    return f"{text}\n{padding}"


def as_notebook(text):
    cells = [{"cell_type": "code", "source": ast.unparse(node)} for node in ast.parse(renamed(text)).body]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "# Mine"}, *cells]})


DISGUISES = {
    "s003": renamed,
    "s010": commented,
    "s028": reordered,
    "s038": partly_rewritten_and_padded,
    "s044": as_notebook,
}


def listed(texts):
    codes = {student: frozenset(fingerprints_of("a.py", text.encode())) for student, text in texts.items()}
    return sorted(sorted(similar.students) for similar in similar_students(codes))


def test_five_disguised_copies_among_the_samples_are_all_that_is_listed(tmp_path):
    files = {f"{student}.py": text for student, text in TEXTS.items()}
    for student, disguise in DISGUISES.items():
        suffix = "ipynb" if disguise is as_notebook else "py"
        files[f"copy-{student}.{suffix}"] = disguise(TEXTS[student])
    gdlab("grade", "multivariate", folder(tmp_path / "in", files), "--out", tmp_path / "out")
    written = json.loads((tmp_path / "out/results.json").read_bytes())
    assert sorted(sorted(each["students"]) for each in written["similar"]) == [[f"copy-{s}", s] for s in DISGUISES]
    assert {each["score"] for each in written["submissions"] if "s003" in each["student"]} == {24}
    assert (tmp_path / "out/staff/copies.html").read_text("utf-8").count('class="sides"') == 5


def test_a_large_ring_is_listed_once():
    ring = {f"r{number:02}": f"{TEXTS['s010']}\nNUMBER = {number}" for number in range(12)}
    assert listed(TEXTS | ring) == [[*ring, "s010"]]


def test_short_right_answers_are_not_listed():
    short = "def cost(X, y, w):\n    e = X @ w - y\n    return np.mean(e**2)\n"
    short += "def gradient(X, y, w):\n    return 2 / len(y) * X.T @ (X @ w - y)\n"
    assert listed({"ada": short, "bo": renamed(short)}) == []


def test_any_text_has_fingerprints_or_none():
    draw = random.Random(0)
    for text in TEXTS.values():
        start = draw.randrange(len(text))
        damaged = text[:start] + draw.choice(["(", "\n\t", "\0", "9" * 400, "'''"]) + text[start + 5 :]
        lines = {line for lines in fingerprints_of("a.py", damaged.encode()).values() for line in lines}
        assert lines <= set(range(1, damaged.count("\n") + 2))


@pytest.mark.usefixtures("stand_in")
def test_neither_the_starter_nor_a_teams_own_work_is_a_copy():
    starter = (ROOT / "exercises/multivariate/multivariate.py").read_text("utf-8")
    teams = {1: ["ada", "bo"], 2: ["cy"], 3: ["di"]}
    index = "".join(
        f"submission_{n}:\n  :submitters:\n" + "".join(f"  - :sid: {s}\n" for s in team) for n, team in teams.items()
    )
    files = {f"submission_{n}/multivariate.py": TEXTS["s010"] if n == 1 else starter for n in teams}
    grade({"submission_metadata.yml": index, **files})
    assert len(results()["submissions"]) == 4 and results()["similar"] == []
