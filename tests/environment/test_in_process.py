"""The executor that needs no process, thread or signal gives the sandbox's marks, and leaves no trace."""

import builtins
import concurrent.futures
import io
import multiprocessing.pool
import os
import random
import signal
import socket
import subprocess
import sys
import threading
import time
import warnings
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module

import msgspec
import numpy as np
import pytest
from helpers import ROOT
from matplotlib import pyplot

from grader.execute.in_process import InProcess
from grader.exercise.load import find_exercise
from grader.local import local_grader
from grader.marking.grader import Grader
from grader.records.result import Submission

FUNCTION_SAMPLES = sorted(ROOT.glob("tests/grading/samples/*/*/multivariate.py"))[::2]
SCRIPT_SAMPLES = sorted(ROOT.glob("tests/scripts/samples/*.py"))[::5]
HOUSES = b"1000,2,200\n1500,3,300\n1800,3,350\n2400,4,450\n3000,4,500\n"


@contextmanager
def as_in_a_browser():
    def refuse(*args, **kwargs):
        pytest.fail("a browser has no signals, threads or processes")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "platform", "emscripten")
        patch.setattr(signal, "signal", refuse)
        patch.setattr(threading.Thread, "start", refuse)
        patch.setattr(os, "fork", refuse, raising=False)
        patch.setattr(subprocess.Popen, "__init__", refuse)
        yield


def marks(result):
    tasks = []
    for task in result.tasks:
        diagnosis = task.diagnosis and (task.diagnosis.id, task.diagnosis.line)
        tasks.append((task.name, task.status, task.score, diagnosis))
    return result.status, result.score, tasks, [notice.line for notice in result.notices]


@pytest.fixture(scope="module")
def both(graders):
    """Grade in the sandbox and in this process. The marks must agree."""
    in_process = {name: Grader(sandboxed.exercise, InProcess()) for name, (sandboxed, _) in graders.items()}

    def both(text, exercise="multivariate", files=()):
        name = f"{exercise}.py"
        submission = Submission("ada", name, {name: text.encode(), **dict(files)})
        expected = graders[exercise][0].grade(submission)
        with as_in_a_browser():
            result = in_process[exercise].grade(submission)
        assert marks(result) == marks(expected)
        return result

    return both


def failures(result):
    return {task.name: task.diagnosis.id for task in result.tasks if task.status == "failed"}


@pytest.mark.parametrize("path", FUNCTION_SAMPLES, ids=lambda path: path.parent.name)
def test_functions_get_the_same_marks(both, path):
    files = {file.name: file.read_bytes() for file in path.parent.glob("*.py")}
    both(path.read_text("utf-8"), files=files)


@pytest.mark.parametrize("path", SCRIPT_SAMPLES, ids=lambda path: path.stem)
def test_scripts_get_the_same_marks(both, path):
    assert both(path.read_text("utf-8"), "housing_script").score == 20


def test_a_wrong_script_that_reads_its_data_by_another_path(both, script):
    text = script("data = np.loadtxt('/content/houses.csv', delimiter=',')", ("range(1000)", "range(10)"))
    result = both(text, "housing_script", {"houses.csv": HOUSES})
    assert failures(result) and result.notices


@pytest.mark.parametrize(
    "before",
    [
        "from gdlab.core.objective import LeastSquares as answer",
        "import grader.exercise.load\nanswer = grader.exercise.load.find_exercise",
        "from sklearn.linear_model import LinearRegression as answer",
    ],
)
def test_what_the_grader_has_loaded_is_still_forbidden(both, functions, before):
    result = both(functions(before, r2_score="return answer()"))
    assert failures(result) == {"r2_score": "forbidden"}


def test_each_submission_gets_its_own_modules(both, functions):
    # The tests have a module of this name too.
    text = functions("from helpers import K", r2_score="return K - ((y - y_pred) ** 2).mean() / y.var()")
    scores = [both(text, files={"helpers.py": code}).score for code in (b"K = 1", b"K = 7", b"K = 1")]
    assert scores == [24, 21, 24]


