"""`gdlab trace`: the script behaves as under `python`, and the findings say what happened."""

import ast
import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from helpers import gdlab

from gdlab import diff, load, run_lab
from gdlab.capture.crash import line_of_entry
from gdlab.capture.instrument.rewrite import compile_with_hooks

SAMPLES = Path(__file__).parent / "samples"
LOOP = """\
xs, ys, w, b = [1, 2, 3], [3, 5, 8], 0, 0
for i in range({passes}):
    {first}
    errors = [w * x + b - y for x, y in zip(xs, ys)]
    w -= 0.01 * sum(e * x for e, x in zip(errors, xs))
    {between}
    b -= 0.01 * sum(errors)
    {last}
"""


def loop(passes=50, first="", between="", last=""):
    return LOOP.format(passes=passes, first=first, between=between, last=last)


def trace(folder, text, *arguments, name="lab.py", **options):
    (folder / name).write_text(text, "utf-8")
    return gdlab("trace", name, "-o", "run.gdtrace", *arguments, cwd=folder, **options)


def python(folder, *arguments, input=""):
    command = [sys.executable, "lab.py", *arguments]
    return subprocess.run(command, cwd=folder, input=input, capture_output=True, text=True)


def test_the_housing_script_gives_the_optimizers_trace(tmp_path):
    done = trace(tmp_path, (SAMPLES / "lab_housing.py").read_text("utf-8"))
    assert done.returncode == 0
    assert done.stdout.startswith("Theta Values:")
    captured = load(tmp_path / "run.gdtrace")
    assert captured.verdict.status == "converged"
    assert captured.run.code["error"].where in done.stderr
    assert diff(captured, run_lab("housing")) is None
    assert captured.run.names["prediction"] == "y_pred"
    assert captured.run.code["error"].text == "error = y_pred - y"


def test_arguments_input_randomness_and_status_are_as_under_python(tmp_path):
    text = (
        "import os, random, sys, __main__\nimport numpy as np\nrandom.seed(1); np.random.seed(1)\n"
        + loop(last="print(random.random(), np.random.rand())")
        + "print(sys.argv, input(), __name__, __file__, sys.path[0], __main__.w)\nos.chdir('..')\nsys.exit(7)"
    )
    done = trace(tmp_path, text, "--rate", "3", "--", "--json", input="typed\n")
    plain = python(tmp_path, "--rate", "3", "--json", input="typed\n")
    assert (done.stdout, done.returncode) == (plain.stdout, 7)
    assert len(load(tmp_path / "run.gdtrace")) == 50


