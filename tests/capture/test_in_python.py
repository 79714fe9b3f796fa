"""The ways in from Python: a traced function, the cell magic, the recorder, and a tape of plain data."""

import ast
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from gdlab import InputError, Recorder, diff, fit, run_lab, traced
from gdlab.capture.instrument.runner import run_tree
from gdlab.capture.notebook import code_at
from gdlab.capture.sink import Tape, play
from gdlab.capture.verify.build import TraceBuilder

HOUSING = Path(__file__).parent / "samples" / "lab_housing.py"
X, Y = np.array([[1.0, 1], [1, 2], [1, 3]]), np.array([300.0, 550, 760])
REFERENCE = fit(X[:, 1], Y, 0.01, 300, scale=False)


def gradient(X, y, theta):
    error = X @ theta - y
    return 2 / len(y) * X.T @ error


def descend(X, y, alpha=0.01):
    theta = np.zeros(2)
    for _ in range(300):
        theta -= alpha * gradient(X, y, theta)
    return theta


def test_a_traced_function_is_put_back_as_it_was():
    code = descend.__code__
    trace = traced(descend)(X, Y)
    assert diff(trace, REFERENCE) is None and "error" in trace.recorded
    assert descend.__code__ is code


def test_a_function_with_no_source_or_no_descent_is_refused():
    with pytest.raises(InputError, match="len"):
        traced(len)
    with pytest.raises(InputError, match="Recorder"):
        traced(gradient)(X, Y, np.zeros(2))


def test_the_cell_magic_sees_functions_from_earlier_cells(tmp_path):
    pytest.importorskip("IPython")
    cells = [
        "%load_ext gdlab",
        "class Line:\n    def fit(self, x, y):\n        self.__w = 0\n        for _ in range(30):\n"
        "            self.__w -= 0.01 * sum((self.__w * a - b) * a for a, b in zip(x, y))",
        "%%gdtrace run\nLine().fit([1, 2], [2, 4])",
        "Line().fit([1], [1]); print('got', len(run), run.theta_at(1), run.run.code['next_theta'].where)",
    ]
    program = f"import IPython\nshell = IPython.InteractiveShell.instance()\nfor cell in {cells}: shell.run_cell(cell)"
    command = [sys.executable, "-X", "utf8", "-c", f"import os; os.environ['IPYTHONDIR'] = '.'\n{program}"]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8").stdout
    assert "line 4" in output and "got 30 [0.1] line 5" in output


def test_the_recorder_puts_the_bias_first_and_reads_the_rate_off(tmp_path):
    with Recorder(X[:, ::-1], Y, [0, 0], trace=tmp_path / "run.gdtrace") as recorder:
        for theta in REFERENCE.thetas[1:]:
            recorder.step(theta[::-1])
    assert diff(recorder.trace, REFERENCE) is None and recorder.trace.run.alpha == 0.01


def test_the_recorder_takes_a_course_that_halves_the_cost():
    theta = np.zeros(2)
    with Recorder(X, Y, theta, convention="1/(2n)") as recorder:
        for _ in range(5):
            theta = theta - 0.01 * X.T @ (X @ theta - Y) / 3
            recorder.step(theta)
    trace = recorder.trace
    assert (trace.run.alpha, trace.run.notes) == (0.01, [])
    assert trace[0].cost == pytest.approx(Y @ Y / 6)


def test_the_recorder_takes_batches_and_keeps_the_steps_before_a_crash():
    batched = fit(X[:, 1], Y, 0.01, 9, scale=False, batch_size=2)
    with pytest.raises(ZeroDivisionError), Recorder(X[:, 1], Y, [0, 0], batch_size=2) as recorder:
        for step in batched:
            recorder.step(step.next_theta, step.batch)
        raise ZeroDivisionError
    assert diff(recorder.trace, batched) is None and recorder.trace.stop == "crashed"


@pytest.mark.parametrize(
    "misuse",
    [
        lambda: Recorder(X, Y[:2], [0, 0]),
        lambda: Recorder(X, Y, [0]),
        lambda: Recorder(X, Y, [0, 0], convention="3/n"),
        lambda: Recorder(X, Y, [0, 0]).step([1]),
        lambda: Recorder(X, Y, [0, 0]).step([1, 1], rows=[0]),
        lambda: Recorder(X, Y, [0, 0], batch_size=1).step([1, 1], rows=[3]),
        lambda: Recorder(X, Y, [0, 0]).finish(),
    ],
)
def test_the_recorder_refuses_what_does_not_fit(misuse):
    with pytest.raises(InputError):
        misuse()


def is_plain(value):
    if isinstance(value, dict):
        return is_plain([*value, *value.values()])
    if isinstance(value, list | tuple):
        return all(map(is_plain, value))
    return type(value) in (str, int, float, bool, type(None), np.ndarray)


def test_a_tape_is_plain_data_that_builds_the_same_trace():
    tape, builder = Tape(), TraceBuilder("lab", code_at)
    run_tree(ast.parse(HOUSING.read_bytes()), str(HOUSING), {}, tape)
    assert is_plain(tape.calls)
    play(tape.calls, builder)
    assert diff(builder.captures[0].trace, run_lab("housing")) is None


def test_the_half_beside_the_script_loads_no_mathematics_and_imports_nothing_late():
    program = f"""
import ast, json, sys
from gdlab.capture.instrument.runner import run_tree
from gdlab.capture.sink import Tape
before = set(sys.modules)
run_tree(ast.parse(open({str(HOUSING)!r}, "rb").read()), "lab.py", {{"print": lambda *words: None}}, Tape())
print(json.dumps([list(before), list(set(sys.modules) - before)]))
"""
    loaded, loaded_late = json.loads(subprocess.check_output([sys.executable, "-c", program]))
    allowed = ("gdlab.capture", "gdlab.source", "gdlab.errors", "gdlab.text", "gdlab.display")
    others = {name for name in loaded if name.startswith("gdlab.") and not name.startswith(allowed)}
    assert others == {"gdlab.core", "gdlab.core.scales"}
    assert loaded_late == []
