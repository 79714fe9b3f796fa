"""`run`, `replay`, `trace` and the notebook's commands on Windows."""

import json
import re

import numpy as np
import pytest

import gdlab

HOUSES = "größe;prix €\r\n1;5\r\n2;8\r\n4;14\r\n"  # on the line 2 + 3x
LAB = """\
import numpy as np
X = np.array([[1.0, 1], [1, 2], [1, 4]])
y = np.array([2.0, 7, 8])
theta = np.zeros(2)
for _ in range(50):
    theta = theta - 0.01 * 2 / len(y) * X.T @ (X @ theta - y)
"""
FIRST_MOVE = [0.01 * 2 / 3 * (2 + 7 + 8), 0.01 * 2 / 3 * (2 + 14 + 32)]


def in_ipython(windows, *cells, cwd=None):
    program = f"import IPython\nshell = IPython.InteractiveShell.instance()\nfor cell in {cells!r}:\n"
    return windows.python(program + "    shell.run_cell(cell, store_history=True).raise_error()", cwd)


def test_the_demo(windows):
    done = windows.run("gdlab", "demo")
    assert done.returncode == 0 and "exactly half" in done.stdout


@pytest.mark.parametrize("name", ["houses", "my houses", "Q&A", "maisons(é)"])
def test_run_on_a_file_from_excel_and_paste_its_replay(windows, name):
    (windows.folder / f"{name}.csv").write_bytes(HOUSES.encode("cp1252"))
    done = windows.run("gdlab", "run", f"{name}.csv", "--target", "prix €")
    assert gdlab.load(windows.folder / f"{name}.gdtrace").coefficients == pytest.approx([2, 3])
    assert "3 rows" in windows.paste(re.search("Replay it: +(.*)", done.stdout)[1]).stdout


def test_replay_a_trace_from_linux(windows):
    trace = gdlab.run_lab("housing", trace=windows.folder / "run.gdtrace")
    step = json.loads(windows.run("gdlab", "replay", "run.gdtrace", "--step", 3, "--json").stdout)
    assert step["theta"] == trace[3].theta.tolist()
    assert "theta" in windows.run("gdlab", "replay", "run.gdtrace", "--step", 3).stdout
    assert windows.run("gdlab", "replay", "run.gdtrace", "--html", r".\é 1.html").returncode == 0
    assert "θ" in (windows.folder / "é 1.html").read_text("utf-8")
    assert windows.run("gdlab", "plot", "run.gdtrace").returncode == 0
    assert (windows.folder / "run.png").read_bytes().startswith(b"\x89PNG")


def test_replay_under_the_keyboard(windows):
    gdlab.run_lab("housing", trace=windows.folder / "run.gdtrace")
    console = windows.console("gdlab", "replay", "run.gdtrace")
    console.expect("θ")
    console.type("g138\r\x1b[C")
    console.expect("202.97")  # the first prediction of step 139
    console.type("q")
    assert console.exit_status() == 0


def test_trace_a_script(windows):
    (windows.folder / "my labs").mkdir()
    (windows.folder / "my labs" / "é.py").write_text(f"{LAB}print('θ =', theta)", "utf-8-sig", newline="\r\n")
    done = windows.run("gdlab", "trace", r"my labs\é.py", "-o", r"my labs\run.gdtrace")
    assert done.returncode == 0 and "é.py:5" in done.stderr
    trace = gdlab.load(windows.folder / "my labs" / "run.gdtrace")
    assert len(trace) == 50 and trace[0].next_theta == pytest.approx(FIRST_MOVE)
    assert windows.paste(re.search("Replay it: +(.*)", done.stderr)[1]).returncode == 0


def test_the_cell_magic_takes_a_windows_path_and_runs_twice(windows):
    (windows.folder / "out").mkdir()
    cell = f"%%gdtrace -o out\\a.gdtrace\n{LAB}"
    in_ipython(windows, "%load_ext gdlab", cell, cell.replace("range(50)", "range(20)"))
    assert len(gdlab.load(windows.folder / "out" / "a.gdtrace")) == 20


def test_check_in_a_notebook(windows, save):
    path = save("first_steps")
    check = "from grader.student import check\nprint('passed', check().passed)"
    assert "passed True" in in_ipython(windows, path.read_text("utf-8-sig"), check, cwd=path.parent)


def test_an_open_trace_keeps_its_steps_when_its_file_is_replaced(windows):
    printed = windows.python(
        "import gdlab\n"
        "def fit(alpha):\n"
        "    return gdlab.fit([1, 2, 4], [2, 7, 8], alpha, 5000, scale=False, trace='é.gdtrace')\n"
        "traces = [fit(0.01), gdlab.load('é.gdtrace'), fit(0.02), gdlab.load('é.gdtrace')]\n"
        "print([trace.thetas[1].tolist() for trace in traces])"
    )
    assert json.loads(printed) == pytest.approx(np.outer([1, 1, 2, 2], FIRST_MOVE))
    assert sorted(path.name for path in windows.folder.iterdir()) == ["program.py", "é.gdtrace"]
