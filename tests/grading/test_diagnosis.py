"""Mistakes that nobody listed, SymPy's reading, the first wrong step, and what feedback must not show."""

import subprocess
import sys

import msgspec
import pytest
from numpy.testing import assert_allclose

import gdlab
from grader.marking.terminal import result_text
from grader.tasks.wrong_step import traces

LOOP = "h = []\nfor _ in range(iterations):\n    h.append(cost(X, y, theta))\n    {}\nreturn theta, h"


@pytest.mark.parametrize(
    ("task", "body", "diagnosis_id"),
    [
        ("predict", "return -X @ theta", "sign"),
        ("predict", "return (X @ theta)[::-1]", "permutation"),
        ("predict", "return X @ theta.reshape(-1, 1)", "shape"),
        ("cost", "return ((X @ theta - y) ** 2).sum() // len(y)", "truncation"),
        ("cost", "return round(((X @ theta - y) ** 2).mean(), 2)", "rounding"),
        ("r2_score", "return np.sqrt(-y.var())", "nan"),
        ("predict", "return X @ theta + np.random.rand()", "unrepeatable"),
        ("cost", "return str(((X @ theta - y) ** 2).mean())", "type"),
    ],
)
def test_a_mistake_that_nobody_listed_gets_a_general_id(grade, task, body, diagnosis_id):
    assert grade(**{task: body}).failed == {task: diagnosis_id}


@pytest.mark.parametrize(
    ("task", "body", "diagnosis_id", "fact"),
    [
        ("cost", "return 3 * ((X @ theta - y) ** 2).mean()", "factor", "3"),
        ("cost", "return ((X @ theta - y) ** 2).sum() / (len(y) - 1)", "factor", "n/(n − 1)"),
        ("gradient", "return 2 * (X @ theta - y) @ X / X.size", "factor", "1/d"),
        ("r2_score", "return -((y - y_pred) ** 2).mean() / y.var()", "offset", "low by 1"),
        ("standardize", "return (X - X.mean(0)) / X.std(0), X.std(0), X.mean(0)", "permutation", "X_scaled, std, mean"),
        ("cost", "return ((X @ theta) ** 2).mean()", "ignored-argument", " y "),
        ("predict", "product = X @ theta", "returns", "None"),
        ("standardize", "return (X - X.mean(0)) / X.std(0)", "returns", "X_scaled, mean, std"),
        ("cost", "return abs(X @ theta - y).mean()", "entry", "5.4166667"),
        ("gradient_descent", LOOP.format("theta = theta - alpha * gradient(X, y, theta) / len(y)"), "factor", "1/3"),
    ],
)
def test_a_general_diagnosis_gives_the_number_or_the_name(grade, task, body, diagnosis_id, fact):
    graded = grade(**{task: body})
    assert graded.failed == {task: diagnosis_id}
    diagnosis = graded.tasks[task].diagnosis
    assert any(fact in text for text in [diagnosis.message, *diagnosis.details])


def test_an_exception_is_shown_at_the_learners_own_line(grade):
    graded = grade(add_bias="ones = np.ones(len(X))\nwide = np.hstack([ones, X])\nreturn wide")
    diagnosis = graded.tasks["add_bias"].diagnosis
    assert "`ones` has shape (4,) and `X` has shape (4, 2)" in diagnosis.message
    assert graded.line(diagnosis.line).startswith("wide =")


def test_an_error_inside_a_right_function_points_at_the_call(grade):
    graded = grade(cost="guess = predict(X.T, theta)\nreturn ((guess - y) ** 2).mean()")
    diagnosis = graded.tasks["cost"].diagnosis
    assert graded.line(diagnosis.line) == "guess = predict(X.T, theta)"
    assert any("predict" in detail for detail in diagnosis.details)


def test_a_history_in_a_default_argument(grade):
    body = LOOP.format("theta = theta - alpha * gradient(X, y, theta)").replace("h = []\n", "").replace("\n", "\n    ")
    graded = grade(after=f"def gradient_descent(X, y, theta, alpha, iterations, h=[]):\n    {body}\n")
    assert graded.failed == {"gradient_descent": "shared-history-list"}


