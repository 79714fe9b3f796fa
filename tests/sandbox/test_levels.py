"""As root, try the other places where gdlab runs: an ordinary user's account, and a bare root container."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest
from helpers import ROOT

from grader.execute.sandbox.confine import best_level

SAMPLES = Path(__file__).parent / "samples"
NOBODY = 65534
ACTIONS = {
    "read": "open(staff + '/solution.py')",
    "write": "open(staff + '/new', 'w')",
    "signal": "import os; os.kill(os.getppid(), 0)",
    "fork": "import os; os.fork() or os._exit(0)",
    "socket": "import socket; socket.socket()",
    "work": "import csv, numpy.fft; open('data/given.txt', 'a'); open('data/new', 'w')",
}
FORBIDDEN = dict.fromkeys(["read", "write", "signal", "fork", "socket"], "PermissionError")


def public(path):
    return all(folder.stat().st_mode & 1 for folder in path.resolve().parents)


@pytest.fixture
def machine():
    """Runs samples/other_machine.py from a copy of gdlab that every user can reach."""
    if best_level() != "landlock" or os.geteuid() != 0:
        pytest.skip("needs root, Landlock and seccomp, to stand in for other machines")
    pythons = [Path(sys.executable).resolve(), Path(f"/usr/bin/python3.{sys.version_info.minor}")]
    python = next((path for path in pythons if path.exists() and public(path)), None)
    libraries = Path(np.__file__).parents[1]
    if python is None or not public(libraries):
        pytest.skip("other users cannot run this Python")

    with tempfile.TemporaryDirectory() as name:
        top = Path(name)
        top.chmod(0o755)
        for folder in ("site-packages/gdlab", "staff"):
            (top / folder).mkdir(parents=True)
        (top / "staff/solution.py").write_text("answer")
        site = top / "site-packages"
        shutil.copytree(ROOT / "grader/execute", site / "grader/execute")
        shutil.copytree(SAMPLES, site, dirs_exist_ok=True)
        shutil.copy(ROOT / "gdlab/errors.py", site / "gdlab")
        for package in ("gdlab", "grader"):
            (site / package / "__init__.py").touch()

        def run(*lacking, user=None, shut=()):
            for folder in shut:
                (top / folder).chmod(0o700)
            if user is None:  # links, so that the copy of gdlab among the real libraries does not count
                for library in libraries.iterdir():
                    if library.name not in ("gdlab", "grader") and not (site / library.name).exists():
                        (site / library.name).symlink_to(library)
            else:
                os.chown(top / "staff", user, user)
            command = [python, site / "other_machine.py", top / "staff", json.dumps(ACTIONS), *lacking]
            environment = {"PYTHONPATH": str(libraries)} if user else {}
            return json.loads(subprocess.check_output(command, user=user, cwd=top, env=environment))

        yield run


ALL_STAFF = ["staff", "site-packages/gdlab", "site-packages/grader"]


def test_an_ordinary_user_gets_the_full_confinement(machine):
    assert machine(user=NOBODY) == {"level": "landlock", "work": "done", **FORBIDDEN}


@pytest.mark.parametrize("lacking", ["landlock", "seccomp"])
def test_an_ordinary_user_without_a_mechanism_is_refused(machine, lacking):
    results = machine(lacking, user=NOBODY)
    assert results["level"] == "none" and "--unconfined" in results["refused"]


def test_root_without_landlock_becomes_another_user(machine):
    assert machine("landlock", shut=ALL_STAFF) == {"level": "user", "work": "done", **FORBIDDEN}


def test_root_without_either_keeps_files_and_processes_safe_but_not_the_network(machine):
    weaker = {"level": "user", "work": "done", "fork": "BlockingIOError", "socket": "done"}
    assert machine("landlock", "seccomp", shut=ALL_STAFF) == FORBIDDEN | weaker


@pytest.mark.parametrize("left_open", ["staff", "site-packages/grader"])
def test_another_user_is_no_use_while_staff_files_are_open_to_all(machine, left_open):
    refusal = machine("landlock", shut=set(ALL_STAFF) - {left_open})["refused"]
    assert "chmod go= " in refusal and f"{left_open})" in refusal


def test_another_user_who_cannot_import_is_refused(machine):
    assert "could not read Python's own" in machine("landlock", shut=["staff", "site-packages"])["refused"]
