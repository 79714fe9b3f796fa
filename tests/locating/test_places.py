"""Where a mistake is located, and what is said of it."""

import json

import pytest

from grader.exercise.load import find_exercise
from grader.local import local_grader

SQUARED_SUM = ("(theta[1:] ** 2).sum()", "theta[1:].sum() ** 2")
NO_TWO = ("(2 / n)", "(1 / n)")


def test_a_right_answer_has_no_report(ridge, lab):
    assert (ridge().result.passed, lab().result.passed) == (True, True)


def test_a_mistake_in_a_helper_gets_its_expression_and_both_values(ridge):
    graded = ridge(*SQUARED_SUM)
    diagnosis = graded.only
    assert (diagnosis.located, diagnosis.line, diagnosis.place.function) == (True, 8, "penalty")
    assert graded.underlined == "theta[1:].sum() ** 2"
    # theta is [0.5, 1.5, -0.75]: (1.5 - 0.75)² beside 1.5² + 0.75²
    assert "is 0.5625, and should be 2.812" in diagnosis.place.message


@pytest.mark.parametrize(
    ("old", "new", "line", "change"),
    [
        ("X @ theta - y", "X @ theta + y", 10, "operator"),
        (*NO_TWO, 16, "number"),
        ("(test - centre)", "(train - centre)", 6, "value"),
        ("train.std(axis=0)", "train.std()", 5, "argument"),
        ("train.std(axis=0)", "train.var(axis=0)", 5, "function"),
        ("range(1, degree + 1)", "range(degree)", 3, "argument"),
        ("lam * (theta[1:] ** 2)", "lam * (theta[:-1] ** 2)", 8, "index"),
        ("return w, costs,", "return costs, w,", 27, "order"),
        ("        costs.append", "    costs.append", 26, "indentation"),
        ("w = w - alpha", "w - alpha", 25, "assignment"),
        ("(e**2).mean() + penalty(theta, lam)", "(e**2).mean()", 13, "formula"),
        ("    g[1:] += 2 * lam * theta[1:]\n", "", 16, "insertion"),
        ("    return g\n", "", 17, "result"),
    ],
)
def test_each_kind_of_slip_is_located(ridge, old, new, line, change):
    diagnosis = ridge(old, new).only
    assert (diagnosis.located, diagnosis.line, diagnosis.place.change) == (True, line, change)


def test_fixed_values_in_place_of_two_arguments_are_one_mistake(ridge):
    diagnosis = ridge("range(iterations)", "range(6)", "w - alpha", "w - 0.1").only
    assert (diagnosis.line, diagnosis.place.change) == (24, "parameter")


def test_two_mistakes_in_one_task_are_both_named(ridge):
    diagnosis = ridge(*NO_TWO, "g[1:] += 2", "g[1:] -= 2").only
    assert diagnosis.line == 16 and "further change at ridge_path.py:17" in diagnosis.place.message


def test_a_mistake_behind_another_task_gets_its_line_and_no_values(ridge):
    first, second = ridge(*NO_TWO, "w[0] + unseen", "w[0] - unseen").reports
    assert (first.line, second.line, second.located) == (16, 27, True)
    assert "should be" not in second.place.message


def test_a_shared_helper_is_reported_once(ridge):
    graded = ridge("X @ theta - y", "X @ theta + y")
    assert (graded.only.place.function, graded.tasks["ridge_gradient"].same_as) == ("misses", "ridge_cost")


def test_a_right_helper_is_not_blamed_for_its_callers(ridge):
    reports = ridge("(e**2).mean()", "(e**2).sum()", *NO_TWO).reports
    assert [(report.line, report.place.function) for report in reports] == [(13, "ridge_cost"), (16, "ridge_gradient")]


@pytest.mark.parametrize("body", ["return 10**400", "return 3.25", "return np.corrcoef(X @ theta, y)[0, 1]"])
def test_replacing_the_whole_result_locates_nothing(ridge, body):
    diagnosis = ridge("e = misses(X, y, theta)\n    return (e**2).mean() + penalty(theta, lam)", body).only
    assert (diagnosis.located, diagnosis.place, diagnosis.code.startswith("def ridge_cost")) == (False, None, True)


def test_an_edit_that_is_right_only_on_the_visible_case_is_no_mend(ridge):
    diagnosis = ridge("(2 / n)", "(2 / 5)", fixes=True).only  # n is 4 there, so 2 / 4 would pass it
    assert diagnosis.located and "(2 / 4)" not in diagnosis.fix


def test_a_notebook_names_the_cell(ridge_exercise, ridge_text, grade_with):
    first, second = ridge_text(*SQUARED_SUM).split("def penalty")
    cells = [{"cell_type": "code", "source": source} for source in (first, "def penalty" + second)]
    with local_grader(ridge_exercise) as grader:
        graded = grade_with(grader, json.dumps({"nbformat": 4, "cells": cells}), "ridge_path.ipynb")
    assert graded.underlined == "theta[1:].sum() ** 2" and "cell 2, line 2" in graded.only.where


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("2 * np.mean(miss)", "np.mean(miss)", 11),
        ("range(steps)", "range(1, steps)", 8),
        ("fitted = w * x + b", "fitted = w * x", 12),
        ("r2 = 1 - unexplained", "r2 = unexplained", 14),
    ],
)
def test_top_level_code_is_located_in_spite_of_its_long_loop(lab, old, new, line):
    diagnosis = lab(old, new).only
    assert (diagnosis.located, diagnosis.line) == (True, line)


def test_a_later_variable_gets_its_own_mistake_behind_an_earlier_one(lab):
    first, second = lab("2 * np.mean(miss)", "np.mean(miss)", "r2 = 1 - unexplained", "r2 = 1 + unexplained").reports
    assert (first.line, second.line) == (11, 14) and "lab.py:11" in second.place.message


def test_a_mend_that_the_rest_of_the_file_would_spoil_is_no_proof(lab):
    spoiler = "for name in ['r2']:\n    globals()[name] = 0.25\n"
    diagnosis = lab("r2 = 1 - unexplained", "r2 = 1 + unexplained", "** 2)\n", f"** 2)\n{spoiler}").only
    assert not diagnosis.located


def test_several_returned_values_are_not_spoken_of_as_one_array(grade_with):
    exercise = find_exercise("momentum")
    text = (exercise.staff / "momentum.py").read_text("utf-8").replace("velocity, velocity\n", "velocity\n")
    with local_grader(exercise) as grader:
        graded = grade_with(grader, text, "momentum.py")
    assert graded.only.located and "returns only theta" in graded.text and "shape" not in graded.text
