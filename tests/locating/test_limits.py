"""Edited code can do anything, and the search must still end, and give the same answer each time."""

import time

import pytest

from grader.execute.in_process import InProcess
from grader.marking.grader import Grader

WRONG_SIGN = ("X @ theta - y", "X @ theta + y")


def test_an_edit_that_makes_a_loop_endless_is_passed_over(ridge):
    loop = "k = 0\n    while k < iterations:\n        k += 1\n"
    diagnosis = ridge("for _ in range(iterations):\n", loop, "k < iterations", "k <= iterations").only
    assert (diagnosis.located, diagnosis.line) == (True, 25)


def test_the_feedback_is_the_same_each_time_though_an_array_is_unfilled(ridge):
    changes = ["costs = []", "costs = np.empty(iterations)", "for _ in", "for k in"]
    changes += ["costs.append(ridge_cost(A, y, w, lam))", "costs[k] = ridge_cost(A, y, w, 0)"]
    first, *others = [ridge(*changes, fixes=True) for _ in range(3)]
    assert first.only.line == 26 and [other.result for other in others] == [first.result] * 2


@pytest.mark.parametrize(("lines", "located"), [(50, True), (2_000, False)])
def test_very_long_code_is_not_searched(ridge, lines, located):
    padding = "".join(f"    spare{k} = {k}\n" for k in range(lines))
    assert ridge("    n = len(y)\n", f"{padding}    n = len(y) + 1\n").only.located == located


def test_an_executor_in_this_process_is_left_as_it_was(ridge_exercise, ridge_text, grade_with):
    sleep = time.sleep
    graded = grade_with(Grader(ridge_exercise, InProcess()), ridge_text(*WRONG_SIGN))
    assert (graded.only.line, time.sleep) == (10, sleep)
