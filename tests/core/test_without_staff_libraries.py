"""A student's install has neither pandas nor Flask."""

import subprocess
import sys

import numpy as np
import pytest

HIDE = "import sys; sys.modules.update(pandas=None, flask=None)\n"


def run(code, folder, *arguments):
    return subprocess.run([sys.executable, "-c", HIDE + code, *arguments], cwd=folder, capture_output=True, text=True)


def command(folder, *arguments):
    return run("from gdlab.cli import main; main()", folder, *arguments)


def test_named_columns_need_no_pandas(tmp_path):
    (tmp_path / "flats.csv").write_text("size,town,rent\n1,Ely,3\n2,Hull,15\n3,Ely,7\n4,Hull,19\n")
    code = """import gdlab
print(gdlab.fit({"a": [1, 2, 3], "b": [0, 1, 0]}, [3, 15, 7], 0.3, 900).predict({"b": 1, "a": 4})[0])
print(gdlab.fit(gdlab.read_table("flats.csv"), alpha=0.3).predict([{"town": "Hull", "size": 5}])[0])"""
    done = run(code, tmp_path)
    assert list(map(float, done.stdout.split())) == pytest.approx([19, 21]), done.stderr


def test_a_large_file_with_a_gap_needs_no_pandas(tmp_path):
    rows = np.random.default_rng(0).normal(size=(60_000, 2)).tolist()
    (tmp_path / "big.csv").write_text("x,y\n?,1\n" + "".join(f"{x},{y}\n" for x, y in rows))
    done = run("import gdlab; print(gdlab.read_table('big.csv').y[-1])", tmp_path)
    assert done.stdout.strip() == str(rows[-1][1]), done.stderr


def test_review_says_what_to_install(tmp_path):
    done = command(tmp_path, "review", ".")
    assert done.returncode == 2
    assert "-m pip install flask" in done.stderr and "Traceback" not in done.stderr


def test_an_exercise_with_a_table_says_what_to_install(tmp_path):
    cases = "cases:\n  one:\n    inputs: {frame: {table: {a: [1, 2]}}}\n"
    (tmp_path / "exercise.yaml").write_text(f"version: 1\nname: rows\ntasks:\n  count: {{args: [frame]}}\n{cases}")
    (tmp_path / "solution").mkdir()
    for folder in (tmp_path, tmp_path / "solution"):
        (folder / "rows.py").write_text("def count(frame):\n    return len(frame)\n")
    for arguments in (["validate", "."], ["check", "rows.py"]):
        done = command(tmp_path, *arguments)
        assert "-m pip install pandas" in done.stderr and "Traceback" not in done.stderr
