"""What follows `%%gdtrace` on its line."""

import subprocess
import sys

import pytest

import gdlab

LOOP = "x, y, w = [1, 2], [2, 4], 0\nfor _ in range(30):\n    w -= 0.01 * sum((w * a - b) * a for a, b in zip(x, y))"


def run_magic(line, folder):
    pytest.importorskip("IPython")
    cells = ["%load_ext gdlab", f"%%gdtrace {line}\n{LOOP}"]
    program = (
        "import os; os.environ['IPYTHONDIR'] = '.ipython'\n"
        "import IPython; shell = IPython.InteractiveShell.instance()\n"
        f"for cell in {cells}: shell.run_cell(cell).raise_error()"
    )
    command = [sys.executable, "-X", "utf8", "-c", program]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")


@pytest.mark.parametrize(
    "line, name",
    [
        (r"-o out\a.gdtrace", r"out\a.gdtrace"),
        (r'run --output="out\my run.gdtrace"', r"out\my run.gdtrace"),
        ("-o 'my run.gdtrace'", "my run.gdtrace"),
        ("-o O'Neil#1.gdtrace", "O'Neil#1.gdtrace"),
    ],
)
def test_a_path_is_taken_as_it_is_written(tmp_path, line, name):
    (tmp_path / "out").mkdir()
    assert run_magic(line, tmp_path).returncode == 0
    assert len(gdlab.load(tmp_path / name)) == 30


@pytest.mark.parametrize("line", ['-o "my run.gdtrace', "-o my run.gdtrace", "run.gdtrace", "-o nowhere/a.gdtrace"])
def test_a_bad_line_gets_a_message_and_writes_nothing(tmp_path, line):
    done = run_magic(line, tmp_path)
    assert done.returncode == 0 and done.stderr and "Traceback" not in done.stdout + done.stderr
    assert [path for path in tmp_path.iterdir() if path.name != ".ipython"] == []
