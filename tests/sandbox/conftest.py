import sys
from pathlib import Path

import pytest

from grader.execute.sandbox.confine import best_level
from grader.execute.sandbox.sandbox import Sandbox

SAMPLES = str(Path(__file__).parent / "samples")


@pytest.fixture(scope="module")
def open_sandbox():
    """Opens sandboxes around samples/guest.py, and closes them after the module's tests."""
    opened = []

    def start(confined, **options):
        if confined and best_level() not in ("landlock", "seatbelt"):
            pytest.skip("this system has neither Landlock with seccomp nor Seatbelt")
        opened.append(Sandbox("guest", confined=confined, **options))
        return opened[-1]

    sys.path.append(SAMPLES)
    yield start
    sys.path.remove(SAMPLES)
    for sandbox in opened:
        sandbox.close()
