"""A student's install has neither pandas nor Flask."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import ROOT

from grader.exercise.load import find_exercise


@pytest.fixture
def python(tmp_path, tmp_path_factory):
    """Runs a Python that has every installed library but those two, as do the processes that it starts."""
    libraries = tmp_path_factory.mktemp("libraries")
    for library in Path(np.__file__).parents[1].iterdir():
        if not library.name.startswith(("pandas", "flask")):
            (libraries / library.name).symlink_to(library)
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join([str(ROOT), str(libraries)])}

    def run(*arguments):
        command = [sys.executable, "-S", *arguments]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)

    return run


def test_named_columns_need_no_pandas(python, tmp_path):
    (tmp_path / "flats.csv").write_text("size,town,rent\n1,Ely,3\n2,Hull,15\n3,Ely,7\n4,Hull,19\n")
    code = """import gdlab
print(gdlab.fit({"a": [1, 2, 3], "b": [0, 1, 0]}, [3, 15, 7], 0.3, 900).predict({"b": 1, "a": 4})[0])
print(gdlab.fit(gdlab.read_table("flats.csv"), alpha=0.3).predict([{"town": "Hull", "size": 5}])[0])"""
    done = python("-c", code)
    assert list(map(float, done.stdout.split())) == pytest.approx([19, 21]), done.stderr


def test_a_large_file_with_a_gap_needs_no_pandas(python, tmp_path):
    rows = np.random.default_rng(0).normal(size=(60_000, 2)).tolist()
    (tmp_path / "big.csv").write_text("x,y\n?,1\n" + "".join(f"{x},{y}\n" for x, y in rows))
    done = python("-c", "import gdlab; print(gdlab.read_table('big.csv').y[-1])")
    assert done.stdout.strip() == str(rows[-1][1]), done.stderr


def test_review_says_what_to_install(python):
    done = python("-m", "gdlab", "review", ".")
    assert done.returncode == 2
    assert "-m pip install flask" in done.stderr and "Traceback" not in done.stderr


def test_an_exercise_with_a_table_says_what_to_install(python, tmp_path):
    cases = "cases:\n  one:\n    inputs: {frame: {table: {a: [1, 2]}}}\n"
    (tmp_path / "exercise.yaml").write_text(f"version: 1\nname: rows\ntasks:\n  count: {{args: [frame]}}\n{cases}")
    (tmp_path / "solution").mkdir()
    for folder in (tmp_path, tmp_path / "solution"):
        (folder / "rows.py").write_text("def count(frame):\n    return len(frame)\n")
    for arguments in (["validate", "."], ["check", "rows.py"]):
        done = python("-m", "gdlab", *arguments)
        assert "-m pip install pandas" in done.stderr and "Traceback" not in done.stderr


def checked(python, folder, name, old="", new=""):
    """The result of the solution, with an import of pandas in front and one change."""
    solution = find_exercise(name).solution.text
    assert old in solution
    (folder / f"{name}.py").write_text("import pandas as pd\n" + solution.replace(old, new), encoding="utf-8")
    return json.loads(python("-m", "gdlab", "check", f"{name}.py", "--json").stdout)


@pytest.mark.parametrize(
    "name, old, new",
    [
        ("housing_script", "", ""),
        ("multivariate", "", ""),
        ("multivariate", "return X @ theta", "return (X.values if isinstance(X, pd.DataFrame) else X) @ theta"),
        ("multivariate", "return X @ theta", "return None if isinstance(X, str | pd.Series | None) else X @ theta"),
        ("multivariate", "def predict(X, theta)", "def predict(X: pd.DataFrame | np.ndarray, theta)"),
    ],
)
def test_code_that_only_mentions_pandas_has_full_marks(python, tmp_path, name, old, new):
    result = checked(python, tmp_path, name, old, new)
    assert {task["status"] for task in result["tasks"]} == {"passed"}


@pytest.mark.parametrize(
    "name, old, new",
    [
        ("housing_script", "X_scaled = (X", "X_scaled = (pd.DataFrame(X).to_numpy()"),
        ("multivariate", "return X @ theta", "return pd.DataFrame(X).dot(theta)"),
    ],
)
def test_code_that_uses_pandas_is_told_so(python, tmp_path, name, old, new):
    result = checked(python, tmp_path, name, old, new)
    assert result["score"] is None and "failed" not in {task["status"] for task in result["tasks"]}
    assert "It needs `pandas`" in json.dumps(result)