def test_an_endless_loop_is_stopped_on_its_line(functions):
    exercise = find_exercise("multivariate")
    exercise = replace(exercise, spec=msgspec.structs.replace(exercise.spec, seconds=0.7))
    text = functions(r2_score="while True: y = y + 0")
    submission = Submission("ada", "multivariate.py", {"multivariate.py": text.encode()})
    with local_grader(exercise, confined=False) as grader:
        expected = grader.grade(submission)
    with as_in_a_browser():
        result = Grader(exercise, InProcess()).grade(submission)
    assert marks(result) == marks(expected)
    [diagnosis] = [task.diagnosis for task in result.tasks if task.status == "failed"]
    assert diagnosis.id == "timeout"
    assert "while True" in text.splitlines()[diagnosis.line - 1]


UNTIDY = """
import os, random, sys, time, warnings, numpy as np, matplotlib.pyplot as plt
import tqdm, sklearn, mine
from google.colab import files
from IPython.display import HTML
from concurrent.futures import ProcessPoolExecutor
import not_installed
os.mkdir("results"); os.chdir("results")
os.environ["LEARNER"] = "1"
sys.path.append("lib")
sys.setrecursionlimit(5000)
np.seterr(under="raise"); np.set_printoptions(precision=2)
warnings.simplefilter("ignore")
plt.rcParams["lines.linewidth"] = 9
plt.close("all"); plt.figure()
print("hello")
"""
WATCHED = [builtins, io, os, os.path, time, socket, random, random.Random, np.linalg, multiprocessing.pool]
WATCHED += [subprocess.Popen, pyplot, pyplot.Figure, pyplot.Axes]


def state_of_the_process():
    return {
        "attributes": [dict(vars(owner)) for owner in WATCHED],
        "executor": concurrent.futures.ProcessPoolExecutor,
        "imports": [list(sys.path), list(sys.meta_path), list(sys.path_hooks)],
        "modules": [sys.modules.get(name) for name in ("__main__", "gdlab", "grader", "IPython", "tqdm", "sklearn")],
        "sys": [list(sys.argv), sys.stdout, sys.stdin, sys.gettrace(), sys.getrecursionlimit()],
        "place": [os.getcwd(), dict(os.environ)],
        "settings": [np.geterr(), np.get_printoptions(), list(warnings.filters)],
        "figures": [pyplot.get_fignums(), pyplot.rcParams["lines.linewidth"]],
    }


@pytest.mark.parametrize("exercise", ["multivariate", "housing_script"])
def test_the_process_is_left_as_it_was(both, functions, script, exercise, capsys):
    text = functions(UNTIDY) if exercise == "multivariate" else UNTIDY + script()
    files = {"mine.py": b""}
    figure = pyplot.figure()
    both(text, exercise, files)  # libraries load, and may add to sys.meta_path for good
    before = state_of_the_process()
    result = both(text, exercise, files)
    after = state_of_the_process()
    assert pyplot.fignum_exists(figure.number)
    pyplot.close(figure)

    assert after == before
    assert "hello" in result.output and "hello" not in capsys.readouterr().out
    assert repr(open) == "<built-in function open>"
    assert repr(os.stat) == "<built-in function stat>"
    assert import_module("gdlab").fit([1, 2], [3, 5], alpha=0.1, iterations=1)[0].error.tolist() == [-3, -5]
    for name in ("mine", "not_installed", "google.colab", "submission"):
        with pytest.raises(ModuleNotFoundError):
            import_module(name)


@pytest.mark.parametrize("call", ["statistics.mean(y)", "numpy.polynomial.Polynomial(y)", "numpy.linalg.norm(y)"])
def test_what_was_forbidden_works_again(functions, call):
    exercise = find_exercise("multivariate")
    forbidden = {"imports": ["statistics", "numpy.polynomial"], "calls": ["numpy.linalg.norm"]}
    forbid = msgspec.structs.replace(exercise.spec.forbid, **forbidden)
    grader = Grader(replace(exercise, spec=msgspec.structs.replace(exercise.spec, forbid=forbid)), InProcess())
    statistics = import_module("statistics")
    text = functions("import statistics, numpy.polynomial", r2_score=f"return {call}")
    result = grader.grade(Submission("ada", "multivariate.py", {"multivariate.py": text.encode()}))
    assert failures(result) == {"r2_score": "forbidden"}
    assert import_module("statistics") is statistics
    assert np.polynomial.Polynomial([1, 2])(3) == 7
    assert np.linalg.norm([3, 4]) == 5
