"""A point is lost in the function that is wrong, and never through what gdlab put in its place."""

import pytest

WRONG_GRADIENT = "def gradient({}):\n    return (predict(X, {theta}) - y) @ X / len(y)\n"
LOOP = """
history = []
for step in range({steps}):
    history.append(cost(X, y, theta))
    {extra}
    theta = theta - alpha * {gradient}
{end}
return theta, history
"""


def loop(steps="iterations", extra="pass", gradient="gradient(X, y, theta)", end=""):
    return LOOP.format(steps=steps, extra=extra, gradient=gradient, end=end)


@pytest.mark.parametrize(
    ("parameters", "theta", "call"),
    [
        ("X, y, theta, verbose=False", "theta", "gradient(X, y, theta, verbose=False)"),
        ("X, y, theta, verbose=False", "theta", "gradient(X, y, theta, True)"),
        ("X, y, w", "w", "gradient(X, w=theta, y=y)"),
        ("X, y, theta, *, log=None", "theta", "gradient(X, y, theta, log=history)"),
        ("X, y, theta, **options", "theta", "gradient(X, y, theta, step=step)"),
        ("X, y, theta, n", "theta", "gradient(X, y, theta, len(y))"),
    ],
)
def test_a_caller_may_use_the_learners_own_parameters(grade, parameters, theta, call):
    graded = grade(gradient_descent=loop(gradient=call), after=WRONG_GRADIENT.format(parameters, theta=theta))
    assert list(graded.failed) == ["gradient"]
    assert graded.result.score == 21


def test_a_caller_may_rely_on_the_learners_own_defaults(grade):
    wrong = "def add_bias(X=None, value=1):\n    return np.c_[X, np.ones(len(X)) * value]\n"
    assert grade(after=wrong).result.score == 21


def test_a_caller_that_needs_an_option_of_the_learners_waits_for_staff(grade):
    wrong = "def gradient(X, y, theta, times=1):\n    return times * 2 * (predict(X, theta) - y) @ X\n"
    graded = grade(gradient_descent=loop(gradient="gradient(X, y, theta, times=3) / 3"), after=wrong)
    assert list(graded.failed) == ["gradient"]
    assert [task.name for task in graded.result.unjudged] == ["gradient_descent"]
    assert (graded.result.status, graded.result.score) == ("unjudged", None)


@pytest.mark.parametrize(
    ("body", "score"),
    [
        (loop(steps="min(iterations, 500)"), 21),
        (loop(steps="min(iterations, 10**3)"), 21),
        (loop(steps="min(iterations, 5000)"), 21),
        (loop(extra="if step == 750: break"), 21),
        (loop(extra="if step > 300: alpha *= 0.99"), 21),
        (loop(end="if iterations > 500: theta = np.linalg.lstsq(X, y, rcond=None)[0]"), 22.5),
        (loop(end="history = history[-200:]"), 22.5),
    ],
)
def test_a_loop_that_goes_wrong_late_fails_its_own_task(grade, body, score):
    graded = grade(gradient_descent=body)
    assert graded.failed == {"gradient_descent": "late"}
    assert graded.result.score == score


def test_a_cap_is_found_in_a_constant_at_the_top_of_the_file(grade):
    graded = grade(gradient_descent=loop(steps="min(iterations, MOST)"), after="MOST = 2000")
    assert graded.failed == {"gradient_descent": "late"}


def test_a_cap_is_found_where_the_loop_is_called(grade):
    body = """
    A = add_bias(standardize(X)[0])
    theta = gradient_descent(A, y, np.zeros(A.shape[1]), alpha, min(iterations, 900))[0]
    return theta, cost(A, y, theta), r2_score(y, predict(A, theta))
    """
    assert grade(fit_and_evaluate=body).failed == {"fit_and_evaluate": "late"}


@pytest.mark.parametrize(
    "extra",
    [
        "if step % 100 == 0: print(step, history[-1])",
        "if step and abs(history[-2] - history[-1]) < 1e-9: break",
        "if history[-1] > 1e10: raise OverflowError",
    ],
)
def test_a_right_loop_with_numbers_in_it_passes_the_long_run(grade, extra):
    assert grade(gradient_descent=loop(extra=extra)).result.score == 24


@pytest.mark.parametrize(
    ("culprit", "body", "caller", "score"),
    [
        ("gradient_descent", loop(extra="if step and history[-2] - history[-1] < 1e-4: break"), "fit_and_evaluate", 23),
        ("gradient", "return list(2 * (predict(X, theta) - y) @ X / len(y))", "gradient_descent", 21),
        (
            "add_bias",
            "return np.c_[np.ones(len(X)), X if X.mean() > 1e-9 or X.mean() < -1e-9 else 2 * X]",
            "fit_and_evaluate",
            21,
        ),
    ],
)
def test_a_function_that_fails_only_in_use_is_the_one_that_loses(grade, culprit, body, caller, score):
    graded = grade(**{culprit: body})
    assert graded.failed == {culprit: "fails-in-use"}
    assert (graded.tasks[caller].status, graded.tasks[caller].after) == ("follow-through", [culprit])
    assert graded.result.score == score


