"""Root causes, follow-through credit, and fairness to right answers."""

from dataclasses import replace

import msgspec
import pytest

from grader.exercise.load import find_exercise
from grader.local import local_grader
from grader.records.result import Submission

LOOP = "h = []\n{}\nfor _ in range(iterations):\n    h.append(cost(X, y, theta))\n    {}\nreturn theta, h"
HALF_GRADIENT = "return (predict(X, theta) - y) @ X / len(y)"


def statuses(graded, *wanted):
    return [name for name, task in graded.tasks.items() if task.status in wanted and not task.optional]


def test_the_solution_has_full_marks_and_the_starter_none(housing_grader):
    exercise = housing_grader.exercise

    def grade_file_in(folder):
        files = {exercise.file: (folder / exercise.file).read_bytes()}
        return housing_grader.grade(Submission("x", exercise.file, files))

    solution = grade_file_in(exercise.staff)
    starter = grade_file_in(exercise.folder)
    assert (solution.score, {task.status for task in solution.tasks}) == (24, {"passed"})
    assert (starter.score, {task.status for task in starter.tasks}, starter.notices) == (0, {"todo"}, [])


def test_one_wrong_line_costs_points_once(grade):
    graded = grade(predict="return X.dot(theta) + 1")
    assert graded.failed == {"predict": "offset"}
    assert statuses(graded, "follow-through") == ["cost", "gradient", "gradient_descent", "fit_and_evaluate"]
    assert graded.result.score == 21
    assert graded.line(graded.tasks["predict"].diagnosis.line) == "return X.dot(theta) + 1"


def test_a_mistake_behind_another_is_found_too(grade):
    graded = grade(predict="return X * theta", gradient=HALF_GRADIENT)
    assert graded.failed == {"predict": "elementwise-product", "gradient": "gradient-missing-2"}
    assert graded.tasks["gradient_descent"].after == ["predict", "gradient"]


def test_work_that_builds_on_a_todo_earns_its_marks(grade):
    graded = grade(predict="raise NotImplementedError", r2_score="pass")
    assert statuses(graded, "todo") == ["predict", "r2_score"]
    assert graded.result.score == 18


def test_a_retry_still_has_what_top_level_code_set_up(grade):
    setup = "SETTINGS = {}\ndef setup():\n    SETTINGS['two'] = 2\nsetup()\n"
    gradient = "return SETTINGS.get('two', 1) * (predict(X, theta) - y) @ X / len(y)"
    assert list(grade(predict="return X @ theta + 1", gradient=gradient, after=setup).failed) == ["predict"]


def test_a_later_function_can_be_the_root(grade):
    graded = grade(
        cost="return (1 - r2_score(y, predict(X, theta))) * y.var()",
        r2_score="return ((y - y_pred) ** 2).mean() / y.var()",
    )
    assert graded.failed == {"r2_score": "r2-missing-one-minus"}


def test_a_function_bent_to_suit_a_faulty_one_spoils_nothing(grade):
    graded = grade(
        predict="return X.dot(theta)[:, None]",
        cost="return ((predict(X, theta) - y[:, None]) ** 2).mean()",
        gradient="return 2 * (X @ theta - y) @ X / len(y)",
    )
    assert graded.failed == {"predict": "shape"}


def test_a_shared_helper_is_reported_once_for_the_tasks_that_call_it(grade):
    graded = grade(
        cost="return (misses(X, y, theta) ** 2).mean()",
        gradient="return 2 * misses(X, y, theta) @ X / len(y)",
        after="def misses(X, y, theta):\n    return X @ theta + y\n",
    )
    assert list(graded.failed) == ["cost", "gradient"]
    assert graded.tasks["gradient"].same_as == "cost"
    diagnosis = graded.tasks["cost"].diagnosis
    assert (diagnosis.place.function, graded.line(diagnosis.line)) == ("misses", "return X @ theta + y")


def test_follow_through_reaches_into_a_module_beside_the_answer(grade):
    module = b"def predict(X, t):\n    return X * t\ndef cost(X, y, t):\n    return ((predict(X, t) - y) ** 2).mean()\n"
    graded = grade(after="from mine import predict, cost\n", files={"mine.py": module})
    assert graded.failed == {"predict": "elementwise-product"}


