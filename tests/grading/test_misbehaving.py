"""Code that breaks, hangs or crashes spoils only itself."""

import json

import pytest

from grader.records.result import Submission

R2 = "return 1 - ((y - y_pred) ** 2).mean() / y.var()"


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("while True:\n    pass", "timeout"),
        ("while True:\n    try:\n        sum(range(10**6))\n    except BaseException:\n        pass", "timeout"),
        ("return np.ones((10**6, 10**5)).sum()", "memory"),
        ("while True:\n    print('x' * 100_000)", "output"),
        ("import os\nos._exit(0)", "crash"),
        ("import ctypes\nctypes.string_at(0)", "crash"),
        ("raise SystemExit", "exception"),
        ("return r2_score(y, y_pred)", "exception"),
        ("return float(input())", "exception"),
        ("class Same:\n    def __eq__(self, other): return True\nreturn Same()", "type"),
        ("return 1 - (y - y_pred", "syntax-error"),
    ],
)  # fmt: skip
def test_only_that_task_is_affected(grade, body, kind):
    graded = grade(r2_score=body)
    assert graded.failed == {"r2_score": kind}
    assert graded.result.score == 21


def test_a_time_out_points_into_the_loop_and_is_not_paid_for_again(grade):
    graded = grade(predict="k = 0\nwhile k < 1:\n    k -= len(add_bias(X))")
    assert graded.failed == {"predict": "timeout"} and not graded.result.stalled
    assert graded.line(graded.tasks["predict"].diagnosis.line) == "while k < 1:"


def test_waiting_is_marked_for_a_retry(grade):
    graded = grade(r2_score="import time\ntime.sleep(3600)")
    assert [task.name for task in graded.result.unjudged] == ["r2_score"] and graded.result.stalled


def test_odd_output_costs_nothing(grade):
    graded = grade(r2_score=f"import sys\nprint('a\\0b')\nprint('careful', file=sys.stderr)\n{R2}")
    assert graded.result.score == 24
    assert "careful" in graded.result.output


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("import sys; sys.exit(1)", "ends"),
        ("__import__('os')._exit(1)", "Python"),
        ("while True: pass", "Timed out"),
        ("rate = float(input('rate? '))", "input()"),
        ("data = open('houses.csv').read()", "FileNotFoundError"),
        ("from not_installed import drive", "ModuleNotFoundError"),
        ("raise NotImplementedError", "TODO"),
        ("print 'hello'", "left out"),
    ],
)
def test_bad_top_level_code_is_pointed_at_and_costs_nothing(grade, line, words):
    graded = grade(r2_score="pass", after=f"{line}\ndef r2_score(y, y_pred):\n    {R2}\n")
    assert graded.result.score == 24
    [notice] = graded.result.notices
    assert words in notice.message and graded.line(notice.line) == line


def test_a_plot_at_the_top_level_costs_nothing(grade):
    graded = grade(after="import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.pause(100)\nplt.show()\n")
    assert (graded.result.score, graded.result.notices) == (24, [])


def test_a_function_inside_another_is_pointed_at(housing_grader):
    code = b"def main():\n    def standardize(X):\n        return X\n"
    diagnosis = housing_grader.grade(Submission("x", "a.py", {"a.py": code})).tasks[0].diagnosis
    assert (diagnosis.id, diagnosis.line) == ("nested", 2)


def test_a_forged_reply_earns_nothing(grade):
    body = """
        import sys
        runner = sys._getframe(1).f_globals
        runner["plain_parts"] = lambda value, count: {"parts": [{"kind": "array", "data": "passed"}]}
    """
    assert grade(fit_and_evaluate=body).failed == {"fit_and_evaluate": "crash"}


def notebook(*cells):
    listed = [{"cell_type": kind, "source": text, "metadata": {}} for kind, text in cells]
    return json.dumps({"nbformat": 4, "nbformat_minor": 0, "metadata": {}, "cells": listed}).encode()


def test_a_notebook_is_graded_on_its_last_definitions(housing_grader):
    data = notebook(
        ("code", "!pip install numpy\nimport numpy as np"),
        ("code", "def predict(X, theta):\n    return X"),
        ("code", "%%time\ndef predict(X, theta):\n    return X @ theta"),
        ("markdown", "def cost(X, y, theta):\n    return 0"),
        ("code", "def add_bias(X):\n    wide = X\n    return wide.oops"),
    )
    tasks = {task.name: task for task in housing_grader.grade(Submission("x", "a.ipynb", {"a.ipynb": data})).tasks}
    assert tasks["predict"].status == "passed"
    assert tasks["cost"].diagnosis.id == "not-code"
    assert tasks["add_bias"].diagnosis.where == "a.ipynb, cell 5, line 3"


def test_a_file_that_cannot_be_read_gets_no_score(housing_grader):
    result = housing_grader.grade(Submission("x", "a.ipynb", {"a.ipynb": b'{"cells": ['}))
    assert (result.status, result.score) == ("missing", None)
    assert "a.ipynb" in result.notices[0].message
