"""What Check says of the slips that a newcomer makes in the first three lessons."""

from contextlib import ExitStack
from functools import cache

import numpy as np
import pytest
from helpers import ROOT

from grader.browser.checking import task_report
from grader.exercise.load import find_exercise
from grader.local import local_grader
from grader.marking.terminal import result_text
from grader.records.outcome import Failure
from grader.records.result import Submission
from grader.records.wording import sentences_of
from grader.student.advice import to_fix_next
from grader.student.hints import hints_for
from grader.tasks.meanings import meaning_of

TRAINING = "theta_real_estate, cost_history = gradient_descent("
STORE = "theta_history[step] = theta.ravel()"
AS_LIST = ["np.zeros((iterations, len(theta)))", "[]"]
ROW_FOR_NUMBER = """t = 0
    for i in range(len(y)):
        t += (theta[0] + theta[1] * X[i] - y[i]) ** 2
    return t / len(y)"""


class Checked:
    def __init__(self, grader, name, changes):
        code = (ROOT / "solutions" / name / f"{name}.py").read_text(encoding="utf-8")
        for old, new in zip(changes[::2], changes[1::2]):
            assert code.count(old) == 1
            code = code.replace(old, new)
        self.lines = code.split("\n")
        self.result = grader.grade(Submission("ada", f"{name}.py", {f"{name}.py": code.encode()}))
        self.task = to_fix_next(self.result)
        self.text = " ".join(result_text(self.result).split())

    @property
    def said(self):
        return " ".join(sentences_of(self.task.diagnosis))


@pytest.fixture(scope="module")
def check():
    with ExitStack() as stack:

        @cache
        def grader_for(name):
            return stack.enter_context(local_grader(find_exercise(name)))

        yield lambda name, *changes: Checked(grader_for(name), name, changes)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("theta, cost_history = gradient_descent(", "puts what it returns in `theta` and `cost_history`"),
        ("gradient_descent(", "keeps no result"),
    ],
)
def test_results_that_go_elsewhere(check, call, words):
    checked = check("real_estate", TRAINING, call)
    assert (checked.task.status, checked.result.score) == ("todo", 6)
    assert checked.task.diagnosis.code.startswith(call)
    in_the_browser = " ".join(task_report(checked.task, checked.lines).sentences)
    for text in (checked.text, in_the_browser):
        assert "no result in `theta_real_estate` yet" in text and words in text


def test_every_variable_with_no_result_is_named(check):
    checked = check("real_estate", TRAINING, "# ", "\ncost_history = []", "")
    assert checked.said == "The script has put no result in `theta_real_estate` or `cost_history` yet."


def test_a_row_in_place_of_a_number(check):
    checked = check("first_steps", "error = predict(X, theta) - y\n    return np.mean(error**2)", ROW_FOR_NUMBER)
    assert "`X[i]` is a whole row of `X`, an array of 2 numbers" in checked.said
    assert "cannot say which line of `cost`" in checked.said
    for misleading in ("smallest entry", "Your code computes", "The cost is"):
        assert misleading not in checked.text


def test_a_shape_that_changes_between_passes(check):
    checked = check("line", STORE, "theta = theta.ravel()\n        theta_history[step] = theta")
    line = checked.lines.index("        theta = theta.ravel()") + 1
    assert (
        f"`theta = theta.ravel()`, at line.py:{line}, changes the shape of `theta` from (2, 1) to (2,)" in checked.said
    )


def test_a_column_is_flattened_only_where_it_is_stored(check):
    checked = check("line", STORE, "theta_history[step] = theta")
    assert "just where it must be flat. Do not store that under the same name" in checked.said
    assert "one more operation on this. Such a change would make every case pass." in checked.said
    assert "print the `.shape`" in hints_for(find_exercise("line").spec, checked.task)[0]


def test_the_hint_for_a_wrong_number_is_not_about_shapes(check):
    checked = check("line", "alpha / len(y)", "3 * alpha / len(y)")
    assert hints_for(find_exercise("line").spec, checked.task)[0].startswith("Print the values")


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (
            ["cost_history[step] = cost(X, y, theta)", "cost_history.append(cost(X, y, theta))"],
            "`.append` is for lists",
        ),
        (["((iterations, len(theta)))", "(iterations, len(theta))"], "sizes go together in one pair of brackets"),
        (["return np.mean(", 'print(f"{error:.2f}")\n    return np.mean('], "this value is an array"),
        ([STORE, "theta_history[step] = theta.ravel"], "brackets after this, to call it"),
        ([*AS_LIST, STORE, "theta_history.append(theta.ravel)"], "brackets after this, to call it"),
    ],
)
def test_an_error_gets_a_beginners_words(check, changes, words):
    assert words in check("line", *changes).said


def test_a_skipped_line_gets_them_too(check):
    [notice] = check("real_estate", "np.mean(error**2)", "error**2").result.notices
    assert "is for one number, and this value is an array" in notice.message


def test_a_history_may_be_a_list_of_columns(check):
    assert check("line", *AS_LIST, STORE, "theta_history.append(theta)").result.passed


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("a.extend([1])", "`.extend` is for lists"),
        ("a.pop()", "`.pop` is for lists"),
        ("np.ones(3, 2)", "one pair of brackets"),
        ("f'{a:.2f}'", "is an array"),
        ("f'{None:.2f}'", "is None"),
        ("f'{[1]:.2f}'", "is a list"),
        ("f'{a.sum:.2f}'", "in place of its result"),
        ("a.sum / 2", "in place of its result"),
        ("a.ravel[0]", "in place of its result"),
        ("2 * (lambda: 1)", "in place of its result"),
        ("(lambda: 1)(method=2)", None),
        ("np.method", None),
        ("a.apend(1)", None),
    ],
)
def test_what_an_errors_text_alone_means(code, words):
    with pytest.raises((TypeError, AttributeError)) as raised:
        eval(code, {"np": np, "a": np.ones(2)})
    meaning = meaning_of(Failure("exception", raised.type.__name__, str(raised.value)))
    assert words in meaning if words else not meaning
