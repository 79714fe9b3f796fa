"""The grader's own worker processes: one that fails costs only its item."""

import os
import sys
import time
from contextlib import nullcontext
from functools import partial
from importlib import import_module

import pytest

from gdlab.errors import InputError
from grader.execute.executor import ExecutorFault
from grader.execute.workers import WorkerLost, WorkerPool, call_in_new_interpreter
from grader.exercise.load import find_exercise

forks = pytest.mark.skipif(sys.platform != "linux", reason="this file's functions reach the workers by fork")


def square(item):
    if item == "die":
        os._exit(3)
    if item == "hang":
        time.sleep(600)
    if item == "refuse":
        raise InputError("cause", "remedy")
    return item * item


@forks
@pytest.mark.parametrize(("fault", "patience"), [("die", 60), ("hang", 3)])
def test_a_lost_worker_costs_only_its_own_item(fault, patience):
    with WorkerPool(partial(nullcontext, square), patience) as pool:
        answers = dict(pool.answers([1, fault, 2, 3, 4], count=2))
    assert isinstance(answers.pop(fault), WorkerLost)
    assert answers == {1: 1, 2: 4, 3: 9, 4: 16}


@forks
def test_a_workers_input_error_is_raised_in_the_caller():
    with WorkerPool(partial(nullcontext, square)) as pool, pytest.raises(InputError) as caught:
        list(pool.answers([1, "refuse"], count=1))
    assert caught.value.remedy == "remedy"


def test_a_new_interpreter_imports_nothing_from_the_current_folder(tmp_path, monkeypatch):
    (tmp_path / "colorsys.py").write_text("raise SystemExit")
    grey = import_module("colorsys").rgb_to_hsv
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    assert call_in_new_interpreter(grey, 0.5, 0.5, 0.5) == (0, 0, 0.5)


def test_a_new_interpreter_passes_on_an_input_error_and_reports_a_crash():
    with pytest.raises(InputError):
        call_in_new_interpreter(find_exercise, "no such exercise")
    with pytest.raises(ExecutorFault, match="ZeroDivisionError"):
        call_in_new_interpreter(divmod, 1, 0)