def test_with_no_solution_a_dependent_task_is_blocked(tmp_path):
    (tmp_path / "exercise.yaml").write_text(
        "name: twice\ntasks: {double: {args: [x]}, quadruple: {args: [x]}}\n"
        "cases: {one: {inputs: {x: 1.5}, expect: {double: 3, quadruple: 6}}}"
    )
    code = b"def double(x):\n    return x + 2\ndef quadruple(x):\n    return double(double(x))\n"
    with local_grader(find_exercise(tmp_path)) as grader:
        result = grader.grade(Submission("x", "twice.py", {"twice.py": code}))
    assert [(task.status, task.score) for task in result.tasks] == [("failed", 0), ("blocked", 0)]


@pytest.mark.parametrize(
    "update", ["theta -= alpha * gradient(X, y, theta)", "theta[:] = theta - alpha * gradient(X, y, theta)"]
)
def test_a_changed_argument_loses_that_check_only(grade, update):
    graded = grade(gradient_descent=LOOP.format("", update))
    assert graded.failed == {"gradient_descent": "mutates-argument"}
    assert graded.result.score == 23.25


def test_a_rebound_name_is_graded_by_its_definition(grade):
    graded = grade(after="X = np.eye(2)\nfor i in range(3):\n    cost = cost(X, X[0], X[1]) if i == 0 else 1\n")
    assert graded.result.score == 24
    [notice] = graded.result.notices
    assert "`cost`" in notice.message and graded.line(notice.line).startswith("for i")


@pytest.mark.parametrize(
    "changes",
    [
        {"standardize": "s = X.std(0) + 1e-8\nreturn (X - X.mean(0)) / s, X.mean(0), s"},
        {"standardize": "m, s = X.mean(0, keepdims=True), X.std(0, keepdims=True)\nreturn (X - m) / s, m, s"},
        {"predict": "return [float(row @ theta) for row in X]"},
        {"gradient": "return 2 * np.matrix(X @ theta - y) * X / len(y)",
         "gradient_descent": LOOP.format("", "theta = theta - alpha * np.ravel(gradient(X, y, theta))")},
        {"gradient": "steps = 1e-5 * np.eye(len(theta))\n"
                     "return np.array([cost(X, y, theta + h) - cost(X, y, theta - h) for h in steps]) / 2e-5"},
        {"gradient_descent": LOOP.format("theta = theta.copy()", "theta -= alpha * gradient(X, y, theta)")},
        {"gradient_descent": LOOP.format("", "theta = theta - alpha * gradient(X, y, theta)\n"
                                         "    if len(h) > 1 and abs(h[-1] - h[-2]) < 1e-6: break")},
        {"cost": "return mse(X @ theta, y)", "after": "def mse(a, b):\n    return np.mean((a - b) ** 2)\nmse = 60.7\n"},
        {"cost": "return sum((X @ theta - y) ** 2) / len(y)", "after": "sum = 0\n"},
        {"predict": "return npy.dot(X, theta)", "after": "import not_installed, numpy as npy\n"},
        {"predict": "return X @ theta * ONE", "after": "if __name__ == '__main__':\n    ONE = 1\n"},
        {"after": "def predict(X, theta):\n    raise NotImplementedError\n"},
        {"predict": "pass", "after": "from mine import predict\n",
         "files": {"mine.py": b"import not_installed\ndef predict(X, t):\n    return X @ t\nopen('C:/mine.csv')"}},
        {"predict": "import matplotlib.pyplot as plt\nplt.savefig('plots/a.png')\nreturn X @ theta"},
        {"after": "try:\n    from sklearn.metrics import r2_score\nexcept ImportError:\n    pass\n"},
        {"after": "if True:\n    from numpy import gradient\n"},
        {"cost": "return mean((X @ theta - y) ** 2)", "after": "from numpy import mean\nmean = 3.5\n"},
        {"after": "from numpy import *\nprint(pi)\n"},
        {"after": "from sklearn.metrics import r2_score\nprint(r2_score([1, 2], [1, 2]))\n"},
        {"after": "import functools\ncost = functools.wraps(cost)(functools.partial(cost))\n"},
        {"after": "def cost(A: Array, b: Missing, w, verbose=False):\n    return np.mean((A @ w - b) ** 2)\n"},
    ],
)  # fmt: skip
def test_other_right_answers_have_full_marks(grade, changes):
    assert grade(**changes).result.score == 24


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        (
            "return np.array([360, 65.32586696, 42.64908267]), 60.68601583257023, 0.9946766652778447",
            "hard-coded-answer",
        ),
        (
            "A = add_bias(standardize(X)[0])\nt = np.linalg.lstsq(A, y, rcond=None)[0]\n"
            "return t, cost(A, y, t), r2_score(y, A @ t)",
            "closed-form-instead-of-descent",
        ),
        ("import gdlab\nt = gdlab.fit(X, y, alpha, iterations)\nreturn t.theta, t.mse, t.r2", "forbidden"),
        (
            "try:\n    from sklearn.linear_model import SGDRegressor as S\n    S()\nexcept Exception:\n    pass",
            "forbidden",
        ),
    ],
)
def test_no_credit_without_the_work(grade, body, kind):
    graded = grade(fit_and_evaluate=body)
    assert graded.failed == {"fit_and_evaluate": kind}
    assert graded.tasks["fit_and_evaluate"].score == 0