def test_a_caller_that_misuses_an_option_keeps_its_own_blame(grade):
    right = "def gradient(X, y, theta, times=1):\n    return times * 2 * (predict(X, theta) - y) @ X / len(y)\n"
    graded = grade(gradient_descent=loop(gradient="gradient(X, y, theta, times=1.37)"), after=right)
    assert list(graded.failed) == ["gradient_descent"]


@pytest.mark.parametrize("boxed", ["np.array([{}])", "np.array([[{}]])", "[{}]", "np.matrix({})"])
def test_a_cost_must_be_one_number(grade, boxed):
    graded = grade(cost="return " + boxed.format("((predict(X, theta) - y) ** 2).mean()"))
    assert graded.failed == {"cost": "shape"}
    assert graded.result.score == 21


def test_a_history_must_hold_numbers(grade):
    graded = grade(gradient_descent=loop(end="history = [np.array([each]) for each in history]"))
    assert graded.failed == {"gradient_descent": "shape"}


FIT = """
A = add_bias({scaled})
{results} = gradient_descent(A, y, np.zeros(A.shape[1]), alpha, iterations)
return theta, cost(A, y, theta), r2_score(y, predict(A, theta))
"""


@pytest.mark.parametrize(
    ("root", "body", "scaled", "results"),
    [
        ("standardize", "return (X - X.mean(0)) / X.std(0, ddof=1)", "standardize(X)", "theta, history"),
        ("standardize", "return X.mean(0), (X - X.mean(0)) / X.var(0)", "standardize(X)[1]", "theta, history"),
        (
            "gradient_descent",
            loop(gradient="gradient(X, y, theta) / 2").replace("theta, history", "history, theta, step"),
            "standardize(X)[0]",
            "history, theta, steps",
        ),
    ],
)
def test_a_caller_written_for_a_misshapen_root_keeps_its_points(grade, root, body, scaled, results):
    graded = grade(**{root: body}, fit_and_evaluate=FIT.format(scaled=scaled, results=results))
    assert list(graded.failed) == [root]
    assert graded.result.score == 21


def test_code_for_an_older_numpy_never_gets_a_low_mark(grade):
    graded = grade(cost="return np.float(((predict(X, theta) - y) ** 2).mean())")
    assert [(task.name, task.diagnosis.id) for task in graded.result.unjudged] == [("cost", "library-version")]
    assert graded.result.score is None


@pytest.mark.parametrize(
    "risky, fallback, status",
    [
        ("np.float(((X @ theta - y) ** 2).mean())", "None", "unjudged"),
        ("np.float(((X @ theta - y) ** 2).mean())", "0.0", "unjudged"),
        ("__import__('no_such_package').mse(X @ theta, y)", "None", "unjudged"),
        ("np.float(((X @ theta - y) ** 2).mean())", "((X @ theta - y) ** 2).mean()", "passed"),
        ("np.mean((X @ thta - y) ** 2)", "None", "failed"),
    ],
)
def test_an_error_that_the_code_catches_is_still_known_for_what_it_is(grade, risky, fallback, status):
    graded = grade(cost=f"try:\n    return {risky}\nexcept:\n    return {fallback}")
    assert next(task.status for task in graded.result.tasks if task.name == "cost") == status


@pytest.mark.parametrize("cap", ["2 * 1000", "10**4", "2**11", "int(5e3)"])
def test_a_cap_written_as_arithmetic_is_found(grade, cap):
    assert grade(gradient_descent=loop(steps=f"min(iterations, {cap})")).failed == {"gradient_descent": "late"}


@pytest.mark.parametrize(
    "body",
    [
        loop(extra="alpha = min(alpha, 0.3)"),
        loop(extra="theta = np.clip(theta, -1000, 1000)"),
        loop(extra="X, y = X[:100], y[:100]"),
    ],
)
def test_a_loop_that_takes_other_steps_when_it_sees_fit_fails(grade, body):
    assert list(grade(gradient_descent=body).failed) == ["gradient_descent"]


@pytest.mark.parametrize(
    "extra", ["plt.figure(); plt.plot(history); plt.tight_layout(); plt.show()", "sum(range(10**6))"]
)
def test_a_right_loop_that_is_slow_gets_no_low_mark(grade, extra):
    imports = "import matplotlib.pyplot as plt" if "plt" in extra else ""
    graded = grade(gradient_descent=loop(extra=extra), after=imports)
    assert (graded.failed, graded.result.status) == ({}, "unjudged")