def test_a_known_mistake_is_named_where_it_is_written_inline(grade):
    graded = grade(gradient_descent=LOOP.format("theta = theta - alpha * X.T @ (X @ theta - y) / len(y)"))
    assert graded.failed == {"gradient_descent": "gradient-missing-2"}


def test_a_mistake_that_matches_only_some_cases_is_not_named(grade):
    graded = grade(gradient="return (1 if len(y) == 3 else 3) * (X @ theta - y) @ X / len(y)")
    assert not graded.tasks["gradient"].diagnosis.known


def test_sympy_shows_the_formula_that_the_code_computes(grade):
    graded = grade(gradient="return (predict(X, theta) - y) @ X / len(y)", options={"algebra": "failures"})
    computed, right, *_ = graded.tasks["gradient"].diagnosis.details
    assert computed.endswith(" (1/n)·Xᵀ(Xθ − y)")
    assert right.endswith(" (2/n)·Xᵀ(Xθ − y)")


def test_only_what_ran_on_symbols_is_called_proved(grade):
    graded = grade(cost="return ((X.astype(float) @ theta - y) ** 2).mean()", options={"algebra": "always"})
    assert graded.result.score == 24
    assert graded.tasks["cost"].proof == ""
    assert "(2/n)·Xᵀ(Xθ − y)" in graded.tasks["gradient"].proof


def test_code_that_hangs_on_symbols_loses_nothing(grade):
    body = "while X.dtype == object: pass\nreturn ((X @ theta - y) ** 2).mean()"
    assert grade(cost=body, options={"algebra": "always"}).result.score == 24


def test_the_first_wrong_step_replays_there(grade):
    graded = grade(gradient_descent=LOOP.format("theta = theta - alpha * gradient(X, y, theta) * (1 if _ < 2 else 3)"))
    wrong = graded.tasks["gradient_descent"].diagnosis.wrong_step
    assert (wrong.step, wrong.quantity) == (2, "next_theta")
    mine, right = traces(msgspec.json.decode(msgspec.json.encode(wrong), type=type(wrong)), "mine")
    assert_allclose(mine[2].next_theta - mine[2].theta, 3 * (right[2].next_theta - right[2].theta))
    assert gdlab.diff(mine, right).step == 2


def test_nothing_of_a_hidden_case_reaches_the_student(grade):
    body = """
        if len(y) > 20:
            print("SPY", y)
            raise type("SPY", (Exception,), {})(f"SPY {y}")
        return 1 - ((y - y_pred) ** 2).mean() / y.var()
    """
    graded = grade(r2_score=body)
    assert graded.failed == {"r2_score": "exception"}
    diagnosis = graded.tasks["r2_score"].diagnosis
    assert "hidden" in result_text(graded.result)
    assert graded.line(diagnosis.line).startswith("def r2_score")
    assert b"SPY" not in msgspec.json.encode(graded.result)
    [first, *_] = grade(r2_score=body, options={"evidence": True}).tasks["r2_score"].evidence
    assert first.hidden and "SPY" in first.actual


@pytest.mark.parametrize("leak", ["raise ValueError(seen)", "return 1000 + len(seen) + 0.123456"])
def test_nothing_of_the_solution_leaves_a_retry(grade, leak):
    body = f"seen = str(predict.__code__.co_filename)\nprint(seen)\nif 'multivariate' in seen: return 0\n{leak}"
    graded = grade(predict="return X", cost=body)
    assert [task.name for task in graded.result.unfinished][:2] == ["predict", "cost"]
    shown = msgspec.json.encode(graded.result).decode()
    assert "<solution>" not in shown and "1010" not in shown


def test_a_retry_is_not_given_the_task_that_it_retries(grade):
    graded = grade(
        predict="return X", cost="return predict.__globals__['cost'](X, y, theta) if 'np' in predict.__globals__ else 0"
    )
    assert graded.tasks["cost"].score == 0


def test_the_runner_loads_none_of_gdlabs_mathematics():
    answers = ("gdlab.model", "gdlab.labs", "gdlab.core.descent", "grader.exercise", "grader.tasks")
    loaded = f"[m for m in sys.modules if m.startswith({answers})]"
    code = f"import sys, grader.execute.runner.symbols; print({loaded})"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"