@pytest.mark.parametrize("place, steps", [("first", 20), ("between", 20), ("last", 21)])
def test_a_crash_keeps_the_whole_steps_and_pythons_traceback(tmp_path, place, steps):
    done = trace(tmp_path, loop(**{place: "1 / (i - 20)"}))
    assert done.returncode == 1 and done.stderr.startswith(python(tmp_path).stderr)
    kept = load(tmp_path / "run.gdtrace")
    assert (len(kept), kept.stop, kept.run.notes) == (steps, "crashed", [])


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_ctrl_c_keeps_the_steps(tmp_path):
    (tmp_path / "lab.py").write_text(loop(10**9, last="if i == 3000: print(flush=True)"))
    command = [sys.executable, "-m", "gdlab", "trace", "lab.py"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        errors = process.communicate()[1]
    assert process.returncode == 130 and b"KeyboardInterrupt" in errors and b"instrument" not in errors
    kept = load(tmp_path / "lab.gdtrace")
    assert len(kept) > 2000 and kept.run.notes == []


def test_every_instruction_of_a_hooked_loop_has_a_line_to_blame():
    code = compile_with_hooks(ast.parse("for i in range(3):\n    if i: pass"), "lab.py")
    entries = [SimpleNamespace(tb_frame=SimpleNamespace(f_code=code), tb_lasti=at) for at, _, _ in code.co_lines()]
    assert {line_of_entry(entry) for entry in entries} == {1, 2}


def test_several_fits_get_a_file_each(tmp_path):
    done = trace(tmp_path, (SAMPLES / "several_rates.py").read_text() + "print('done')", "--json")
    files = ["run.gdtrace", "run.fit2.gdtrace", "run.fit3.gdtrace"]
    assert [Path(fit["trace"]).name for fit in json.loads(done.stdout)["fits"]] == files
    assert [load(tmp_path / file).run.alpha for file in files] == [0.001, 0.01, 0.05]


def test_a_header_that_turns_out_wrong_is_rewritten(tmp_path):
    done = trace(tmp_path, (SAMPLES / "rate_changes_late.py").read_text())
    assert "0.0005" in done.stderr and "2,000" in done.stderr
    assert load(tmp_path / "run.gdtrace").run.alpha is None
    assert sorted(path.name for path in tmp_path.iterdir()) == ["lab.py", "run.gdtrace"]


def test_an_uphill_run_is_named_and_fails(tmp_path):
    done = trace(tmp_path, (SAMPLES / "bug_uphill.py").read_text(), "--json")
    departure = json.loads(done.stdout)["departure"]
    assert (done.returncode, departure["step"], departure["kind"]) == (1, 0, "uphill")
    assert departure["message"] in load(tmp_path / "run.gdtrace").run.notes[-1]


def test_a_refusal_names_the_options_and_they_work(tmp_path):
    text = "x, y, w, b = [1, 2, 4], [3, 5, 8], 0, 0\nfor i in range(9):\n    w += 1 / (i + 2)\n    b += w * w\n"
    done = trace(tmp_path, text)
    assert done.returncode == 2 and "--theta" in done.stderr and not (tmp_path / "run.gdtrace").exists()
    trace(tmp_path, text, "--theta", "b,w", "--x", "x", "--y", "y")
    told = load(tmp_path / "run.gdtrace")
    assert (len(told), told.theta_at(1).tolist(), told.y.tolist()) == (9, [0.25, 0.5], [3, 5, 8])


def test_a_theta_that_grows_is_refused_with_both_shapes(tmp_path):
    done = trace(tmp_path, (SAMPLES / "refused_theta_grows.py").read_text())
    message = " ".join(done.stderr.split())
    assert done.returncode == 2 and "(2, 1)" in message and "(2, 5)" in message


def test_a_refusal_does_not_ask_for_names_that_were_given(tmp_path):
    text = "x, y, w = [1, 2, 4], [3, 5], 0\nfor i in range(9):\n    w += 1 / (i + 2)\n"
    done = trace(tmp_path, text, "--theta", "w", "--x", "x", "--y", "y")
    assert done.returncode == 2 and "lab.py:2" in done.stderr and "--theta" not in done.stderr


def test_options_may_be_expressions_for_data_that_has_no_name(tmp_path):
    text = (
        "import numpy as np\nd = np.array([[1000, 3], [2000, 5], [4000, 8]])\nw = 0\n"
        "for i in range(9):\n    w -= 0.01 * np.sum((w * d[:, 0] / 1000 - d[:, 1]) * d[:, 0] / 1000)\n"
    )
    done = trace(tmp_path, text, "--x", "d[:,0]/1000", "--y", "d[:,1]", "--json")
    assert json.loads(done.stdout)["departure"] is None
    np.testing.assert_array_equal(load(tmp_path / "run.gdtrace").X, [[1], [2], [4]])


def test_a_notebook_is_traced_with_its_cell_numbers(tmp_path):
    sources = ["%matplotlib inline\n!echo hello", loop(), "display(w)\nw / 0"]
    cells = [{"cell_type": "code", "source": source, "metadata": {}, "outputs": []} for source in sources]
    done = trace(tmp_path, json.dumps({"nbformat": 4, "metadata": {}, "cells": cells}), name="lab.ipynb")
    assert "lab.ipynb, cell 3, line 2, in <module>\n    w / 0" in done.stderr
    assert load(tmp_path / "run.gdtrace").run.code["next_theta"].where == "lab.ipynb, cell 2, line 5, 7"


def test_siblings_are_not_cached_with_hooks_in_them(tmp_path):
    shutil.copy(SAMPLES / "sibling_descent.py", tmp_path)
    assert trace(tmp_path, (SAMPLES / "sibling_module.py").read_text()).returncode == 0
    assert not (tmp_path / "__pycache__").exists()


@pytest.mark.parametrize(
    "text, options, words",
    [
        ("print('ran')\nfor i in range(3)\n    pass", [], "lab.py:2"),
        ("print('ran')", ["-o", "lab.py"], "lab.py"),
        ("print('ran')", ["-o", "nowhere/run.gdtrace"], "nowhere"),
        ("print('ran')", ["--theta", "w b"], "w b"),
        ("print('ran')", ["--x", "X"], "x and y"),
    ],
)
def test_bad_input_stops_before_the_script_runs(tmp_path, text, options, words):
    done = trace(tmp_path, text, *options)
    assert (done.returncode, done.stdout) == (2, "") and words in done.stderr


@pytest.mark.parametrize("is_installed", [False, True])
def test_a_module_elsewhere_is_followed_unless_it_is_installed(tmp_path, is_installed):
    for name in ("labs", "src", "src/sibling-1.0.dist-info"):
        (tmp_path / name).mkdir()
    shutil.copy(SAMPLES / "sibling_descent.py", tmp_path / "src")
    record = "sibling_descent.py,,\n" if is_installed else "other/__init__.py,,\n"
    (tmp_path / "src/sibling-1.0.dist-info/RECORD").write_text(record)
    text = "import sys; sys.path.append('../src')\n" + (SAMPLES / "sibling_module.py").read_text()
    assert trace(tmp_path / "labs", text).returncode == (2 if is_installed else 0)
