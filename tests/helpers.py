"""What several test modules share."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]


def gdlab(*arguments, cwd=None, env=None, input=""):
    """Run the real command. Whatever it is given, it must not end in a traceback of its own."""
    done = subprocess.run(
        [sys.executable, "-m", "gdlab", *map(str, arguments)],
        cwd=cwd,
        env={**os.environ, "PYTHONIOENCODING": "utf-8", **(env or {})},
        input=input,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    assert f"cli{os.sep}__init__.py" not in done.stderr, done.stderr
    return done


def public_data(name):
    """A public data file, kept outside the project because it belongs to its authors."""
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip("the public data files are not beside this checkout")
    return path