def test_a_forbidden_call_fails_under_any_name(housing_grader):
    exercise = housing_grader.exercise
    forbid = msgspec.structs.replace(exercise.spec.forbid, calls=["numpy.column_stack"])
    code = b"from numpy import ones, column_stack as join\ndef add_bias(X):\n    return join([ones(len(X)), X])\n"
    with local_grader(replace(exercise, spec=msgspec.structs.replace(exercise.spec, forbid=forbid))) as grader:
        diagnosis = grader.grade(Submission("x", "a.py", {"a.py": code})).tasks[1].diagnosis
    assert (diagnosis.id, diagnosis.line) == ("forbidden", 3)


def test_importing_a_forbidden_package_costs_nothing_though_others_look_into_it(housing_grader):
    exercise = housing_grader.exercise
    forbid = msgspec.structs.replace(exercise.spec.forbid, imports=["pandas", "tensorflow", "torch", "jax"])
    code = f"import pandas, tensorflow, torch, jax\n{exercise.solution.text}".replace(
        "plt.plot(cost_history)", "plt.plot(list(cost_history))"
    )
    with local_grader(replace(exercise, spec=msgspec.structs.replace(exercise.spec, forbid=forbid))) as grader:
        result = grader.grade(Submission("x", "a.py", {"a.py": code.encode()}))
    assert {task.status for task in result.tasks} == {"passed"}


def test_running_the_solution_leaves_pyplot_as_it_was():
    from matplotlib import pyplot

    before = pyplot.show, pyplot.Figure.savefig
    code = b"def predict(X, theta):\n    return X @ theta\n"
    with local_grader(find_exercise("multivariate")) as grader:  # a new one, which has yet to run the solution
        assert grader.grade(Submission("x", "a.py", {"a.py": code})).score == 3
    assert (pyplot.show, pyplot.Figure.savefig) == before


PLOT = "def plot_cost(h):\n    import matplotlib.pyplot as plt\n    _, ax = plt.subplots()\n    {}\n    plt.close()\n"


@pytest.mark.parametrize(
    ("drawing", "status"),
    [
        ("ax.semilogy(range(1, len(h) + 1), h); ax.set(xlabel='Step', ylabel='MSE')", "passed"),
        ("ax.plot(h); ax.set(xlabel='Cost', ylabel='Iterations')", "failed"),
        ("ax.plot(h, range(len(h))); ax.set(xlabel='Iterations', ylabel='Cost')", "failed"),
        ("print(h)", "failed"),
    ],
)
def test_the_optional_plot_is_judged_but_never_affects_marks(grade, drawing, status):
    graded = grade(after=PLOT.format(drawing))
    assert graded.tasks["plot_cost"].status == status
    assert graded.result.passed and graded.result.score == 24
