"""However a run ends, the students' code ends with it."""

import os
import subprocess
import sys
import time

import psutil
import pytest

ENDLESS = "open('looping', 'w')\nwhile True:\n    try:\n        while True: pass\n    except BaseException: pass\n"
GRADE = ["grade", "multivariate", "class", "--out", "out", "--jobs", "2", "--unconfined"]


def eventually(condition, seconds):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return condition()


@pytest.mark.parametrize("spawn", ["0", "1"])
@pytest.mark.parametrize(("command", "loops"), [(GRADE, 2), (["check", "class/ada/multivariate.py"], 1)])
def test_nothing_outlives_a_killed_run(tmp_path, functions, command, loops, spawn):
    for student in ("ada", "bo"):
        (tmp_path / "class" / student).mkdir(parents=True)
        (tmp_path / "class" / student / "multivariate.py").write_text(functions(ENDLESS * 20))
    environment = {**os.environ, "GDLAB_SPAWN": spawn, "TMPDIR": str(tmp_path)}
    run = subprocess.Popen([sys.executable, "-m", "gdlab", *command], cwd=tmp_path, env=environment)
    family = []
    try:
        assert eventually(lambda: len(list(tmp_path.glob("gdlab-*/scratch/looping"))) == loops, 60)
        family = psutil.Process(run.pid).children(recursive=True)
        run.kill()
        assert eventually(lambda: not any(map(is_alive, family)), 8)
    finally:
        run.kill()
        run.wait()
        for process in filter(is_alive, family):
            process.kill()


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
