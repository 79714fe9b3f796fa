import sys

import pytest
from stand_in import StandIn, StandInSandbox


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    if sys.platform != "linux":
        pytest.skip("the stand-in reaches the jobs by fork")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("grader.classroom.run.require_sound_solution", lambda exercise, seed: None)
    monkeypatch.setattr("grader.marking.grader.Grader", StandIn)
    monkeypatch.setattr("grader.local.sandbox_for", StandInSandbox)
